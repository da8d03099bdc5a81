// Ops that rank elements, or search among sorted ones.
import { type DType, formatDims, invalidArgument, Tensor, type TypedArray } from '@tensorweave/tensor';
import { RowSorter } from '../../algorithms/radix-sort.js';
import { greatestPositions } from '../../algorithms/top-k.js';
import type { Kernel, KernelContext, KernelTable } from '../../kernel.js';
import { deadlineMeter } from '../../support/deadline.js';
import { countOf, requireMinRank, requirePrefix, requireRank } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';

/** The length of the last axis of `x`, which must be at least `count`. */
function rowLength(x: Tensor, count: number): number {
  const length = requireMinRank(x, 1)[x.rank - 1];
  if (length >= count) return length;
  throw invalidArgument(`the last axis must have at least ${count} elements, got shape ${x.shape}`);
}

/** A function of its own, so that it is optimized as a whole. */
function copyPicked(
  values: TypedArray,
  start: number,
  order: Int32Array,
  k: number,
  picked: TypedArray,
  indices: Int32Array,
  to: number,
): void {
  for (let i = 0; i < k; i++) {
    indices[to + i] = order[i];
    picked[to + i] = values[start + order[i]];
  }
}

/** Always sorted, which is also one of the orders that `sorted: false` allows. */
function topK(x: Tensor, k: number, indexType: DType, context: KernelContext): Tensor[] {
  const [length, dims] = [rowLength(x, k), [...x.dims.slice(0, -1), k]];
  const rows = k && x.size / length;
  const values = x.values as TypedArray;
  const result = zeros(x.dtype, dims);
  const greatest = result.values as TypedArray;
  const indices = new Int32Array(rows * k);
  // A heap is faster only for a small part of a row.
  const sorter =
    rows > 0 && 4 * k * Math.log2(k) > length ? new RowSorter(values, length, context) : undefined;
  const spend = deadlineMeter(context);
  for (let row = 0; row < rows; row++) {
    const start = row * length;
    const order =
      sorter?.sort(row, true) ?? greatestPositions(values.subarray(start, start + length), k, spend);
    spend(length);
    copyPicked(values, start, order, k, greatest, indices, row * k);
  }
  return [
    result,
    indexType === 'int32' ? new Tensor(indexType, dims, indices) : fromNumbers(indexType, dims, indices),
  ];
}

/** How many of the `count` sorted items from `start` on are below `value`, or with `orEqual`, not above it. */
function countBelow(
  sorted: ArrayLike<number | bigint>,
  start: number,
  count: number,
  value: number | bigint,
  orEqual: boolean,
): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (orEqual ? !(value < sorted[start + middle]) : sorted[start + middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

const search =
  (orEqual: boolean): Kernel<{ out_type: DType }> =>
  ([sorted, x], { out_type }, context) => {
    const [rows, length] = requireRank(sorted, 2, 'sorted_inputs');
    const [, width] = requireRank(x, 2, 'values');
    requirePrefix(x, [rows], 'values');
    const [items, values] = [sorted.values as TypedArray, x.values as TypedArray];
    const spend = deadlineMeter(context);
    const places = new Int32Array(x.size).map((_, i) => {
      spend(1);
      return countBelow(items, Math.floor(i / width) * length, length, values[i], orEqual);
    });
    return fromNumbers(out_type, x.dims, places);
  };

export const indexingOrderKernels: KernelTable = {
  TopK: ([x], { k }, context) => topK(x, k, 'int32', context),
  TopKV2: ([x, k], { index_type }, context) => topK(x, countOf(k, 'k'), index_type, context),

  NthElement([x, nTensor], { reverse }, context) {
    const n = countOf(nTensor, 'n');
    const length = rowLength(x, n + 1);
    const result = zeros(x.dtype, x.dims.slice(0, -1));
    const sorter = new RowSorter(x.values as TypedArray, result.size && length, context);
    const spend = deadlineMeter(context);
    for (let row = 0; row < result.size; row++) {
      result.values[row] = x.values[row * length + sorter.sort(row, false)[reverse ? length - 1 - n : n]];
      spend(length);
    }
    return result;
  },

  LowerBound: search(false),
  UpperBound: search(true),

  Bucketize([x], attrs) {
    const boundaries = Float32Array.from(attrs.boundaries);
    if (boundaries.some((boundary, i) => boundary < boundaries[i - 1]))
      throw invalidArgument(`boundaries must be sorted, got ${formatDims(attrs.boundaries)}`);
    // Integers are compared as the float32 that the boundaries are.
    const round = x.dtype === 'float64' ? Number : Math.fround;
    const buckets = new Int32Array(x.size).map((_, i) =>
      countBelow(boundaries, 0, boundaries.length, round(Number(x.values[i])), true),
    );
    return fromNumbers('int32', x.dims, buckets);
  },
};
