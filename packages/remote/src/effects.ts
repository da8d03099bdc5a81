// Tells the functions that only read their variables and tables from those that may change them.

import { functionsCalledBy, type GraphFunction } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';

/** Whether an op that takes a resource only reads it, or forwards it. */
function leavesUnchanged(type: string): boolean {
  const { effect, isIdentity, controlFlow } = traitsOf(type);
  return effect === 'readsVariable' || effect === 'readsTable' || isIdentity || controlFlow !== undefined;
}

const verdicts = new WeakMap<GraphFunction, boolean>();

function examine(root: GraphFunction): boolean {
  const functions = new Set([root]);
  for (const { graph } of functions) {
    for (const op of graph.operations) {
      const callees = functionsCalledBy(op);
      for (const { fn } of callees) functions.add(fn);
      const takesResource = op.inputs.some(({ dtype }) => dtype === 'resource');
      if (takesResource && callees.length === 0 && !leavesUnchanged(op.type)) return false;
    }
  }
  return true;
}

export function onlyReads(fn: GraphFunction): boolean {
  const verdict = verdicts.get(fn) ?? examine(fn);
  verdicts.set(fn, verdict);
  return verdict;
}
