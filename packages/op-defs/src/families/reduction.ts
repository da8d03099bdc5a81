// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const reductionOps: OpTable = {
  All: '(input: bool, reduction_indices: Tidx) -> (output: bool); keep_dims: bool = false; Tidx: type in int32|int64 = "int32"',
  Any: '(input: bool, reduction_indices: Tidx) -> (output: bool); keep_dims: bool = false; Tidx: type in int32|int64 = "int32"',
  ArgMax: '(input: T, dimension: Tidx) -> (output: output_type); T: type in floating|integer|quantized|bool; Tidx: type in int16|int32|int64 = "int32"; output_type: type in int16|int32|int64|uint16 = "int64"',
  ArgMin: '(input: T, dimension: Tidx) -> (output: output_type); T: type in floating|integer|quantized|bool; Tidx: type in int32|int64 = "int32"; output_type: type in int32|int64 = "int64"',
  Cumprod: '(x: T, axis: Tidx) -> (out: T); exclusive: bool = false; reverse: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
  Cumsum: '(x: T, axis: Tidx) -> (out: T); exclusive: bool = false; reverse: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
  CumulativeLogsumexp: '(x: T, axis: Tidx) -> (out: T); exclusive: bool = false; reverse: bool = false; T: type in floating; Tidx: type in int32|int64 = "int32"',
  EuclideanNorm: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
  Max: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|quantized; Tidx: type in int32|int64 = "int32"',
  Mean: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
  Min: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|quantized; Tidx: type in int32|int64 = "int32"',
  Prod: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
  Sum: '(input: T, reduction_indices: Tidx) -> (output: T); keep_dims: bool = false; T: type in floating|integer|complex|quantized; Tidx: type in int32|int64 = "int32"',
};
