// Graph partitioning: orders nodes so that those that the engine supports form as few regions as possible, since values
// are copied at each border. Nodes go into alternating phases, plain in the even ones, each as early as its inputs allow.
import type { RegionNode } from '@tensorweave/compiler';
import { traitsOf } from '@tensorweave/op-defs';
import { Effect, isSized, type Node, type Program, readsOf, type Value } from '../program.js';
import { worksOnRows } from './keep-sparse.js';
import { splitRegion } from './split-regions.js';

export interface Group {
  readonly isRegion: boolean;
  readonly nodes: readonly Node[];
}

export function formRegions(
  { nodes, outputs: results }: Pick<Program, 'nodes' | 'outputs'>,
  supports: (node: RegionNode) => boolean,
  maxBytes: number,
): Group[] {
  const phases: Node[][] = [];
  const phaseOf = new Map<Value, number>();
  let lastEffect = 0;
  /** An assertion may be what keeps a later kernel from failing with a worse message. */
  let lastAssertion = 0;

  for (const node of nodes) {
    const isOrdered = node.effect >= Effect.Ordered;
    const isCompiled = !isOrdered && isSized(node) && !worksOnRows(node) && supports(node);
    const isEntryRead = !isOrdered && node.op === 'ReadVariableOp';
    const mayFail = !isCompiled || (traitsOf(node.op).checksIntegers && node.inputs[1].dtype !== 'float32');
    let phase = isOrdered ? lastEffect : mayFail && !isEntryRead ? lastAssertion : 0;
    for (const value of readsOf(node)) phase = Math.max(phase, phaseOf.get(value) ?? 0);
    if (phase % 2 !== Number(isCompiled)) phase++;

    while (phases.length <= phase) phases.push([]);
    phases[phase].push(node);
    for (const output of node.outputs) phaseOf.set(output, phase);
    // A control input that fails must keep the effects after it from happening.
    if (node.effect >= Effect.Required && mayFail) lastEffect = Math.max(lastEffect, phase);
    if (isOrdered && (node.op === 'Assert' || node.bodies)) lastAssertion = phase;
  }

  const readLater = new Set(results);
  for (const [phase, members] of phases.entries())
    for (const node of members)
      for (const value of readsOf(node)) if (phaseOf.get(value) !== phase) readLater.add(value);
  return phases.flatMap((members, phase): Group[] => {
    if (members.length === 0) return [];
    if (phase % 2 === 0) return [{ isRegion: false, nodes: members }];
    return splitRegion(members, readLater, maxBytes).map((part) => ({ isRegion: true, nodes: part }));
  });
}
