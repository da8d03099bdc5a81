// Ops that count elements, or compare them as sets.
import { normalizeAxis } from '@tensorweave/op-defs';
import {
  allocate,
  checkTensorSize,
  type DType,
  invalidArgument,
  slotsPerElement,
  type Tensor,
  type TypedArray,
} from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { countInBins } from '../../support/bincount.js';
import { deadlineMeter, type Spend } from '../../support/deadline.js';
import { takeAlong } from '../../support/gather.js';
import { transposed } from '../../support/move.js';
import {
  countOf,
  indicesOf,
  intVectorOf,
  requireDims,
  requireRank,
  scalarOf,
  stringsOf,
} from '../../support/operands.js';
import { scalar, vector } from '../../support/results.js';

/** For each row of `x`, a map key that equal rows share. A row that has a NaN equals no other. */
function rowKeys(x: Tensor, spend: Spend): unknown[] {
  checkTensorSize('variant', x.dims[0]);
  const width = (x.size / x.dims[0]) * slotsPerElement(x.dtype);
  const values = x.values as TypedArray;
  return Array.from({ length: x.dims[0] }, (_, row) => {
    spend(width);
    if (x.dtype === 'string')
      return stringsOf(x)
        .slice(row * width, (row + 1) * width)
        .join(';');
    const key = width === 1 ? values[row] : values.subarray(row * width, (row + 1) * width).join();
    return (typeof key === 'string' ? key.includes('NaN') : Number.isNaN(key)) ? Symbol() : key;
  });
}

/** The distinct slices along an axis in the order that they appear, each slice's place among them, and their counts. */
function unique(x: Tensor, axes: readonly number[], indexType: DType, spend: Spend): Tensor[] {
  if (axes.length > 1) throw invalidArgument(`expected at most one axis, got ${axes.length}`);
  if (axes.length === 0) requireRank(x, 1);
  const axis = normalizeAxis(axes[0] ?? 0, x.rank);
  const rows = transposed(x, [axis, ...[...x.dims.keys()].filter((other) => other !== axis)]);
  const placeOf = new Map<unknown, number>();
  const [firsts, counts]: number[][] = [[], []];
  const places = rowKeys(rows, spend).map((key, row) => {
    spend(1);
    const place = placeOf.get(key) ?? firsts.push(row) - 1;
    placeOf.set(key, place);
    counts[place] = (counts[place] ?? 0) + 1;
    return place;
  });
  return [takeAlong(x, axis, firsts), vector(indexType, places), vector(indexType, counts)];
}

const uniqueKernel =
  (outputCount: number): Kernel<{ out_idx: DType }> =>
  ([x, axis], { out_idx }, context) =>
    unique(x, axis ? intVectorOf(axis, 'axis') : [], out_idx, deadlineMeter(context)).slice(0, outputCount);

export const indexingCountKernels: KernelTable = {
  Unique: uniqueKernel(2),
  UniqueV2: uniqueKernel(2),
  UniqueWithCounts: uniqueKernel(3),
  UniqueWithCountsV2: uniqueKernel(3),

  ListDiff([x, y], { out_idx }, context) {
    const spend = deadlineMeter(context);
    requireRank(x, 1, 'x');
    requireRank(y, 1, 'y');
    const excluded = new Set(rowKeys(y, spend));
    const kept = rowKeys(x, spend).flatMap((key, i) => (excluded.has(key) ? [] : [i]));
    return [takeAlong(x, 0, kept), vector(out_idx, kept)];
  },

  Bincount: ([x, size, weights]) => countInBins(x, weights, [countOf(size, 'size')], () => 0, false),

  DenseBincount([x, size, weights], { binary_output }) {
    if (x.rank > 2) throw invalidArgument(`the input must have rank 2 or less, got shape ${x.shape}`);
    if (weights.size > 0) requireDims(weights, x.dims, 'weights');
    const dims = [...x.dims.slice(0, -1), countOf(size, 'size')];
    return countInBins(x, weights, dims, (i) => Math.floor(i / x.dims[1]) || 0, binary_output);
  },

  /** Values outside the range count in the first or the last bin. */
  HistogramFixedWidth([x, range, binCount], { dtype }) {
    requireDims(range, [2], 'value_range');
    const [[low, high], bins] = [indicesOf(range), scalarOf(binCount, 'nbins')];
    if (!(low < high && bins > 0)) throw invalidArgument(`cannot divide [${low}, ${high}] into ${bins} bins`);
    const [counts, width] = [allocate('int32', bins), (high - low) / bins];
    for (const value of indicesOf(x)) {
      if (Number.isNaN(value)) throw invalidArgument('the values must not be NaN');
      counts[Math.min(Math.trunc((Math.max(value, low) - low) / width), bins - 1)]++;
    }
    return vector(dtype, counts);
  },

  /** Python's truth: a scalar that is not zero or "", or any other tensor that has elements. */
  ToBool([x]) {
    if (x.rank > 0) return scalar('bool', Number(x.size > 0));
    const isTrue =
      x.dtype === 'string' ? stringsOf(x)[0].length > 0 : indicesOf(x).some((part) => part !== 0);
    return scalar('bool', Number(isTrue));
  },
};
