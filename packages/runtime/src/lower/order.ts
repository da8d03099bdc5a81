// Which ops a run needs, and in what order.

import { dependenciesFirst, type GraphTensor, isBackEdge, type Operation } from '@tensorweave/graph-core';
import { standardTypeOf, traitsOf } from '@tensorweave/op-defs';

/** An op's `standardTypeOf`, with `RefSwitch` and its like read as their plain forms: a reference runs as a handle. */
export function plainType(op: Operation): string | undefined {
  return traitsOf(op).valueForm ?? standardTypeOf(op);
}

/** Tells whether a run is given a tensor's value. */
export type IsFed = (tensor: GraphTensor) => boolean;

/** Whether a feed stands in for the whole op, so that a control edge from it needs nothing. */
export function isReplaced(op: Operation, isFed: IsFed): boolean {
  return traitsOf(op).isPlaceholder === true && isFed(op.outputs[0]);
}

/** The ops that must run before `op`. The back edge of a loop is not among them. */
export function prerequisites(op: Operation, isFed: IsFed): Operation[] {
  const before = op.inputs
    .filter((input) => !isFed(input) && !isBackEdge(input.op, op))
    .map((input) => input.op);
  return op.controlInputs.length === 0
    ? before
    : [...op.controlInputs.filter((control) => !isReplaced(control, isFed)), ...before];
}

/** The ops that `roots` need, in an order in which they can run. */
export function neededOps(roots: readonly Operation[], isFed: IsFed): Operation[] {
  const pending = [...roots];
  return dependenciesFirst(pending, (op) => {
    if (plainType(op) === 'Merge') for (const input of op.inputs) if (!isFed(input)) pending.push(input.op);
    return prerequisites(op, isFed);
  });
}
