// Ops that reduce groups of rows.
import { allocate, type DType, invalidArgument, isHalf, Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { arithmeticOf, type Value } from '../support/arithmetic.js';
import { indicesBelow, takeAlong } from '../support/gather.js';
import { filled } from '../support/move.js';
import {
  countOf,
  indicesOf,
  numbersOf,
  requireDims,
  requireMinRank,
  requirePrefix,
  requireRank,
} from '../support/operands.js';
import { fromNumbers, vector, zeros } from '../support/results.js';
import { combineBlocks } from '../support/scatter.js';
import { sumOfBlocks } from '../support/sparse-rows.js';

type Operation = 'add' | 'multiply' | 'min' | 'max';

/** What to divide the sum of a segment by, given its number of rows. */
type Divisor = (rows: number) => number;
const itself: Divisor = (rows) => rows;

const LARGEST_FLOATS: Partial<Record<DType, number>> = {
  float16: 65504,
  bfloat16: 2 ** 128 - 2 ** 120,
  float32: 2 ** 128 - 2 ** 104,
  float64: Number.MAX_VALUE,
};

/** Rows of `dims` that no data has been combined with. For a minimum or maximum, TensorFlow's are finite. */
function identities(dtype: DType, dims: readonly number[], operation: Operation): Tensor {
  if (operation === 'add') return zeros(dtype, dims);
  const arithmetic = arithmeticOf(dtype);
  const largest = LARGEST_FLOATS[dtype];
  const starts: Record<typeof operation, Value> = {
    multiply: arithmetic.one,
    min: largest ?? arithmetic.highest,
    max: largest ? -largest : arithmetic.lowest,
  };
  return filled(arithmetic.toTensor([], arithmetic.filled(1, starts[operation])), dims);
}

/** The ids in a vector of `length`, which must be sorted and not negative. */
function sortedIds(segmentIds: Tensor, length: number): ArrayLike<number> {
  requireDims(segmentIds, [length], 'segment_ids');
  const ids = indicesOf(segmentIds);
  const wrong = ids.findIndex((id, i) => id < (i > 0 ? ids[i - 1] : 0));
  if (wrong < 0) return ids;
  throw invalidArgument(
    `segment_ids must be sorted and not negative, got ${ids[wrong]} at position ${wrong}`,
  );
}

const segmentCount = (ids: ArrayLike<number>): number => (ids.length > 0 ? ids[ids.length - 1] + 1 : 0);

/** Divides each row of `x` by the `divisor` of how often `ids` names it. */
function divideRows(x: Tensor, ids: ArrayLike<number>, divisor: Divisor | undefined): Tensor {
  if (!divisor || x.size === 0) return x;
  const sizes = allocate('int32', x.dims[0]);
  for (let i = 0; i < ids.length; i++) sizes[ids[i]]++;
  const arithmetic = arithmeticOf(x.dtype);
  const [values, results] = [arithmetic.read(x), arithmetic.filled(x.size, arithmetic.zero)];
  const width = x.size / sizes.length;
  for (let row = 0; row < sizes.length; row++) {
    const by = arithmetic.fromNumber(divisor(sizes[row] || 1));
    for (let i = row * width; i < (row + 1) * width; i++) results[i] = arithmetic.divide(values[i], by);
  }
  return arithmetic.toTensor(x.dims, results);
}

/** Runs `compute` in float32 if `x` is of 16-bit floats, so that only the result is rounded. */
function widened(x: Tensor, compute: (x: Tensor) => Tensor): Tensor {
  if (!isHalf(x.dtype)) return compute(x);
  const result = compute(new Tensor('float32', x.dims, x.values));
  return fromNumbers(x.dtype, result.dims, numbersOf(result));
}

/** An empty segment is 1 for a product and otherwise 0. */
const sorted =
  (operation: Operation, divisor?: Divisor): Kernel<unknown> =>
  ([data, segmentIds]) => {
    const [rows, ...rowDims] = requireMinRank(data, 1, 'data');
    const ids = sortedIds(segmentIds, rows);
    const result = identities(
      data.dtype,
      [segmentCount(ids), ...rowDims],
      operation === 'multiply' ? operation : 'add',
    );
    // The first row of a segment replaces what an empty one would be, and the others are combined with it.
    const firsts = Float64Array.from(ids, (id, i) => (i > 0 && id === ids[i - 1] ? -1 : id));
    const others = firsts.map((first, i) => (first < 0 ? ids[i] : -1));
    return divideRows(
      combineBlocks(combineBlocks(result, firsts, data, 'update'), others, data, operation),
      ids,
      divisor,
    );
  };

/** Rows with a negative id are left out. */
const unsorted =
  (operation: Operation): Kernel<unknown> =>
  ([data, segmentIds, countTensor]) => {
    const [count, ids] = [countOf(countTensor, 'num_segments'), indicesOf(segmentIds)];
    const dims = [count, ...requirePrefix(data, segmentIds.dims, 'data')];
    const wrong = data.size > 0 ? ids.findIndex((id) => id >= count) : -1;
    if (wrong >= 0) throw invalidArgument(`segment_ids[${wrong}] = ${ids[wrong]} is not below ${count}`);
    if (operation === 'add') return sumOfBlocks(dims, ids, data);
    return combineBlocks(identities(data.dtype, dims, operation), ids, data, operation);
  };

const sparse =
  (divisor?: Divisor): Kernel<unknown> =>
  ([data, indices, segmentIds, countTensor]) => {
    const [rows, ...rowDims] = requireMinRank(data, 1, 'data');
    const ids = sortedIds(segmentIds, requireRank(indices, 1, 'indices')[0]);
    const count = countTensor ? countOf(countTensor, 'num_segments') : segmentCount(ids);
    if (count < segmentCount(ids))
      throw invalidArgument(`segment_ids must be below ${count}, got ${segmentCount(ids) - 1}`);
    return widened(takeAlong(data, 0, indicesBelow(indices, rows)), (terms) =>
      divideRows(combineBlocks(zeros(terms.dtype, [count, ...rowDims]), ids, terms, 'add'), ids, divisor),
    );
  };

/** With `isCompact`, only the rows that `indices` names are given, and then which rows those are. */
const sparseGradient =
  (isCompact: boolean, divisor?: Divisor): Kernel<unknown> =>
  ([grad, indices, segmentIds, rowsTensor]) => {
    const [segments, ...rowDims] = requireMinRank(grad, 1, 'grad');
    requireDims(segmentIds, requireRank(indices, 1, 'indices'), 'segment_ids');
    const rows = countOf(rowsTensor, 'output_dim0');
    const [ids, targets] = [indicesBelow(segmentIds, segments, 'segment_ids'), indicesBelow(indices, rows)];
    const spread = (count: number, positions: ArrayLike<number>): Tensor =>
      widened(grad, (dy) =>
        sumOfBlocks([count, ...rowDims], positions, takeAlong(divideRows(dy, ids, divisor), 0, ids)),
      );
    if (!isCompact) return spread(rows, targets);
    const used = Float64Array.from(new Set(Array.from(targets))).sort();
    const placeOf = new Map(Array.from(used, (row, place) => [row, place]));
    return [
      spread(
        used.length,
        Array.from(targets, (row) => placeOf.get(row) ?? -1),
      ),
      vector(indices.dtype, used),
    ];
  };

export const segmentKernels: KernelTable = defineFamily({
  SegmentSum: sorted('add'),
  SegmentProd: sorted('multiply'),
  SegmentMean: sorted('add', itself),
  SegmentMin: sorted('min'),
  SegmentMax: sorted('max'),
  UnsortedSegmentSum: unsorted('add'),
  UnsortedSegmentProd: unsorted('multiply'),
  UnsortedSegmentMin: unsorted('min'),
  UnsortedSegmentMax: unsorted('max'),
  SparseSegmentSum: sparse(),
  SparseSegmentMean: sparse(itself),
  SparseSegmentSqrtN: sparse(Math.sqrt),
  SparseSegmentSumWithNumSegments: sparse(),
  SparseSegmentMeanWithNumSegments: sparse(itself),
  SparseSegmentSqrtNWithNumSegments: sparse(Math.sqrt),
  SparseSegmentSumGrad: sparseGradient(false),
  SparseSegmentMeanGrad: sparseGradient(false, itself),
  SparseSegmentSqrtNGrad: sparseGradient(false, Math.sqrt),
  SparseSegmentSumGradV2: sparseGradient(true),
  SparseSegmentMeanGradV2: sparseGradient(true, itself),
  SparseSegmentSqrtNGradV2: sparseGradient(true, Math.sqrt),
});
