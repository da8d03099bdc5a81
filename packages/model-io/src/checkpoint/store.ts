// What the two checkpoint formats have in common.
import type { DType, Tensor } from '@tensorweave/tensor';
import type { Files } from '../sources/files.js';

export interface StoredTensor {
  readonly dtype: DType;
  readonly dims: readonly number[];
}

export interface TensorStore {
  readonly tensors: ReadonlyMap<string, StoredTensor>;
  /** Reads and verifies tensors that `tensors` has. Each result is an object of its own. */
  read(names: readonly string[], files: Files): Promise<Map<string, Tensor>>;
}

/** The file in which a folder's latest checkpoint is noted. */
export const STATE_FILE = 'checkpoint';
export const INDEX_SUFFIX = '.index';
/** Ends the names of a checkpoint's new files until they replace the old ones. */
export const STAGED_SUFFIX = '.tensorweave-new';

export function shardPath(prefix: string, shard: number, count: number): string {
  return `${prefix}.data-${shardSuffix(shard, count)}`;
}

export function shardSuffix(shard: number, count: number): string {
  return `${String(shard).padStart(5, '0')}-of-${String(count).padStart(5, '0')}`;
}
