// Ops that combine the entries of sparse tensors that have an index in common, and give a sparse result.
import { reducedDims } from '@tensorweave/op-defs';
import { allocate, invalidArgument, Tensor } from '@tensorweave/tensor';
import type { Kernel, KernelContext, KernelTable } from '../../kernel.js';
import { slicePositions, takeAlong } from '../../support/gather.js';
import { filled, takeBlocks } from '../../support/move.js';
import { bigintsOf, indicesOf, intsOf, numbersOf, requireDims, requireRank } from '../../support/operands.js';
import { scalar, vector, zeros } from '../../support/results.js';
import { combineBlocks } from '../../support/scatter.js';
import { concatenated } from '../../support/slice.js';
import { reordered, requireSparse } from '../../support/sparse.js';
import { checkedSplits } from '../../support/strings.js';

/** The distinct rows of `indices` in order, and the place of each entry among them. */
function grouped(indices: Tensor, context: KernelContext): [distinct: Tensor, groups: Int32Array] {
  const [count, rank] = indices.dims;
  const groups = allocate('int32', count);
  const [sorted, order] = reordered(
    indices,
    vector(
      'int32',
      groups.map((_, entry) => entry),
    ),
    context,
  );
  const [coordinates, firsts]: [ArrayLike<bigint>, number[]] = [bigintsOf(sorted), []];
  for (let i = 0; i < count; i++) {
    let isNew = i === 0;
    for (let at = i * rank; !isNew && at < (i + 1) * rank; at++)
      isNew = coordinates[at] !== coordinates[at - rank];
    if (isNew) firsts.push(i);
    groups[numbersOf(order)[i]] = firsts.length - 1;
  }
  return [takeAlong(sorted, 0, firsts), groups];
}

/** The indices and values that are left when entries with one index are combined. */
function merged(
  indices: Tensor,
  values: Tensor,
  operation: 'add' | 'max' | 'update',
  context: KernelContext,
): Tensor[] {
  const [distinct, groups] = grouped(indices, context);
  const result = zeros(values.dtype, [distinct.dims[0]]);
  if (operation === 'max') combineBlocks(result, groups, values, 'update');
  return [distinct, combineBlocks(result, groups, values, operation)];
}

const reduction =
  (operation: 'add' | 'max'): Kernel<{ keep_dims: boolean }> =>
  ([indices, values, shape, axesTensor], { keep_dims }, context) => {
    const [count, rank] = requireSparse(indices, values, shape);
    if (axesTensor.rank > 1) requireRank(axesTensor, 1, 'the axes');
    const [dims, axes] = [intsOf(shape), intsOf(axesTensor)];
    const kept = reducedDims([...dims.keys()], axes, false);
    // -1 takes a zero.
    const columns = keep_dims ? dims.map((_, axis) => (kept.includes(axis) ? axis : -1)) : kept;
    const sources = Array.from({ length: count }, (_, entry) =>
      columns.map((axis) => (axis < 0 ? -1 : entry * rank + axis)),
    );
    const reduced = takeBlocks(indices, [count, columns.length], sources.flat());
    return [
      ...merged(reduced, values, operation, context),
      vector('int64', reducedDims(dims, axes, keep_dims)),
    ];
  };

/** Where only one operand has an entry, the other is 0. */
const extremum =
  (operation: 'min' | 'max'): Kernel<unknown> =>
  ([aIndices, a, shape, bIndices, b, bShape], _, context) => {
    requireSparse(aIndices, a, shape);
    requireSparse(bIndices, b, bShape);
    if (shape.size === 0 || bigintsOf(shape).join() !== bigintsOf(bShape).join())
      throw invalidArgument(
        `dense shapes must match and not be empty, got [${shape.values}] and [${bShape.values}]`,
      );
    const [distinct, groups] = grouped(concatenated([aIndices, bIndices], 0), context);
    const spread = (values: Tensor, places: Int32Array): Tensor =>
      combineBlocks(zeros(a.dtype, [distinct.dims[0]]), places, values, 'update');
    return [
      distinct,
      combineBlocks(
        spread(a, groups.subarray(0, a.size)),
        [0],
        spread(b, groups.subarray(a.size)),
        operation,
      ),
    ];
  };

