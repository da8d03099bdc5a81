// Writes slices into a tensor by index, for the scatter ops of tensors and of variables, and for segments.
import { gatherNdDims } from '@tensorweave/op-defs';
import {
  type Complex,
  invalidArgument,
  isComplex,
  isHalf,
  isInteger,
  roundToHalf,
  sizeOf,
  type Tensor,
} from '@tensorweave/tensor';
import { arithmeticOf, type Value, type Workspace } from './arithmetic.js';
import { indicesBelow, slicePositions } from './gather.js';
import { copyElements, filled } from './move.js';
import { indicesOf, numbersOf, requireDims, requireMinRank } from './operands.js';
import { beginEdit } from './versions.js';

/** What becomes of an element and its update. With 'update', the last of several updates wins. */
export type ScatterOperation = 'update' | 'add' | 'subtract' | 'multiply' | 'divide' | 'min' | 'max';

/** Unlike Minimum and Maximum, these pass over an update that is NaN. */
const COMPARISONS: Partial<Record<ScatterOperation, (a: Value, b: Value) => Value>> = {
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (b > a ? b : a),
};

/** The gradient of every embedding comes through here, so it has a loop of its own. */
function addFloat32Blocks(sums: Float32Array, positions: ArrayLike<number>, terms: Float32Array): void {
  const width = terms.length / positions.length;
  for (let block = 0; block < positions.length; block++) {
    const to = positions[block] * width;
    if (to >= 0) for (let i = 0; i < width; i++) sums[to + i] += terms[block * width + i];
  }
}

/**
 * Cuts `updates` into a block for each of `positions`, and combines each in turn with the block at that
 * position of `target`, skipping negative ones. It takes over `target`, which the kernel must have just made.
 */
export function combineBlocks(
  target: Tensor,
  positions: ArrayLike<number>,
  updates: Tensor,
  operation: ScatterOperation,
): Tensor {
  if (updates.size === 0) return target;
  const { dtype } = target;
  const width = updates.size / positions.length;
  if (operation === 'update') {
    for (let block = 0; block < positions.length; block++)
      if (positions[block] >= 0)
        copyElements(updates, block * width, target, positions[block] * width, width);
    return target;
  }
  if (operation === 'add' && dtype === 'float32') {
    addFloat32Blocks(target.values as Float32Array, positions, updates.values as Float32Array);
    return target;
  }
  // Bools add up to whether any is true.
  const arithmetic = arithmeticOf(dtype === 'bool' ? 'uint8' : dtype);
  const combine =
    COMPARISONS[dtype === 'bool' && operation === 'add' ? 'max' : operation] ?? arithmetic[operation];
  const [results, operands] = [target.values as Workspace, arithmetic.read(updates)];
  const parts = isComplex(dtype) && numbersOf(target);
  for (let block = 0; block < positions.length; block++) {
    const to = positions[block] * width;
    if (to < 0) continue;
    for (let i = 0; i < width; i++) {
      const operand = operands[block * width + i];
      if (parts) {
        const at = 2 * (to + i);
        ({ re: parts[at], im: parts[at + 1] } = combine(
          { re: parts[at], im: parts[at + 1] },
          operand,
        ) as Complex);
      } else results[to + i] = combine(results[to + i], operand);
    }
    if (isHalf(dtype)) roundToHalf(dtype, (target.values as Float32Array).subarray(to, to + width));
  }
  return target;
}

/** `combineBlocks` on a new version of `x`, at the cost of the blocks if they are few. */
export function withBlocks(
  x: Tensor,
  positions: ArrayLike<number>,
  updates: Tensor,
  operation: ScatterOperation,
): Tensor {
  if (updates.size === 0) return x;
  const { draft, result } = beginEdit(x, positions, updates.size / positions.length);
  combineBlocks(draft, positions, updates, operation);
  return result;
}

/**
 * A copy of `x` whose rows at `indices` are combined with `updates`: a row for each index, or one scalar
 * for all. This is ScatterAdd, ResourceScatterAdd and their kin.
 */
export function scatterRows(
  x: Tensor,
  indices: Tensor,
  updates: Tensor,
  operation: ScatterOperation,
): Tensor {
  const [rows, ...rowDims] = requireMinRank(x, 1, 'params');
  const dims = indices.dims.concat(rowDims);
  if (updates.rank > 0) requireDims(updates, dims, 'updates');
  if (indices.size === 0) return x;
  const positions = indicesBelow(indices, rows);
  if (operation === 'divide' && isInteger(x.dtype) && indicesOf(updates).includes(0))
    throw invalidArgument('integer division by zero');
  return withBlocks(x, positions, updates.rank > 0 ? updates : filled(updates, dims), operation);
}

/**
 * Checks the operands of ScatterNd and its kin, and gives the position of each update among the slices of
 * `dims`. The last axis of `indices` holds coordinates, but a vector holds one for each update.
 */
export function scatterNdPositions(
  dims: readonly number[],
  indices: Tensor,
  updates: Tensor,
  policy = '',
): Float64Array {
  requireMinRank(indices, 1, 'indices');
  requireMinRank(updates, 1, 'updates');
  if (dims.length === 0) throw invalidArgument('cannot scatter into a scalar');
  if (sizeOf(dims) === 0 && indices.size + updates.size > 0)
    throw invalidArgument('cannot scatter into an empty tensor');
  const [outer, depth] =
    indices.rank > 1 ? [indices.dims.slice(0, -1), indices.dims[indices.rank - 1]] : [indices.dims, 1];
  if (depth === 0 && sizeOf(dims) > 0)
    throw invalidArgument(`an index needs a coordinate, got indices of shape ${indices.shape}`);
  requireDims(updates, gatherNdDims(dims, outer, depth), 'updates');
  return slicePositions(indices, sizeOf(outer), dims, policy);
}

/** A copy of `x` whose slices at the coordinates in `indices` are combined with `updates`. */
export function scatterNd(
  x: Tensor,
  indices: Tensor,
  updates: Tensor,
  operation: ScatterOperation,
  policy = '',
): Tensor {
  return withBlocks(x, scatterNdPositions(x.dims, indices, updates, policy), updates, operation);
}
