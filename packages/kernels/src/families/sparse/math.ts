// Arithmetic on sparse tensors.
import { broadcastStrides, mergeDims, reducedDims, stretchedDims } from '@tensorweave/op-defs';
import { checkTensorSize, invalidArgument, isInteger, type Tensor } from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { countInBins } from '../../support/bincount.js';
import { indicesBelow, slicePositions, takeAlong } from '../../support/gather.js';
import { copyOf, takeBlocks, transposed } from '../../support/move.js';
import {
  bigintsOf,
  countOf,
  indicesOf,
  intsOf,
  intVectorOf,
  requireDims,
  requireRank,
  scalarOf,
} from '../../support/operands.js';
import { zeros } from '../../support/results.js';
import { combineBlocks } from '../../support/scatter.js';
import { concatenated } from '../../support/slice.js';
import { reordered, requireSparse } from '../../support/sparse.js';

/** Where each entry of a sparse tensor of `dims` falls in a dense one that is broadcast to those from `denseDims`. */
function densePositions(
  indices: Tensor,
  dims: readonly number[],
  denseDims: readonly number[],
): Float64Array {
  const [coordinates, strides] = [indicesOf(indices), broadcastStrides(denseDims, dims.length)];
  return slicePositions(indices, indices.dims[0], dims).map((_, entry) =>
    strides.reduce(
      (position, stride, axis) => position + coordinates[entry * dims.length + axis] * stride,
      0,
    ),
  );
}

/** Each index as a map key. */
function indexKeys(indices: Tensor): string[] {
  const [[count, rank], coordinates] = [requireRank(indices, 2, 'indices'), bigintsOf(indices)];
  checkTensorSize('string', count);
  return Array.from({ length: count }, (_, entry) =>
    coordinates.subarray(entry * rank, (entry + 1) * rank).join(),
  );
}

/** Combines each value with the element of a dense tensor at its index. */
const withDense =
  (operation: 'add' | 'multiply' | 'divide'): Kernel<unknown> =>
  ([indices, values, shape, dense]) => {
    requireSparse(indices, values, shape);
    const dims = stretchedDims(dense.dims, intsOf(shape));
    const operands = takeBlocks(dense, values.dims, densePositions(indices, dims, dense.dims));
    if (operation === 'divide' && isInteger(dense.dtype) && indicesOf(operands).includes(0))
      throw invalidArgument('integer division by zero');
    return combineBlocks(copyOf(values), [0], operands, operation);
  };

/** Only the entries take part, so a maximum may be negative. Where there is none, the result is 0. */
const reduction =
  (operation: 'add' | 'max'): Kernel<{ keep_dims: boolean }> =>
  ([indices, values, shape, axesTensor], { keep_dims }) => {
    requireSparse(indices, values, shape);
    if (axesTensor.rank > 1) requireRank(axesTensor, 1, 'the axes');
    const [dims, axes] = [intsOf(shape), intsOf(axesTensor)];
    const result = zeros(values.dtype, reducedDims(dims, axes, keep_dims));
    const positions = densePositions(indices, dims, reducedDims(dims, axes, true));
    if (operation === 'max') combineBlocks(result, positions, values, 'update');
    return combineBlocks(result, positions, values, operation);
  };

