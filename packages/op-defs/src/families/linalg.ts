// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const linalgOps: OpTable = {
  Cholesky: '(input: T) -> (output: T); T: type in complex|float16|float32|float64',
  Diag: '(diagonal: T) -> (output: T); T: type in floating|complex|int32|int64',
  DiagPart: '(input: T) -> (diagonal: T); T: type in floating|complex|int32|int64',
  LogMatrixDeterminant: '(input: T) -> (sign: T, log_abs_determinant: T); T: type in complex|float16|float32|float64',
  MatrixBandPart: '(input: T, num_lower: Tindex, num_upper: Tindex) -> (band: T); T: type; Tindex: type in int32|int64 = "int64"',
  MatrixDeterminant: '(input: T) -> (output: T); T: type in complex|float16|float32|float64',
  MatrixDiag: '(diagonal: T) -> (output: T); T: type',
  MatrixDiagPart: '(input: T) -> (diagonal: T); T: type',
  MatrixDiagPartV2: '(input: T, k: int32, padding_value: T) -> (diagonal: T); T: type',
  MatrixDiagPartV3: '(input: T, k: int32, padding_value: T) -> (diagonal: T); T: type; align: string in LEFT_RIGHT|RIGHT_LEFT|LEFT_LEFT|RIGHT_RIGHT = "RIGHT_LEFT"',
  MatrixDiagV2: '(diagonal: T, k: int32, num_rows: int32, num_cols: int32, padding_value: T) -> (output: T); T: type',
  MatrixDiagV3: '(diagonal: T, k: int32, num_rows: int32, num_cols: int32, padding_value: T) -> (output: T); T: type; align: string in LEFT_RIGHT|RIGHT_LEFT|LEFT_LEFT|RIGHT_RIGHT = "RIGHT_LEFT"',
  MatrixInverse: '(input: T) -> (output: T); adjoint: bool = false; T: type in complex|float16|float32|float64',
  MatrixSetDiag: '(input: T, diagonal: T) -> (output: T); T: type',
  MatrixSetDiagV2: '(input: T, diagonal: T, k: int32) -> (output: T); T: type',
  MatrixSetDiagV3: '(input: T, diagonal: T, k: int32) -> (output: T); T: type; align: string in LEFT_RIGHT|RIGHT_LEFT|LEFT_LEFT|RIGHT_RIGHT = "RIGHT_LEFT"',
  MatrixSolve: '(matrix: T, rhs: T) -> (output: T); adjoint: bool = false; T: type in complex|float16|float32|float64',
  MatrixTriangularSolve: '(matrix: T, rhs: T) -> (output: T); lower: bool = true; adjoint: bool = false; T: type in floating|complex',
  Qr: '(input: T) -> (q: T, r: T); full_matrices: bool = false; T: type in complex|float16|float32|float64',
};
