// The order of ops: TF1 back edges, topological sorting, and how a cycle is reported.
import { invalidArgument } from '@tensorweave/tensor';
import type { Operation } from './operation.js';
import { type Walk, walkFrom } from './walk.js';

const MAX_NAMES_IN_CYCLE = 8;

export function isMerge(type: string): boolean {
  return type === 'Merge' || type === 'RefMerge';
}

/** Whether an edge between ops of these types closes a TF1 loop, which is the only legal cycle. */
export function isBackEdge(from: string, to: string): boolean {
  return isMerge(to) && (from === 'NextIteration' || from === 'RefNextIteration');
}

/** The error for nodes that each depend on the next. */
export function cycleError(names: readonly string[]): Error {
  const shown = names.slice(0, MAX_NAMES_IN_CYCLE).map((name) => `"${name}"`);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  return invalidArgument(
    `illegal cycle: ${[...shown, shown[0]].join(' needs ')}; only an edge from NextIteration to Merge may close one`,
  );
}

/**
 * These ops and all that they need, each after its inputs and control inputs. The NextIteration of a TF1 loop
 * comes after the Merge that it feeds. Any other cycle is an error.
 */
export function topologicalOrder(ops: Iterable<Operation>): Operation[] {
  const ordered = new Set<Operation>();
  const roots = [...ops];
  const walk: Walk<Operation> = {
    dependencies(op) {
      const needed = [...op.controlInputs];
      for (const input of op.inputs) (isBackEdge(input.op.type, op.type) ? roots : needed).push(input.op);
      return needed;
    },
    isDone: (op) => ordered.has(op),
    visit: (op) => ordered.add(op),
    breakCycle(cycle) {
      throw cycleError(cycle.map((op) => op.name));
    },
  };
  for (const root of roots) walkFrom(root, walk);
  return [...ordered];
}
