// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const indexingOps: OpTable = {
  Bincount: '(arr: int32, size: int32, weights: T) -> (bins: T); T: type in float32|float64|int32|int64',
  Bucketize: '(input: T) -> (output: int32); T: type in float32|float64|int32|int64; boundaries: float[]',
  DenseBincount: '(input: Tidx, size: Tidx, weights: T) -> (output: T); Tidx: type in int32|int64; T: type in float32|float64|int32|int64; binary_output: bool = false',
  DynamicPartition: '(data: T, partitions: int32) -> (outputs: num_partitions * T); num_partitions: int >= 1; T: type',
  DynamicStitch: '(indices: N * int32, data: N * T) -> (merged: T); N: int >= 1; T: type',
  Gather: '(params: Tparams, indices: Tindices) -> (output: Tparams); validate_indices: bool = true; Tparams: type; Tindices: type in int32|int64',
  GatherNd: '(params: Tparams, indices: Tindices) -> (output: Tparams); Tparams: type; Tindices: type in int16|int32|int64; bad_indices_policy: string = ""',
  GatherV2: '(params: Tparams, indices: Tindices, axis: Taxis) -> (output: Tparams); batch_dims: int = 0; Tparams: type; Tindices: type in int16|int32|int64; Taxis: type in int32|int64',
  HistogramFixedWidth: '(values: T, value_range: T, nbins: int32) -> (out: dtype); T: type in float32|float64|int32|int64; dtype: type in int32|int64 = "int32"',
  ListDiff: '(x: T, y: T) -> (out: T, idx: out_idx); T: type; out_idx: type in int32|int64 = "int32"',
  LowerBound: '(sorted_inputs: T, values: T) -> (output: out_type); T: type; out_type: type in int32|int64 = "int32"',
  NthElement: '(input: T, n: int32) -> (values: T); reverse: bool = false; T: type in floating|integer',
  OneHot: '(indices: TI, depth: int32, on_value: T, off_value: T) -> (output: T); axis: int = -1; T: type; TI: type in int32|int64|int8|uint8 = "int64"',
  ParallelDynamicStitch: '(indices: N * int32, data: N * T) -> (merged: T); N: int >= 1; T: type',
  ToBool: '(input: T) -> (output: bool); T: type',
  TopK: '(input: T) -> (values: T, indices: int32); k: int >= 0; sorted: bool = true; T: type in floating|integer',
  TopKV2: '(input: T, k: Tk) -> (values: T, indices: index_type); sorted: bool = true; T: type in floating|integer; Tk: type in int16|int32|int64 = "int32"; index_type: type in int16|int32|int64 = "int32"',
  Unique: '(x: T) -> (y: T, idx: out_idx); T: type; out_idx: type in int32|int64 = "int32"',
  UniqueV2: '(x: T, axis: Taxis) -> (y: T, idx: out_idx); T: type; Taxis: type in int32|int64 = "int64"; out_idx: type in int32|int64 = "int32"',
  UniqueWithCounts: '(x: T) -> (y: T, idx: out_idx, count: out_idx); T: type; out_idx: type in int32|int64 = "int32"',
  UniqueWithCountsV2: '(x: T, axis: Taxis) -> (y: T, idx: out_idx, count: out_idx); T: type; Taxis: type in int32|int64 = "int64"; out_idx: type in int32|int64 = "int32"',
  UnravelIndex: '(indices: Tidx, dims: Tidx) -> (output: Tidx); Tidx: type in int32|int64 = "int32"',
  UpperBound: '(sorted_inputs: T, values: T) -> (output: out_type); T: type; out_type: type in int32|int64 = "int32"',
  Where: '(input: T) -> (index: int64); T: type in floating|integer|complex|quantized|bool = "bool"',
};
