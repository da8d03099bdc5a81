import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const f64 = (dims: number[]) => any('float64', dims);
const c128 = (dims: number[]) => any('complex128', dims);
const singular = fed([
  [1, 2],
  [2, 4],
]);
const padding = constant(9, 'float32');
const alignments = ['LEFT_RIGHT', 'RIGHT_LEFT', 'LEFT_LEFT', 'RIGHT_RIGHT'];

export default [
  op('Cholesky', [
    fed([
      [
        [4, 99],
        [2, 5],
      ],
      [
        [1, 2],
        [2, 1],
      ],
    ]),
  ]),
  ...[f64, c128].map((make) =>
    program(`Cholesky of the Gram matrices of ${make([2, 3, 4]).label}`, (add) => {
      const [x] = add('Identity', [make([2, 3, 4])]);
      return add('Cholesky', add('BatchMatMulV2', [x, x], { adj_y: true }));
    }),
  ),
  op('Cholesky', [f32([2, 3])]),

  op('MatrixInverse', [
    fed([
      [0, 2],
      [3, 1],
    ]),
  ]),
  op('MatrixInverse', [f64([2, 4, 4])], { adjoint: true }),
  op('MatrixInverse', [c128([3, 3])], { adjoint: true }),
  op('MatrixInverse', [f32([2, 0, 0])]),
  op('MatrixInverse', [singular]),
  op('MatrixSolve', [f64([2, 3, 3]), f64([2, 3, 2])]),
  op('MatrixSolve', [c128([3, 3]), c128([3, 1])], { adjoint: true }),
  op('MatrixSolve', [singular, f32([2, 1])]),
  op('MatrixSolve', [f32([1, 2, 2]), f32([2, 2, 1])]),
  op('MatrixTriangularSolve', [f64([2, 1, 3, 3]), f64([2, 3, 2])]),
  op('MatrixTriangularSolve', [f64([3, 3]), f64([3, 2])], { lower: false }),
  op('MatrixTriangularSolve', [c128([3, 3]), c128([3, 1])], { adjoint: true }),
  op('MatrixTriangularSolve', [
    fed([
      [0, 0],
      [2, 1],
    ]),
    fed([
      [1, 0],
      [2, 0],
    ]),
  ]),
  op('MatrixTriangularSolve', [f32([2, 2]), f32([3, 1])]),
  ...['MatrixDeterminant', 'LogMatrixDeterminant'].flatMap((type) => [
    op(type, [f32([2, 3, 3])]),
    op(type, [c128([3, 3])]),
    op(type, [singular]),
    op(type, [f32([2, 0, 0])]),
    op(type, [f32([2, 3])]),
  ]),

  op('Qr', [f64([2, 4, 3])]),
  op('Qr', [f64([2, 3])]),
  op('Qr', [f32([3, 2])], { full_matrices: true }),
  op('Qr', [c128([3, 3])]),

  op('Diag', [f32([2, 2])]),
  op('Diag', [f32([])]),
  op('DiagPart', [f32([2, 3, 2, 3])]),
  op('DiagPart', [f32([2, 3])]),
  op('MatrixDiag', [f32([2, 3])]),
  op('MatrixDiag', [any('bool', [3])]),
  op('MatrixDiagPart', [f32([2, 3, 2])]),
  op('MatrixSetDiag', [f32([2, 2, 3]), f32([2, 2])]),
  op('MatrixDiagV2', [f32([2, 3]), [0, 1], -1, -1, padding]),
  op('MatrixDiagPartV2', [f32([3, 4]), [-1, 2], padding]),
  op('MatrixSetDiagV2', [f32([3, 3]), f32([2, 3]), [-1, 0]]),
  ...alignments.flatMap((align) => [
    op('MatrixDiagV3', [f32([2, 4, 3]), [-1, 2], 3, 4, padding], { align }),
    op('MatrixDiagPartV3', [f32([2, 3, 4]), [-1, 2], padding], { align }),
    op('MatrixSetDiagV3', [f32([4, 3]), f32([4, 3]), [-2, 1]], { align }),
  ]),
  // These are constants because TensorFlow infers wrong shapes for them when their length is unknown.
  op('MatrixDiagV3', [constant([1, 2], 'float32'), -1, -1, -1, padding]),
  op('MatrixDiagV3', [constant([1, 2], 'float32'), 1, 4, -1, padding]),
  op('MatrixDiagV3', [constant([1, 2], 'float32'), 0, 3, fed(2, 'int32'), padding]),
  op('MatrixDiagV3', [f32([2]), 0, 3, 3, padding]),
  op('MatrixDiagV3', [f32([2, 2]), [1, 0], -1, -1, padding]),
  op('MatrixDiagPartV3', [c128([2, 3]), fed(1, 'int32'), c128([])]),
  op('MatrixDiagPartV3', [f32([0, 2]), 0, padding]),
  op('MatrixDiagPartV3', [f32([2, 2]), 2, padding]),
  op('MatrixSetDiagV3', [f32([2, 3]), f32([3]), 0]),
  op('MatrixBandPart', [f32([2, 4, 3]), 1, 0]),
  op('MatrixBandPart', [any('int64', [2, 4]), -1, 1]),
  op('MatrixBandPart', [f32([2, 2]), 3, 0]),
];
