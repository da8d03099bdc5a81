// Joining, splitting and cutting strings.
import {
  broadcastDims,
  normalizeAxis,
  type OpAttrs,
  reducedDims,
  stringAttrToBytes,
} from '@tensorweave/op-defs';
import {
  checkTensorSize,
  decodeUtf8,
  encodeUtf8,
  invalidArgument,
  sameDims,
  sizeOf,
  Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { isContinuationByte } from '../../algorithms/unicode.js';
import type { Kernel, KernelContext, KernelTable } from '../../kernel.js';
import { broadcastTo, transposed } from '../../support/move.js';
import { indicesOf, intsOf, requireDims, requireRank, stringsOf } from '../../support/operands.js';
import { fromNumbers, vector } from '../../support/results.js';
import {
  buildStrings,
  checkedSplits,
  fitsAsText,
  isSpace,
  joinBytes,
  mapStrings,
  scalarString,
  splitBytes,
  stringVector,
  stripped,
} from '../../support/strings.js';

/** The pieces of each string of a vector, as a sparse tensor with a row for each. */
function splitEach(x: Tensor, split: (bytes: Uint8Array) => Uint8Array[]): Tensor[] {
  requireRank(x, 1);
  const indices: number[] = [];
  const values: Uint8Array[] = [];
  let width = 0;
  for (const [row, bytes] of stringsOf(x).entries()) {
    const pieces = split(bytes);
    checkTensorSize('string', values.length + pieces.length);
    for (let column = 0; column < pieces.length; column++) {
      indices.push(row, column);
      values.push(pieces[column]);
    }
    width = Math.max(width, pieces.length);
  }
  return [
    fromNumbers('int64', [values.length, 2], indices),
    stringVector(values),
    vector('int64', [x.size, width]),
  ];
}

/** Any one of `delimiters` ends a piece. With none, each byte is a piece. */
function splitAtAny(bytes: Uint8Array, delimiters: Uint8Array, skipEmpty: boolean): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  if (delimiters.length === 0) checkTensorSize('string', bytes.length);
  if (delimiters.length === 0 || bytes.length === 0)
    return Array.from(bytes, (_, at) => bytes.subarray(at, at + 1));
  for (let start = 0, end = 0; end <= bytes.length; end++) {
    if (end < bytes.length && !delimiters.includes(bytes[end])) continue;
    if (end > start || !skipEmpty) checkTensorSize('string', pieces.push(bytes.subarray(start, end)));
    start = end + 1;
  }
  return pieces;
}

/** The runs between white space. After `maxSplits`, the rest is one piece, even if nothing is left. */
function splitAtSpaces(bytes: Uint8Array, maxSplits: number): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  for (let end = 0; ; ) {
    let start = end;
    while (isSpace(bytes[start])) start++;
    if (pieces.length === maxSplits) return [...pieces, bytes.subarray(start)];
    if (start === bytes.length) return pieces;
    end = start;
    while (end < bytes.length && !isSpace(bytes[end])) end++;
    checkTensorSize('string', pieces.push(bytes.subarray(start, end)));
  }
}

/** In UTF-8. */
function characterCount(bytes: Uint8Array): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (!isContinuationByte(bytes[at])) count++;
  return count;
}

/** Where the character of this index starts, or else the end. */
function characterStart(bytes: Uint8Array, index: number): number {
  for (let at = 0, seen = 0; at < bytes.length; at++)
    if (!isContinuationByte(bytes[at]) && seen++ === index) return at;
  return bytes.length;
}

/** A negative length means the rest of the string in bytes, and nothing in characters. */
function substring(bytes: Uint8Array, position: number, length: number, inCharacters: boolean): Uint8Array {
  const count = inCharacters ? characterCount(bytes) : bytes.length;
  if (Math.abs(position) > count) {
    throw invalidArgument(`pos ${position} is out of range for "${decodeUtf8(bytes.subarray(0, 80))}"`);
  }
  if (inCharacters && position < 0 && length < 0) {
    throw invalidArgument(
      `in characters, pos and len cannot both be negative, got ${position} and ${length}`,
    );
  }
  const start = position < 0 ? position + count : position;
  if (!inCharacters) return bytes.subarray(start, length < 0 ? count : start + length);
  return bytes.subarray(characterStart(bytes, start), characterStart(bytes, start + Math.max(length, 0)));
}

/** Changes the case of the letters from `first` on, and with an encoding, of all others too. */
const caseChange =
  (first: 'a' | 'A', change: (text: string) => string): Kernel<{ encoding: string }> =>
  ([x], { encoding }) => {
    if (encoding !== '' && encoding !== 'utf-8')
      throw invalidArgument(`encoding must be '' or 'utf-8', got '${encoding}'`);
    // With an encoding, TensorFlow reads only as far as the first zero byte.
    if (encoding)
      return mapStrings(x, (bytes) => encodeUtf8(change(decodeUtf8(fitsAsText(bytes)).split('\0', 1)[0])));
    const low = first.charCodeAt(0);
    return mapStrings(x, (bytes) =>
      bytes.map((byte) => (byte >= low && byte < low + 26 ? byte ^ 0x20 : byte)),
    );
  };

