// Ops on sparse tensors, which are indices, values and a dense shape.
import { mergeDims, reducedDims } from '@tensorweave/op-defs';
import { type Dim, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { countInput } from '../common.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, mergeShapes, sumOfDims, withMaxRank, withRank } from '../vocabulary.js';

/** The number of entries in a sparse tensor, and its rank. */
export function sparseSizes(
  indices: TensorShape,
  values: TensorShape,
  shape: TensorShape,
): { count: Dim; rank: Dim } {
  const [count, rank] = withRank(indices, 2, 'indices');
  return {
    count: mergeDims(count, withRank(values, 1, 'values')[0], 'the numbers of indices and of values'),
    rank: mergeDims(
      rank,
      withRank(shape, 1, 'the dense shape')[0],
      'the lengths of an index and of the shape',
    ),
  };
}

/** New values for the same indices. */
const valuesOnly: ShapeFunction<unknown> = (c) => [[withRank(c.input(0), 2, 'indices')[0]]];

/** The indices of `count` sparse tensors of one rank, then their values, then their shapes. */
export const sparseOutputs = (rank: Dim, count = 1): Dim[][] =>
  [[null, rank], [null], [rank]].flatMap((dims) => new Array(count).fill(dims));

const cross: ShapeFunction<unknown> = () => sparseOutputs(2);
const anyRank: ShapeFunction<unknown> = () => sparseOutputs(null);
const union: ShapeFunction<unknown> = (c) =>
  sparseOutputs(sparseSizes(c.input(0), c.input(1), c.input(2)).rank).slice(0, 2);

const reduction: ShapeFunction<{ keep_dims: boolean }> = (c) => {
  const [{ dims }, axes] = [c.inputAsShape(2), c.ints(3)];
  return [dims && axes ? reducedDims(dims, axes, c.attrs.keep_dims) : null];
};

export const fillEmptyRowsGradient: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 1, 'grad_values');
  return [withRank(c.input(0), 1, 'reverse_index_map'), []];
};

/** The sparse result of a set operation on two tensors of these ranks. */
function setsOfRank([a, b]: readonly Dim[]): InferredOutput[] {
  const rank = mergeDims(a, b, 'ranks');
  if (rank !== null && rank < 2) throw invalidArgument(`sets must have rank 2 or more, got ${rank}`);
  return sparseOutputs(rank);
}

export const sparseShapes: ShapeTable = {
  SparseToDense: (c) => [c.inputAsShape(1)],

  SparseReorder(c) {
    const { count, rank } = sparseSizes(c.input(0), c.input(1), c.input(2));
    return [[count, rank], [count]];
  },

  SparseReshape(c) {
    const { count } = sparseSizes(c.input(0), TensorShape.UNKNOWN, c.input(1));
    const [rank] = withRank(c.input(2), 1, 'the new shape');
    return [[count, rank], [rank]];
  },

  SparseSlice(c) {
    const { rank } = sparseSizes(c.input(0), c.input(1), c.input(2));
    return sparseOutputs(rank);
  },
  SparseSliceGrad: (c) => [[withRank(c.input(1), 2, 'input_indices')[0]]],

  SparseConcat(c) {
    const { N } = c.attrs;
    const parts = Array.from({ length: N }, (_, i) =>
      sparseSizes(c.input(i), c.input(N + i), c.input(2 * N + i)),
    );
    const count = sumOfDims(parts.map((part) => part.count));
    const rank = parts.map((part) => part.rank).reduce((a, b) => mergeDims(a, b, 'ranks'));
    return [[count, rank], [count], [rank]];
  },

  SparseFillEmptyRows(c) {
    const { count, rank } = sparseSizes(c.input(0), c.input(1), c.input(2));
    withRank(c.input(3), 0, 'the default value');
    return [[null, rank], [null], [c.inputAsShape(2).dim(0)], [count]];
  },

  SparseFillEmptyRowsGrad: fillEmptyRowsGradient,

  SparseDenseCwiseAdd: valuesOnly,
  SparseDenseCwiseMul: valuesOnly,
  SparseDenseCwiseDiv: valuesOnly,
  SparseReduceSum: reduction,
  SparseReduceMax: reduction,
  SparseReduceSumSparse: anyRank,
  SparseReduceMaxSparse: anyRank,
  SparseSparseMaximum: union,
  SparseSparseMinimum: union,
  SparseSoftmax: (c) => [[sparseSizes(c.input(0), c.input(1), c.input(2)).count]],
  SparseSplit: (c) => sparseOutputs(sparseSizes(c.input(1), c.input(2), c.input(3)).rank, c.attrs.num_split),
  DenseCountSparseOutput: (c) => sparseOutputs(c.input(0).rank),
  SparseCountSparseOutput: (c) => sparseOutputs(withRank(c.input(0), 2, 'indices')[1]),
  RaggedCountSparseOutput: cross,

  SparseAdd(c) {
    const [rank] = withRank(c.input(2), 1, 'the dense shape');
    return sparseOutputs(rank);
  },
  SparseAddGrad: (c) => [1, 2].map((i) => [withRank(c.input(i), 2, 'indices')[0]]),
  SparseTensorDenseAdd: (c) => [c.input(3)],

  SparseBincount: (c) => [
    concatDims(withMaxRank(c.inputAsShape(2), 2)?.slice(0, -1), [countInput(c, 3, 'size')]),
  ],

  SparseCross: cross,
  SparseCrossV2: cross,
  SparseCrossHashed: cross,

  RaggedCross(c) {
    const {
      ragged_values_types: { length: ragged },
      dense_types: { length: dense },
    } = c.attrs;
    return [[null], [ragged ? c.input(ragged).size : dense ? sumOfDims([c.input(-1).dim(0), 1]) : null]];
  },

  SetSize: (c) => [c.inputAsShape(2).dims?.slice(0, -1) ?? null],
  DenseToDenseSetOperation(c) {
    mergeShapes(c.inputs.map(({ dims }) => new TensorShape(dims?.slice(0, -1) ?? null)));
    return setsOfRank(c.inputs.map((shape) => shape.rank));
  },
  DenseToSparseSetOperation: (c) =>
    setsOfRank([c.input(0).rank, sparseSizes(c.input(1), c.input(2), c.input(3)).rank]),
  SparseToSparseSetOperation: (c) =>
    setsOfRank([0, 3].map((i) => sparseSizes(c.input(i), c.input(i + 1), c.input(i + 2)).rank)),

  SparseTensorDenseMatMul(c) {
    withRank(c.input(0), 2, 'indices');
    withRank(c.input(1), 1, 'values');
    const [a, b] = [withRank(c.inputAsShape(2), 2, 'a'), withRank(c.input(3), 2, 'b')];
    const [row, column] = [Number(c.attrs.adjoint_a), Number(!c.attrs.adjoint_b)];
    mergeDims(a[1 - row], b[1 - column], 'inner dimensions');
    return [[a[row], b[column]]];
  },
};
