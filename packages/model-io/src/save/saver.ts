// Tells the temporary files of a save that is under way from those of one that was killed.
// A process id is not enough: a terminated worker leaves its process running, and a restarted container has the same id.
// So a saver keeps the folder open, and its name has the number of that descriptor, which is closed however it ends.
import { encodeUtf8 } from '@tensorweave/tensor';
import { crc32c } from '../crc.js';
import { fileSystem, statOf } from '../sources/node.js';
import { hasCode } from './durable.js';

/** `PID-RANDOM-DESCRIPTOR-HOST`. The first release wrote only the first two parts. */
const SAVER_NAME = /^(\d+)-\w*(?:-(\d+)-(\w+))?$/;
/** A saver on another host cannot be asked. It is taken for dead once its files are this old. */
const ABANDONED_MS = 3_600_000;

export class Saver {
  readonly #descriptor: number;
  readonly #host = crc32c(encodeUtf8(process.getBuiltinModule('node:os').hostname())).toString(36);

  constructor(readonly folder: string) {
    this.#descriptor = fileSystem().fs.openSync(folder, 'r');
  }

  /** A name that nothing else has, and that tells who made it. */
  newName(): string {
    return [process.pid, Math.random().toString(36).slice(2), this.#descriptor, this.#host].join('-');
  }

  /** Whether `name` is that of another saver in this folder, which has died. `path` is what it left. */
  outlives(name: string, path: string): boolean {
    const [, pid, descriptor, host = this.#host] = SAVER_NAME.exec(name) ?? [];
    if (!pid) return false;
    if (host !== this.#host) return Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > ABANDONED_MS;
    return !this.#isSaving(Number(pid), descriptor === undefined ? undefined : Number(descriptor));
  }

  close(): void {
    fileSystem().fs.closeSync(this.#descriptor);
  }

  #isSaving(pid: number, descriptor: number | undefined): boolean {
    const { fs } = fileSystem();
    const isOwn = pid === process.pid;
    if (isOwn && (descriptor === undefined || descriptor === this.#descriptor)) return false;
    try {
      // Signal 0 is not sent: it only asks whether the process exists.
      process.kill(pid, 0);
      // Only Linux shows the descriptors of another process.
      if (descriptor === undefined || !(isOwn || fs.existsSync(`/proc/${pid}/fd`))) return true;
      const held = isOwn ? fs.fstatSync(descriptor) : fs.statSync(`/proc/${pid}/fd/${descriptor}`);
      const folder = fs.fstatSync(this.#descriptor);
      return held.ino === folder.ino && held.dev === folder.dev;
    } catch (error) {
      return hasCode(error, 'EPERM', 'EACCES');
    }
  }
}
