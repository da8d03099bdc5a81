// Singular values, eigenvalues and least squares. A vector's sign or phase is arbitrary, and may not be TensorFlow's.
import { invalidArgument, sizeOf } from '@tensorweave/tensor';
import { cholesky, type Matrix, substitute } from '../../algorithms/factorize.js';
import { hermitianEigen, svd } from '../../algorithms/jacobi.js';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { requireDims, requireMinRank, scalarOf } from '../../support/operands.js';
import { zeros } from '../../support/results.js';
import { decomposeEach, matrixReader, squareMatrices } from './batches.js';

const notNumbers = ({ field }: Matrix, parts: readonly number[][]) =>
  parts.map((dims) => field.filled(sizeOf(dims), field.fromNumber(Number.NaN)));

/** Least squares by the normal equations, in whichever form has the smaller Gram matrix. */
function solveNormalEquations(a: Matrix, b: Matrix, l2: number, context: KernelContext): Matrix {
  const [adjoint, isTall] = [a.adjoint(), a.rows >= a.columns];
  const gram = isTall ? adjoint.times(a, context) : a.times(adjoint, context);
  for (let k = 0; k < gram.rows; k++) gram.set(k, k, a.field.add(gram.get(k, k), a.field.fromNumber(l2)));
  const lower = cholesky(gram, context);
  if (Number.isNaN(lower.largest()) && Number.isFinite(gram.largest()))
    throw invalidArgument('the matrix is rank deficient: set fast to false, or raise l2_regularizer');
  const x = isTall ? adjoint.times(b, context) : b;
  substitute(lower, true, x, context);
  substitute(lower.adjoint(), false, x, context);
  return isTall ? x : adjoint.times(x, context);
}

/** The shortest of the least-squares solutions. Singular values within the dtype's rounding error count as zero. */
function solveByPseudoInverse(a: Matrix, b: Matrix, context: KernelContext): Matrix {
  const { s, u, v } = svd(a, false, context);
  const epsilon = a.dtype === 'float32' || a.dtype === 'complex64' ? 2 ** -23 : Number.EPSILON;
  const scaled = v().timesDiagonal((k) => (s[k] <= epsilon * s.length * s[0] ? 0 : 1 / s[k]));
  return scaled.times(u().adjoint().times(b, context), context);
}

export const linalgSpectraKernels: KernelTable = {
  Svd([x], { compute_uv, full_matrices }, context) {
    const sides = requireMinRank(x, 2).slice(-2);
    const count = Math.min(...sides);
    const parts = [[count], ...(compute_uv ? sides.map((side) => [side, full_matrices ? side : count]) : [])];
    const none = zeros(x.dtype, [0]);
    const [values, left = none, right = none] = decomposeEach(x, parts, (a) => {
      if (!Number.isFinite(a.largest())) return notNumbers(a, parts);
      const { s, u, v } = svd(a, full_matrices, context);
      return [s.map(a.field.fromNumber), ...(compute_uv ? [u().values, v().values] : [])];
    });
    return [values, left, right];
  },

  SelfAdjointEigV2([x], { compute_v }, context) {
    const { side } = squareMatrices(x);
    const [values, vectors] = decomposeEach(x, [[side], [side, side]], (a) => {
      for (let i = 0; i < side; i++) for (let j = i + 1; j < side; j++) a.set(i, j, a.field.zero);
      if (!Number.isFinite(a.largest())) throw invalidArgument('the matrix must be finite');
      const { e, v } = hermitianEigen(a, context);
      return [e.map(a.field.fromNumber), v.values];
    });
    return [values, compute_v ? vectors : zeros(x.dtype, [0])];
  },

  MatrixSolveLs([matrix, rhs, regularizer], { fast }, context) {
    const columns = requireMinRank(matrix, 2, 'the matrix')[matrix.rank - 1];
    const count = requireMinRank(rhs, 2, 'rhs')[rhs.rank - 1];
    requireDims(rhs, [...matrix.dims.slice(0, -1), count], 'rhs');
    const l2 = scalarOf(regularizer, 'l2_regularizer');
    if (!(l2 >= 0)) throw invalidArgument(`l2_regularizer must not be negative, got ${l2}`);
    const rhsAt = matrixReader(rhs);
    return decomposeEach(matrix, [[columns, count]], (a, i) => [
      (fast ? solveNormalEquations(a, rhsAt(i), l2, context) : solveByPseudoInverse(a, rhsAt(i), context))
        .values,
    ]);
  },
};
