// Tells the functions that only read their variables and tables from those that may change them.

import { functionsCalledBy, type GraphFunction, memoizeByFunction } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';

/** Whether an op that takes a resource only reads it, or forwards it. */
function leavesUnchanged(type: string): boolean {
  const { effect, isIdentity, controlFlow } = traitsOf(type);
  return effect === 'readsVariable' || effect === 'readsTable' || isIdentity || controlFlow !== undefined;
}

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

export const onlyReads: (fn: GraphFunction) => boolean = /* @__PURE__ */ memoizeByFunction(examine);
