// Factorizations and solvers, each over a batch of matrices in the last two axes.
import { broadcastDims, mergeDims } from '@tensorweave/op-defs';
import { invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import {
  cholesky,
  eliminate,
  householderQr,
  identity,
  Matrix,
  magnitude,
  substitute,
} from '../../algorithms/factorize.js';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { broadcastPositions, broadcastTo } from '../../support/move.js';
import { requireDims, requireMinRank } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';
import { cast } from '../elementwise/cast.js';

function squareMatrices(x: Tensor): { batch: number[]; side: number } {
  const [rows, columns] = requireMinRank(x, 2).slice(-2);
  return { batch: x.dims.slice(0, -2), side: mergeDims(rows, columns, 'the rows and columns of a matrix') };
}

/** Gives a copy of any one of the matrices of `x`. */
function matrixReader(x: Tensor): (index: number) => Matrix {
  const [rows, columns] = x.dims.slice(-2);
  const values = arithmeticOf(x.dtype).read(x);
  return (index) => {
    const matrix = new Matrix(x.dtype, rows, columns);
    for (let i = 0; i < rows * columns; i++) matrix.values[i] = values[index * rows * columns + i];
    return matrix;
  };
}

/** A tensor like `x`, with what `compute` makes of a copy of each matrix. */
function mapMatrices(x: Tensor, compute: (matrix: Matrix, index: number) => Matrix): Tensor {
  const { filled, toTensor, zero } = arithmeticOf(x.dtype);
  const [matrixAt, results] = [matrixReader(x), filled(x.size, zero)];
  for (let index = 0, to = 0; to < x.size; index++) {
    const { values } = compute(matrixAt(index), index);
    for (let i = 0; i < values.length; i++) results[to++] = values[i];
  }
  return toTensor(x.dims, results);
}

function solve(a: Matrix, rhs: Matrix, context: KernelContext): Matrix {
  eliminate(a, rhs, context);
  for (let k = 0; k < a.rows; k++) {
    if (!(magnitude(a.get(k, k)) > 0)) throw invalidArgument('the matrix is not invertible');
  }
  substitute(a, false, rhs, context);
  return rhs;
}

/** Each determinant as a sign (for complex numbers, a phase) and the log of a magnitude, which does not overflow. */
function logDeterminants(x: Tensor, context: KernelContext) {
  const { batch, side } = squareMatrices(x);
  const field = arithmeticOf(x.dtype);
  const signs = field.filled(sizeOf(batch), field.one);
  const logs = new Float64Array(signs.length);
  const matrixAt = matrixReader(x);
  for (let i = 0; side > 0 && i < signs.length; i++) {
    const a = matrixAt(i);
    if (eliminate(a, undefined, context) % 2 === 1) signs[i] = field.fromNumber(-1);
    for (let k = 0; k < side; k++) {
      const size = magnitude(a.get(k, k));
      const isOrdinary = size > 0 && Number.isFinite(size);
      const sign = isOrdinary ? field.divide(a.get(k, k), field.fromNumber(size)) : signOfExtreme(a, k);
      signs[i] = field.multiply(signs[i], sign);
      logs[i] += Math.log(size);
    }
  }
  return { batch, field, signs, logs };
}

/** The sign of a diagonal element that is 0, infinite or NaN. */
function signOfExtreme(a: Matrix, k: number) {
  const value = a.get(k, k);
  return a.field.fromNumber(Math.sign(typeof value === 'number' ? value : magnitude(value)));
}

export const linalgFactorizationsKernels: KernelTable = {
  Cholesky([x], _, context) {
    squareMatrices(x);
    return mapMatrices(x, (a) => cholesky(a, context));
  },

  MatrixInverse([x], { adjoint }, context) {
    const { side } = squareMatrices(x);
    return mapMatrices(x, (a) => solve(adjoint ? a.adjoint() : a, identity(x.dtype, side), context));
  },

  MatrixSolve([matrix, rhs], { adjoint }, context) {
    const { batch, side } = squareMatrices(matrix);
    requireDims(rhs, [...batch, side, requireMinRank(rhs, 2, 'rhs')[rhs.rank - 1]], 'rhs');
    const matrixAt = matrixReader(matrix);
    return mapMatrices(rhs, (b, i) => solve(adjoint ? matrixAt(i).adjoint() : matrixAt(i), b, context));
  },

  MatrixTriangularSolve([matrix, rhs], { lower, adjoint }, context) {
    const { batch, side } = squareMatrices(matrix);
    const [rows, columns] = requireMinRank(rhs, 2, 'rhs').slice(-2);
    mergeDims(side, rows, 'the rows of the matrix and rhs');
    const batches = broadcastDims(batch, rhs.dims.slice(0, -2));
    const dims = [...batches, rows, columns];
    if (sizeOf(dims) === 0) return zeros(rhs.dtype, dims);
    const [matrixAt, positions] = [matrixReader(matrix), broadcastPositions(batch, batches)];
    return mapMatrices(broadcastTo(rhs, dims), (b, i) => {
      const a = matrixAt(positions[i]);
      substitute(adjoint ? a.adjoint() : a, lower !== adjoint, b, context);
      return b;
    });
  },

  Qr([x], { full_matrices }, context) {
    const [rows, columns] = requireMinRank(x, 2).slice(-2);
    const batch = x.dims.slice(0, -2);
    const width = full_matrices ? rows : Math.min(rows, columns);
    const field = arithmeticOf(x.dtype);
    const [qDims, rDims] = [
      [...batch, rows, width],
      [...batch, width, columns],
    ];
    const [qs, rs] = [qDims, rDims].map((dims) => field.filled(sizeOf(dims), field.zero));
    const matrixAt = matrixReader(x);
    for (let index = 0, qAt = 0, rAt = 0; qAt < qs.length; index++) {
      const r = matrixAt(index);
      const q = householderQr(r, width, context);
      for (let i = 0; i < rows * width; i++) qs[qAt++] = q.values[i];
      for (let i = 0; i < width * columns; i++) rs[rAt++] = r.values[i];
    }
    return [field.toTensor(qDims, qs), field.toTensor(rDims, rs)];
  },

  MatrixDeterminant([x], _, context) {
    const { batch, field, signs, logs } = logDeterminants(x, context);
    for (const [i, log] of logs.entries())
      signs[i] = field.multiply(signs[i], field.fromNumber(Math.exp(log)));
    return field.toTensor(batch, signs);
  },

  LogMatrixDeterminant([x], _, context) {
    const { batch, field, signs, logs } = logDeterminants(x, context);
    return [field.toTensor(batch, signs), cast(fromNumbers('float64', batch, logs), x.dtype)];
  },
};
