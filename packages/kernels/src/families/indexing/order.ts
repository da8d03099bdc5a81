// Ops that rank elements, or search among sorted ones.
import { type DType, formatDims, invalidArgument, type Tensor, type TypedArray } from '@tensorweave/tensor';
import { greatestPositions } from '../../algorithms/top-k.js';
import type { Kernel, KernelTable } from '../../kernel.js';
import { takeBlocks } from '../../support/move.js';
import { countOf, requireMinRank, requirePrefix, requireRank } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';

/** The length of the last axis of `x`, which must be at least `count`. */
function rowLength(x: Tensor, count: number): number {
  const length = requireMinRank(x, 1)[x.rank - 1];
  if (length >= count) return length;
  throw invalidArgument(`the last axis must have at least ${count} elements, got shape ${x.shape}`);
}

/** Always sorted, which is also one of the orders that `sorted: false` allows. */
function topK(x: Tensor, k: number, indexType: DType): Tensor[] {
  const [length, dims] = [rowLength(x, k), [...x.dims.slice(0, -1), k]];
  const rows = k && x.size / length;
  const indices = new Int32Array(rows * k);
  for (let row = 0; row < rows; row++)
    indices.set(
      greatestPositions((x.values as TypedArray).subarray(row * length, (row + 1) * length), k),
      row * k,
    );
  const positions = indices.map((index, i) => Math.floor(i / k) * length + index);
  return [takeBlocks(x, dims, positions), fromNumbers(indexType, dims, indices)];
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
  ([sorted, x], { out_type }) => {
    const [rows, length] = requireRank(sorted, 2, 'sorted_inputs');
    const [, width] = requireRank(x, 2, 'values');
    requirePrefix(x, [rows], 'values');
    const [items, values] = [sorted.values as TypedArray, x.values as TypedArray];
    const places = new Int32Array(x.size).map((_, i) =>
      countBelow(items, Math.floor(i / width) * length, length, values[i], orEqual),
    );
    return fromNumbers(out_type, x.dims, places);
  };

export const indexingOrderKernels: KernelTable = {
  TopK: ([x], { k }) => topK(x, k, 'int32'),
  TopKV2: ([x, k], { index_type }) => topK(x, countOf(k, 'k'), index_type),

  NthElement([x, nTensor], { reverse }) {
    const n = countOf(nTensor, 'n');
    const length = rowLength(x, n + 1);
    const result = zeros(x.dtype, x.dims.slice(0, -1));
    for (let row = 0; row < result.size; row++) {
      const sorted = (x.values as TypedArray).slice(row * length, (row + 1) * length).sort();
      result.values[row] = sorted[reverse ? length - 1 - n : n];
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
