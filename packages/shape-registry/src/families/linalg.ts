// Diagonals, factorizations and solvers, each over a batch of matrices in the last two axes.
import {
  type Band,
  bandMatrixDims,
  bandOf,
  broadcastDims,
  diagPartDims,
  MAIN_DIAGONAL,
  mergeDims,
  packedBandDims,
} from '@tensorweave/op-defs';
import { type Dim, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMaxRank, withMinRank, withRank } from '../vocabulary.js';

type Batch = readonly Dim[] | null;

const batchOf = (shape: TensorShape): Batch => withMinRank(shape, 2)?.slice(0, -2) ?? null;

function squareMatrices(shape: TensorShape): { batch: Batch; side: Dim } {
  return {
    batch: batchOf(shape),
    side: mergeDims(shape.dim(-2), shape.dim(-1), 'the rows and columns of a matrix'),
  };
}

const squareShape: ShapeFunction<unknown> = (c) => {
  const { batch, side } = squareMatrices(c.input(0));
  return [concatDims(batch, [side, side])];
};

const solve =
  (combine: (a: Batch, b: Batch) => Batch): ShapeFunction<unknown> =>
  (c) => {
    const { batch, side } = squareMatrices(c.input(0));
    const rhs = c.input(1);
    const batches = combine(batch, batchOf(rhs));
    return [
      concatDims(batches, [mergeDims(side, rhs.dim(-2), 'the rows of the matrix and rhs'), rhs.dim(-1)]),
    ];
  };

function bandAt(c: InferenceContext<unknown>, index: number): Band | undefined {
  withMaxRank(c.input(index), 1, 'k');
  const k = c.ints(index);
  return k && bandOf(k);
}

function matrixDiag(diagonals: TensorShape, band: Band | undefined, rows = -1, columns = -1): Batch {
  const dims = withMinRank(diagonals, 1, 'the diagonals');
  return dims && band ? bandMatrixDims(dims, band, rows, columns) : null;
}

function matrixDiagPart(matrices: TensorShape, band: Band | undefined): Batch {
  const dims = withMinRank(matrices, 2);
  return dims && band ? packedBandDims(dims, band) : null;
}

function matrixSetDiag(c: InferenceContext<unknown>, band: Band | undefined): TensorShape {
  const [matrices, diagonals] = c.inputs;
  const packed = withMinRank(diagonals.merge(matrixDiagPart(matrices, band)), 1, 'the diagonals');
  if (packed === null || (!band && matrices.rank === null && !c.mayAssume)) return matrices;
  // Like TensorFlow, this takes a band to be one diagonal when nothing says otherwise.
  const isBand = band ? band.lower < band.upper : packed.length === matrices.rank;
  return matrices.merge([...packed.slice(0, isBand ? -2 : -1), null, null]);
}

/** TensorFlow checks two given sizes against diagonals of unknown length as if that length were -1. */
function requireUnsizedFit({ lower, upper }: Band, rows = -1, columns = -1): void {
  if (rows < 0 || columns < 0 || rows === -1 - Math.min(upper, 0) || columns === Math.max(lower, 0) - 1)
    return;
  throw invalidArgument('num_rows and num_cols can both be given only for diagonals of a known length');
}

const matrixDiagV2: ShapeFunction<unknown> = (c) => {
  for (const shape of c.inputs.slice(2)) withRank(shape, 0, 'each of num_rows, num_cols and padding_value');
  const [band, rows, columns] = [bandAt(c, 1), c.int(2), c.int(3)];
  const dims = matrixDiag(c.input(0), band, rows, columns);
  if (!dims || !band) return [null];
  if (rows !== undefined && columns !== undefined) {
    if (c.mayAssume && c.input(0).dim(-1) === null) requireUnsizedFit(band, rows, columns);
    return [dims];
  }
  // Beside a -1, TensorFlow takes a size that is not known to be -1 too.
  if (c.mayAssume && (rows ?? columns) === -1) return [dims];
  // Only one side can be longer than the diagonals need, so one that is settles the other.
  const [height, width] = dims.slice(-2);
  const length = c.input(0).dim(-1) ?? Number.POSITIVE_INFINITY;
  const isSettled =
    (rows ?? 0) > length - Math.min(band.upper, 0) || (columns ?? 0) > length + Math.max(band.lower, 0);
  return [
    isSettled
      ? dims
      : [...dims.slice(0, -2), rows === height ? height : null, columns === width ? width : null],
  ];
};

