// Ops that rearrange sparse tensors: a matrix of indices, a vector of values and a dense shape.

import { concatenatedDims, normalizeAxis } from '@tensorweave/op-defs';
import { allocate, invalidArgument, Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { indicesBelow, slicePositions, takeAlong } from '../../support/gather.js';
import { filled, takeBlocks } from '../../support/move.js';
import { bigintsOf, dimsFrom, intsOf, requireDims, requireRank, scalarOf } from '../../support/operands.js';
import { vector } from '../../support/results.js';
import { combineBlocks } from '../../support/scatter.js';
import { concatenated } from '../../support/slice.js';
import {
  fillEmptyRows,
  fillEmptyRowsGradient,
  reordered,
  requireOrdered,
  requireSparse,
} from '../../support/sparse.js';

/** `indices` with an amount added along each axis. */
function shifted(indices: Tensor, amounts: ArrayLike<bigint>): Tensor {
  return new Tensor(
    'int64',
    indices.dims,
    bigintsOf(indices).map((coordinate, i) => coordinate + amounts[i % amounts.length]),
  );
}

const productOf = (dims: readonly bigint[]): bigint => dims.reduce((product, dim) => product * dim, 1n);

/** `target` with a size worked out for the one dim that may be -1. A sparse tensor's size can pass 2^53. */
function resolveShape(dims: readonly bigint[], target: readonly bigint[]): bigint[] {
  const open = target.indexOf(-1n);
  const known = target.filter((_, axis) => axis !== open);
  if (known.every((dim) => dim > 0n || (dim === 0n && open < 0))) {
    const resolved = target.map((dim, axis) => (axis === open ? productOf(dims) / productOf(known) : dim));
    if (productOf(resolved) === productOf(dims)) return resolved;
  }
  throw invalidArgument(`cannot reshape a sparse tensor of shape [${dims}] to [${target}]`);
}

export const sparseLayoutKernels: KernelTable = {
  SparseToDense([indices, shape, values, background], { validate_indices }) {
    if (indices.rank > 2) requireRank(indices, 2, 'indices');
    const [count = 1, rank = 1] = indices.dims;
    requireDims(shape, [rank], 'the dense shape');
    if (values.rank > 0) requireDims(values, [count], 'values');
    requireRank(background, 0, 'the default value');
    const dims = dimsFrom(shape, values.dtype);
    const positions = slicePositions(indices, count, dims);
    if (validate_indices) requireOrdered(positions);
    return combineBlocks(
      filled(background, dims),
      positions,
      values.rank > 0 ? values : filled(values, [count]),
      'update',
    );
  },

  SparseReorder([indices, values, shape], _, context) {
    requireSparse(indices, values, shape);
    return reordered(indices, values, context);
  },

  SparseReshape([indices, shape, newShape]) {
    const [count, rank] = requireSparse(indices, undefined, shape);
    const [newRank] = requireRank(newShape, 1, 'the new shape');
    const [dims, coordinates] = [Array.from(bigintsOf(shape)), bigintsOf(indices)];
    const newDims = resolveShape(dims, Array.from(bigintsOf(newShape)));
    if (dims.join() === newDims.join()) return [indices, shape];
    if (count > 0 && dims.includes(0n))
      throw invalidArgument(`a sparse tensor of shape [${dims}] can have no entries`);
    const moved = allocate('int64', count * newRank);
    for (let entry = 0; entry < count; entry++) {
      let position = 0n;
      for (let axis = 0; axis < rank; axis++)
        position = position * dims[axis] + coordinates[entry * rank + axis];
      for (let axis = newRank - 1; axis >= 0; position /= newDims[axis--])
        moved[entry * newRank + axis] = axis > 0 ? position % newDims[axis] : position;
    }
    return [
      new Tensor('int64', [count, newRank], moved),
      new Tensor('int64', [newRank], BigInt64Array.from(newDims)),
    ];
  },

  SparseSlice([indices, values, shape, startTensor, sizeTensor]) {
    const [count, rank] = requireSparse(indices, values, shape);
    requireDims(startTensor, [rank], 'start');
    requireDims(sizeTensor, [rank], 'size');
    const [coordinates, start, size] = [indices, startTensor, sizeTensor].map(bigintsOf);
    if (size.some((length) => length < 0n)) throw invalidArgument(`size must not be negative, got [${size}]`);
    const kept = Array.from({ length: count }, (_, i) => i).filter((entry) =>
      start.every((first, axis) => {
        const offset = coordinates[entry * rank + axis] - first;
        return offset >= 0n && offset < size[axis];
      }),
    );
    const dims = bigintsOf(shape).map((dim, axis) => {
      const available = dim > start[axis] ? dim - start[axis] : 0n;
      return size[axis] < available ? size[axis] : available;
    });
    const origin = Array.from(start, (first) => -first);
    return [
      shifted(takeAlong(indices, 0, kept), origin),
      takeAlong(values, 0, kept),
      new Tensor('int64', [rank], dims),
    ];
  },

  /** The entries of a slice come in the order that they had in the whole. */
  SparseSliceGrad([dy, indices, start, sliceIndices]) {
    const [count, rank] = requireRank(indices, 2, 'input_indices');
    requireDims(start, [rank], 'input_start');
    requireDims(sliceIndices, [requireRank(dy, 1, 'the gradient')[0], rank], 'output_indices');
    const [all, kept] = [bigintsOf(indices), bigintsOf(shifted(sliceIndices, bigintsOf(start)))];
    let next = 0;
    const sources = allocate('int32', count).map((_, entry) => {
      const index = all.subarray(entry * rank, (entry + 1) * rank);
      return next < dy.size && index.every((coordinate, axis) => coordinate === kept[next * rank + axis])
        ? next++
        : -1;
    });
    if (next < dy.size) throw invalidArgument(`output_indices[${next}] is not among input_indices`);
    return takeBlocks(dy, [count], sources);
  },

  /** The first parts are one longer, if the axis does not divide evenly. */
  SparseSplit([splitDim, indices, values, shape], { num_split }) {
    const [, rank] = requireSparse(indices, values, shape);
    const axis = normalizeAxis(scalarOf(splitDim, 'split_dim'), rank, 'split_dim');
    const [dims, size] = [intsOf(shape), intsOf(shape)[axis]];
    if (num_split > size) throw invalidArgument(`cannot split an axis of ${size} into ${num_split} parts`);
    const along = indicesBelow(takeAlong(indices, 1, [axis]), size);
    const startOf = (part: number): number =>
      part * Math.floor(size / num_split) + Math.min(part, size % num_split);
    const parts = Array.from({ length: num_split }, (_, part) => {
      const [start, end] = [startOf(part), startOf(part + 1)];
      const kept = Int32Array.from(along, (_, entry) => entry).filter(
        (entry) => along[entry] >= start && along[entry] < end,
      );
      const origin = new BigInt64Array(rank).with(axis, BigInt(-start));
      return [
        shifted(takeAlong(indices, 0, kept), origin),
        takeAlong(values, 0, kept),
        vector('int64', dims.with(axis, end - start)),
      ];
    });
    return [0, 1, 2].flatMap((output) => parts.map((part) => part[output]));
  },

  SparseConcat(inputs, { N, concat_dim }, context) {
    const [indices, values, shapes] = [0, N, 2 * N].map((first) => inputs.slice(first, first + N));
    for (let i = 0; i < N; i++) requireSparse(indices[i], values[i], shapes[i]);
    const axis = normalizeAxis(concat_dim, shapes[0].size, 'concat_dim');
    concatenatedDims(shapes.map(intsOf), axis);
    const end = new BigInt64Array(shapes[0].size);
    const moved = indices.map((part, i) => {
      const result = shifted(part, end);
      end[axis] += bigintsOf(shapes[i])[axis];
      return result;
    });
    const dims = bigintsOf(shapes[0]).map((dim, i) => (i === axis ? end[axis] : dim));
    return [
      ...reordered(concatenated(moved, 0), concatenated(values, 0), context),
      new Tensor('int64', [dims.length], dims),
    ];
  },

  SparseFillEmptyRows([indices, values, shape, filler]) {
    if (requireSparse(indices, values, shape)[1] === 0)
      throw invalidArgument('the dense shape must not be empty');
    return fillEmptyRows(indices, values, Number(shape.values[0]), filler);
  },
  SparseFillEmptyRowsGrad: fillEmptyRowsGradient,
};
