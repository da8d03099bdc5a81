// A checkpoint on its own: its tensors by name.
import { type DType, type Tensor, TensorShape } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { Files, type ReadOptions } from '../sources/files.js';
import type { Source } from '../sources/locate.js';
import { openCheckpoint } from './open.js';

export interface CheckpointEntry {
  readonly name: string;
  readonly dtype: DType;
  readonly shape: TensorShape;
}

/** Holds only the index, and no open file. Every read verifies its checksums. */
export interface Checkpoint {
  /** Sorted by name. A tensor that is stored in slices is listed, and read, whole. */
  readonly tensors: readonly CheckpointEntry[];
  has(name: string): boolean;
  read(name: string): Promise<Tensor>;
  /** Reads several tensors, by default all, in one pass over the files. */
  readAll(names?: readonly string[]): Promise<Map<string, Tensor>>;
}

/**
 * Opens a checkpoint, given its prefix (`ckpt/model-5`), one of its files, or its folder, where the latest is taken.
 * A SavedModel's folder gives its variables.
 */
export async function loadCheckpoint(source: Source, options: ReadOptions = {}): Promise<Checkpoint> {
  const { store, files } = await openCheckpoint(source, options);
  files.finish();
  const allNames = [...store.tensors.keys()];

  async function readAll(names: readonly string[] = allNames): Promise<Map<string, Tensor>> {
    const unknown = names.filter((name) => !store.tensors.has(name));
    if (unknown.length > 0)
      throw notFound(`the checkpoint has no tensor ${listNames(unknown)}; it has ${listNames(allNames)}`);
    const reading = new Files(files.folder, options);
    const tensors = await store.read([...new Set(names)], reading);
    reading.finish();
    return new Map(names.map((name) => [name, tensors.get(name) as Tensor]));
  }

  return {
    tensors: [...store.tensors]
      .map(([name, { dtype, dims }]) => ({ name, dtype, shape: new TensorShape(dims) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1)),
    has: (name) => store.tensors.has(name),
    read: async (name) => (await readAll([name])).get(name) as Tensor,
    readAll,
  };
}
