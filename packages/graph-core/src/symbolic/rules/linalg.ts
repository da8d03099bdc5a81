// Diagonals, factorizations and solvers, each over a batch of matrices in the last two axes.
import { minimum } from '../arithmetic.js';
import { toDim } from '../facts.js';
import { each, need, type Rule, type RuleContext, type RuleTable } from '../rule.js';
import { matrixProduct } from './math.js';

/** The diagonal that input `index` names must be the main one. */
const needMainDiagonal = (c: RuleContext, index: number): boolean =>
  need(c.inputs.length <= index || c.ints(index).every((k) => k === 0));

function matrices(c: RuleContext<unknown>) {
  const [rows, columns] = c.dims(0).slice(-2);
  return { batch: c.dims(0).slice(0, -2), rows, columns, rank: minimum(rows, columns) };
}

export const linalgRules = (): RuleTable => ({
  ...each<Rule>('MatrixDeterminant LogMatrixDeterminant', (c) =>
    c.op.tensors.map(() => c.dims(0).slice(0, -2)),
  ),
  ...each<Rule>('MatrixSolve MatrixTriangularSolve', (c) => [
    matrixProduct(c.dims(0), false, c.dims(1), false),
  ]),
  Diag: (c) => [[...c.dims(0), ...c.dims(0)]],
  DiagPart: (c) => [c.dims(0).slice(0, c.dims(0).length / 2)],
  ...each<Rule>('MatrixDiag MatrixDiagV2 MatrixDiagV3', (c) => {
    needMainDiagonal(c, 1);
    need(c.inputs.length === 1 || (c.int(2) === -1 && c.int(3) === -1));
    return [[...c.dims(0), toDim(c.dims(0).at(-1) ?? null)]];
  }),
  ...each<Rule>('MatrixDiagPart MatrixDiagPartV2 MatrixDiagPartV3', (c) => {
    needMainDiagonal(c, 1);
    return [[...c.dims(0).slice(0, -2), minimum(...c.dims(0).slice(-2))]];
  }),
  MatrixSolveLs: (c) => [matrixProduct(c.dims(0), true, c.dims(1), false)],
  Lu: (c) => [c.dims(0), c.dims(0).slice(0, -1)],
  ...each<Rule>('SelfAdjointEigV2 Eig', (c) => [
    c.dims(0).slice(0, -1),
    c.attrs.compute_v ? c.dims(0) : undefined,
  ]),
  Qr(c) {
    const { batch, rows, columns, rank } = matrices(c);
    const width = c.attrs.full_matrices ? rows : rank;
    return [
      [...batch, rows, width],
      [...batch, width, columns],
    ];
  },
  Svd(c) {
    const { batch, rows, columns, rank } = matrices(c);
    const vectors = [rows, columns].map((side) => [...batch, side, c.attrs.full_matrices ? side : rank]);
    return [[...batch, rank], ...(c.attrs.compute_uv ? vectors : [])];
  },
});
