// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const raggedOps: OpTable = {
  RaggedBincount: '(splits: int64, values: Tidx, size: Tidx, weights: T) -> (output: T); Tidx: type in int32|int64; T: type in float32|float64|int32|int64; binary_output: bool = false',
  RaggedFillEmptyRows: '(value_rowids: int64, values: T, nrows: int64, default_value: T) -> (output_value_rowids: int64, output_values: T, empty_row_indicator: bool, reverse_index_map: int64); T: type',
  RaggedFillEmptyRowsGrad: '(reverse_index_map: int64, grad_values: T) -> (d_values: T, d_default_value: T); T: type',
  RaggedGather: '(params_nested_splits: PARAMS_RAGGED_RANK * Tsplits, params_dense_values: Tvalues, indices: Tindices) -> (output_nested_splits: OUTPUT_RAGGED_RANK * Tsplits, output_dense_values: Tvalues); Tvalues: type; Tindices: type in int32|int64; Tsplits: type in int32|int64 = "int64"; PARAMS_RAGGED_RANK: int >= 1; OUTPUT_RAGGED_RANK: int >= 0',
  RaggedRange: '(starts: T, limits: T, deltas: T) -> (rt_nested_splits: Tsplits, rt_dense_values: T); T: type in bfloat16|float32|float64|int32|int64 = "int32"; Tsplits: type in int32|int64 = "int64"',
  RaggedTensorFromVariant: '(encoded_ragged: variant) -> (output_nested_splits: output_ragged_rank * Tsplits, output_dense_values: Tvalues); input_ragged_rank: int >= -1; output_ragged_rank: int >= 0; Tvalues: type; Tsplits: type in int32|int64 = "int64"',
  RaggedTensorToSparse: '(rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: T) -> (sparse_indices: int64, sparse_values: T, sparse_dense_shape: int64); RAGGED_RANK: int >= 1; T: type; Tsplits: type in int32|int64 = "int64"',
  RaggedTensorToTensor: '(shape: Tshape, values: T, default_value: T, row_partition_tensors: num_row_partition_tensors * Tindex) -> (result: T); T: type; Tindex: type in int32|int64; Tshape: type in int32|int64; num_row_partition_tensors: int >= 1; row_partition_types: string[]',
  RaggedTensorToVariant: '(rt_nested_splits: RAGGED_RANK * Tsplits, rt_dense_values: Tvalues) -> (encoded_ragged: variant); RAGGED_RANK: int >= 0; Tvalues: type; Tsplits: type in int32|int64 = "int64"; batched_input: bool',
  RaggedTensorToVariantGradient: '(encoded_ragged_grad: variant, row_splits: Tsplits, dense_values_shape: int32) -> (dense_values_grad: Tvalues); Tvalues: type; Tsplits: type in int32|int64 = "int64"',
};
