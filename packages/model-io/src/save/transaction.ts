// How every save works: it waits for this thread's earlier saves, writes a draft in a private folder beside its
// target, takes the target's lock, and renames the draft into place.
//
// The draft is `.NAME.tensorweave-SAVER/SAVER`. Renaming the outer folder to `.NAME.tensorweave-lock` takes the lock,
// since no folder can be renamed over one that has entries. The draft is thus inside the lock, which fences it: a
// saver that is wrongly taken for dead has nothing left to commit, and starts again.
import { invalidArgument, redactUrls } from '@tensorweave/tensor';
import {
  fileSystem,
  followLinks,
  hasScheme,
  siblingPath,
  statOf,
  systemError,
  toPath,
} from '../sources/node.js';
import { type FileParts, hasCode, remove, succeeds, syncFolder, writeDurably } from './durable.js';
import { Saver } from './saver.js';

export interface Change {
  /** Writes into the empty folder `draft`. Other savers may be writing theirs. */
  write?(draft: string): Promise<void>;
  /** Runs under the lock. It is synchronous, so that a busy event loop keeps no other saver waiting. */
  commit(draft: string): void;
}

const LOCK = 'lock';
const POLL_MS = 5;
/** No commit takes this long, so such a lock belongs to a saver that is dead or stopped. */
const OVERDUE_MS = 30_000;
const MAX_ATTEMPTS = 5;
/** Leaves room for a saver's name within the 255 bytes of a file name. */
const MAX_NAME_LENGTH = 48;

/** One queue serves all paths, so the order holds however a path is spelled, and for paths within one another. */
let lastSave: Promise<unknown> | undefined;

/** Runs `save` after the earlier saves, on the path that the links lead to, and turns a failure into our error. */
export function inTurn(location: string | URL, save: (path: string) => Promise<void>): Promise<void> {
  const text = String(location);
  const isLocation = (typeof location === 'string' && location !== '') || location instanceof URL;
  if (!isLocation || (hasScheme(text) && !text.startsWith('file:'))) {
    throw invalidArgument(
      `the first argument must be the local path to save to, got ${JSON.stringify(redactUrls(text))}`,
    );
  }
  const { fs, paths } = fileSystem();
  // The working directory may change before the save has its turn.
  const absolute = paths.resolve(toPath(location));
  const saving = Promise.allSettled([lastSave]).then(async () => {
    try {
      const path = followLinks(absolute);
      fs.mkdirSync(paths.dirname(path), { recursive: true });
      await save(path);
    } catch (cause) {
      throw systemError(`cannot save ${toPath(location)}`, cause);
    }
  });
  lastSave = saving;
  return saving;
}

class Transaction {
  readonly #saver: Saver;
  readonly #lock: string;

  constructor(private readonly path: string) {
    this.#saver = new Saver(fileSystem().paths.dirname(path));
    this.#lock = siblingPath(path, LOCK);
  }

  async run(change: Change): Promise<void> {
    try {
      this.#removeLeftovers();
      for (let attempt = 1; !(await this.#attempt(change, attempt === MAX_ATTEMPTS)); attempt++);
    } finally {
      this.#saver.close();
    }
  }

  /** False if another saver took the draft away. */
  async #attempt(change: Change, isLast: boolean): Promise<boolean> {
    const { fs, paths } = fileSystem();
    const name = this.#saver.newName();
    const workspace = this.#temporaryPath(name);
    let draft = paths.join(workspace, name);
    try {
      for (const folder of [workspace, draft]) fs.mkdirSync(folder, { mode: 0o700 });
      await change.write?.(draft);
      while (!this.#tryLock(workspace)) await this.#awaitRelease();
      draft = paths.join(this.#lock, name);
      change.commit(draft);
      syncFolder(this.#saver.folder);
      return true;
    } catch (error) {
      if (isLast || !hasCode(error, 'ENOENT') || statOf(draft)) throw error;
      return false;
    } finally {
      if (draft.startsWith(this.#lock)) this.#release(this.#lock, name);
      else this.#discard(workspace);
    }
  }

  #tryLock(workspace: string): boolean {
    try {
      fileSystem().fs.renameSync(workspace, this.#lock);
      return true;
    } catch (error) {
      if (hasCode(error, 'ENOTEMPTY', 'EEXIST') || (hasCode(error, 'EPERM') && statOf(this.#lock)))
        return false;
      throw error;
    }
  }

  /** Waits until the lock's present holder has let go of it, or has been made to. */
  async #awaitRelease(): Promise<void> {
    const holding = (): string | undefined => {
      const stats = statOf(this.#lock);
      return stats && `${stats.ino} ${stats.ctimeMs}`;
    };
    const [first, start] = [holding(), performance.now()];
    for (this.#releaseIfDead(this.#lock); first && holding() === first; this.#releaseIfDead(this.#lock)) {
      if (performance.now() - start < OVERDUE_MS)
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      else if (!this.#discard(this.#lock) && holding() === first)
        throw new Error(`${this.#lock} cannot be removed; remove it if no other save is under way`);
    }
  }

  #releaseIfDead(lock: string): void {
    const { fs } = fileSystem();
    succeeds(() => {
      const [holder] = fs.readdirSync(lock);
      if (holder === undefined) fs.rmdirSync(lock);
      else if (this.#saver.outlives(holder, lock)) this.#release(lock, holder);
    });
  }

  /** Does nothing to a lock that someone else has taken since. */
  #release(lock: string, holder: string): void {
    const { fs, paths } = fileSystem();
    this.#discard(paths.join(lock, holder));
    succeeds(() => fs.rmdirSync(lock));
  }

  /** Renames before it removes, so that its owner finds all of it or none. What stays is the next save's to tidy. */
  #discard(path: string): boolean {
    const waste = this.#temporaryPath(this.#saver.newName());
    const isGone = succeeds(() => fileSystem().fs.renameSync(path, waste));
    succeeds(() => remove(waste));
    return isGone;
  }

  /** Of killed saves to any path in the folder, since the next checkpoint often has another name. */
  #removeLeftovers(): void {
    const { fs, paths } = fileSystem();
    for (const entry of fs.readdirSync(this.#saver.folder)) {
      const owner = /^\..*\.tensorweave-([\w-]+)$/s.exec(entry)?.[1];
      if (!owner) continue;
      const path = paths.join(this.#saver.folder, entry);
      if (owner === LOCK) this.#releaseIfDead(path);
      else if (this.#saver.outlives(owner, path)) this.#discard(path);
    }
  }

  #temporaryPath(name: string): string {
    const { paths } = fileSystem();
    const short = [...paths.basename(this.path)].slice(0, MAX_NAME_LENGTH).join('');
    return siblingPath(paths.join(this.#saver.folder, short), name);
  }
}

/** Makes a change to what is at `path`, while no other thread or process does. */
export function transact(path: string, change: Change): Promise<void> {
  return new Transaction(path).run(change);
}

/** Content that is still being encoded keeps its place in the queue. */
export async function replaceFile(
  location: string | URL,
  content: FileParts | Promise<FileParts>,
): Promise<void> {
  const encoding = Promise.allSettled([content]);
  await inTurn(location, async (path) => {
    const { fs, paths } = fileSystem();
    await encoding;
    const parts = await content;
    if (statOf(path)?.isDirectory()) throw new Error('it is a folder, and the name of a file is needed');
    await transact(path, {
      write: (draft) => writeDurably(paths.join(draft, 'file'), parts, statOf(path)),
      commit: (draft) => fs.renameSync(paths.join(draft, 'file'), path),
    });
  });
}
