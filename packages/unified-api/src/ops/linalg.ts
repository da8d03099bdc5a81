// Linear algebra on the last two axes. Any axes before them are a batch.
import { isComplex, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { mul } from './elementwise-binary.js';
import { max, sum } from './reduction.js';
import { dimOf, partsOf } from './support.js';

const realValues = (x: Tensor): Tensor => (isComplex(x.dtype) ? op('Real', [x], partsOf(x)) : x);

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

/** The singular values `s`, largest first, and the `u` and `v` for which `x` is `u diag(s) vᴴ`. A vector's sign is arbitrary. */
export function svd(x: TensorLike, fullMatrices = false): [s: Tensor, u: Tensor, v: Tensor] {
  const [s, u, v] = executeOp('Svd', [x], { full_matrices: fullMatrices });
  return [realValues(s), u, v];
}

/** The eigenvalues, least first, and as columns the eigenvectors of a Hermitian matrix, whose lower triangle is read. */
export function eigh(x: TensorLike): [values: Tensor, vectors: Tensor] {
  const [values, vectors] = executeOp('SelfAdjointEigV2', [x]);
  return [values, vectors];
}

/** Both triangles of an LU factorization, without the ones of L, and the order of the rows of `x` that it is of. */
export function lu(x: TensorLike): [lu: Tensor, permutation: Tensor] {
  const [triangles, permutation] = executeOp('Lu', [x]);
  return [triangles, permutation];
}

/**
 * The shortest `x` that minimizes `|matrix x - rhs|² + l2 |x|²`. Without `fast` the matrix may be rank deficient,
 * but `l2` is ignored and there is no gradient.
 */
export function lstsq(matrix: TensorLike, rhs: TensorLike, l2: TensorLike = 0, fast = true): Tensor {
  return op('MatrixSolveLs', [matrix, rhs, l2], { fast });
}

/**
 * The Moore-Penrose pseudo-inverse. Singular values of at most `rcond` times the largest count as zero; the default is
 * ten times the longer side times the dtype's epsilon.
 */
export function pinv(x: TensorLike, rcond?: TensorLike): Tensor {
  const [s, u, v] = svd(x);
  const side = (): Tensor =>
    op(
      'Cast',
      [
        op(
          'Maximum',
          [dimOf(u, -2), dimOf(v, -2)].map((dim) => convertToTensor(dim, 'int32')),
        ),
      ],
      { DstT: s.dtype },
    );
  const share = rcond ?? mul(side(), 10 * (s.dtype === 'float64' ? 2 ** -52 : 2 ** -23));
  const cutoff = op('ExpandDims', [mul(max(s, -1), share), -1]);
  const kept = op('Cast', [op('SelectV2', [op('Greater', [s, cutoff]), s, 0])], { DstT: v.dtype });
  return op('BatchMatMulV2', [op('DivNoNan', [v, op('ExpandDims', [kept, -2])]), u], { adj_y: true });
}

/** The cross products of the vectors of three along the last axis. */
export function cross(a: TensorLike, b: TensorLike): Tensor {
  return op('Cross', [a, b]);
}
