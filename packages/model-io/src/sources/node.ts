// Node's built-in modules, reached at the time of use so that a browser bundle needs no stand-ins.
import type * as Fs from 'node:fs';
import type * as Path from 'node:path';
import {
  type ErrorCode,
  errorAt,
  invalidArgument,
  redactUrls,
  type TensorweaveError,
} from '@tensorweave/tensor';
import { unimplemented } from '../errors.js';

export function hasFileSystem(): boolean {
  return globalThis.process?.getBuiltinModule?.('node:fs') !== undefined;
}

export function fileSystem(): { fs: typeof Fs; paths: typeof Path } {
  if (!hasFileSystem()) throw unimplemented('there is no file system here: paths need Node 20.16 or later');
  return { fs: process.getBuiltinModule('node:fs'), paths: process.getBuiltinModule('node:path') };
}

/** Whether the text is a URL. A scheme of one letter is a Windows drive. */
export function hasScheme(text: string): boolean {
  return /^\s*[a-z][a-z\d+.-]+:\/\//i.test(text);
}

/** The path that a string or a `file:` URL stands for. */
export function toPath(location: string | URL): string {
  if (typeof location === 'string' && !hasScheme(location)) return location;
  fileSystem();
  try {
    return process.getBuiltinModule('node:url').fileURLToPath(location);
  } catch (error) {
    // As a cause, Node's error would keep the whole URL.
    throw invalidArgument(`${redactUrls(String(location))}: ${(error as Error).message}`);
  }
}

const SYSTEM_ERRORS = new Map<unknown, ErrorCode>([
  ['ENOENT', 'NOT_FOUND'],
  ['EACCES', 'PERMISSION_DENIED'],
  ['EPERM', 'PERMISSION_DENIED'],
  ['EROFS', 'PERMISSION_DENIED'],
  ['ENOSPC', 'RESOURCE_EXHAUSTED'],
  ['EDQUOT', 'RESOURCE_EXHAUSTED'],
  ['EFBIG', 'RESOURCE_EXHAUSTED'],
  ['EMFILE', 'RESOURCE_EXHAUSTED'],
  ['ENAMETOOLONG', 'INVALID_ARGUMENT'],
  ['ERR_INVALID_ARG_VALUE', 'INVALID_ARGUMENT'],
]);

/** Gives an error of the operating system TensorFlow's code for it. */
export function systemError(where: string, cause: unknown): TensorweaveError {
  const fallback = SYSTEM_ERRORS.get((cause as NodeJS.ErrnoException).code) ?? 'FAILED_PRECONDITION';
  return errorAt(where, cause, { fallback });
}

/** What is at the end of the path's links, or undefined if nothing is. */
export function statOf(path: string): Fs.Stats | undefined {
  try {
    return fileSystem().fs.statSync(path, { throwIfNoEntry: false });
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw systemError(path, cause);
  }
}

const MAX_LINKS = 40;

/** The absolute path that a chain of symbolic links ends at, whether or not anything is there. */
export function followLinks(path: string): string {
  const { fs, paths } = fileSystem();
  let current = paths.resolve(path);
  try {
    for (let links = 0; links < MAX_LINKS; links++) {
      const target = fs.readlinkSync(current);
      current = paths.resolve(fs.realpathSync(paths.dirname(current)), target);
    }
  } catch {
    // What cannot be read as a link is the end of the chain.
  }
  return current;
}

/** A hidden name beside a file or folder, for a save's own use. */
export function siblingPath(path: string, suffix: string): string {
  const { paths } = fileSystem();
  return paths.join(paths.dirname(path), `.${paths.basename(path)}.tensorweave-${suffix}`);
}

/** Where a save keeps the old model while it moves the new one in. */
export function setAsidePath(path: string): string {
  return siblingPath(followLinks(path), 'old');
}
