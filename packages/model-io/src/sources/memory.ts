// Files that are already in the program: byte arrays, or a browser's blobs and dropped files.
import { asBytes, encodeUtf8, invalidArgument } from '@tensorweave/tensor';
import type { Folder, OpenFile } from './folder.js';

/** The content of one file. */
export type FileContent = ArrayBufferView | ArrayBufferLike | Blob;

/** Several files: by path, or as the `File`s of a folder that the user picked. Text is taken as UTF-8. */
export type FileSet =
  ReadonlyMap<string, FileContent | string> | Readonly<Record<string, FileContent | string>> | Iterable<File>;

/** What messages call a file that has no name. */
export const GIVEN_BYTES = 'the given bytes';

export function isFileContent(value: unknown): value is FileContent {
  return value instanceof Blob || asBytes(value) !== undefined;
}

export function entriesOf(files: FileSet): [string, unknown][] {
  if (files instanceof Map) return [...files];
  if (!(Symbol.iterator in files)) return Object.entries(files);
  return [...(files as Iterable<File>)].map((file) => {
    if (typeof file?.name === 'string') return [file.webkitRelativePath || file.name, file];
    throw invalidArgument('a list of files must hold File objects; give other content as { path: bytes }');
  });
}

export class MemoryFolder implements Folder {
  readonly #files = new Map<string, FileContent>();

  /** A folder that holds all the files, as the one that a user dropped does, is left out of their paths. */
  constructor(files: FileSet) {
    const entries = entriesOf(files).map(([path, content]) => ({ parts: path.split(/[/\\]/), content }));
    const isShared = (depth: number): boolean =>
      entries.every(({ parts }) => depth < parts.length - 1 && parts[depth] === entries[0].parts[depth]);
    let depth = 0;
    while (entries.length > 0 && isShared(depth)) depth++;
    for (const { parts, content } of entries) {
      const path = parts.slice(depth).join('/');
      if (typeof content === 'string') this.#files.set(path, encodeUtf8(content));
      else if (isFileContent(content)) this.#files.set(path, content);
      else throw invalidArgument(`the file "${path}" must be bytes, a Blob or text, got ${typeof content}`);
    }
  }

  nameOf(path: string): string {
    return path || 'the given files';
  }

  async open(path: string): Promise<OpenFile | undefined> {
    const content = this.#files.get(path);
    if (content === undefined) return undefined;
    const whole = asBytes(content) ?? (content as Blob);
    return {
      size: whole instanceof Blob ? whole.size : whole.length,
      async readAt(position, target) {
        const end = position + target.length;
        const part =
          whole instanceof Blob
            ? new Uint8Array(await whole.slice(position, end).arrayBuffer())
            : whole.subarray(position, end);
        target.set(part);
        return part.length;
      },
      close() {},
    };
  }

  list(): string[] {
    return [...new Set([...this.#files.keys()].map((path) => path.split('/')[0]))].sort();
  }
}
