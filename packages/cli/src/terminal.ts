// All that the command prints goes through here, so that no name from a model can act on the terminal.
import { stringify } from 'lossless-json';
import picocolors from 'picocolors';
import { EXIT, messageOf } from './errors.js';

export interface OutputStream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** What the command uses of its process. */
export interface Streams {
  readonly stdin: AsyncIterable<Uint8Array>;
  readonly stdout: OutputStream;
  readonly stderr: OutputStream;
  readonly env: Readonly<Record<string, string | undefined>>;
}

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';
export type Span = string | { readonly text: string; readonly style: Style };
export type Line = Span | readonly Span[];

export const styled = (style: Style, text: string): Span => ({ text, style });

/** Control characters, line separators, and the marks that reorder text. */
const ACTIVE_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Writes active characters as JSON's escapes. */
export function inert(text: string): string {
  return text.replace(
    ACTIVE_CHARACTERS,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const inertLines = (text: string): string[] => text.split('\n').map(inert);

/** JSON with 64-bit integers in full, and a final newline. */
export function toJson(value: unknown, indent?: number): string {
  return `${inertLines(stringify(value, undefined, indent) as string).join('\n')}\n`;
}

/** A reader that stops early, as `head` does, is no failure. Any other lost output is. */
function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code === 'EPIPE') return;
  process.stderr.write(`error: cannot write the output: ${messageOf(error)}\n`);
  process.exit(EXIT.failure);
}

const ignore = (): void => {};

export function processStreams(): Streams {
  process.stdout.off('error', onOutputError).on('error', onOutputError);
  process.stderr.off('error', ignore).on('error', ignore);
  return process;
}

const ERASE_LINE = '\r\x1b[K';
const MAX_PROGRESS_LENGTH = 70;

export class Terminal {
  #isShowingProgress = false;

  constructor(private readonly streams: Streams) {}

  get stdin(): AsyncIterable<Uint8Array> {
    return this.streams.stdin;
  }

  /** Results for people. */
  print(lines: readonly Line[]): void {
    this.write(this.#render(lines, this.streams.stdout));
  }

  /** Results as data under `--json`, and otherwise for people. */
  result<Data>(data: Data, options: { json?: boolean }, describe: (data: Data) => readonly Line[]): void {
    if (options.json) this.write(toJson(data, 2));
    else this.print(describe(data));
  }

  /** Results that are already safe to print. */
  write(text: string): void {
    this.#clearProgress();
    this.streams.stdout.write(text);
  }

  /** What the command is doing or has done. */
  note(message: string): void {
    this.relay(`${inert(message)}\n`);
  }

  report(kind: 'error' | 'warning', message: string): void {
    const [first, ...rest] = message.split('\n');
    const label = styled(kind === 'error' ? 'red' : 'yellow', `${kind}: `);
    this.#clearProgress();
    this.streams.stderr.write(
      this.#render([[label, first], ...rest.map((line) => `  ${line.trimStart()}`)], this.streams.stderr),
    );
  }

  /** Lines for stderr that were laid out elsewhere. */
  relay(text: string): void {
    this.#clearProgress();
    this.streams.stderr.write(inertLines(text).join('\n'));
  }

  /** A line that the next output replaces. Only a terminal gets it. */
  progress(message: string): void {
    if (!this.#isInteractive(this.streams.stderr)) return;
    this.streams.stderr.write(ERASE_LINE + inert(message).slice(0, MAX_PROGRESS_LENGTH));
    this.#isShowingProgress = true;
  }

  #clearProgress(): void {
    if (this.#isShowingProgress) this.streams.stderr.write(ERASE_LINE);
    this.#isShowingProgress = false;
  }

  #isInteractive(stream: OutputStream): boolean {
    const { NO_COLOR, TERM } = this.streams.env;
    return stream.isTTY === true && TERM !== 'dumb' && !NO_COLOR;
  }

  #render(lines: readonly Line[], stream: OutputStream): string {
    const { NO_COLOR, FORCE_COLOR } = this.streams.env;
    const isWanted = FORCE_COLOR ? !/^(0|false)$/.test(FORCE_COLOR) : this.#isInteractive(stream);
    const colors = picocolors.createColors(isWanted && !NO_COLOR);
    const paint = (span: Span): string =>
      typeof span === 'string' ? inert(span) : colors[span.style](inert(span.text));
    return lines.map((line) => `${[line].flat().map(paint).join('')}\n`).join('');
  }
}
