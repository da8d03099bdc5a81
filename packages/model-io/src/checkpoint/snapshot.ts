// A folder on disk as it was at one moment. A save only ever renames, so a file that is open stays as it was.
import type { Stats } from 'node:fs';
import { TensorweaveError } from '@tensorweave/tensor';
import { SAVED_MODEL_FILES, VARIABLES_PREFIX } from '../names.js';
import { type DiskFile, DiskFolder, openOnDisk } from '../sources/disk.js';
import type { OpenFile, OpenOptions } from '../sources/folder.js';
import type { HttpOptions } from '../sources/http.js';
import { locate, type Place, type Source, savedModelStamp } from '../sources/locate.js';
import { statOf } from '../sources/node.js';
import { INDEX_SUFFIX, STAGED_SUFFIX, shardPath } from './store.js';

const MAX_ATTEMPTS = 100;

/** Whether a save has moved the new data into place, and not yet the new index. */
export function hasStagedIndex(prefix: string): boolean {
  return !!statOf(prefix + INDEX_SUFFIX + STAGED_SUFFIX) && !statOf(shardPath(prefix, 0, 1) + STAGED_SUFFIX);
}

const versionOf = (stats: Stats | undefined): string | undefined =>
  stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;

function replaced(name: string): Error {
  return new TensorweaveError('ABORTED', `${name} was replaced by a later save; load it again`);
}

/** An open file, which is closed once the snapshot and every reader have let go of it. */
class SharedFile {
  #users = 1;

  constructor(readonly file: DiskFile) {}

  borrow(): OpenFile | undefined {
    if (this.#users === 0) return undefined;
    this.#users++;
    return { ...this.file, close: () => this.release() };
  }

  release(): void {
    if (--this.#users === 0) this.file.close();
  }
}

export class Snapshot extends DiskFolder {
  /** Undefined for a file that was missing. */
  readonly #files = new Map<string, SharedFile | undefined>();
  readonly #held = new Set<SharedFile>();
  /** The graph of a SavedModel, whose folder is replaced as a whole. */
  #graph: string | undefined;

  /** Holds a SavedModel's graph and checkpoint. */
  holdModel(): void {
    this.#graph = SAVED_MODEL_FILES.find((path) => this.#hold(path));
    if (!this.#graph) return;
    this.holdBundle(VARIABLES_PREFIX);
    if (!this.#isCurrent(this.#graph)) throw replaced(this.root);
  }

  /** Holds an index and the data that it describes. A save never writes or removes the shards of a larger set. */
  holdBundle(prefix: string): void {
    const [data, index] = [shardPath(prefix, 0, 1), prefix + INDEX_SUFFIX];
    if (this.#files.has(index)) return;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      this.#hold(data);
      // The staged index is opened before the look for staged data, which it would belong to instead.
      if (!this.#hold(index, index + STAGED_SUFFIX) || statOf(this.nameOf(data + STAGED_SUFFIX)))
        this.#hold(index);
      if (this.#isCurrent(data)) return;
    }
    throw replaced(this.nameOf(prefix));
  }

  override async open(path: string, options?: OpenOptions): Promise<OpenFile | undefined> {
    const isKnown = this.#files.has(path);
    const shared = this.#files.get(path);
    const borrowed = shared?.borrow();
    if (borrowed || (isKnown && !shared)) return borrowed;
    // A file that is not held is the right one as long as nothing has been replaced.
    const [opening] = await Promise.allSettled([super.open(path, options)]);
    const witness = isKnown ? path : this.#graph;
    if (witness && !this.#isCurrent(witness)) {
      if (opening.status === 'fulfilled') opening.value?.close();
      throw replaced(this.nameOf(witness));
    }
    if (opening.status === 'rejected') throw opening.reason;
    return opening.value;
  }

  /** Closes the files. They can still be read until a save replaces them. */
  release(): void {
    for (const shared of this.#held) shared.release();
    this.#held.clear();
  }

  #hold(path: string, from = path): boolean {
    const earlier = this.#files.get(path);
    if (earlier && this.#held.delete(earlier)) earlier.release();
    const file = openOnDisk(this.nameOf(from));
    const shared = file && new SharedFile(file);
    this.#files.set(path, shared);
    if (shared) this.#held.add(shared);
    return !!shared;
  }

  #isCurrent(path: string): boolean {
    return versionOf(statOf(this.nameOf(path))) === versionOf(this.#files.get(path)?.file.stats);
  }
}

/** Like `locate`, but a folder on disk comes as a snapshot, which holds nothing yet. */
function locateSnapshots(source: Source, options: HttpOptions): Place[] {
  return locate(source, options).map((place) =>
    place.folder instanceof DiskFolder ? { ...place, folder: new Snapshot(place.folder.root) } : place,
  );
}

/**
 * Reads from the places that `source` may mean, and starts again if that fails while a save swaps a model's folder.
 * The snapshot is released at the end, unless `keep` takes it over.
 */
export async function readSnapshot<Result>(
  source: Source,
  options: HttpOptions,
  read: (places: Place[]) => Promise<Result>,
  keep?: (snapshot: Snapshot, result: Result) => void,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const stamp = savedModelStamp(source);
    const places = locateSnapshots(source, options);
    const [outcome] = await Promise.allSettled([read(places)]);
    const [{ folder }] = places;
    if (folder instanceof Snapshot) {
      if (keep && outcome.status === 'fulfilled') keep(folder, outcome.value);
      else folder.release();
    }
    if (outcome.status === 'fulfilled') return outcome.value;
    if (attempt === MAX_ATTEMPTS || savedModelStamp(source) === stamp) throw outcome.reason;
  }
}