const matrixDiagPartV2: ShapeFunction<unknown> = (c) => {
  withRank(c.input(2), 0, 'padding_value');
  return [matrixDiagPart(c.input(0), bandAt(c, 1))];
};

const matrixSetDiagV2: ShapeFunction<unknown> = (c) => [matrixSetDiag(c, bandAt(c, 2))];

/** The dims of a batch of matrices, and the shorter of their sides. */
function rectangles(shape: TensorShape): [batch: Batch, rows: Dim, columns: Dim, shortSide: Dim] {
  const [batch, rows, columns] = [batchOf(shape), shape.dim(-2), shape.dim(-1)];
  return [batch, rows, columns, rows === 0 || columns === 0 ? 0 : rows && columns && Math.min(rows, columns)];
}

const eigen: ShapeFunction<{ compute_v: boolean }> = (c) => {
  const { batch, side } = squareMatrices(c.input(0));
  return [concatDims(batch, [side]), c.attrs.compute_v ? concatDims(batch, [side, side]) : [0]];
};

export const linalgShapes: ShapeTable = {
  Cholesky: squareShape,
  MatrixInverse: squareShape,
  CholeskyGrad: squareShape,
  MatrixSquareRoot: squareShape,
  MatrixLogarithm: squareShape,
  MatrixExponential: squareShape,
  TridiagonalSolve: (c) => [c.input(1)],
  TridiagonalMatMul: (c) => [c.input(3)],
  MatrixDeterminant: (c) => [squareMatrices(c.input(0)).batch],
  LogMatrixDeterminant: (c) => new Array<Batch>(2).fill(squareMatrices(c.input(0)).batch),
  MatrixSolve: solve((a, b) => new TensorShape(a).merge(b).dims),
  MatrixTriangularSolve: solve((a, b) => a && b && broadcastDims(a, b)),
  MatrixBandPart: unchangedShape,
  MatrixDiag: (c) => [matrixDiag(c.input(0), MAIN_DIAGONAL)],
  MatrixDiagV2: matrixDiagV2,
  MatrixDiagV3: matrixDiagV2,
  MatrixDiagPart: (c) => [matrixDiagPart(c.input(0), MAIN_DIAGONAL)],
  MatrixDiagPartV2: matrixDiagPartV2,
  MatrixDiagPartV3: matrixDiagPartV2,
  MatrixSetDiag: (c) => [matrixSetDiag(c, MAIN_DIAGONAL)],
  MatrixSetDiagV2: matrixSetDiagV2,
  MatrixSetDiagV3: matrixSetDiagV2,
  Eig: eigen,
  SelfAdjointEigV2: eigen,

  Lu(c) {
    const { batch, side } = squareMatrices(c.input(0));
    return [concatDims(batch, [side, side]), concatDims(batch, [side])];
  },

  Svd(c) {
    const [batch, rows, columns, shortSide] = rectangles(c.input(0));
    const { compute_uv, full_matrices } = c.attrs;
    const vectors = (side: Dim) =>
      compute_uv ? concatDims(batch, [side, full_matrices ? side : shortSide]) : [0];
    return [concatDims(batch, [shortSide]), vectors(rows), vectors(columns)];
  },

  MatrixSolveLs(c) {
    const [a, b] = c.inputs;
    withRank(c.input(2), 0, 'l2_regularizer');
    const { dims } = new TensorShape(batchOf(a)).merge(batchOf(b));
    mergeDims(a.dim(-2), b.dim(-2), 'the rows of the matrix and rhs');
    return [concatDims(dims, [a.dim(-1), b.dim(-1)])];
  },

  Cross(c) {
    const shape = c.input(0).merge(c.input(1));
    mergeDims(withMinRank(shape, 1)?.at(-1) ?? null, 3, 'the last dim and the length of a vector');
    return [shape];
  },

  Qr(c) {
    const [batch, rows, columns, shortSide] = rectangles(c.input(0));
    const width = c.attrs.full_matrices ? rows : shortSide;
    return [concatDims(batch, [rows, width]), concatDims(batch, [width, columns])];
  },

  Diag(c) {
    const dims = withMinRank(c.input(0), 1);
    return [concatDims(dims, dims)];
  },

  DiagPart(c) {
    const { dims } = c.input(0);
    return [dims && diagPartDims(dims)];
  },
};
