// A checkpoint on its own: its tensors by name.
import { type DType, type Tensor, TensorShape } from '@tensorweave/tensor';
import { listNames, notFound } from '../errors.js';
import { Files, type ReadOptions } from '../sources/files.js';
import type { Place, Source } from '../sources/locate.js';
import { openCheckpoint } from './open.js';
import { readSnapshot, type Snapshot } from './snapshot.js';

export interface CheckpointEntry {
  readonly name: string;
  readonly dtype: DType;
  readonly shape: TensorShape;
}

/** Stays the checkpoint that was opened when a later save replaces it on disk. Every read verifies its checksums. */
export interface Checkpoint {
  /** Sorted by name. A tensor that is stored in slices is listed, and read, whole. */
  readonly tensors: readonly CheckpointEntry[];
  has(name: string): boolean;
  read(name: string): Promise<Tensor>;
  /** Reads several tensors, by default all, in one pass over the files. */
  readAll(names?: readonly string[]): Promise<Map<string, Tensor>>;
}

/** A program can drop checkpoints faster than finalizers run. */
const MAX_HELD = 16;
/** The snapshots whose files are open, oldest first. */
let held: { snapshots: Set<Snapshot>; finalizer: FinalizationRegistry<Snapshot> } | undefined;

function release(snapshot: Snapshot): void {
  held?.snapshots.delete(snapshot);
  snapshot.release();
}

/** Keeps the files open for as long as they can be read, which a `read` that outlives its checkpoint can too. */
function holdFor(snapshot: Snapshot, { readAll }: Checkpoint): void {
  held ??= { snapshots: new Set(), finalizer: new FinalizationRegistry(release) };
  held.snapshots.add(snapshot);
  held.finalizer.register(readAll, snapshot);
  // Windows cannot replace a file that is open.
  const [oldest] = held.snapshots;
  if (held.snapshots.size > MAX_HELD || process.platform === 'win32') release(oldest);
}

/**
 * Opens a checkpoint, given its prefix (`ckpt/model-5`), one of its files, or its folder, where the latest is taken.
 * A SavedModel's folder gives its variables.
 */
export async function loadCheckpoint(source: Source, options: ReadOptions = {}): Promise<Checkpoint> {
  return readSnapshot(source, options, (places) => checkpointIn(places, options), holdFor);
}

export async function checkpointIn(places: Place[], options: ReadOptions): Promise<Checkpoint> {
  const { store, files } = await openCheckpoint(places, options);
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