/** A histogram of each of `rows` rows, as a sparse tensor. With no `rows`, one of all values. */
function countSparsely(
  x: Tensor,
  weights: Tensor,
  { minlength, maxlength, binary_output }: { minlength: number; maxlength: number; binary_output: boolean },
  context: KernelContext,
  rows?: number,
  rowOf: (entry: number) => number = () => 0,
): Tensor[] {
  if (weights.size > 0) requireDims(weights, x.dims, 'weights');
  // Values may be hashes, which a number would round.
  const bins = Array.from(x.values as ArrayLike<number | bigint>, BigInt);
  const negative = bins.find((bin) => bin < 0n);
  if (negative) throw invalidArgument(`the values to count must not be negative, got ${negative}`);
  const kept = [...bins.keys()].filter((entry) => maxlength < 0 || bins[entry] < maxlength);
  const length = bins.reduce((most, bin) => (bin < most ? most : bin + 1n), BigInt(Math.max(minlength, 1)));
  const inRow = (row: number, bin: bigint): bigint[] => (rows === undefined ? [bin] : [BigInt(row), bin]);
  const dims = BigInt64Array.from(inRow(rows ?? 0, maxlength < 0 ? length : BigInt(maxlength)));
  const coordinates = BigInt64Array.from(kept.flatMap((entry) => inRow(rowOf(entry), bins[entry])));
  const amounts =
    binary_output || weights.size === 0
      ? filled(scalar(weights.dtype, 1), [kept.length])
      : takeBlocks(weights, [kept.length], kept);
  const indices = new Tensor('int64', [kept.length, dims.length], coordinates);
  return [
    ...merged(indices, amounts, binary_output ? 'update' : 'add', context),
    new Tensor('int64', [dims.length], dims),
  ];
}

export const sparseGroupKernels: KernelTable = {
  SparseReduceSumSparse: reduction('add'),
  SparseReduceMaxSparse: reduction('max'),
  SparseSparseMaximum: extremum('max'),
  SparseSparseMinimum: extremum('min'),

  /** Over the entries of each innermost row. The result is in row-major order, whatever the input's. */
  SparseSoftmax([indices, values, shape], _, context) {
    const [, rank] = requireSparse(indices, values, shape);
    if (rank < 2) throw invalidArgument(`the input must have rank 2 or more, got shape [${shape.values}]`);
    const [sorted, logits] = reordered(indices, values, context);
    const [rows, rowOf] = grouped(takeAlong(sorted, 1, [...new Array(rank - 1).keys()]), context);
    const peaks = allocate('float64', rows.dims[0]).fill(Number.NEGATIVE_INFINITY);
    for (const [i, logit] of numbersOf(logits).entries()) peaks[rowOf[i]] = Math.max(peaks[rowOf[i]], logit);
    const powers = Float64Array.from(numbersOf(logits), (logit, i) => Math.exp(logit - peaks[rowOf[i]]));
    const sums = allocate('float64', peaks.length);
    for (const [i, power] of powers.entries()) sums[rowOf[i]] += power;
    return vector(
      values.dtype,
      powers.map((power, i) => power / sums[rowOf[i]]),
    );
  },

  DenseCountSparseOutput([x, weights], attrs, context) {
    if (x.rank === 1) return countSparsely(x, weights, attrs, context);
    const [rows, columns] = requireRank(x, 2, 'an input that is not a vector');
    return countSparsely(x, weights, attrs, context, rows, (entry) => Math.floor(entry / columns));
  },

  SparseCountSparseOutput([indices, x, shape, weights], attrs, context) {
    const [[count, rank], dims] = [requireSparse(indices, x, shape), intsOf(shape)];
    if (rank === 0) throw invalidArgument('the dense shape must not be empty');
    slicePositions(indices, count, dims);
    const coordinates = indicesOf(indices);
    return countSparsely(
      x,
      weights,
      attrs,
      context,
      rank > 1 ? dims[0] : undefined,
      (entry) => coordinates[entry * rank],
    );
  },

  RaggedCountSparseOutput([rowSplits, x, weights], attrs, context) {
    const splits = checkedSplits(rowSplits, x.size);
    if (splits.length < 2) throw invalidArgument('there must be a row to count in');
    const rowOf = allocate('int32', x.size);
    for (let row = 1; row < splits.length; row++) rowOf.fill(row - 1, splits[row - 1], splits[row]);
    return countSparsely(x, weights, attrs, context, splits.length - 1, (entry) => rowOf[entry]);
  },
};
