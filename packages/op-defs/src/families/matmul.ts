// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const matmulOps: OpTable = {
  BatchMatMul: '(x: T, y: T) -> (output: T); T: type in floating|complex|int32|int64; adj_x: bool = false; adj_y: bool = false; grad_x: bool = false; grad_y: bool = false',
  BatchMatMulV2: '(x: T, y: T) -> (output: T); T: type in floating|complex|int16|int32|int64|uint16|uint32|uint64|uint8; adj_x: bool = false; adj_y: bool = false; grad_x: bool = false; grad_y: bool = false',
  BatchMatMulV3: '(x: Ta, y: Tb) -> (output: Tout); Ta: type in floating|complex|int16|int32|int64|int8|uint8; Tb: type in floating|complex|int16|int32|int64|int8|uint8; Tout: type in floating|complex|int16|int32|int64; adj_x: bool = false; adj_y: bool = false; grad_x: bool = false; grad_y: bool = false',
  Einsum: '(inputs: N * T) -> (output: T); equation: string; N: int >= 1; T: type',
  MatMul: '(a: T, b: T) -> (product: T); transpose_a: bool = false; transpose_b: bool = false; T: type in floating|complex|int32|int64|uint16|uint32|uint64|uint8; grad_a: bool = false; grad_b: bool = false',
};
