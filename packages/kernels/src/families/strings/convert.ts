// Between strings and other things: numbers as text, raw bytes, base64 and hash buckets.
import type { OpAttrs } from '@tensorweave/op-defs';
import {
  allocate,
  checkTensorSize,
  type DType,
  dtypeKind,
  dtypeSize,
  invalidArgument,
  slotsPerElement,
  Tensor,
  TensorweaveError,
  type TypedArray,
  tensorFromBytes,
} from '@tensorweave/tensor';
import { parseNumber } from '../../algorithms/parse-number.js';
import { type Format, formatFloat, formatInteger, padText } from '../../algorithms/printf.js';
import { fingerprint64, murmurHash64, sipHash64 } from '../../algorithms/string-hashes.js';
import type { KernelTable } from '../../kernel.js';
import { numbersOf, scalarOf, stringsOf } from '../../support/operands.js';
import { binaryBytes, binaryText, buildStrings, mapStrings } from '../../support/strings.js';

/** Far more than any number has digits for, and little enough to format at once. */
const MAX_FIELD_LENGTH = 2 ** 16;

function formatOf({ T, precision, scientific, shortest, width, fill }: OpAttrs['AsString']): Format {
  if (!['float', 'complex'].includes(dtypeKind(T)) && (scientific || shortest || precision >= 0)) {
    throw invalidArgument(`precision, scientific and shortest are not for ${T}`);
  }
  if (scientific && shortest) throw invalidArgument('scientific and shortest cannot both be set');
  if (fill.length > 1 || !' +-0#'.includes(fill)) {
    throw invalidArgument(`fill must be a space or one of + - 0 #, got "${fill}"`);
  }
  if (Math.max(width, precision) > MAX_FIELD_LENGTH) {
    throw new TensorweaveError(
      'RESOURCE_EXHAUSTED',
      `width and precision must be at most ${MAX_FIELD_LENGTH}`,
    );
  }
  return {
    notation: shortest ? 'g' : scientific ? 'e' : 'f',
    precision: precision < 0 ? 6 : precision,
    flag: fill,
    width,
  };
}

function elementText(x: Tensor, i: number, format: Format): string {
  const kind = dtypeKind(x.dtype);
  const numbers = numbersOf(x);
  if (kind === 'float') return formatFloat(numbers[i], format);
  if (kind === 'int' || kind === 'uint') return formatInteger(numbers[i], kind === 'int', format);
  if (kind === 'bool') return numbers[i] ? 'true' : 'false';
  if (kind === 'string') return padText(binaryText(stringsOf(x)[i]), format);
  if (kind === 'complex')
    return `(${formatFloat(numbers[2 * i], format)},${formatFloat(numbers[2 * i + 1], format)})`;
  throw new TensorweaveError('UNIMPLEMENTED', `${x.dtype} cannot be written as text`);
}

/** Reads each string, cut or padded with zeros to `length` bytes, as numbers. */
function decodeRaw(x: Tensor, length: number, dtype: DType, isLittleEndian: boolean): Tensor {
  const size = dtypeSize(dtype);
  if (length % size !== 0)
    throw invalidArgument(`${dtype} takes ${size} bytes, so cannot be read from ${length}`);
  checkTensorSize(dtype, (x.size * length) / size);
  const bytes = allocate('uint8', x.size * length);
  for (const [i, string] of stringsOf(x).entries()) bytes.set(string.subarray(0, length), i * length);
  const part = size / slotsPerElement(dtype);
  if (!isLittleEndian && part > 1)
    for (let at = 0; at < bytes.length; at += part) bytes.subarray(at, at + part).reverse();
  return tensorFromBytes(bytes, { dtype, shape: [...x.dims, length / size] });
}

/** Exchanges two pairs of digits. `replaceAll` would hold a piece of the text on the heap for each match. */
function withDigits(text: string, from: string, to: string): Uint8Array {
  const [[first, second], [newFirst, newSecond]] = [from, to].map(binaryBytes);
  return binaryBytes(text).map((byte) => (byte === first ? newFirst : byte === second ? newSecond : byte));
}

/** TensorFlow's base64 is the kind for URLs, with optional padding. */
function decodeBase64(bytes: Uint8Array): Uint8Array {
  const text = binaryText(bytes);
  const padding = text.length % 4 > 0 ? 0 : text.endsWith('==') ? 2 : Number(text.endsWith('='));
  const digits = text.slice(0, text.length - padding);
  if (digits.length % 4 === 1 || /[^\w-]/.test(digits)) {
    throw invalidArgument(`"${text.slice(0, 80)}" is not base64 with the digits - and _`);
  }
  return binaryBytes(atob(binaryText(withDigits(digits, '-_', '+/'))));
}

function encodeBase64(bytes: Uint8Array, pad: boolean): Uint8Array {
  const text = btoa(binaryText(bytes));
  return withDigits(pad ? text : text.slice(0, Math.ceil((4 * bytes.length) / 3)), '+/', '-_');
}

function buckets(x: Tensor, count: number, hash: (bytes: Uint8Array) => bigint): Tensor {
  const modulus = BigInt(count);
  return new Tensor(
    'int64',
    x.dims,
    BigInt64Array.from(stringsOf(x), (bytes) => hash(bytes) % modulus),
  );
}

export const stringsConvertKernels: KernelTable = {
  AsString([x], attrs) {
    const format = formatOf(attrs);
    checkTensorSize('uint8', x.size * Math.max(format.width, format.precision));
    return buildStrings(x.dims, (i) => binaryBytes(elementText(x, i, format)));
  },

  StringToNumber([x], { out_type }) {
    const numbers = allocate(out_type, x.size) as TypedArray;
    for (const [i, bytes] of stringsOf(x).entries()) numbers[i] = parseNumber(bytes, out_type);
    return new Tensor(out_type, x.dims, numbers);
  },

  DecodeRaw([x], { out_type, little_endian }) {
    const length = stringsOf(x)[0]?.length ?? 0;
    const other = stringsOf(x).find((bytes) => bytes.length !== length);
    if (other)
      throw invalidArgument(`all strings must be equally long, got ${length} and ${other.length} bytes`);
    return decodeRaw(x, length, out_type, little_endian);
  },

  DecodePaddedRaw([x, fixedLength], { out_type, little_endian }) {
    const length = scalarOf(fixedLength, 'fixed_length');
    if (length <= 0) throw invalidArgument(`fixed_length must be positive, got ${length}`);
    return decodeRaw(x, length, out_type, little_endian);
  },

  DecodeBase64: ([x]) => mapStrings(x, decodeBase64),
  EncodeBase64: ([x], { pad }) => mapStrings(x, (bytes) => encodeBase64(bytes, pad)),

  StringToHashBucket: ([x], { num_buckets }) => buckets(x, num_buckets, murmurHash64),
  StringToHashBucketFast: ([x], { num_buckets }) => buckets(x, num_buckets, fingerprint64),

  StringToHashBucketStrong([x], { num_buckets, key }) {
    if (key.length !== 2) throw invalidArgument(`key must have 2 numbers, got ${key.length}`);
    return buckets(x, num_buckets, (bytes) => sipHash64(bytes, BigInt(key[0]), BigInt(key[1])));
  },
};
