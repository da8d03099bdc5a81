// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const scatterOps: OpTable = {
  InplaceAdd: '(x: T, i: int32, v: T) -> (y: T); T: type',
  InplaceSub: '(x: T, i: int32, v: T) -> (y: T); T: type',
  InplaceUpdate: '(x: T, i: int32, v: T) -> (y: T); T: type',
  ScatterNd: '(indices: Tindices, updates: T, shape: Tindices) -> (output: T); T: type; Tindices: type in int16|int32|int64; bad_indices_policy: string = ""',
  ScatterNdNonAliasingAdd: '(input: T, indices: Tindices, updates: T) -> (output: T); T: type in floating|integer|complex|quantized|bool; Tindices: type in int32|int64; bad_indices_policy: string = ""',
  TensorScatterAdd: '(tensor: T, indices: Tindices, updates: T) -> (output: T); T: type; Tindices: type in int32|int64; bad_indices_policy: string = ""',
  TensorScatterMax: '(tensor: T, indices: Tindices, updates: T) -> (output: T); T: type; Tindices: type in int32|int64; bad_indices_policy: string = ""',
  TensorScatterMin: '(tensor: T, indices: Tindices, updates: T) -> (output: T); T: type; Tindices: type in int32|int64; bad_indices_policy: string = ""',
  TensorScatterSub: '(tensor: T, indices: Tindices, updates: T) -> (output: T); T: type; Tindices: type in int32|int64; bad_indices_policy: string = ""',
  TensorScatterUpdate: '(tensor: T, indices: Tindices, updates: T) -> (output: T); T: type; Tindices: type in int16|int32|int64|uint16; bad_indices_policy: string = ""',
};
