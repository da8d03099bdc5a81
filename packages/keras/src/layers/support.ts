// What layers of several families need.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { executeOp, gather, reshape, shape, type TensorLike } from '@tensorweave/unified-api';
import type { Forward } from '../layer.js';

/** The first output of an op that has no function of its own. */
export const op = (type: string, inputs: readonly TensorLike[], attrs?: Record<string, unknown>): Tensor =>
  executeOp(type, inputs, attrs)[0];

export function rankOf(x: Tensor): number {
  if (x.shape.rank !== null) return x.shape.rank;
  throw invalidArgument('the rank of its input must be known');
}

/** A dim: a number if it is known, and otherwise a tensor. */
export type Size = number | Tensor;

export const dimOf = (x: Tensor, axis: number): Size =>
  x.shape.dim(axis) ?? gather(shape(x), axisOf(x, axis));

export const dimsOf = (x: Tensor): Size[] => upTo(rankOf(x)).map((axis) => dimOf(x, axis));

/** An axis of `x`, counted from the start. */
export function axisOf(x: Tensor, axis: number): number {
  const rank = rankOf(x);
  if (axis >= -rank && axis < rank) return (axis + rank) % rank;
  throw invalidArgument(`its input of shape ${x.shape} has no axis ${axis}`);
}

/** 0, 1, ... up to `count`. */
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

/** -1 if it is unknown. */
const joinedSize = ({ shape }: Tensor): number => (shape.dim(0) ?? 0) * (shape.dim(1) ?? 0) || -1;

/** Makes one batch of the first two axes, which are a batch and its steps in either order. */
export const joinSteps = (x: Tensor): Tensor => reshape(x, [joinedSize(x), ...dimsOf(x).slice(2)]);

/** Undoes `joinSteps(sequences)`, for a tensor of the same batch. */
export const splitSteps = (x: Tensor, sequences: Tensor): Tensor =>
  reshape(x, [...dimsOf(sequences).slice(0, 2), ...dimsOf(x).slice(1)]);

/** A layer that maps its input to something of the same steps, and so keeps the mask. */
export const keepingMask = (map: (x: Tensor) => Tensor): Forward => ({
  call: ({ input }) => map(input),
  mask: 'keep',
});
