// Reads what `--input` and `--inputs` name: files, standard input, or JSON written in place.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { decodeNpy, decodeNpz } from '@tensorweave/model-io';
import { encodeUtf8, errorAt, invalidArgument } from '@tensorweave/tensor';
import { InvalidArgumentError, Option } from 'commander';
import { accessing, messageOf, UsageError, unlessInvalid } from '../errors.js';
import { repeatable } from '../options.js';
import type { Terminal } from '../terminal.js';
import { SCALES, type Scale } from './image.js';
import { parseJson } from './json.js';
import { type Content, contentOf, signatureIn } from './request-body.js';

export interface InputOptions {
  readonly input?: readonly string[];
  readonly inputs?: readonly string[];
  readonly raw?: boolean;
  readonly scale?: Scale;
}

const STDIN = '-';
const INLINE_JSON = /^\s*([[{"]|(-?\d[\d.eE+-]*|true|false)$)/;

function checkNotBlank(text: string): string {
  if (/^$|^=|^[^=]*=$/.test(text)) throw new InvalidArgumentError('Expected NAME=FILE, or a file alone.');
  return text;
}

export function inputOptions(): Option[] {
  return [
    repeatable(
      '-i, --input <name=file>',
      'an input: .npy, .npz, .npz[key], JSON, an image, or any file for a string; - is stdin',
      checkNotBlank,
    ),
    repeatable('--inputs <list>', "inputs as saved_model_cli takes them: 'x=a.npy;y=b.npz[key]'", (list) =>
      list.split(';').filter(Boolean).map(checkNotBlank),
    ),
    new Option('--raw', 'give a string input the bytes of its file, even of .json or stdin'),
    new Option('--scale <range>', "how to scale an image's pixels; 0..1 by default for floats").choices(
      SCALES,
    ),
  ];
}

/** Takes `name=file[key]` apart. A file that exists may have `=` or brackets in its name. */
function splitArgument(text: string): { name?: string; path: string; key?: string } {
  const split = existsSync(text) || INLINE_JSON.test(text) || /^\w+:\/\//.test(text) ? -1 : text.indexOf('=');
  const [name, path] = split < 0 ? [undefined, text] : [text.slice(0, split), text.slice(split + 1)];
  const selection = existsSync(path) || INLINE_JSON.test(path) ? null : /^(.+)\[([^[\]]+)\]$/.exec(path);
  return selection ? { name, path: selection[1], key: selection[2] } : { name, path };
}

type Format = 'npy' | 'npz' | 'json';

export class InputFile {
  #json: { value: unknown } | undefined;

  constructor(
    /** The input that it is for, if the call says. */
    readonly name: string | undefined,
    /** How messages refer to it. */
    readonly label: string,
    /** The array to take from a file of several. */
    readonly key: string | undefined,
    readonly bytes: Uint8Array,
    /** What its name or `--raw` says that it is, if anything. */
    private readonly statedFormat: Format | 'raw' | undefined,
    /** For its pixels, if it is an image. */
    readonly scale: Scale | undefined,
  ) {}

  /** Whether a string input takes its bytes as they are. */
  get mayBeRaw(): boolean {
    return this.statedFormat === undefined || this.statedFormat === 'raw';
  }

  /** Told from the content, so that a file's name does not matter. */
  get #format(): Format {
    const start = Buffer.from(this.bytes.subarray(0, 6)).toString('latin1');
    if (start === '\x93NUMPY') return 'npy';
    if (start.startsWith('PK')) return 'npz';
    return this.mayBeRaw ? 'json' : (this.statedFormat as Format);
  }

  get #parsed(): unknown {
    try {
      this.#json ??= { value: parseJson(this.bytes, this.label) };
      return this.#json.value;
    } catch (error) {
      if (!this.mayBeRaw) throw error;
      throw invalidArgument(
        `${messageOf(error)}\nInputs are read from .npy, .npz, JSON, or a JPEG, PNG, GIF or BMP image. Only a string input takes other files.`,
      );
    }
  }

  /** The `signature_name` of a request body. */
  get signature(): string | undefined {
    if (this.statedFormat === 'raw' || this.#format !== 'json') return undefined;
    return unlessInvalid(() => signatureIn(this.#parsed));
  }

  /** Its values: tensors from NumPy's formats, and parsed JSON otherwise. */
  async content(): Promise<Content> {
    const format = this.#format;
    const json = format === 'json' ? this.#parsed : undefined;
    try {
      if (format === 'json') return contentOf(json);
      if (format === 'npy') return { only: decodeNpy(this.bytes) };
      return { named: new Map(Object.entries(await decodeNpz(this.bytes))) };
    } catch (cause) {
      throw errorAt(this.label, cause);
    }
  }

  get isArchive(): boolean {
    return this.#format === 'npz';
  }
}

export async function readInputFiles(
  { input = [], inputs = [], raw = false, scale }: InputOptions,
  terminal: Terminal,
): Promise<InputFile[]> {
  const sources = [...input, ...inputs].map(splitArgument);
  if (sources.filter(({ path }) => path === STDIN).length > 1)
    throw new UsageError('only one input can come from standard input');

  return Promise.all(
    sources.map(async ({ name, path, key }) => {
      const file = (label: string, bytes: Uint8Array, format: Format | undefined): InputFile =>
        new InputFile(name, label, key, bytes, raw ? 'raw' : format, scale);
      if (path === STDIN) return file('standard input', await buffer(terminal.stdin), 'json');
      if (INLINE_JSON.test(path) && !existsSync(path))
        return file('the value given', encodeUtf8(path), 'json');
      const extension = /\.(npy|npz|json)$/.exec(path.toLowerCase())?.[1] as Format | undefined;
      return file(path, await accessing(`read ${path}`, () => readFile(path)), extension);
    }),
  );
}
