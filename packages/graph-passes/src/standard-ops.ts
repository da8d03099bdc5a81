// The standard passes know TensorFlow's ops, and must not take an op of one's own for one of the same name.
import type { BareGraph, Operation } from '@tensorweave/graph-core';
import { isStandardOp, standardTypeOf } from '@tensorweave/op-defs';
import { pattern } from './pattern.js';

/** `pattern.op` for TensorFlow's ops of these names. */
export const standardOp: typeof pattern.op = (types, inputs, options = {}) =>
  pattern.op(types, inputs, { ...options, where: (op) => isStandardOp(op) && (options.where?.(op) ?? true) });

export const isConstant = (op: Operation): boolean => standardTypeOf(op) === 'Const';

export const isIdentity = (op: Operation): boolean => /^IdentityN?$/.test(standardTypeOf(op) ?? '');

/** The op of a graph's set that means what this one of TensorFlow's does: itself, or one with its role. */
export function typeThatMeans({ ops }: BareGraph, type: string): string | undefined {
  const fits = (name: string): boolean => ops.get(name)?.standardType === type;
  return fits(type) ? type : ops.list().find(fits);
}
