// Strings as Unicode code points.
import { type DType, invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  type Decoding,
  decodingOf,
  encodeCodePoints,
  isSurrogate,
  MAX_CODE_POINT,
  REPLACEMENT_CHARACTER,
} from '../../algorithms/unicode.js';
import type { KernelTable } from '../../kernel.js';
import { intsOf, requireRank, stringsOf } from '../../support/operands.js';
import { vector } from '../../support/results.js';
import { buildStrings, checkedSplits, checkWorkspace, mapStrings } from '../../support/strings.js';

interface ErrorAttrs {
  readonly errors: string;
  readonly replacement_char: number;
}

interface DecodeAttrs extends ErrorAttrs {
  readonly input_encoding: string;
  readonly replace_control_characters: boolean;
}

/** On the heap: its places in a few growing arrays, and a piece of a string. */
const BYTES_PER_CODE_POINT = 80;
const LAST_CONTROL_CHARACTER = 0x1f;
const isCodePoint = (code: number): boolean => code >= 0 && code <= MAX_CODE_POINT;

/** Not a surrogate, nor one of the code points that Unicode keeps for private signals. */
const isCharacter = (code: number): boolean =>
  isCodePoint(code) &&
  !isSurrogate(code) &&
  (code & 0xfffe) !== 0xfffe &&
  !(code >= 0xfdd0 && code <= 0xfdef);

function checkReplacement({ replacement_char: code }: ErrorAttrs): void {
  if (!isCodePoint(code)) throw invalidArgument(`replacement_char must be a code point, got ${code}`);
}

/** Appends a string's code points to `codes`, and where each starts to `starts`. */
function decodeInto(
  bytes: Uint8Array,
  decoding: Decoding,
  attrs: DecodeAttrs,
  codes: number[],
  starts?: number[],
): void {
  checkWorkspace((codes.length + bytes.length) * BYTES_PER_CODE_POINT);
  const { read, skip } = decoding(bytes);
  for (let at = skip; at < bytes.length; ) {
    const { code, length } = read(bytes, at);
    if (code < 0 && attrs.errors === 'strict')
      throw invalidArgument(`byte ${at} is not valid ${attrs.input_encoding}`);
    const isBad = code < 0 || (attrs.replace_control_characters && code <= LAST_CONTROL_CHARACTER);
    if (!isBad || attrs.errors !== 'ignore') {
      codes.push(isBad ? attrs.replacement_char : code);
      // A byte order mark counts as part of the first character.
      starts?.push(at === skip ? 0 : at);
    }
    at += length;
  }
}

function decode(x: Tensor, attrs: DecodeAttrs & { Tsplits: DType }, starts?: number[]): Tensor[] {
  checkReplacement(attrs);
  const decoding = decodingOf(attrs.input_encoding);
  const codes: number[] = [];
  const splits = [0];
  for (const bytes of stringsOf(x)) {
    decodeInto(bytes, decoding, attrs, codes, starts);
    splits.push(codes.length);
  }
  return [vector(attrs.Tsplits, splits), vector('int32', codes)];
}

function encodable(code: number, { errors, replacement_char }: ErrorAttrs): number | [] {
  if (isCharacter(code)) return code;
  if (errors === 'strict') throw invalidArgument(`${code} is not the code point of a character`);
  if (errors === 'replace') return replacement_char;
  // TensorFlow's 'ignore' drops only what no encoding can hold.
  return isSurrogate(code) ? REPLACEMENT_CHARACTER : isCodePoint(code) ? code : [];
}

export const stringsUnicodeKernels: KernelTable = {
  UnicodeDecode: ([x], attrs) => decode(x, attrs),

  UnicodeDecodeWithOffsets([x], attrs) {
    const starts: number[] = [];
    return [...decode(x, attrs, starts), vector('int64', starts)];
  },

  UnicodeEncode([values, rowSplits], attrs) {
    checkReplacement(attrs);
    const splits = checkedSplits(rowSplits, requireRank(values, 1, 'input_values')[0]);
    checkWorkspace(values.size * BYTES_PER_CODE_POINT);
    const codes = intsOf(values);
    return buildStrings([splits.length - 1], (i) => {
      const row = codes.slice(splits[i], splits[i + 1]).flatMap((code) => encodable(code, attrs));
      return encodeCodePoints(row, attrs.output_encoding);
    });
  },

  UnicodeTranscode([x], attrs) {
    checkReplacement(attrs);
    const decoding = decodingOf(attrs.input_encoding);
    return mapStrings(x, (bytes) => {
      const codes: number[] = [];
      decodeInto(bytes, decoding, attrs, codes);
      return encodeCodePoints(codes, attrs.output_encoding);
    });
  },
};
