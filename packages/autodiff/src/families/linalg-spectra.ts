// Singular values, eigenvalues and least squares.
import { isComplex, TensorweaveError } from '@tensorweave/tensor';
import {
  add,
  cond,
  div,
  greaterEqual,
  mul,
  onesLike,
  square,
  sub,
  type TensorHandle,
} from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { adjoint, onlyDiagonal, times, triangle } from '../support/matrices.js';
import { castTo, dtypeOf, run, runAll } from '../support/ops.js';
import { dimOf, joinDims } from '../support/shapes.js';

/** 1 / x, but 0 at 0, where equal values leave their vectors undetermined. */
const safeReciprocal = (x: TensorHandle): TensorHandle => div(x, add(square(x), 1e-20));
const asRow = (x: TensorHandle): TensorHandle => run('ExpandDims', [x, -2]);
const diagonal = (x: TensorHandle): TensorHandle => run('MatrixDiag', [x]);
const plusAdjoint = (a: TensorHandle): TensorHandle => add(a, adjoint(a));

/** 1 / (x[j] - x[i]) at row i and column j. */
const reciprocalGaps = (x: TensorHandle): TensorHandle =>
  safeReciprocal(sub(asRow(x), run('ExpandDims', [x, -1])));

/** One side of an SVD: its singular vectors `q`, their gradient, qᴴ dq, and what of dq turns them out of their span. */
function singularSide(all: TensorHandle, dAll: TensorHandle, s: TensorHandle) {
  const sizes = joinDims(dimOf(s, -1), -1);
  const [[q, rest], [dq, dRest]] = [all, dAll].map((m) => runAll('SplitV', [m, sizes, -1], { num_split: 2 }));
  const within = times(q, dq, true);
  // With full matrices, `rest` completes the basis, and turns as `q` does.
  const outward = sub(sub(dq, times(q, within)), times(rest, times(dRest, q, true)));
  return { q, within, outward };
}

/** (`gram` + l2 I)⁻¹ b. */
function gramSolver(gram: TensorHandle, l2: TensorHandle): (b: TensorHandle) => TensorHandle {
  const lower = run('Cholesky', [add(gram, mul(onlyDiagonal(onesLike(gram)), castTo(l2, dtypeOf(gram))))]);
  return (b) =>
    run('MatrixTriangularSolve', [lower, run('MatrixTriangularSolve', [lower, b])], { adjoint: true });
}

export const linalgSpectraGradients: GradientTable = {
  // Only the lower triangle is read.
  SelfAdjointEigV2({ dy: de, dys: [, dv], inputs: [a], outputs, attrs: { compute_v } }) {
    const [e, v] = compute_v ? outputs : runAll('SelfAdjointEigV2', [a]);
    const inBasis =
      compute_v && dv ? add(diagonal(de), mul(reciprocalGaps(e), times(v, dv, true))) : diagonal(de);
    const da = plusAdjoint(times(v, times(inBasis, v, false, true)));
    return sub(triangle(da, true), mul(onlyDiagonal(da), 0.5));
  },

  // Townsend, "Differentiating the singular value decomposition", with Wan and Zhang's term for complex phases.
  Svd(c) {
    const [{ compute_uv, full_matrices }, [a]] = [c.attrs, c.inputs];
    if (!compute_uv) {
      const [, u, v] = runAll('Svd', [a]);
      return times(mul(u, asRow(c.dy)), v, false, true);
    }
    const [rows, columns] = [a.shape.dim(-2), a.shape.dim(-1)];
    if (full_matrices && rows !== null && columns !== null && Math.abs(rows - columns) > 1)
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `with full_matrices there is no gradient for sides that differ by more than 1, got ${a.shape}`,
      );
    const [[s], dys] = [c.outputs, c.filledDys];
    const [u, v] = [1, 2].map((i) => singularSide(c.outputs[i], dys[i], s));
    const [gaps, inverses] = [reciprocalGaps(square(s)), asRow(safeReciprocal(s))];
    const [ofU, ofV] = [u, v].map(({ within }) => mul(plusAdjoint(mul(gaps, within)), asRow(s)));
    let inBasis = add(diagonal(dys[0]), add(ofU, adjoint(ofV)));
    if (isComplex(dtypeOf(a)))
      inBasis = add(inBasis, mul(onlyDiagonal(sub(adjoint(v.within), v.within)), mul(inverses, 0.5)));
    const left = add(times(u.q, inBasis), mul(u.outward, inverses));
    return add(times(left, v.q, false, true), times(mul(u.q, inverses), v.outward, false, true));
  },

  MatrixSolveLs({ dy, inputs: [a, b, l2], outputs: [x], attrs }) {
    if (!attrs.fast)
      throw new TensorweaveError('UNIMPLEMENTED', 'least squares has a gradient only if fast is set');
    // x = (aᴴ a + l2 I)⁻¹ aᴴ b
    const ofTall = (): TensorHandle[] => {
      const z = gramSolver(times(a, a, true), l2)(dy);
      return [sub(times(b, z, false, true), times(a, plusAdjoint(times(x, z, false, true)))), times(a, z)];
    };
    // x = aᴴ (a aᴴ + l2 I)⁻¹ b
    const ofWide = (): TensorHandle[] => {
      const solve = gramSolver(times(a, a, false, true), l2);
      const db = solve(times(a, dy));
      return [sub(times(solve(b), sub(dy, times(a, db, true)), false, true), times(db, x, false, true)), db];
    };
    const [rows, columns] = [a.shape.dim(-2), a.shape.dim(-1)];
    if (rows !== null && columns !== null) return rows >= columns ? ofTall() : ofWide();
    return cond(greaterEqual(dimOf(a, -2), dimOf(a, -1)), ofTall, ofWide);
  },
};
