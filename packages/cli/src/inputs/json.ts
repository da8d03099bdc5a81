// Reads JSON as tensors, with every digit of a 64-bit integer.
import {
  type DType,
  decodeText,
  dtypeKind,
  invalidArgument,
  MAX_RANK,
  type Tensor,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import { LosslessNumber, parse, splitNumber } from 'lossless-json';
import { messageOf } from '../errors.js';

/** Python and TensorFlow Serving write these without quotes, though JSON has no such words. */
const NOT_FINITE = /^(NaN|-?Infinity)$/;
const STRING_OR_NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity/g;
const MAX_INTEGER_DIGITS = 20;

function parseNumber(text: string): number | LosslessNumber {
  const number = Number(text);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : new LosslessNumber(text);
}

function positionIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
}

export function parseJson(bytes: Uint8Array, name: string): unknown {
  const text = decodeText(bytes, name);
  if (text.trim() === '') throw invalidArgument(`${name} is empty`);
  if (text.includes('\0'))
    throw invalidArgument(
      `${name} has zero bytes: it is binary, or UTF-16 with no byte-order mark; save it as UTF-8`,
    );
  const strict = text.replace(STRING_OR_NOT_FINITE, (found) => (found[0] === '"' ? found : `"${found}"`));
  try {
    return parse(strict, undefined, parseNumber);
  } catch (cause) {
    const reason =
      cause instanceof RangeError
        ? 'it is nested too deeply'
        : messageOf(cause).replace(/position (\d+)$/, (_, offset) => positionIn(strict, Number(offset)));
    throw invalidArgument(`${name} is not valid JSON: ${reason}`);
  }
}

export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LosslessNumber)
  );
}

/** Whether an object stands for one element: `{"b64": "..."}` or `{"re": 1, "im": 2}`. */
export function isElement(value: JsonObject): boolean {
  const keys = Object.keys(value).sort().join();
  return keys === 'b64' ? typeof value.b64 === 'string' : keys === 'im,re' && !Array.isArray(value.re);
}

/** The integer that a large number spells, also as `1e18` or with `.0`. Any other is left for `tensor` to refuse. */
function exactInteger(text: string): bigint | string {
  const { sign, digits, exponent } = splitNumber(text);
  const isWhole = digits.length <= exponent + 1 && exponent < MAX_INTEGER_DIGITS;
  return isWhole ? BigInt(sign + digits.padEnd(exponent + 1, '0')) : text;
}

function fromBase64(text: string): Uint8Array {
  if (!/^[\w+/\s-]*={0,2}\s*$/.test(text)) throw invalidArgument('the value of "b64" is not base64');
  return Buffer.from(text, 'base64');
}

function elementOf(value: unknown, dtype: DType): unknown {
  switch (dtypeKind(dtype)) {
    case 'int':
    case 'uint':
      if (value instanceof LosslessNumber) return exactInteger(value.value);
      // The JSON of protocol buffers puts 64-bit integers in quotes.
      return typeof value === 'string' && /^-?\d{1,20}$/.test(value) ? BigInt(value) : value;
    case 'string':
      return isObject(value) && typeof value.b64 === 'string' ? fromBase64(value.b64) : value;
    default:
      if (isObject(value) && isElement(value) && 're' in value)
        return { re: elementOf(value.re, dtype), im: elementOf(value.im, dtype) };
      return value instanceof LosslessNumber || (typeof value === 'string' && NOT_FINITE.test(value))
        ? Number(String(value))
        : value;
  }
}

export function tensorFromJson(json: unknown, dtype: DType): Tensor {
  const convert = (value: unknown, depth: number): unknown =>
    Array.isArray(value) && depth <= MAX_RANK
      ? value.map((item) => convert(item, depth + 1))
      : elementOf(value, dtype);
  return tensor(convert(json, 0) as TensorValue, { dtype });
}
