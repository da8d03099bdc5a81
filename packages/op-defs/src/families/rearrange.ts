// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const rearrangeOps: OpTable = {
  BatchToSpace: '(input: T, crops: Tidx) -> (output: T); T: type; block_size: int >= 2; Tidx: type in int32|int64 = "int32"',
  BatchToSpaceND: '(input: T, block_shape: Tblock_shape, crops: Tcrops) -> (output: T); T: type; Tblock_shape: type in int32|int64 = "int32"; Tcrops: type in int32|int64 = "int32"',
  DataFormatDimMap: '(x: T) -> (y: T); T: type in int32|int64 = "int32"; src_format: string = "NHWC"; dst_format: string = "NCHW"',
  DataFormatVecPermute: '(x: T) -> (y: T); T: type in int32|int64 = "int32"; src_format: string = "NHWC"; dst_format: string = "NCHW"',
  DepthToSpace: '(input: T) -> (output: T); T: type; block_size: int >= 2; data_format: string in NHWC|NCHW|NCHW_VECT_C = "NHWC"',
  SpaceToBatch: '(input: T, paddings: Tpaddings) -> (output: T); T: type; Tpaddings: type in int32|int64 = "int32"; block_size: int >= 2',
  SpaceToBatchND: '(input: T, block_shape: Tblock_shape, paddings: Tpaddings) -> (output: T); T: type; Tblock_shape: type in int32|int64 = "int32"; Tpaddings: type in int32|int64 = "int32"',
  SpaceToDepth: '(input: T) -> (output: T); T: type; block_size: int >= 2; data_format: string in NHWC|NCHW|NCHW_VECT_C = "NHWC"',
};
