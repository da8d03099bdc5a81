// Singular values and Hermitian eigenvalues by one-sided Jacobi rotations (Hestenes), in float64.
import { type Complex, isComplex } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { householderQr, Matrix, magnitude, realPart } from './factorize.js';

/** Convergence is quadratic, and takes about ten. */
const MAX_SWEEPS = 60;

function dot(p: Float64Array, q: Float64Array, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += p[i] * q[i];
  return sum;
}

/** Turns the phase of the complex vector `q` until its inner product with `p` is real. */
function alignPhase(p: Float64Array, q: Float64Array, length: number): void {
  let im = 0;
  for (let i = 0; i < length; i += 2) im += p[i + 1] * q[i] - p[i] * q[i + 1];
  if (im === 0) return;
  const angle = Math.atan2(im, dot(p, q, length));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (let i = 0; i < q.length; i += 2) {
    const re = q[i];
    q[i] = re * cos - q[i + 1] * sin;
    q[i + 1] = re * sin + q[i + 1] * cos;
  }
}

/** Rotates two vectors so that their first `length` numbers are orthogonal. False if they were already. */
function rotate(p: Float64Array, q: Float64Array, length: number): boolean {
  let [pp, qq, pq] = [0, 0, 0];
  for (let i = 0; i < length; i++) {
    pp += p[i] * p[i];
    qq += q[i] * q[i];
    pq += p[i] * q[i];
  }
  if (pp * qq === 0 || Math.abs(pq) <= Number.EPSILON * Math.sqrt(length * pp * qq)) return false;
  const cotangent = (qq - pp) / (2 * pq);
  const tan = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.hypot(1, cotangent));
  const cos = 1 / Math.hypot(1, tan);
  const sin = cos * tan;
  for (let i = 0; i < p.length; i++) {
    const first = p[i];
    p[i] = cos * first - sin * q[i];
    q[i] = sin * first + cos * q[i];
  }
  return true;
}

/** Finds the unitary `g` for which `g a` has orthogonal rows, the longest first. `w` is those rows, scaled alike. */
function orthogonalizeRows(a: Matrix, context: KernelContext): { g: Matrix; w: Matrix; norms: number[] } {
  const parts = isComplex(a.dtype) ? 2 : 1;
  const length = parts * a.columns;
  // A power of two near the largest element keeps the squares in range, and rounds nothing.
  const scale = 2 ** Math.floor(Math.log2(a.largest() || 1));
  // Each row of `a`, and after it that of the identity, with complex numbers as their parts.
  const rows = Array.from({ length: a.rows }, (_, i) => {
    const row = new Float64Array(length + parts * a.rows);
    for (let j = 0; j < a.columns; j++) {
      row[parts * j] = realPart(a.get(i, j)) / scale;
      if (parts === 2) row[2 * j + 1] = (a.get(i, j) as Complex).im / scale;
    }
    row[length + parts * i] = 1;
    return row;
  });
  for (let sweep = 0, isDone = false; sweep < MAX_SWEEPS && !isDone; sweep++) {
    isDone = true;
    for (let i = 0; i < rows.length; i++) {
      context.checkDeadline();
      for (let j = i + 1; j < rows.length; j++) {
        if (parts === 2) alignPhase(rows[i], rows[j], length);
        if (rotate(rows[i], rows[j], length)) isDone = false;
      }
    }
  }
  const sorted = rows
    .map((row) => ({ row, norm: scale * Math.sqrt(dot(row, row, length)) }))
    .sort((p, q) => q.norm - p.norm);
  const block = (first: number, columns: number): Matrix =>
    Matrix.from(a.dtype, a.rows, columns, (i, j) => {
      const [{ row }, at] = [sorted[i], first + parts * j];
      return parts === 2 ? { re: row[at], im: row[at + 1] } : row[at];
    });
  return { g: block(length, a.rows), w: block(0, a.columns), norms: sorted.map(({ norm }) => norm) };
}

export interface SingularValueDecomposition {
  /** From the largest down. */
  readonly s: number[];
  readonly u: () => Matrix;
  readonly v: () => Matrix;
}

/** a = u diag(s) vᴴ, for a finite `a`. With `isFull`, both `u` and `v` are square. */
export function svd(a: Matrix, isFull: boolean, context: KernelContext): SingularValueDecomposition {
  if (a.rows > a.columns) {
    const { s, u, v } = svd(a.adjoint(), isFull, context);
    return { s, u: v, v: u };
  }
  const { g, w, norms } = orthogonalizeRows(a, context);
  // QR normalizes the rows of `w`, and completes them to a basis where they are zero or too few.
  const v = (): Matrix => {
    const r = w.adjoint();
    const q = householderQr(r, isFull ? a.columns : a.rows, context);
    return q.timesDiagonal((k) => (k < a.rows && realPart(r.get(k, k)) < 0 ? -1 : 1));
  };
  return { s: norms, u: () => g.adjoint(), v };
}

/** The eigenvalues, from the least up, and the eigenvectors of the finite Hermitian matrix whose lower triangle `a` has. */
export function hermitianEigen(a: Matrix, context: KernelContext): { e: number[]; v: Matrix } {
  const { dtype, field, rows: side } = a;
  const shifted = (shift: number): Matrix =>
    Matrix.from(dtype, side, side, (i, j) =>
      i === j
        ? field.fromNumber(realPart(a.get(i, i)) + shift)
        : i > j
          ? a.get(i, j)
          : field.conjugate(a.get(j, i)),
    );
  const hermitian = shifted(0);
  // Shifted past Gershgorin's bound, no eigenvalue is negative, so the singular vectors are eigenvectors.
  let bound = 0;
  for (let i = 0; i < side; i++) {
    let sum = 0;
    for (let j = 0; j < side; j++) sum += magnitude(hermitian.get(i, j));
    bound = Math.max(bound, sum);
  }
  const { g } = orthogonalizeRows(shifted(2 * bound), context);
  const vectors = g.adjoint();
  // Rayleigh quotients, which the shift has cost no digits.
  const images = g.times(hermitian, context);
  const pairs = Array.from({ length: side }, (_, k) => {
    let value = 0;
    for (let j = 0; j < side; j++) value += realPart(field.multiply(images.get(k, j), vectors.get(j, k)));
    return { value, k };
  }).sort((p, q) => p.value - q.value);
  return {
    e: pairs.map(({ value }) => value),
    v: Matrix.from(dtype, side, side, (i, j) => vectors.get(i, pairs[j].k)),
  };
}
