// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const parsingOps: OpTable = {
  ParseExample: '(serialized: string, names: string, sparse_keys: Nsparse * string, dense_keys: Ndense * string, dense_defaults: Tdense) -> (sparse_indices: Nsparse * int64, sparse_values: sparse_types, sparse_shapes: Nsparse * int64, dense_values: Tdense); Nsparse: int >= 0; Ndense: int >= 0; sparse_types: type[] in float32|int64|string >= 0; Tdense: type[] in float32|int64|string >= 0; dense_shapes: shape[] >= 0',
  ParseExampleV2: '(serialized: string, names: string, sparse_keys: string, dense_keys: string, ragged_keys: string, dense_defaults: Tdense) -> (sparse_indices: num_sparse * int64, sparse_values: sparse_types, sparse_shapes: num_sparse * int64, dense_values: Tdense, ragged_values: ragged_value_types, ragged_row_splits: ragged_split_types); Tdense: type[] in float32|int64|string >= 0; num_sparse: int >= 0; sparse_types: type[] in float32|int64|string >= 0; ragged_value_types: type[] in float32|int64|string >= 0; ragged_split_types: type[] in int32|int64 >= 0; dense_shapes: shape[] >= 0',
  ParseSingleExample: '(serialized: string, dense_defaults: Tdense) -> (sparse_indices: num_sparse * int64, sparse_values: sparse_types, sparse_shapes: num_sparse * int64, dense_values: Tdense); num_sparse: int >= 0; sparse_keys: string[] >= 0; dense_keys: string[] >= 0; sparse_types: type[] in float32|int64|string >= 0; Tdense: type[] in float32|int64|string >= 0; dense_shapes: shape[] >= 0',
};
