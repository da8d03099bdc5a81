// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const arraySliceOps: OpTable = {
  Concat: '(concat_dim: int32, values: N * T) -> (output: T); N: int >= 2; T: type',
  ConcatOffset: '(concat_dim: int32, shape: N * shape_type) -> (offset: N * shape_type); N: int >= 2; shape_type: type in int32|int64 = "int32"',
  ConcatV2: '(values: N * T, axis: Tidx) -> (output: T); N: int >= 2; T: type; Tidx: type in int32|int64 = "int32"',
  Pack: '(values: N * T) -> (output: T); N: int >= 1; T: type; axis: int = 0',
  Slice: '(input: T, begin: Index, size: Index) -> (output: T); T: type; Index: type in int32|int64',
  Split: '(split_dim: int32, value: T) -> (output: num_split * T); num_split: int >= 1; T: type',
  SplitV: '(value: T, size_splits: Tlen, split_dim: int32) -> (output: num_split * T); num_split: int >= 1; T: type; Tlen: type in int32|int64|int8 = "int64"',
  StridedSlice: '(input: T, begin: Index, end: Index, strides: Index) -> (output: T); T: type; Index: type in int16|int32|int64; begin_mask: int = 0; end_mask: int = 0; ellipsis_mask: int = 0; new_axis_mask: int = 0; shrink_axis_mask: int = 0',
  StridedSliceGrad: '(shape: Index, begin: Index, end: Index, strides: Index, dy: T) -> (output: T); T: type; Index: type in int32|int64; begin_mask: int = 0; end_mask: int = 0; ellipsis_mask: int = 0; new_axis_mask: int = 0; shrink_axis_mask: int = 0',
  TensorStridedSliceUpdate: '(input: T, begin: Index, end: Index, strides: Index, value: T) -> (output: T); T: type; Index: type in int32|int64; begin_mask: int = 0; end_mask: int = 0; ellipsis_mask: int = 0; new_axis_mask: int = 0; shrink_axis_mask: int = 0',
  Unpack: '(value: T) -> (output: num * T); num: int >= 0; T: type; axis: int = 0',
};
