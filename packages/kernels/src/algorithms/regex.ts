// RE2's full match and replacement, on bytes. Matching takes linear time whatever the pattern.
// The library takes a byte that is not UTF-8 for U+FFFD, and lacks `\C`. In RE2 only `\C` matches such a byte.
import { checkTensorSize, errorAt, invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { RE2JS } from '#re2js';
import { binaryText, joinBytes } from '../support/strings.js';
import { isContinuationByte, readUtf8 } from './unicode.js';

/** A quoted run, a character class, an escape, or any other character. */
const TOKEN = /\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\.|./gs;
/** Found in any token that could match a character beyond ASCII; the flag `i` folds `k` and `s` to such. */
const BEYOND_ASCII = /^\.$|\^.|\\[DSWPp]|\\x[{89a-fA-F]|\\[2-7]|[^\0-\x7f]/s;
/** By length: a character that is in no class but the negated ones. */
const STAND_INS: Readonly<Record<number, readonly number[]>> = {
  3: [0xef, 0xbf, 0xbf],
  4: [0xf4, 0x8f, 0xbf, 0xbf],
};

/** The start and end of the whole match and of each group; -1 for a group that took no part. */
type Span = (group: number) => readonly [start: number, end: number];

/** A text as the library is to see it, and the positions of the bytes that nothing can match. */
interface Subject {
  readonly input: Uint8Array | string;
  readonly barriers: readonly number[];
}

/** The length of the character at a position, or 0. RE2's `.` also takes surrogates and overlong forms. */
function looseLength(text: Uint8Array, at: number): number {
  const lead = text[at];
  if (lead < 0x80) return 1;
  const length = lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  for (let i = 1; i < length; i++) if (!isContinuationByte(text[at + i])) return 0;
  return length;
}

/** How far RE2 moves on after an empty match: one character or surrogate, or else one byte. */
function stepLength(text: Uint8Array, at: number): number {
  const length = looseLength(text, at);
  return length > 0 && (text[at] === 0xed || readUtf8(text, at).code >= 0) ? length : 1;
}

export class Regex {
  readonly #source: string;
  readonly #plain: RE2JS;
  /** The pattern as group 1, followed by one more character. */
  #beforeBarrier: RE2JS | undefined;
  readonly #hasAnyByte: boolean;
  readonly #isAsciiOnly: boolean;

  constructor(private readonly pattern: string) {
    if (/\p{Cs}/u.test(pattern)) throw invalidArgument('it is not valid UTF-8');
    const tokens = pattern.match(TOKEN) ?? ([] as string[]);
    const closed = (token: string): string =>
      /^\\Q/.test(token) && !token.endsWith('\\E') ? `${token}\\E` : token;
    this.#source = tokens.map((token) => (token === '\\C' ? '(?s:.)' : closed(token))).join('');
    this.#plain = RE2JS.compile(this.#source);
    this.#hasAnyByte = tokens.includes('\\C');
    this.#isAsciiOnly = !tokens.some((token) => BEYOND_ASCII.test(token)) && !/\(\?\w*i/.test(pattern);
  }

  get groupCount(): number {
    return this.#plain.groupCount();
  }

  matchesWhole(text: Uint8Array): boolean {
    const { input, barriers } = this.#subjectOf(text);
    return barriers.length === 0 && this.#plain.testExact(input);
  }

  /** Gives a function that finds the first match from a position on. The positions must not go back. */
  searcher(text: Uint8Array): (from: number) => Span | undefined {
    const { input, barriers } = this.#subjectOf(text);
    const last = this.#plain.matcher(input);
    let next = 0;
    return (start) => {
      let from = start;
      for (; next < barriers.length; from = Math.max(from, barriers[next++] + 1)) {
        if (barriers[next] < from) continue;
        // The text is cut after the barrier, which the extra character keeps out of the match. Anchors still see it.
        this.#beforeBarrier ??= RE2JS.compile(`(${this.#source})(?s:.)`);
        const cut = this.#beforeBarrier.matcher((input as Uint8Array).subarray(0, barriers[next] + 1));
        if (cut.find(from)) return (group) => [cut.start(group + 1), cut.end(group + 1)];
      }
      return last.find(from) ? (group) => [last.start(group), last.end(group)] : undefined;
    };
  }

  #subjectOf(text: Uint8Array): Subject {
    const barriers: number[] = [];
    if (this.#hasAnyByte) {
      if (this.#isAsciiOnly || text.every((byte) => byte < 0x80))
        return { input: binaryText(text), barriers };
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `pattern "${this.pattern}" has both \\C and parts that match beyond ASCII, and so takes ASCII text only`,
      );
    }
    let input = text;
    for (let at = 0; at < text.length; ) {
      const length = looseLength(text, at);
      if (length === 0) checkTensorSize('variant', barriers.push(at));
      if (length > 2 && readUtf8(text, at).code < 0) {
        if (input === text) input = new Uint8Array(text);
        input.set(STAND_INS[length], at);
      }
      at += length || 1;
    }
    return { input, barriers };
  }
}

const MAX_CACHED = 64;
const cache = new Map<string, Regex>();

export function compileRegex(pattern: string): Regex {
  let regex = cache.get(pattern);
  if (regex) return regex;
  try {
    regex = new Regex(pattern);
  } catch (cause) {
    throw errorAt(`pattern "${pattern}"`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
  if (cache.size === MAX_CACHED) cache.clear();
  cache.set(pattern, regex);
  return regex;
}

const [BACKSLASH, ZERO] = [92, 48];

/** Literal bytes and group numbers: `\1` is a group and `\\` a backslash. Any other escape cuts it short. */
function parseRewrite(rewrite: Uint8Array): { parts: (Uint8Array | number)[]; isValid: boolean } {
  const parts: (Uint8Array | number)[] = [];
  let start = 0;
  for (let at = rewrite.indexOf(BACKSLASH); at >= 0; at = rewrite.indexOf(BACKSLASH, start)) {
    const group = rewrite[at + 1] - ZERO;
    parts.push(rewrite.subarray(start, at));
    if (group >= 0 && group <= 9) parts.push(group);
    else if (rewrite[at + 1] === BACKSLASH) parts.push(Uint8Array.of(BACKSLASH));
    else return { parts, isValid: false };
    start = at + 2;
  }
  return { parts: [...parts, rewrite.subarray(start)], isValid: true };
}

/** Replaces the first match, or all. As in RE2, a rewrite that cannot be carried out changes nothing. */
export function replacer(
  regex: Regex,
  rewrite: Uint8Array,
  isGlobal: boolean,
): (text: Uint8Array) => Uint8Array {
  const { parts, isValid } = parseRewrite(rewrite);
  const lacksGroup = parts.some((part) => typeof part === 'number' && part > regex.groupCount);
  if (lacksGroup || !(isValid || isGlobal)) return (text) => text;
  return (text) => {
    const search = regex.searcher(text);
    const pieces: Uint8Array[] = [];
    let [from, lastEnd] = [0, -1];
    for (let span = search(0); span; span = isGlobal && from <= text.length ? search(from) : undefined) {
      const [start, end] = span(0);
      if (end === lastEnd) {
        // An empty match does not count where the last match ended: try from the next character.
        from += stepLength(text, from);
        continue;
      }
      pieces.push(text.subarray(Math.max(lastEnd, 0), start));
      // A group that took no part gives `subarray(-1, -1)`, which is empty.
      for (const part of parts) pieces.push(typeof part === 'number' ? text.subarray(...span(part)) : part);
      checkTensorSize('string', pieces.length);
      from = lastEnd = end;
    }
    if (lastEnd < 0) return text;
    pieces.push(text.subarray(lastEnd));
    return joinBytes(pieces);
  };
}
