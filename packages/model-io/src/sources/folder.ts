// The one view of a disk folder, a base URL or files in memory that all readers go through.
import { redactUrls } from '@tensorweave/tensor';
import { permissionDenied } from '../errors.js';

export interface OpenFile {
  /** Undefined when a server does not say. */
  readonly size: number | undefined;
  /** Whether a server calls it HTML. */
  readonly isHtml?: boolean;
  /** Reads into the start of `target`, and gives the count, which is 0 only at the end of the file. */
  readAt(position: number, target: Uint8Array): number | Promise<number>;
  /** Ends a read that is waiting on the network. */
  cancel?(): void;
  close(): void;
}

export interface OpenOptions {
  /** Refuse a symbolic link or a redirect that leads out of the folder. */
  readonly stayInside?: boolean;
}

/** Paths are relative, have `/` between their parts, and have passed `confine`. */
export interface Folder {
  /** The path as a message shows it; `''` is the folder itself. */
  nameOf(path: string): string;
  /** Undefined if there is no such file. */
  open(path: string, options?: OpenOptions): Promise<OpenFile | undefined>;
  /** The names directly inside; none where they cannot be listed. */
  list(): string[];
}

/** Tidies a path that a model gave, and refuses one that could lead out of the model's folder. */
export function confine(path: string): string {
  const parts = path.split(/[/\\]/);
  const isAbsolute = /^([/\\]|[a-z]:|[a-z][a-z\d+.-]*:[/\\])/i.test(path);
  if (isAbsolute || parts.includes('..') || path.includes('\0')) {
    throw permissionDenied(
      `the model names the file ${JSON.stringify(redactUrls(path))}, which is outside its folder: ` +
        'absolute paths, URLs and ".." are refused',
    );
  }
  return parts.filter((part) => part !== '' && part !== '.').join('/');
}

export function leadsOutside(name: string, target: string): Error {
  return permissionDenied(
    `the asset ${name} leads to ${target}, outside the model's folder; ` +
      'if you trust the model, load it with { followAssetLinks: true }',
  );
}
