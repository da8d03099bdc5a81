// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const ioOps: OpTable = {
  MatchingFiles: '(pattern: string) -> (filenames: string)',
  MergeV2Checkpoints: 'stateful (checkpoint_prefixes: string, destination_prefix: string) -> (); delete_old_dirs: bool = true; allow_missing_files: bool = false',
  ReadFile: '(filename: string) -> (contents: string)',
  Restore: 'stateful (file_pattern: string, tensor_name: string) -> (tensor: dt); dt: type; preferred_shard: int = -1',
  RestoreSlice: 'stateful (file_pattern: string, tensor_name: string, shape_and_slice: string) -> (tensor: dt); dt: type; preferred_shard: int = -1',
  RestoreV2: 'stateful (prefix: string, tensor_names: string, shape_and_slices: string) -> (tensors: dtypes); dtypes: type[] >= 1',
  Save: 'stateful (filename: string, tensor_names: string, data: T) -> (); T: type[] >= 1',
  SaveSlices: 'stateful (filename: string, tensor_names: string, shapes_and_slices: string, data: T) -> (); T: type[] >= 1',
  SaveV2: 'stateful (prefix: string, tensor_names: string, shape_and_slices: string, tensors: dtypes) -> (); dtypes: type[] >= 1',
  ShardedFilename: '(basename: string, shard: int32, num_shards: int32) -> (filename: string)',
  ShardedFilespec: '(basename: string, num_shards: int32) -> (filename: string)',
  WriteFile: 'stateful (filename: string, contents: string) -> ()',
};
