// What the ops on sparse tensors share. Such a tensor is a matrix of indices, a vector of values and a dense shape.
import { allocate, formatDims, invalidArgument, Tensor } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { deadlineMeter } from './deadline.js';
import { indicesBelow, takeAlong } from './gather.js';
import { filled } from './move.js';
import { bigintsOf, indicesOf, intsOf, requireDims, requireRank } from './operands.js';
import { vector, zeros } from './results.js';
import { combineBlocks } from './scatter.js';

/** Checks that the three parts of a sparse tensor agree, and gives its number of entries and its rank. */
export function requireSparse(indices: Tensor, values: Tensor | undefined, shape: Tensor): readonly number[] {
  const [count, rank] = requireRank(indices, 2, 'indices');
  if (values) requireDims(values, [count], 'values');
  requireDims(shape, [rank], 'the dense shape');
  if (indicesOf(shape).some((dim) => dim < 0))
    throw invalidArgument(`the dense shape must not be negative, got ${formatDims(intsOf(shape))}`);
  return [count, rank];
}

/** The entries in row-major order of their indices. */
export function reordered(indices: Tensor, values: Tensor, context: KernelContext): Tensor[] {
  const spend = deadlineMeter(context);
  const [[count, rank], coordinates] = [indices.dims, bigintsOf(indices)];
  const order = Array.from({ length: count }, (_, i) => i).sort((a, b) => {
    spend(rank);
    for (let axis = 0; axis < rank; axis++) {
      const difference = coordinates[a * rank + axis] - coordinates[b * rank + axis];
      if (difference !== 0n) return Number(difference);
    }
    return 0;
  });
  return [takeAlong(indices, 0, order), takeAlong(values, 0, order)];
}

/** Refuses positions that do not strictly increase. */
export function requireOrdered(positions: Float64Array): void {
  const wrong = positions.findIndex((position, i) => position <= positions[i - 1]);
  if (wrong >= 0) throw invalidArgument(`indices[${wrong}] is repeated or out of order`);
}

/**
 * Sorts entries by row, and adds a `filler` at the start of each row that has none. Gives the new indices and
 * values, which rows were empty, and where each entry went.
 */
export function fillEmptyRows(indices: Tensor, values: Tensor, rows: number, filler: Tensor): Tensor[] {
  requireRank(filler, 0, 'the default value');
  const rank = indices.dims[1];
  const rowOf = indicesBelow(takeAlong(indices, 1, [0]), rows, 'the row of indices');
  const sizes = allocate('int32', rows);
  for (let entry = 0; entry < rowOf.length; entry++) sizes[rowOf[entry]]++;
  // Where the next entry of each row goes.
  let total = 0;
  const next = sizes.map((size) => {
    total += size || 1;
    return total - (size || 1);
  });
  const fillerIndices = allocate('int64', total * rank);
  for (let row = 0; row < rows; row++) fillerIndices[next[row] * rank] = BigInt(row);
  const places = Array.from(rowOf, (row) => next[row]++);
  const wasEmpty = sizes.map((size) => Number(size === 0));
  return [
    combineBlocks(new Tensor('int64', [total, rank], fillerIndices), places, indices, 'update'),
    combineBlocks(filled(filler, [total]), places, values, 'update'),
    vector('bool', wasEmpty),
    vector('int64', places),
  ];
}

/** The gradients of `fillEmptyRows` by its values and by its filler, given where each entry went. */
export function fillEmptyRowsGradient([placesTensor, dy]: readonly Tensor[]): Tensor[] {
  requireRank(placesTensor, 1, 'reverse_index_map');
  const [total] = requireRank(dy, 1, 'grad_values');
  const places = indicesBelow(placesTensor, total, 'reverse_index_map');
  const fillers = new Int32Array(total);
  for (let entry = 0; entry < places.length; entry++) fillers[places[entry]] = -1;
  return [takeAlong(dy, 0, places), combineBlocks(zeros(dy.dtype, []), fillers, dy, 'add')];
}