export const sparseMathKernels: KernelTable = {
  SparseDenseCwiseAdd: withDense('add'),
  SparseDenseCwiseMul: withDense('multiply'),
  SparseDenseCwiseDiv: withDense('divide'),
  SparseReduceSum: reduction('add'),
  SparseReduceMax: reduction('max'),

  /** The sum of two entries is left out if its magnitude is below the threshold. */
  SparseAdd([aIndices, aValues, shape, bIndices, bValues, bShape, thresholdTensor], { T }, context) {
    requireSparse(aIndices, aValues, shape);
    requireSparse(bIndices, bValues, bShape);
    if (bigintsOf(shape).join() !== bigintsOf(bShape).join())
      throw invalidArgument(`dense shapes must match, got [${shape.values}] and [${bShape.values}]`);
    const threshold = scalarOf(thresholdTensor, 'the threshold');
    const [indices, values] = reordered(
      concatenated([aIndices, bIndices], 0),
      concatenated([aValues, bValues], 0),
      context,
    );
    const keys = indexKeys(indices);
    const partners = keys.map((key, entry) => (key === keys[entry - 1] ? entry - 1 : -1));
    const sums = combineBlocks(copyOf(values), partners, values, 'add');
    const magnitudes = Array.from(arithmeticOf(T).read(sums), (sum) =>
      typeof sum === 'object' ? Math.hypot(sum.re, sum.im) : Math.abs(Number(sum)),
    );
    const kept = [...keys.keys()].filter(
      (entry) => partners[entry] < 0 && (partners[entry + 1] !== entry || magnitudes[entry] >= threshold),
    );
    return [takeAlong(indices, 0, kept), takeAlong(sums, 0, kept), shape];
  },

  SparseAddGrad([dy, aIndices, bIndices, sumIndices]) {
    const keys = indexKeys(sumIndices);
    requireDims(dy, [keys.length], 'the gradient');
    const entryAt = new Map(keys.map((key, entry) => [key, entry]));
    return [aIndices, bIndices].map((indices) => {
      const entries = indexKeys(indices).map((key) => entryAt.get(key) ?? -1);
      return takeBlocks(dy, [entries.length], entries);
    });
  },

  SparseTensorDenseAdd([indices, values, shape, dense]) {
    const [count] = requireSparse(indices, values, shape);
    requireDims(dense, intsOf(shape), 'the dense operand');
    return combineBlocks(copyOf(dense), slicePositions(indices, count, dense.dims), values, 'add');
  },

  SparseBincount([indices, values, shape, size, weights], { binary_output }) {
    const [[count, rank], dims] = [requireSparse(indices, values, shape), intsOf(shape)];
    if (rank !== 1 && rank !== 2)
      throw invalidArgument(`the input must have rank 1 or 2, got shape [${dims}]`);
    const positions = slicePositions(indices, count, dims);
    const rowOf = (entry: number): number => Math.floor(positions[entry] / dims[rank - 1]);
    return countInBins(values, weights, [...dims.slice(0, -1), countOf(size, 'size')], rowOf, binary_output);
  },

  SparseTensorDenseMatMul([indices, values, shape, dense], { T, adjoint_a, adjoint_b }, context) {
    requireDims(shape, [2], 'the dense shape');
    const [count] = requireSparse(indices, values, shape);
    requireRank(dense, 2, 'b');
    const [dims, b] = [intVectorOf(shape, 'the dense shape'), adjoint_b ? transposed(dense, [1, 0]) : dense];
    const [rowAxis, innerAxis] = adjoint_a ? [1, 0] : [0, 1];
    const [rows, columns] = [dims[rowAxis], b.dims[1]];
    const inner = mergeDims(dims[innerAxis], b.dims[0], 'inner dimensions');
    if (rows * columns === 0 || b.size === 0) return zeros(T, [rows, columns]);
    const rowOf = indicesBelow(takeAlong(indices, 1, [rowAxis]), rows, 'the row of indices');
    const innerOf = indicesBelow(takeAlong(indices, 1, [innerAxis]), inner, 'the column of indices');

    const arithmetic = arithmeticOf(T);
    const { add, multiply, conjugate } = arithmetic;
    const [left, right] = [arithmetic.read(values), arithmetic.read(b)];
    const sums = arithmetic.filled(rows * columns, arithmetic.zero);
    for (let entry = 0; entry < count; entry++) {
      if (entry % 1024 === 0) context.checkDeadline();
      const factor = adjoint_a ? conjugate(left[entry]) : left[entry];
      const [from, to] = [innerOf[entry] * columns, rowOf[entry] * columns];
      for (let i = 0; i < columns; i++)
        sums[to + i] = add(
          sums[to + i],
          multiply(factor, adjoint_b ? conjugate(right[from + i]) : right[from + i]),
        );
    }
    return arithmetic.toTensor([rows, columns], sums);
  },
};
