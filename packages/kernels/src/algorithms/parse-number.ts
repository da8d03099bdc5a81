// Reads numbers from text, in the forms that TensorFlow takes.
import { type DType, decodeUtf8, dtypeKind, integerRange, invalidArgument } from '@tensorweave/tensor';
import { isBigInt } from '../support/operands.js';
import { binaryText, stripped } from '../support/strings.js';

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/;
const HEXADECIMAL = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?(?:p([+-]?\d+))?$/;
const NOT_A_NUMBER = /^nan(?:\(\w*\))?$/;

function parseMagnitude(text: string): number | undefined {
  if (DECIMAL.test(text)) return Number(text);
  if (text === 'inf' || text === 'infinity') return Number.POSITIVE_INFINITY;
  if (NOT_A_NUMBER.test(text)) return Number.NaN;
  const match = HEXADECIMAL.exec(text);
  if (!match) return undefined;
  const [, whole, fraction = '', exponent = '0'] = match;
  const digits = Number(`0x${whole}${fraction}`);
  return digits && digits * 2 ** (Number(exponent) - 4 * fraction.length);
}

function parseReal(text: string): number | undefined {
  const isSigned = text[0] === '-' || text[0] === '+';
  const magnitude = parseMagnitude(text.slice(Number(isSigned)).toLowerCase());
  return magnitude !== undefined && text[0] === '-' ? -magnitude : magnitude;
}

function parseInteger(text: string, dtype: DType): number | bigint | undefined {
  if (!INTEGER.test(text) || (text[0] === '-' && dtypeKind(dtype) === 'uint')) return undefined;
  // Making a bigint of a very long number is slow, and no dtype could hold it.
  if (Math.abs(Number(text)) > 2 ** 65) return undefined;
  const value = BigInt(text);
  const [min, max] = integerRange(dtype);
  if (value < min || value > max) return undefined;
  return isBigInt(dtype) ? value : Number(value);
}

/** The number as a tensor of `dtype` stores it. It may have white space around it. */
export function parseNumber(bytes: Uint8Array, dtype: DType): number | bigint {
  const text = binaryText(stripped(bytes));
  const value = dtypeKind(dtype) === 'float' ? parseReal(text) : parseInteger(text, dtype);
  if (value !== undefined) return value;
  throw invalidArgument(`cannot read "${decodeUtf8(bytes.subarray(0, 80))}" as ${dtype}`);
}
