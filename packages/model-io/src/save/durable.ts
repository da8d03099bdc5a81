// Writes that reach the disk before anything relies on them.
import { invalidArgument, redactUrls } from '@tensorweave/tensor';
import { fileSystem, followLinks, siblingPath, systemError, toPath } from '../sources/node.js';

/** A file's content in pieces, so that large tensors need not be joined. */
export type FileParts = readonly Uint8Array[];

/** Runs the steps of a save to a local path, whose folder it makes, and turns a failure into our error. */
export async function saving(location: string | URL, save: (path: string) => Promise<void>): Promise<void> {
  const isLocation = (typeof location === 'string' && location !== '') || location instanceof URL;
  if (!isLocation || /^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(String(location))) {
    throw invalidArgument(
      `the first argument must be the local path to save to, got ${JSON.stringify(redactUrls(String(location)))}`,
    );
  }
  const { fs, paths } = fileSystem();
  const path = followLinks(toPath(location));
  try {
    fs.mkdirSync(paths.dirname(path), { recursive: true });
    await save(path);
  } catch (cause) {
    throw systemError(`cannot save ${toPath(location)}`, cause);
  }
}

export async function writeDurably(path: string, parts: FileParts): Promise<void> {
  const file = await fileSystem().fs.promises.open(path, 'wx');
  try {
    for (const part of parts) await file.writeFile(part);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Makes the names in a folder durable. */
export function syncFolder(path: string): void {
  // Windows cannot open a folder, and journals its names anyway.
  if (process.platform === 'win32') return;
  const { fs } = fileSystem();
  const descriptor = fs.openSync(path, 'r');
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network and container file systems cannot sync a folder.
    if (!/^(EINVAL|ENOTSUP|EBADF)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

export function remove(path: string): void {
  fileSystem().fs.rmSync(path, { recursive: true, force: true });
}

/** A name beside `path` that no other save uses. It tells which process made it. */
export function temporaryPath(path: string): string {
  return siblingPath(path, `${process.pid}-${Math.random().toString(36).slice(2)}`);
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is not sent: it only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes what killed saves to `path` left behind. */
export function removeLeftovers(path: string): void {
  const { fs, paths } = fileSystem();
  const prefix = paths.basename(siblingPath(path, ''));
  for (const name of fs.readdirSync(paths.dirname(path))) {
    const pid = name.startsWith(prefix) ? /^(\d+)-\w*$/.exec(name.slice(prefix.length))?.[1] : undefined;
    if (pid && !isRunning(Number(pid))) remove(paths.join(paths.dirname(path), name));
  }
}

export function replaceFile(location: string | URL, parts: FileParts): Promise<void> {
  return saving(location, async (path) => {
    const temporary = temporaryPath(path);
    try {
      await writeDurably(temporary, parts);
      fileSystem().fs.renameSync(temporary, path);
    } finally {
      remove(temporary);
    }
  });
}
