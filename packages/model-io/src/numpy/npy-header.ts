// The header of a .npy file: a magic string, a version, and a Python dict of the dtype, the order and the shape.
import { type DType, dtypeSize, encodeUtf8, invalidArgument, sizeOf } from '@tensorweave/tensor';
import { concatBytes, fromByteString, hasMagic, toByteString, viewOf } from '../bytes.js';
import { Cursor } from '../cursor.js';
import { checkDims, dataLoss, unimplemented } from '../errors.js';

const MAGIC = '\x93NUMPY';
/** The elements start at a multiple of this. */
const ALIGNMENT = 64;
/** NumPy's own bound, far above what a plain array needs. */
const MAX_HEADER_BYTES = 10_000;
/** NumPy leaves room for the first dim to grow to this many digits. */
const GROWTH_DIGITS = 21;

/** NumPy has no bfloat16: it writes that of `ml_dtypes` as two opaque bytes. */
// biome-ignore format: a row for each kind
const TYPE_CODES: Readonly<Record<string, DType>> = {
  b1: 'bool', V2: 'bfloat16',
  f2: 'float16', f4: 'float32', f8: 'float64', c8: 'complex64', c16: 'complex128',
  i1: 'int8', i2: 'int16', i4: 'int32', i8: 'int64',
  u1: 'uint8', u2: 'uint16', u4: 'uint32', u8: 'uint64',
};

export interface NpyHeader {
  readonly dtype: DType;
  readonly dims: readonly number[];
  readonly itemBytes: number;
  readonly bigEndian: boolean;
  readonly fortranOrder: boolean;
  /** For strings: whether each is UTF-32 text, and not bytes. */
  readonly isUnicode: boolean;
  readonly dataBytes: number;
}

function parseType(descr: string): Pick<NpyHeader, 'dtype' | 'itemBytes' | 'bigEndian' | 'isUnicode'> {
  if (/['"][<>|=]?O\d*['"]/.test(descr)) {
    throw invalidArgument(
      'it is a pickled array of Python objects, which is refused because reading it could run any code. ' +
        'Save it with a numeric or string dtype, as with array.astype("S")',
    );
  }
  // TensorFlow's quantized dtypes are records of one field.
  const [, quantized, field = descr] = /^\[\('(qu?int(?:8|16)|qint32)', *('.*')\)\]$/.exec(descr) ?? [];
  const [, order, kind, width] = /^['"]([<>|=]?)([a-zA-Z])(\d+)['"]$/.exec(field) ?? [];
  const bigEndian = order === '>';
  if (!quantized && (kind === 'S' || kind === 'U')) {
    return {
      dtype: 'string',
      itemBytes: Number(width) * (kind === 'U' ? 4 : 1),
      bigEndian,
      isUnicode: kind === 'U',
    };
  }
  const plain = TYPE_CODES[kind + width];
  if (!plain || (quantized && quantized !== `q${plain}`)) {
    throw unimplemented(
      `its dtype ${descr.slice(0, 80)} is not a number, bool or string type that tensors have`,
    );
  }
  return { dtype: (quantized as DType) ?? plain, itemBytes: dtypeSize(plain), bigEndian, isUnicode: false };
}

/** Gives the header and the bytes that follow it. */
export function readHeader(bytes: Uint8Array): [NpyHeader, Uint8Array] {
  if (!hasMagic(bytes, MAGIC))
    throw invalidArgument(bytes.length === 0 ? 'it is empty' : 'it is not a .npy file');
  const cursor = new Cursor(bytes);
  const version = cursor.take(MAGIC.length + 2)[MAGIC.length];
  if (version < 1 || version > 3) throw unimplemented(`it has version ${version} of the .npy format`);
  const length =
    version === 1 ? viewOf(cursor.take(2)).getUint16(0, true) : viewOf(cursor.take(4)).getUint32(0, true);
  const text = toByteString(cursor.take(length).subarray(0, MAX_HEADER_BYTES));
  const descr = /['"]descr['"]: *('[^']*'|"[^"]*"|\[.*\])/.exec(text)?.[1];
  const order = /['"]fortran_order['"]: *(True|False)/.exec(text)?.[1];
  const shape = /['"]shape['"]: *\(([^)]*)\)/.exec(text)?.[1];
  if (!descr || !order || shape === undefined)
    throw dataLoss('its header lacks descr, fortran_order or shape');
  const words = shape.split(',').map((word) => word.trim());
  if (words.at(-1) === '') words.pop();
  // Python 2 wrote an L after a long integer.
  const dims = checkDims(words.map((word) => (/^\d+L?$/.test(word) ? Number.parseInt(word, 10) : word)));
  const type = parseType(descr);
  const header = { ...type, dims, fortranOrder: order === 'True', dataBytes: sizeOf(dims) * type.itemBytes };
  return [header, cursor.take(cursor.remaining)];
}

function describeType(dtype: DType, itemBytes: number): string {
  if (dtype === 'string') return `'|S${itemBytes}'`;
  if (dtype[0] === 'q') return `[('${dtype}', ${describeType(dtype.slice(1) as DType, itemBytes)})]`;
  const code = Object.keys(TYPE_CODES).find((key) => TYPE_CODES[key] === dtype);
  if (!code) throw invalidArgument(`a ${dtype} tensor cannot be written as a NumPy array`);
  return `'${itemBytes === 1 ? '|' : '<'}${code}'`;
}

/** The same bytes as `numpy.save` writes. */
export function writeHeader(dtype: DType, dims: readonly number[], itemBytes: number): Uint8Array {
  const shape = dims.length === 1 ? `${dims[0]},` : dims.join(', ');
  const dict = `{'descr': ${describeType(dtype, itemBytes)}, 'fortran_order': False, 'shape': (${shape}), }`;
  const start = MAGIC.length + 4;
  const needed = start + dict.length + (dims.length > 0 ? GROWTH_DIGITS - String(dims[0]).length : 0) + 1;
  const length = needed + ALIGNMENT - (needed % ALIGNMENT) - start;
  const prefix = fromByteString(`${MAGIC}\x01\x00${String.fromCharCode(length & 255, length >> 8)}`);
  return concatBytes([prefix, encodeUtf8(`${dict.padEnd(length - 1)}\n`)]);
}
