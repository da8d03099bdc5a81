// Reads a folder's files for one load: within the limits, reporting progress, and stopping when told to.
import { errorAt, isTensorweaveError, TensorweaveError } from '@tensorweave/tensor';
import { concatBytes } from '../bytes.js';
import { checkBytes, dataLoss, notFound } from '../errors.js';
import { HEAD_BYTES, isWebPage, refusePointer } from '../formats/foreign.js';
import { confine, type Folder, type OpenFile, type OpenOptions } from './folder.js';
import type { HttpOptions } from './http.js';

export interface Progress {
  /** The file being read. */
  readonly file: string;
  /** The bytes read so far, of all files. */
  readonly loaded: number;
  /** The bytes to read in all. Undefined until the small files that tell it have been read. */
  readonly total: number | undefined;
}

export interface ReadOptions extends HttpOptions {
  /** Called as bytes arrive. The last call has `loaded` equal to `total`. */
  readonly onProgress?: (progress: Progress) => void;
}

/** The most that is read between two looks at the signal. */
const STEP_BYTES = 1 << 24;
const STREAM_STEP_BYTES = 1 << 18;
const MARKUP_FILE = /\.(x?html?|xml|svg)$/i;

export class Files {
  #loaded = 0;
  #total: number | undefined;
  #last: Progress | undefined;
  #isCancelled = false;
  readonly #open = new Set<OpenFile>();
  /** The paths that a server answered with a web page. */
  readonly #pages = new Set<string>();

  constructor(
    readonly folder: Folder,
    private readonly options: ReadOptions = {},
  ) {}

  nameOf(path: string): string {
    return this.folder.nameOf(path);
  }

  /**
   * Runs `use` on an open file; undefined if there is no such file.
   * A single-page host answers with its front page where others say 404, so that counts as no file.
   */
  async with<Result>(
    path: string,
    use: (file: FileReader) => Promise<Result>,
    options?: OpenOptions,
  ): Promise<Result | undefined> {
    const confined = confine(path);
    const name = this.nameOf(confined);
    const file = await this.guard(name, () => this.folder.open(confined, options));
    if (!file) return undefined;
    this.#open.add(file);
    try {
      const reader = new FileReader(name, file, this);
      if (!file.isHtml || MARKUP_FILE.test(confined) || !isWebPage(await reader.head()))
        return await use(reader);
      this.#pages.add(path);
      return undefined;
    } finally {
      this.#open.delete(file);
      file.close();
    }
  }

  /** A whole file; undefined if there is none. */
  find(path: string, options?: OpenOptions): Promise<Uint8Array | undefined> {
    return this.with(path, (file) => file.readWhole(), options);
  }

  async read(path: string): Promise<Uint8Array> {
    const bytes = await this.find(path);
    if (bytes) return bytes;
    throw this.missing(path);
  }

  missing(path: string): TensorweaveError {
    const reason = this.gavePage(path) ? '; the server answered with a web page' : '';
    return notFound(`${this.nameOf(path)}: there is no such file${reason}`);
  }

  gavePage(path: string): boolean {
    return this.#pages.has(path);
  }

  /** Stops the reads that are under way, once the load has failed. */
  cancel(): void {
    this.#isCancelled = true;
    for (const file of this.#open) file.cancel?.();
  }

  /** Says how many more bytes will be read, which fixes the total. */
  expect(bytes: number): void {
    this.#total = this.#loaded + bytes;
  }

  advance(file: string, bytes: number): void {
    if (this.#isCancelled) return;
    this.#loaded += bytes;
    this.#report(file, this.#total && Math.max(this.#total, this.#loaded));
  }

  /** Ends the load: the last report says that everything is in. */
  finish(): void {
    if (this.#last && this.#last.total !== this.#loaded) this.#report(this.#last.file, this.#loaded);
    this.checkSignal();
  }

  checkSignal(): void {
    const { signal } = this.options;
    if (!signal?.aborted && !this.#isCancelled) return;
    const code = signal?.reason?.name === 'TimeoutError' ? 'DEADLINE_EXCEEDED' : 'CANCELLED';
    throw new TensorweaveError(code, 'reading was aborted', { cause: signal?.reason });
  }

  /** Runs one step of I/O, and turns its failure into our error. */
  async guard<Result>(name: string, step: () => Result | Promise<Result>): Promise<Result> {
    this.checkSignal();
    try {
      return await step();
    } catch (error) {
      this.checkSignal();
      if (isTensorweaveError(error)) throw error;
      // fetch keeps the real reason one level down.
      const reason =
        error instanceof Error && error.cause instanceof Error ? ` (${error.cause.message})` : '';
      throw errorAt(name, error, { fallback: 'UNAVAILABLE', details: reason });
    }
  }

  #report(file: string, total: number | undefined): void {
    this.#last = { file, loaded: this.#loaded, total };
    this.options.onProgress?.(this.#last);
  }
}

export class FileReader {
  constructor(
    readonly name: string,
    private readonly file: OpenFile,
    private readonly files: Files,
  ) {}

  get size(): number | undefined {
    return this.file.size;
  }

  /** Fills `target`, unless the file ends first, and gives the count. */
  async readUpTo(position: number, target: Uint8Array): Promise<number> {
    let filled = 0;
    while (filled < target.length) {
      const part = target.subarray(filled, filled + STEP_BYTES);
      const count = await this.files.guard(this.name, () => this.file.readAt(position + filled, part));
      if (count === 0) break;
      filled += count;
      this.files.advance(this.name, count);
    }
    return filled;
  }

  async fill(position: number, target: Uint8Array): Promise<void> {
    if ((await this.readUpTo(position, target)) < target.length)
      throw this.#truncated(position + target.length);
  }

  /** Refuses a file that is known to end before `end`, so that nothing is allocated for it. */
  async requireSize(end: number): Promise<void> {
    if (this.size === undefined || this.size >= end) return;
    await this.refusePointer();
    throw this.#truncated(end);
  }

  /** The first bytes, to tell what the file is. They do not count as progress. */
  async head(): Promise<Uint8Array> {
    const head = new Uint8Array(HEAD_BYTES);
    // One read, since a download can go back only within the chunk that arrived last.
    return head.subarray(0, await this.files.guard(this.name, () => this.file.readAt(0, head)));
  }

  /** Explains a file that is only a pointer to its content, as Git LFS leaves one. */
  async refusePointer(): Promise<void> {
    if ((this.size ?? 0) < HEAD_BYTES) refusePointer(this.name, await this.head());
  }

  async readWhole(): Promise<Uint8Array> {
    const { size } = this;
    if (size !== undefined) {
      checkBytes('maxFileBytes', this.name, size);
      const bytes = await this.files.guard(this.name, () => new Uint8Array(size));
      await this.fill(0, bytes);
      return bytes;
    }
    const parts: Uint8Array[] = [];
    for (let position = 0; ; position += STREAM_STEP_BYTES) {
      const part = new Uint8Array(STREAM_STEP_BYTES);
      const count = await this.readUpTo(position, part);
      checkBytes('maxFileBytes', `the start of ${this.name}`, position + count);
      parts.push(part.subarray(0, count));
      if (count < part.length) return concatBytes(parts);
    }
  }

  #truncated(end: number): TensorweaveError {
    const has = this.size === undefined ? '' : ` and has ${this.size}`;
    return dataLoss(`${this.name} is truncated: it needs at least ${end} bytes${has}`);
  }
}