function nGrams(
  [data, rowSplits]: readonly Tensor[],
  attrs: OpAttrs['StringNGrams'],
  context: KernelContext,
): Tensor[] {
  const { ngram_widths: widths, pad_width: padWidth } = attrs;
  if (widths.some((width) => width <= 0))
    throw invalidArgument(`ngram_widths must be positive, got [${widths}]`);
  const splits = checkedSplits(rowSplits, requireRank(data, 1, 'data')[0]);
  const [separator, left, right] = [attrs.separator, attrs.left_pad, attrs.right_pad].map(stringAttrToBytes);
  const grams: Uint8Array[] = [];
  let totalBytes = 0;

  /** Every run of `width` among the tokens and their padding. */
  const addRuns = (tokens: readonly Uint8Array[], width: number, padding: number): void => {
    const count = tokens.length + 2 * padding - width + 1;
    if (count > 0) checkTensorSize('string', grams.length + count + width);
    for (let first = -padding; first < count - padding; first++) {
      const run: Uint8Array[] = [];
      for (let i = first; i < first + width; i++) run.push(i < 0 ? left : (tokens[i] ?? right));
      const gram = joinBytes(run, separator);
      grams.push(gram);
      totalBytes += gram.length;
      checkTensorSize('uint8', totalBytes);
      if (width > 1000) context.checkDeadline();
    }
  };

  const ends = splits.map((end, row) => {
    if (row === 0 || data.size === 0) return 0;
    const tokens = stringsOf(data).slice(splits[row - 1], end);
    const before = grams.length;
    for (const width of widths)
      addRuns(tokens, width, padWidth < 0 ? width - 1 : Math.min(padWidth, width - 1));
    if (attrs.preserve_short_sequences && grams.length === before && tokens.length > 0) {
      if (padWidth < 0)
        throw invalidArgument('with no ngram_widths, preserve_short_sequences needs a pad_width');
      addRuns(tokens, tokens.length + 2 * padWidth, padWidth);
    }
    return grams.length;
  });
  return [stringVector(grams), vector(rowSplits.dtype, ends)];
}

export const stringsEditKernels: KernelTable = {
  StringStrip: ([x]) => mapStrings(x, stripped),
  StringLower: caseChange('A', (text) => text.toLowerCase()),
  StringUpper: caseChange('a', (text) => text.toUpperCase()),
  StringNGrams: nGrams,

  StringLength([x], { unit }) {
    const lengths = Int32Array.from(stringsOf(x), (bytes) =>
      unit === 'BYTE' ? bytes.length : characterCount(bytes),
    );
    return new Tensor('int32', x.dims, lengths);
  },

  StringJoin(inputs, attrs) {
    const dims = inputs.find(({ rank }) => rank > 0)?.dims ?? [];
    for (const x of inputs) if (x.rank > 0) requireDims(x, dims, 'each input that is not a scalar');
    const separator = stringAttrToBytes(attrs.separator);
    const partsAt = (i: number): Uint8Array[] => inputs.map((x) => stringsOf(x)[x.rank > 0 ? i : 0]);
    return buildStrings(dims, (i) => joinBytes(partsAt(i), separator));
  },

  ReduceJoin([x, indices], attrs) {
    const axes = intsOf(indices).map((axis) => normalizeAxis(axis, x.rank));
    if (new Set(axes).size < axes.length) throw invalidArgument(`an axis is repeated in [${axes}]`);
    // The first axis named is joined first, so it is innermost.
    const kept = x.dims.map((_, axis) => axis).filter((axis) => !axes.includes(axis));
    const strings = stringsOf(transposed(x, kept.concat([...axes].reverse())));
    const count = sizeOf(axes.map((axis) => x.dims[axis]));
    const separator = stringAttrToBytes(attrs.separator);
    return buildStrings(reducedDims(x.dims, axes, attrs.keep_dims), (i) =>
      joinBytes(strings.slice(i * count, (i + 1) * count), separator),
    );
  },

  StringSplit([x, delimiter], { skip_empty }) {
    const delimiters = scalarString(delimiter, 'delimiter');
    return splitEach(x, (bytes) => splitAtAny(bytes, delimiters, skip_empty));
  },

  StringSplitV2([x, sep], { maxsplit }) {
    const separator = scalarString(sep, 'sep');
    if (maxsplit === 0) return splitEach(x, (bytes) => [bytes]);
    return splitEach(x, (bytes) =>
      separator.length > 0 ? splitBytes(bytes, separator, maxsplit) : splitAtSpaces(bytes, maxsplit),
    );
  },

  Substr([x, pos, len], { unit }) {
    requireDims(len, pos.dims, 'len');
    const dims = broadcastDims(x.dims, pos.dims);
    if (dims.length > 2 && pos.rank > 0 && !sameDims(x.dims, pos.dims)) {
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `pos is broadcast only up to rank 2, got shapes ${x.shape} and ${pos.shape}`,
      );
    }
    const strings = stringsOf(broadcastTo(x, dims));
    const [positions, lengths] = [pos, len].map((numbers) => indicesOf(broadcastTo(numbers, dims)));
    return buildStrings(dims, (i) => substring(strings[i], positions[i], lengths[i], unit !== 'BYTE'));
  },
};
