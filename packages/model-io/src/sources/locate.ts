// Turns what the user passed into the folders and files that it may mean.
import { invalidArgument, redactUrls } from '@tensorweave/tensor';
import { SAVED_MODEL_FILES } from '../names.js';
import { filesOf, isModelArtifacts, type ModelArtifacts } from '../tfjs/artifacts.js';
import { percentDecoded } from './credentials.js';
import { DiskFolder } from './disk.js';
import type { Folder } from './folder.js';
import { HttpFolder, type HttpOptions } from './http.js';
import { type FileContent, type FileSet, GIVEN_BYTES, isFileContent, MemoryFolder } from './memory.js';
import { fileSystem, hasFileSystem, hasScheme, setAsidePath, statOf, toPath } from './node.js';

/** A path, a URL, the bytes of one file, several files in memory, or a TensorFlow.js model there. In a browser, a string is a URL. */
export type Source = string | URL | FileContent | FileSet | ModelArtifacts;

/** A folder, or one file in it. */
export interface Place {
  readonly folder: Folder;
  readonly file?: string;
}

/** The likeliest meaning comes first. Only a URL has two, as it does not show whether it is a folder. */
export function locate(source: Source, options: HttpOptions): Place[] {
  if (typeof source === 'string' || source instanceof URL) {
    if (source === '') throw invalidArgument('the path is empty');
    const url = toUrl(source);
    return url ? locateUrl(url, options) : [locatePath(toPath(source))];
  }
  if (isFileContent(source)) {
    const file = (source as File).name || GIVEN_BYTES;
    return [{ folder: new MemoryFolder(new Map([[file, source]])), file }];
  }
  if (typeof source === 'object' && source !== null)
    return [{ folder: new MemoryFolder(isModelArtifacts(source) ? filesOf(source) : source) }];
  throw invalidArgument(`expected a path, a URL, bytes or a set of files, got ${String(source)}`);
}

/** Changes when a save replaces the SavedModel at a local path. */
export function savedModelStamp(source: Source): string | undefined {
  if (typeof source !== 'string' && !(source instanceof URL)) return undefined;
  const [{ folder }] = locate(source, {});
  const path = folder instanceof DiskFolder ? folder.nameOf(SAVED_MODEL_FILES[0]) : undefined;
  const stats = path && statOf(path);
  return stats && `${path} ${stats.ino} ${stats.mtimeMs}`;
}

function toUrl(source: string | URL): URL | undefined {
  const text = String(source);
  const isPath = hasFileSystem() && (text.startsWith('file:') || !hasScheme(text));
  if (isPath) return undefined;
  let url: URL;
  try {
    url = new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    // The parser's own error holds the whole text.
    throw invalidArgument(`${redactUrls(text)}: Invalid URL`);
  }
  if (/^https?:$/.test(url.protocol) || !hasFileSystem()) return url;
  throw invalidArgument(
    `${redactUrls(text)}: only http, https and file URLs can be read; download the files first`,
  );
}

function locatePath(path: string): Place {
  const stats = statOf(path);
  if (stats?.isDirectory()) return { folder: new DiskFolder(path) };
  // A save was stopped between its two renames, so the old model is the one that counts.
  if (!stats && statOf(setAsidePath(path))?.isDirectory())
    return { folder: new DiskFolder(setAsidePath(path)) };
  const { paths } = fileSystem();
  return { folder: new DiskFolder(paths.dirname(path)), file: paths.basename(path) };
}

function locateUrl(url: URL, options: HttpOptions): Place[] {
  const folderAt = (pathname: string): Folder =>
    new HttpFolder(Object.assign(new URL(url), { pathname }), options);
  if (url.pathname.endsWith('/')) return [{ folder: folderAt(url.pathname) }];
  const start = url.pathname.lastIndexOf('/') + 1;
  const name = url.pathname.slice(start);
  const asFile = { folder: folderAt(url.pathname.slice(0, start)), file: percentDecoded(name) };
  const asFolder = { folder: folderAt(`${url.pathname}/`) };
  return /\.[a-z]\w*$/i.test(name) ? [asFile, asFolder] : [asFolder, asFile];
}
