// Factorizations and solvers, each over a batch of matrices in the last two axes.

import { broadcastDims, mergeDims } from '@tensorweave/op-defs';
import { invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import {
  cholesky,
  eliminate,
  householderQr,
  identity,
  type Matrix,
  magnitude,
  substitute,
} from '../../algorithms/factorize.js';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { broadcastPositions, broadcastTo } from '../../support/move.js';
import { requireDims, requireMinRank } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';
import { cast } from '../elementwise/cast.js';
import { decomposeEach, mapMatrices, matrixReader, squareMatrices } from './batches.js';

function requireInvertible(triangular: Matrix): void {
  for (let k = 0; k < triangular.rows; k++) {
    if (!(magnitude(triangular.get(k, k)) > 0)) throw invalidArgument('the matrix is not invertible');
  }
}

function solve(a: Matrix, rhs: Matrix, context: KernelContext): Matrix {
  eliminate(a, rhs, context);
  requireInvertible(a);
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
    const swaps = eliminate(a, undefined, context).filter((pivot, row) => pivot !== row);
    if (swaps.length % 2 === 1) signs[i] = field.fromNumber(-1);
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

  Lu([x], { output_idx_type }, context) {
    const { batch, side } = squareMatrices(x);
    const orders = new Int32Array(sizeOf(batch) * side).map((_, i) => i % side);
    const lu = mapMatrices(x, (a, index) => {
      const order = orders.subarray(index * side);
      for (const [row, pivot] of eliminate(a, undefined, context).entries())
        [order[row], order[pivot]] = [order[pivot], order[row]];
      requireInvertible(a);
      return a;
    });
    return [lu, fromNumbers(output_idx_type, [...batch, side], orders)];
  },

  Qr([x], { full_matrices }, context) {
    const [rows, columns] = requireMinRank(x, 2).slice(-2);
    const width = full_matrices ? rows : Math.min(rows, columns);
    return decomposeEach(
      x,
      [
        [rows, width],
        [width, columns],
      ],
      (r) => [householderQr(r, width, context).values, r.values],
    );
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
