// Sparse tensors, each of which is three inputs: indices, values and a shape. Only the values have a gradient.
import { div, minimum, mul, neg, onesLike, square, sub, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import type { OperandFormula } from '../support/broadcasting.js';
import { adjoint } from '../support/matrices.js';
import { castTo, conj, run, runAll } from '../support/ops.js';
import { rowPositions, sumIntoRows } from '../support/positions.js';
import { dimOf, joinDims, rangeTo, rankOf, reshapeLike, shapeOf, unbroadcast } from '../support/shapes.js';

const sumOfAll = (x: TensorHandle): TensorHandle => run('Sum', [x, rangeTo(rankOf(x))]);

/** Where each index falls in a tensor of `shape` that broadcasts against the sparse one. */
const broadcastIndices = (indices: TensorHandle, shape: TensorHandle): TensorHandle =>
  minimum(indices, sub(shape, 1));

/** For the values of a sparse tensor, each combined with an element of a dense one that broadcasts against it. */
function withDense(bySparse: OperandFormula, byDense: OperandFormula): Gradient<unknown> {
  return ({ dy, inputs: [indices, values, shape, dense] }) => {
    const ones = run('Fill', [joinDims([], sub(dimOf(shape, 0), rankOf(dense))), 1]);
    const fullShape = castTo(joinDims(ones, shapeOf(dense)), 'int64');
    const places = broadcastIndices(indices, fullShape);
    const elements = run('GatherNd', [run('Reshape', [dense, fullShape]), places]);
    return [
      null,
      () => bySparse(dy, values, elements),
      null,
      () => reshapeLike(run('ScatterNd', [places, byDense(dy, values, elements), fullShape]), dense),
    ];
  };
}

export const sparseGradients: GradientTable = {
  // The indices of a vector may be a vector or a scalar, and one scalar may serve as every value.
  SparseToDense({ dy, inputs: [indices, , values] }) {
    const taken = run('GatherNd', [dy, run('Reshape', [indices, joinDims(-1, rankOf(dy))])]);
    return [null, null, () => unbroadcast(taken, values), () => sub(sumOfAll(dy), sumOfAll(taken))];
  },

  SparseReorder({ filledDys: [, dy], inputs: [indices, values, shape] }) {
    const [, sources] = runAll('SparseReorder', [indices, rowPositions(values), shape]);
    return [null, sumIntoRows(dy, sources, values)];
  },

  SparseSlice: ({ dys: [, dy], inputs: [indices, , , start], outputs: [kept] }) => [
    null,
    dy && run('SparseSliceGrad', [dy, indices, start, kept]),
  ],

  SparseFillEmptyRows({ filledDys: [, dy], outputs: [, , , places] }) {
    const [ofValues, ofDefault] = runAll('SparseFillEmptyRowsGrad', [places, dy]);
    return [null, ofValues, null, ofDefault];
  },

  SparseAdd({ filledDys: [, dy], inputs: [aIndices, , , bIndices], outputs: [sumIndices] }) {
    const [da, db] = runAll('SparseAddGrad', [dy, aIndices, bIndices, sumIndices]);
    return [null, da, null, null, db];
  },

  SparseTensorDenseAdd: ({ dy, inputs: [indices] }) => [null, () => run('GatherNd', [dy, indices]), null, dy],

  SparseDenseCwiseAdd: withDense(
    (dy) => dy,
    (dy) => dy,
  ),
  SparseDenseCwiseMul: withDense(
    (dy, _, y) => mul(dy, y),
    (dy, x) => mul(dy, x),
  ),
  SparseDenseCwiseDiv: withDense(
    (dy, _, y) => div(dy, y),
    (dy, x, y) => mul(dy, div(neg(x), square(y))),
  ),

  SparseReduceSum({ dy, inputs: [indices, , shape, axes] }) {
    const reduced = run('Reshape', [run('FloorMod', [axes, dimOf(shape, 0)]), [-1]]);
    const ones = castTo(onesLike(reduced), 'int64');
    const kept = run('TensorScatterUpdate', [shape, run('ExpandDims', [reduced, 1]), ones]);
    return [null, run('GatherNd', [run('Reshape', [dy, kept]), broadcastIndices(indices, kept)])];
  },

  // For y = a b: an element (i, k) of `a` gets row i of dy times row k of b, and db = aᴴ dy.
  SparseTensorDenseMatMul({ dy, inputs: [indices, values, shape, b], attrs: { adjoint_a, adjoint_b } }) {
    const byValues = (): TensorHandle => {
      const [rows, columns] = runAll('Unpack', [indices], { num: 2, axis: 1 });
      const ofDy = run('GatherV2', [dy, adjoint_a ? columns : rows, 0]);
      const ofB = run('GatherV2', [adjoint_b ? adjoint(b) : b, adjoint_a ? rows : columns, 0]);
      const products = run('Sum', [mul(ofDy, conj(ofB)), 1]);
      return adjoint_a ? conj(products) : products;
    };
    const byDense = (): TensorHandle => {
      const db = run('SparseTensorDenseMatMul', [indices, values, shape, dy], { adjoint_a: !adjoint_a });
      return adjoint_b ? adjoint(db) : db;
    };
    return [null, byValues, null, byDense];
  },

  SparseSoftmax({ dy, inputs: [indices, , shape], outputs: [y] }) {
    const sums = run('SparseReduceSum', [indices, mul(dy, y), shape, -1], { keep_dims: true });
    return [null, mul(run('SparseDenseCwiseAdd', [indices, dy, shape, neg(sums)]), y)];
  },
};
