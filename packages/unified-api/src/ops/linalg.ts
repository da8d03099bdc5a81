// Linear algebra on the last two axes. Any axes before them are a batch.
import type { Tensor } from '@tensorweave/tensor';
import { executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { sum } from './reduction.js';

/** Zeroes all but `lower` diagonals below the main one and `upper` above it; -1 keeps a whole triangle. */
export function bandPart(x: TensorLike, lower: TensorLike, upper: TensorLike): Tensor {
  return op('MatrixBandPart', [x, lower, upper]);
}

/** The main diagonal. */
export function diagPart(x: TensorLike): Tensor {
  return op('MatrixDiagPart', [x]);
}

/** The sum of the main diagonal. */
export function trace(x: TensorLike): Tensor {
  return sum(diagPart(x), -1);
}

/** The determinant. */
export function det(x: TensorLike): Tensor {
  return op('MatrixDeterminant', [x]);
}

/** The inverse. A singular matrix is an error. */
export function inv(x: TensorLike): Tensor {
  return op('MatrixInverse', [x]);
}

/** The `x` for which `matMul(matrix, x)` is `rhs`. */
export function solve(matrix: TensorLike, rhs: TensorLike): Tensor {
  return op('MatrixSolve', [matrix, rhs]);
}

/** `solve` for a matrix of which only the lower, or only the upper, triangle counts. */
export function triangularSolve(matrix: TensorLike, rhs: TensorLike, lower = true): Tensor {
  return op('MatrixTriangularSolve', [matrix, rhs], { lower });
}

/** The lower triangle `L` for which a positive definite matrix is `L Lᵀ`. */
export function cholesky(x: TensorLike): Tensor {
  return op('Cholesky', [x]);
}

/** An orthogonal `q` and an upper triangular `r` whose product is `x`. */
export function qr(x: TensorLike, fullMatrices = false): [q: Tensor, r: Tensor] {
  const [q, r] = executeOp('Qr', [x], { full_matrices: fullMatrices });
  return [q, r];
}
