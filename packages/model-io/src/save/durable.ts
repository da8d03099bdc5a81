// Writes that reach the disk before anything relies on them, and that are no more open than what they replace.
import type { Stats } from 'node:fs';
import { fileSystem } from '../sources/node.js';

/** A file's content in pieces, so that large tensors need not be joined. */
export type FileParts = readonly Uint8Array[];

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Whether the system carried the step out, for steps that a save can do without. */
export function succeeds(step: () => unknown): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}

/** Gives `path` the owner and permissions of what it replaces, if there is such a thing. */
export function copyAccess(replaced: Stats | undefined, path: string): void {
  if (!replaced) return;
  const { fs } = fileSystem();
  const { uid, gid, mode } = replaced;
  // Only root may give a file away, and only a member may give it to a group. Another group gets what everyone had.
  const hasGroup = [uid, -1].some((owner) => succeeds(() => fs.chownSync(path, owner, gid)));
  try {
    fs.chmodSync(path, mode & (hasGroup ? 0o7777 : 0o7707 | ((mode & 0o7) << 3)));
  } catch (error) {
    // FAT and some network file systems have no permissions to keep.
    if (!hasCode(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
  }
}

export async function writeDurably(path: string, parts: FileParts, replaced?: Stats): Promise<void> {
  const file = await fileSystem().fs.promises.open(path, 'wx', replaced && replaced.mode & 0o666);
  try {
    copyAccess(replaced, path);
    for (const part of parts) await file.writeFile(part);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Makes the names in a folder durable. */
export function syncFolder(path: string): void {
  // Windows cannot sync a folder, and journals its names anyway.
  if (process.platform === 'win32') return;
  const { fs } = fileSystem();
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network and container file systems cannot sync a folder.
    if (!hasCode(error, 'EINVAL', 'ENOTSUP', 'EBADF')) throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Removes a file or a whole folder, read-only folders within it too. */
export function remove(path: string): void {
  const { fs, paths } = fileSystem();
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    fs.rmSync(path, { force: true });
    return;
  }
  succeeds(() => fs.chmodSync(path, 0o700));
  for (const name of fs.readdirSync(path)) remove(paths.join(path, name));
  fs.rmdirSync(path);
}
