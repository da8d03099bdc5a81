// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const segmentOps: OpTable = {
  SegmentMax: '(data: T, segment_ids: Tindices) -> (output: T); T: type in floating|integer; Tindices: type in int32|int64',
  SegmentMean: '(data: T, segment_ids: Tindices) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int32|int64',
  SegmentMin: '(data: T, segment_ids: Tindices) -> (output: T); T: type in floating|integer; Tindices: type in int32|int64',
  SegmentProd: '(data: T, segment_ids: Tindices) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int32|int64',
  SegmentSum: '(data: T, segment_ids: Tindices) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int32|int64',
  SparseSegmentMean: '(data: T, indices: Tidx, segment_ids: Tsegmentids) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  SparseSegmentMeanGrad: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, output_dim0: int32) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentMeanGradV2: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, dense_output_dim0: int32) -> (output: T, sorted_unique_indices: Tidx); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentMeanWithNumSegments: '(data: T, indices: Tidx, segment_ids: Tsegmentids, num_segments: Tnumsegments) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tnumsegments: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  SparseSegmentSqrtN: '(data: T, indices: Tidx, segment_ids: Tsegmentids) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  SparseSegmentSqrtNGrad: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, output_dim0: int32) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentSqrtNGradV2: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, dense_output_dim0: int32) -> (output: T, sorted_unique_indices: Tidx); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentSqrtNWithNumSegments: '(data: T, indices: Tidx, segment_ids: Tsegmentids, num_segments: Tnumsegments) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tnumsegments: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  SparseSegmentSum: '(data: T, indices: Tidx, segment_ids: Tsegmentids) -> (output: T); T: type in floating|integer; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  SparseSegmentSumGrad: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, output_dim0: int32) -> (output: T); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentSumGradV2: '(grad: T, indices: Tidx, segment_ids: Tsegmentids, dense_output_dim0: int32) -> (output: T, sorted_unique_indices: Tidx); T: type in floating; Tidx: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"',
  SparseSegmentSumWithNumSegments: '(data: T, indices: Tidx, segment_ids: Tsegmentids, num_segments: Tnumsegments) -> (output: T); T: type in floating|integer; Tidx: type in int32|int64 = "int32"; Tnumsegments: type in int32|int64 = "int32"; Tsegmentids: type in int32|int64 = "int32"; sparse_gradient: bool = false',
  UnsortedSegmentMax: '(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T); T: type in floating|integer; Tindices: type in int32|int64; Tnumsegments: type in int32|int64 = "int32"',
  UnsortedSegmentMin: '(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T); T: type in floating|integer; Tindices: type in int32|int64; Tnumsegments: type in int32|int64 = "int32"',
  UnsortedSegmentProd: '(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int32|int64; Tnumsegments: type in int32|int64 = "int32"',
  UnsortedSegmentSum: '(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int16|int32|int64; Tnumsegments: type in int32|int64 = "int32"',
};
