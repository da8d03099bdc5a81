// Removes the ops that only pass a value on, and those that are waited for and do nothing.

import type { BareGraph, Operation } from '@tensorweave/graph-core';
import { isPure } from '../effects.js';
import { pattern } from '../pattern.js';
import { type RewriteOptions, type Rule, rewrite, standardRule } from '../rewrite.js';
import { isConstant, isIdentity } from '../standard-ops.js';

/** One that moves a value to another device, or marks a custom gradient, has work to do. */
const onlyForwards = (op: Operation): boolean =>
  isIdentity(op) &&
  isPure(op) &&
  op.getAttr('_gradient_op_type') === undefined &&
  op.inputs.every((input) => op.device === '' || input.op.device === op.device);

const isIdle = (op: Operation): boolean => (isConstant(op) || op.is('NoOp')) && op.controlInputs.length === 0;

/** Removes `Identity` and `IdentityN` ops, and control edges from idle constants and `NoOp`s. Gives the number of ops. */
export function removeIdentities(graph: BareGraph, options?: RewriteOptions): number {
  const dropIdleEdges: Rule = standardRule(
    pattern.op(null, null, { where: (op) => op.controlInputs.some(isIdle) }),
    (_, site) => void site.stopWaitingFor(isIdle),
  );
  const bypass = standardRule(pattern.op(null, null, { where: onlyForwards }), (_, { op, setting }) => {
    // Each output of an IdentityN waits for all of its inputs.
    const isPlain = op.inputs.length === 1 || op.inputs.every((input) => setting.inertness.has(input.op));
    return isPlain ? op.inputs : undefined;
  });
  return rewrite(graph, [dropIdleEdges, bypass], options);
}
