// Inverses, determinants, solvers and factorizations.
import { isComplex, TensorweaveError } from '@tensorweave/tensor';
import { add, mul, neg, sub, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { adjoint, onlyDiagonal, times, triangle } from '../support/matrices.js';
import { dtypeOf, run, runAll } from '../support/ops.js';
import { dimOf, joinDims, shapeOf, unbroadcast } from '../support/shapes.js';

/** The gradient of log det(a), times one weight per matrix. */
function weightedInverse(weights: TensorHandle, a: TensorHandle): TensorHandle {
  const perMatrix = run('Reshape', [weights, joinDims(shapeOf(weights), [1, 1])]);
  return mul(perMatrix, run('MatrixInverse', [a], { adjoint: true }));
}

/** For a x = b: db = a⁻ᴴ dx and da = -db xᴴ. A triangular solver reads only one triangle of `a`. */
function solver(
  op: 'MatrixSolve' | 'MatrixTriangularSolve',
): Gradient<{ adjoint: boolean; lower?: boolean }> {
  return ({ dy, inputs: [a, b], outputs: [x], attrs }) => {
    const db = run(op, [a, dy], { ...attrs, adjoint: !attrs.adjoint });
    const byMatrix = (): TensorHandle => {
      const da = neg(attrs.adjoint ? times(x, db, false, true) : times(db, x, false, true));
      return unbroadcast(attrs.lower === undefined ? da : triangle(da, attrs.lower), a);
    };
    return [byMatrix, () => unbroadcast(db, b)];
  };
}

/** For a = q r with a square `r`. */
function thinQrGradient(q: TensorHandle, r: TensorHandle, dq: TensorHandle, dr: TensorHandle): TensorHandle {
  const projected = times(q, dq, true);
  const m = sub(times(r, dr, false, true), adjoint(projected));
  const skew = sub(m, adjoint(m));
  // The diagonal of `skew` is imaginary, and counts half.
  const lower = triangle(isComplex(dtypeOf(q)) ? sub(skew, mul(onlyDiagonal(skew), 0.5)) : skew, true);
  const numerator = add(dq, times(q, sub(lower, projected)));
  const quotient = adjoint(run('MatrixTriangularSolve', [r, adjoint(numerator)], { lower: false }));
  return add(times(q, dr), quotient);
}

export const linalgGradients: GradientTable = {
  MatrixInverse: ({ dy, outputs: [y], attrs: { adjoint } }) =>
    neg(times(y, times(dy, y, adjoint, !adjoint), !adjoint)),

  // As in TensorFlow, a complex determinant is not conjugated here, and the sign carries no gradient.
  MatrixDeterminant: ({ dy, inputs: [a], outputs: [y] }) => weightedInverse(mul(dy, y), a),
  LogMatrixDeterminant: ({ filledDys, inputs: [a] }) => weightedInverse(filledDys[1], a),

  Cross: ({ dy, inputs: [a, b] }) => [() => run('Cross', [b, dy]), () => run('Cross', [dy, a])],

  MatrixSolve: solver('MatrixSolve'),
  MatrixTriangularSolve: solver('MatrixTriangularSolve'),

  // The Hermitian part of l⁻ᴴ p l⁻¹, where p is the lower triangle of lᴴ dl with its diagonal halved.
  Cholesky({ dy, outputs: [l] }) {
    const solve = (b: TensorHandle): TensorHandle => run('MatrixTriangularSolve', [l, b], { adjoint: true });
    const product = times(l, dy, true);
    const p = sub(triangle(product, true), mul(onlyDiagonal(product), 0.5));
    const da = solve(adjoint(solve(p)));
    return mul(add(da, adjoint(da)), 0.5);
  },

  // A wide matrix is [x, y] = q [u, v], where x = q u has a square u. Otherwise y and v are empty.
  Qr({ filledDys: [dq, dr], inputs: [a], outputs: [q, r], attrs }) {
    const [rows, columns] = [a.shape.dim(-2), a.shape.dim(-1)];
    if (attrs.full_matrices && rows !== null && columns !== null && rows > columns) {
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `with full_matrices there is no gradient for more rows than columns, got ${a.shape}`,
      );
    }
    const sizes = joinDims(dimOf(q, -1), -1);
    const [[, y], [u], [du, dv]] = [a, r, dr].map((m) => runAll('SplitV', [m, sizes, -1], { num_split: 2 }));
    const dx = thinQrGradient(q, u, add(dq, times(y, dv, false, true)), du);
    return run('ConcatV2', [dx, times(q, dv), -1]);
  },
};
