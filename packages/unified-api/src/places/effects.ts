// Tells the calls that only read their variables and tables from those that leave something behind for the next.

import {
  functionsCalledBy,
  type GraphFunction,
  memoizeByFunction,
  type Operation,
} from '@tensorweave/graph-core';
import { standardTypeOf, traitsOf } from '@tensorweave/op-defs';

/** Whether an op that takes a resource only reads it, or forwards it. */
function leavesUnchanged(type: string): boolean {
  const { effect, isIdentity, controlFlow } = traitsOf(type);
  return effect === 'readsVariable' || effect === 'readsTable' || isIdentity || controlFlow !== undefined;
}

/** Whether the op itself, and not a function that it calls, may change a variable, table or iterator. */
export function mayWrite(op: Operation): boolean {
  // These last for one run.
  if (/^(TensorArray|Stack)/.test(op.type)) return false;
  const takesState =
    op.inputs.some(({ dtype }) => dtype === 'resource') || op.def?.inputs.some(({ isRef }) => isRef);
  return Boolean(takesState) && !leavesUnchanged(op.type) && functionsCalledBy(op).length === 0;
}

/** These ops, and those of all the functions that they call. */
export function operationsUnder(roots: Iterable<Operation>): Operation[] {
  const ops = [...roots];
  const seen = new Set<GraphFunction>();
  for (const op of ops) {
    for (const { fn } of functionsCalledBy(op)) {
      if (seen.has(fn)) continue;
      seen.add(fn);
      for (const inner of fn.graph.operations) ops.push(inner);
    }
  }
  return ops;
}

/** Whether the op itself may remember earlier runs: a seeded random op does, and so may a stateful op of one's own. */
export function hasOwnState(op: Operation): boolean {
  if (!op.def?.isStateful || functionsCalledBy(op).length > 0) return false;
  return Boolean(op.attrs.seed || op.attrs.seed2) || standardTypeOf(op) === undefined;
}

export const onlyReads: (fn: GraphFunction) => boolean = /* @__PURE__ */ memoizeByFunction(
  ({ graph }) => !operationsUnder(graph.operations).some(mayWrite),
);
