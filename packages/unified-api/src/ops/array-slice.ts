// Cuts tensors apart, and joins them.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, op } from '../execute.js';
import { describe, type TensorLike } from '../values.js';
import { checkList } from './checks.js';
import { argumentError } from './support.js';

/** A value for each of `rank` axes: those that are left out at the end are `filler`. */
function perAxis(rank: number, given: TensorLike, filler: number): TensorLike {
  const items = typeof given === 'number' ? [given] : given;
  if (!Array.isArray(items)) return items;
  return items.concat(new Array(Math.max(0, rank - items.length)).fill(filler));
}

/**
 * The block of `size` elements that starts at `begin`. A size of -1 reaches to the end, and axes that are not
 * mentioned are taken whole.
 *
 * @example slice(x, [1, 0], [2, -1]) // rows 1 and 2
 */
export function slice(x: TensorLike, begin: TensorLike, size: TensorLike = -1): Tensor {
  const input = convertToTensor(x);
  const rank = input.shape.rank ?? (Array.isArray(begin) ? begin.length : 0);
  return op('Slice', [input, perAxis(rank, begin, 0), perAxis(rank, size, -1)]);
}

/** Python's `x[begin:end:stride]` on each axis. Bit `i` of a mask applies to entry `i`, as in TensorFlow. */
export function stridedSlice(
  x: TensorLike,
  begin: TensorLike,
  end: TensorLike,
  strides: TensorLike = Array.isArray(begin) ? begin.map(() => 1) : op('OnesLike', [begin]),
  beginMask = 0,
  endMask = 0,
  ellipsisMask = 0,
  newAxisMask = 0,
  shrinkAxisMask = 0,
): Tensor {
  return op('StridedSlice', [x, begin, end, strides], {
    begin_mask: beginMask,
    end_mask: endMask,
    ellipsis_mask: ellipsisMask,
    new_axis_mask: newAxisMask,
    shrink_axis_mask: shrinkAxisMask,
  });
}

/** Joins tensors along an axis that they have. */
export function concat(tensors: readonly TensorLike[], axis = 0): Tensor {
  checkList(tensors, 'concat');
  return tensors.length === 1 ? op('Identity', [tensors[0]]) : op('ConcatV2', [...tensors, axis]);
}

/** Joins tensors of one shape along a new axis. */
export function stack(tensors: readonly TensorLike[], axis = 0): Tensor {
  checkList(tensors, 'stack');
  return op('Pack', [...tensors], { axis });
}

/** Cuts an axis into a number of equal parts, or into parts of given sizes, one of which may be -1. */
export function split(x: TensorLike, parts: number | readonly number[], axis = 0): Tensor[] {
  if (typeof parts === 'number') return executeOp('Split', [axis, x], { num_split: parts });
  if (parts?.length === undefined)
    throw argumentError(`split takes a number of parts or their sizes, got ${describe(parts)}`);
  return executeOp('SplitV', [x, parts, axis], { num_split: parts.length });
}

/** The slices along an axis, whose size must be known. Undoes `stack`. */
export function unstack(x: TensorLike, axis = 0): Tensor[] {
  const input = convertToTensor(x);
  const num = input.shape.dim(axis);
  if (num === null)
    throw argumentError(`unstack needs the size of axis ${axis} to be known, got shape ${input.shape}`);
  return executeOp('Unpack', [input], { num, axis });
}
