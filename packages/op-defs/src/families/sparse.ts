// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const sparseOps: OpTable = {
  DenseToDenseSetOperation: '(set1: T, set2: T) -> (result_indices: int64, result_values: T, result_shape: int64); set_operation: string; validate_indices: bool = true; T: type in int16|int32|int64|int8|string|uint16|uint8',
  DenseToSparseSetOperation: '(set1: T, set2_indices: int64, set2_values: T, set2_shape: int64) -> (result_indices: int64, result_values: T, result_shape: int64); set_operation: string; validate_indices: bool = true; T: type in int16|int32|int64|int8|string|uint16|uint8',
  SetSize: '(set_indices: int64, set_values: T, set_shape: int64) -> (size: int32); validate_indices: bool = true; T: type in int16|int32|int64|int8|string|uint16|uint8',
  SparseAdd: '(a_indices: int64, a_values: T, a_shape: int64, b_indices: int64, b_values: T, b_shape: int64, thresh: Treal) -> (sum_indices: int64, sum_values: T, sum_shape: int64); T: type in floating|integer|complex|quantized; Treal: type in floating|integer',
  SparseAddGrad: '(backprop_val_grad: T, a_indices: int64, b_indices: int64, sum_indices: int64) -> (a_val_grad: T, b_val_grad: T); T: type in floating|integer|complex|quantized',
  SparseBincount: '(indices: int64, values: Tidx, dense_shape: int64, size: Tidx, weights: T) -> (output: T); Tidx: type in int32|int64; T: type in float32|float64|int32|int64; binary_output: bool = false',
  SparseConcat: '(indices: N * int64, values: N * T, shapes: N * int64) -> (output_indices: int64, output_values: T, output_shape: int64); concat_dim: int; N: int >= 2; T: type',
  SparseCross: '(indices: N * int64, values: sparse_types, shapes: N * int64, dense_inputs: dense_types) -> (output_indices: int64, output_values: out_type, output_shape: int64); N: int >= 0; hashed_output: bool; num_buckets: int >= 0; hash_key: int; sparse_types: type[] in int64|string >= 0; dense_types: type[] in int64|string >= 0; out_type: type in int64|string; internal_type: type in int64|string',
  SparseCrossV2: '(indices: N * int64, values: sparse_types, shapes: N * int64, dense_inputs: dense_types, sep: string) -> (output_indices: int64, output_values: string, output_shape: int64); N: int >= 0; sparse_types: type[] in int64|string >= 0; dense_types: type[] in int64|string >= 0',
  SparseDenseCwiseAdd: '(sp_indices: int64, sp_values: T, sp_shape: int64, dense: T) -> (output: T); T: type in floating|integer|complex|quantized',
  SparseDenseCwiseDiv: '(sp_indices: int64, sp_values: T, sp_shape: int64, dense: T) -> (output: T); T: type in floating|integer|complex|quantized',
  SparseDenseCwiseMul: '(sp_indices: int64, sp_values: T, sp_shape: int64, dense: T) -> (output: T); T: type in floating|integer|complex|quantized',
  SparseFillEmptyRows: '(indices: int64, values: T, dense_shape: int64, default_value: T) -> (output_indices: int64, output_values: T, empty_row_indicator: bool, reverse_index_map: int64); T: type',
  SparseFillEmptyRowsGrad: '(reverse_index_map: int64, grad_values: T) -> (d_values: T, d_default_value: T); T: type',
  SparseReduceMax: '(input_indices: int64, input_values: T, input_shape: int64, reduction_axes: int32) -> (output: T); keep_dims: bool = false; T: type in floating|integer',
  SparseReduceSum: '(input_indices: int64, input_values: T, input_shape: int64, reduction_axes: int32) -> (output: T); keep_dims: bool = false; T: type in floating|integer|complex|quantized',
  SparseReorder: '(input_indices: int64, input_values: T, input_shape: int64) -> (output_indices: int64, output_values: T); T: type',
  SparseReshape: '(input_indices: int64, input_shape: int64, new_shape: int64) -> (output_indices: int64, output_shape: int64)',
  SparseSlice: '(indices: int64, values: T, shape: int64, start: int64, size: int64) -> (output_indices: int64, output_values: T, output_shape: int64); T: type',
  SparseSliceGrad: '(backprop_val_grad: T, input_indices: int64, input_start: int64, output_indices: int64) -> (val_grad: T); T: type in floating|integer|complex|quantized',
  SparseTensorDenseAdd: '(a_indices: Tindices, a_values: T, a_shape: Tindices, b: T) -> (output: T); T: type in floating|integer|complex|quantized; Tindices: type in int32|int64',
  SparseTensorDenseMatMul: '(a_indices: Tindices, a_values: T, a_shape: int64, b: T) -> (product: T); T: type; Tindices: type in int32|int64 = "int64"; adjoint_a: bool = false; adjoint_b: bool = false',
  SparseToDense: '(sparse_indices: Tindices, output_shape: Tindices, sparse_values: T, default_value: T) -> (dense: T); validate_indices: bool = true; T: type; Tindices: type in int32|int64',
  SparseToSparseSetOperation: '(set1_indices: int64, set1_values: T, set1_shape: int64, set2_indices: int64, set2_values: T, set2_shape: int64) -> (result_indices: int64, result_values: T, result_shape: int64); set_operation: string; validate_indices: bool = true; T: type in int16|int32|int64|int8|string|uint16|uint8',
};
