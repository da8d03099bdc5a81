// Pruning, or dead code elimination: drops the nodes that have no side effect and whose outputs nothing reads.
import { Effect, type Program, readsOf } from '../program.js';

export function prune(program: Program): Program {
  const used = new Set(program.outputs);
  const kept = program.nodes.toReversed().filter((node) => {
    if (node.effect === Effect.None && !node.outputs.some((output) => used.has(output))) return false;
    for (const value of readsOf(node)) used.add(value);
    return true;
  });
  return { ...program, nodes: kept.reverse() };
}
