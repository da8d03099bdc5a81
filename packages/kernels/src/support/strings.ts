// Strings are bytes. These help kernels to read and build them.
import {
  allocate,
  checkTensorSize,
  invalidArgument,
  limits,
  sizeOf,
  Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { intsOf, requireRank, stringsOf } from './operands.js';

export const NO_BYTES: Uint8Array = new Uint8Array(0);

/** Space, and tab through carriage return. */
export const isSpace = (byte: number): boolean => byte === 32 || (byte >= 9 && byte <= 13);

export function scalarString(x: Tensor, what: string): Uint8Array {
  requireRank(x, 0, what);
  return stringsOf(x)[0];
}

export function stringVector(strings: Uint8Array[]): Tensor {
  checkTensorSize('string', strings.length);
  return new Tensor('string', [strings.length], strings);
}

/** A string tensor with these dims. The bytes of all its elements together count against the size limit. */
export function buildStrings(dims: readonly number[], element: (index: number) => Uint8Array): Tensor {
  const strings = allocate('string', sizeOf(dims));
  for (let i = 0, total = 0; i < strings.length; i++) {
    strings[i] = element(i);
    total += strings[i].length;
    checkTensorSize('uint8', total);
  }
  return new Tensor('string', dims, strings);
}

export function mapStrings(x: Tensor, change: (bytes: Uint8Array) => Uint8Array): Tensor {
  const strings = stringsOf(x);
  return buildStrings(x.dims, (i) => change(strings[i]));
}

export function joinBytes(parts: readonly Uint8Array[], separator = NO_BYTES): Uint8Array {
  if (parts.length <= 1) return parts[0] ?? NO_BYTES;
  let length = separator.length * (parts.length - 1);
  for (const part of parts) length += part.length;
  const joined = allocate('uint8', length);
  for (let i = 0, at = 0; i < parts.length; at += parts[i++].length + separator.length) {
    if (i > 0 && separator.length > 0) joined.set(separator, at - separator.length);
    joined.set(parts[i], at);
  }
  return joined;
}

/** Holds what a kernel keeps in JavaScript strings and arrays to the limit: a full heap ends the process, uncatchably. */
export function checkWorkspace(bytes: number): void {
  if (bytes <= limits.maxTensorBytes) return;
  throw new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `working on these strings needs ${bytes} bytes, over the limit of ${limits.maxTensorBytes}; ` +
      'setLimits({ maxTensorBytes }) raises it',
  );
}

/** Room for the few copies that a kernel makes of a text, at up to two bytes a character. */
const BYTES_PER_CHARACTER = 8;

/** Checks bytes that are about to become a JavaScript string. */
export function fitsAsText(bytes: Uint8Array): Uint8Array {
  checkWorkspace(bytes.length * BYTES_PER_CHARACTER);
  return bytes;
}

/** A character for each byte. Unlike decoding, this loses nothing, so the result can be a map's key. */
export function binaryText(bytes: Uint8Array): string {
  const charactersPerCall = 8192;
  if (bytes.length <= charactersPerCall) return Reflect.apply(String.fromCharCode, undefined, bytes);
  fitsAsText(bytes);
  let text = '';
  for (let i = 0; i < bytes.length; i += charactersPerCall)
    text += binaryText(bytes.subarray(i, i + charactersPerCall));
  return text;
}

/** Undoes `binaryText`. */
export function binaryBytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Without white space at either end. */
export function stripped(bytes: Uint8Array): Uint8Array {
  let [start, end] = [0, bytes.length];
  while (start < end && isSpace(bytes[start])) start++;
  while (start < end && isSpace(bytes[end - 1])) end--;
  return end - start === bytes.length ? bytes : bytes.subarray(start, end);
}

/** The pieces between occurrences of `separator`, which is not empty. After `maxSplits`, the rest is one piece. */
export function splitBytes(bytes: Uint8Array, separator: Uint8Array, maxSplits = -1): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let start = 0;
  for (let at = bytes.indexOf(separator[0]); at >= 0 && pieces.length !== maxSplits; ) {
    let matched = 1;
    while (matched < separator.length && bytes[at + matched] === separator[matched]) matched++;
    if (matched === separator.length) {
      checkTensorSize('string', pieces.push(bytes.subarray(start, at)));
      start = at + matched;
    }
    at = bytes.indexOf(separator[0], Math.max(start, at + 1));
  }
  pieces.push(bytes.subarray(start));
  return pieces;
}

/** Where each row of a ragged tensor starts among its `count` values, and then where the last ends. */
export function checkedSplits(x: Tensor, count: number): number[] {
  requireRank(x, 1, 'the row splits');
  const splits = intsOf(x);
  if (splits[0] === 0 && splits.at(-1) === count && splits.every((at, i) => i === 0 || at >= splits[i - 1]))
    return splits;
  throw invalidArgument(`the row splits must rise from 0 to ${count}, got ${x}`);
}
