// A folder on disk.
import type { Stats } from 'node:fs';
import { invalidArgument } from '@tensorweave/tensor';
import { type Folder, leadsOutside, type OpenFile, type OpenOptions } from './folder.js';
import { fileSystem, statOf, systemError } from './node.js';

/** Below this, a trip through the thread pool takes longer than the read. */
const SMALL_READ_BYTES = 1 << 20;

export interface DiskFile extends OpenFile {
  readonly stats: Stats;
}

/** Undefined if there is no such file. */
export function openOnDisk(name: string): DiskFile | undefined {
  const found = statOf(name);
  if (!found) return undefined;
  // Opening a pipe would wait for ever, and a device may never end.
  if (!found.isFile()) throw invalidArgument(`${name} is not a regular file`);
  const { fs } = fileSystem();
  try {
    const descriptor = fs.openSync(name, 'r');
    // A save may have put another file there since.
    const stats = fs.fstatSync(descriptor);
    return {
      stats,
      size: stats.size,
      readAt: (position, target) =>
        target.length < SMALL_READ_BYTES
          ? fs.readSync(descriptor, target, 0, target.length, position)
          : new Promise((resolve, reject) => {
              fs.read(descriptor, target, 0, target.length, position, (error, count) =>
                error ? reject(error) : resolve(count),
              );
            }),
      close: () => fs.closeSync(descriptor),
    };
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw systemError(name, cause);
  }
}

export class DiskFolder implements Folder {
  constructor(readonly root: string) {}

  nameOf(path: string): string {
    return fileSystem().paths.join(this.root, path);
  }

  async open(path: string, { stayInside }: OpenOptions = {}): Promise<OpenFile | undefined> {
    const name = this.nameOf(path);
    if (stayInside && statOf(name)) this.#checkInside(name);
    return openOnDisk(name);
  }

  list(): string[] {
    try {
      return fileSystem().fs.readdirSync(this.root).sort();
    } catch (cause) {
      throw systemError(this.root, cause);
    }
  }

  #checkInside(name: string): void {
    const { fs, paths } = fileSystem();
    const target = fs.realpathSync(name);
    const relative = paths.relative(fs.realpathSync(this.root), target);
    if (relative.split(paths.sep)[0] === '..' || paths.isAbsolute(relative)) throw leadsOutside(name, target);
  }
}
