// Ops whose indices are data. An index that is out of range is replaced by 0 and reported as a fault,
// so generated code never reads outside a buffer.
import { gatherNdDims, insertedDims, normalizeAxis, resolveGather } from '@tensorweave/op-defs';
import { type DType, sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { ELEMENT_BYTES, range, regroup, sliceAxis, type View } from '../ir/view.js';
import { indicator } from './elementwise.js';
import { gathered, integerOf, type Lowerings, only } from './lowering.js';
import { softmaxParts } from './reduction.js';

/**
 * A table has to be copied into the engine's memory: once if it is a constant, and otherwise on every run.
 * Past these sizes, it is left to the plain kernel unless a good share of it is read.
 */
const LARGE_TABLE = { constant: 2 ** 22, changing: 2 ** 14, minShareRead: 1 / 4 };

/** Indices are int32 in a region. An int64 that does not fit is copied in as -1. */
const isIndex = (dtype: DType): boolean => ['uint8', 'int32', 'int64'].includes(dtype);

/** Gives a mask of the indices that are in `[0, limit)`, and a fault for any other. */
function checkRange(b: StepBuilder, indices: View, limit: number): Expr {
  const isValid: Expr = ['and', ['intLessEqual', 0, indices], ['intLess', indices, b.integer(limit)]];
  b.check(isValid);
  return isValid;
}

/** How many bytes into a table each index along `axis` is. */
function offsetsAlong(b: StepBuilder, table: View, axis: number, indices: View): Expr {
  const step = b.integer(table.strides[axis] * ELEMENT_BYTES);
  return ['and', checkRange(b, indices, table.dims[axis]), ['intMul', indices, step]];
}

function requireWorthCopying(table: View, resultDims: readonly number[]): void {
  const { constant, changing, minShareRead } = LARGE_TABLE;
  const size = sizeOf(table.dims);
  only(size > 0);
  only(size <= (table.buffer.constant ? constant : changing) || sizeOf(resultDims) >= minShareRead * size);
}

const ones = (count: number): number[] => range(count).fill(1);

function gather(b: StepBuilder, [table, indices]: View[], along: number, batchRank: number): View {
  const { axis, batchDims, dims } = resolveGather(table.dims, indices.dims, along, batchRank);
  requireWorthCopying(table, dims);
  // All the indices of a batch go along one axis, where the table has the gathered one.
  const offsets = regroup(b.map(offsetsAlong(b, table, axis, indices)), [
    ...dims.slice(0, batchDims),
    ...ones(axis - batchDims),
    sizeOf(indices.dims.slice(batchDims)),
    ...ones(table.dims.length - axis - 1),
  ]);
  return regroup(b.map(gathered(table, [axis], offsets)), dims);
}

/** A mask with `depth` items along a new axis, of which the one at each index is set. */
function oneHot(b: StepBuilder, indices: View, depth: number, axis: number): Expr {
  const positions = b.constant([depth, ...ones(indices.dims.length - axis)], Int32Array.from(range(depth)));
  return ['intEqual', regroup(indices, insertedDims(indices.dims, axis, 1)), positions];
}

export const indexing: Lowerings = {
  Gather: (b, inputs, { Tindices }) => {
    only(isIndex(Tindices));
    return gather(b, inputs, 0, 0);
  },
  GatherV2: (b, inputs, { Tindices, batch_dims }) => {
    only(isIndex(Tindices) && inputs[2].dims.length === 0);
    return gather(b, inputs, integerOf(inputs[2]), batch_dims);
  },
  GatherNd: (b, [table, indices], { Tindices, bad_indices_policy }) => {
    const last = indices.dims.length - 1;
    const axes = range(indices.dims[last]);
    only(isIndex(Tindices) && !bad_indices_policy && axes.length > 0);
    const outer = indices.dims.slice(0, last);
    const dims = gatherNdDims(table.dims, outer, axes.length);
    requireWorthCopying(table, dims);
    const offsets = axes
      .map((axis) => offsetsAlong(b, table, axis, sliceAxis(indices, last, axis, 1)))
      .reduce((sum, next) => ['intAdd', sum, next]);
    const lined = regroup(b.map(offsets), [sizeOf(outer), ...ones(table.dims.length)]);
    return regroup(b.map(gathered(table, axes, lined)), dims);
  },
  OneHot: (b, [indices, depth, on, off], { TI, axis }) => {
    only(isIndex(TI) && axis >= -1 && [depth, on, off].every(({ dims }) => dims.length === 0));
    const count = integerOf(depth);
    only(count > 0);
    return b.map([
      'select',
      oneHot(b, indices, count, normalizeAxis(axis, indices.dims.length + 1)),
      on,
      off,
    ]);
  },
  SparseSoftmaxCrossEntropyWithLogits: (b, [logits, labels]) => {
    const [batch, classes] = logits.dims;
    only(logits.dims.length === 2 && sameDims(labels.dims, [batch]));
    checkRange(b, labels, classes);
    const isLabel = oneHot(b, labels, classes, 1);
    const { shifted, powers, total } = softmaxParts(b, logits);
    const loss = b.map(['sub', ['log', total], b.reduce('reduceSum', ['and', isLabel, shifted], [1])]);
    return [regroup(loss, [batch]), b.map(['sub', ['div', powers, total], indicator(isLabel)])];
  },
};
