// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const variablesOps: OpTable = {
  Assign: '(ref: &T, value: T) -> (output_ref: &T); T: type; validate_shape: bool = true; use_locking: bool = true',
  AssignVariableOp: 'stateful (resource: resource, value: dtype) -> (); dtype: type; validate_shape: bool = false',
  DestroyResourceOp: 'stateful (resource: resource) -> (); ignore_lookup_error: bool = true',
  DestroyTemporaryVariable: '(ref: &T) -> (value: T); T: type; var_name: string',
  DisableCopyOnRead: 'stateful (resource: resource) -> ()',
  IsVariableInitialized: '(ref: &dtype) -> (is_initialized: bool); dtype: type',
  ReadVariableOp: 'stateful (resource: resource) -> (value: dtype); dtype: type',
  TemporaryVariable: 'stateful () -> (ref: &dtype); shape: shape; dtype: type; var_name: string = ""',
  VarHandleOp: 'stateful () -> (resource: resource); container: string = ""; shared_name: string = ""; debug_name: string = ""; dtype: type; shape: shape; allowed_devices: string[] = []',
  VarIsInitializedOp: 'stateful (resource: resource) -> (is_initialized: bool)',
  Variable: 'stateful () -> (ref: &dtype); shape: shape; dtype: type; container: string = ""; shared_name: string = ""',
  VariableShape: 'stateful (input: resource) -> (output: out_type); out_type: type in int32|int64 = "int32"',
  VariableV2: 'stateful () -> (ref: &dtype); shape: shape; dtype: type; container: string = ""; shared_name: string = ""',
};
