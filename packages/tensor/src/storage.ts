// How each dtype's elements are held in memory.
import { type DType, dtypeKind } from './dtype.js';
import { TensorweaveError } from './errors.js';
import { limits } from './limits.js';
import { paceCollector } from './pacing.js';

/** A typed array of JavaScript numbers. */
export type NumberArray =
  Float32Array | Float64Array | Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array;
export type BigIntArray = BigInt64Array | BigUint64Array;
export type TypedArray = NumberArray | BigIntArray;

/**
 * A tensor's elements, in row-major order. float16 and bfloat16 are held, already rounded, as float32;
 * a complex number is its real part followed by its imaginary part; a bool is 0 or 1; a string is its
 * bytes; a resource or variant is the object that it stands for.
 */
export type Storage = TypedArray | Uint8Array[] | object[];

const ARRAY_TYPES = {
  float16: Float32Array,
  bfloat16: Float32Array,
  float32: Float32Array,
  float64: Float64Array,
  complex64: Float32Array,
  complex128: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  qint8: Int8Array,
  qint16: Int16Array,
  qint32: Int32Array,
  quint8: Uint8Array,
  quint16: Uint16Array,
  bool: Uint8Array,
} as const;

type ArrayTypes = typeof ARRAY_TYPES;

/** The storage of dtype `D`. */
export type StorageOf<D extends DType> = D extends keyof ArrayTypes
  ? ArrayTypes[D]['prototype']
  : D extends 'string'
    ? Uint8Array[]
    : object[];

export interface TypedArrayType {
  new (length: number): TypedArray;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): TypedArray;
  readonly BYTES_PER_ELEMENT: number;
}

/** Roughly what an array slot and the small object in it take. */
const BYTES_PER_OBJECT = 64;
/** What V8's heap holds for a string at most: a slot, a Uint8Array, its ArrayBuffer, and up to 64 of its bytes. */
const BYTES_PER_STRING = 288;
const EMPTY_STRING = new Uint8Array(0);
const EMPTY_HANDLE = Object.freeze({});

/** The class of typed array that holds a numeric or bool dtype. */
export function arrayTypeOf(dtype: DType): TypedArrayType {
  const type = ARRAY_TYPES[dtype as keyof ArrayTypes];
  if (type) return type;
  throw new TensorweaveError('UNIMPLEMENTED', `values of dtype ${dtype} cannot be held as numbers`);
}

/** How many storage slots one element takes: 2 for a complex number, otherwise 1. */
export function slotsPerElement(dtype: DType): 1 | 2 {
  return dtype === 'complex64' || dtype === 'complex128' ? 2 : 1;
}

function holdsObjects(dtype: DType): boolean {
  return dtype === 'string' || dtypeKind(dtype) === 'handle';
}

function bytesPerElement(dtype: DType): number {
  if (dtype === 'string') return BYTES_PER_STRING;
  return holdsObjects(dtype)
    ? BYTES_PER_OBJECT
    : arrayTypeOf(dtype).BYTES_PER_ELEMENT * slotsPerElement(dtype);
}

/** Throws `RESOURCE_EXHAUSTED` if `size` elements of `dtype` would pass `limits.maxTensorBytes`. */
export function checkTensorSize(dtype: DType, size: number): void {
  // No element takes more than a string, so most tensors are cleared at once.
  if (size * BYTES_PER_STRING <= limits.maxTensorBytes) return;
  const bytes = size * bytesPerElement(dtype);
  if (bytes <= limits.maxTensorBytes) return;
  throw new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `a ${dtype} tensor of ${size} elements needs ${bytes} bytes, over the limit of ${limits.maxTensorBytes}; ` +
      'setLimits({ maxTensorBytes }) raises it',
  );
}

/** Unlike `slice`, the constructor does not clear the new memory before it fills it. */
export function copyOfFloats(values: Float32Array): Float32Array<ArrayBuffer> {
  paceCollector(values.length * Float32Array.BYTES_PER_ELEMENT);
  return new Float32Array(values);
}

/** Storage for `size` elements, each zero, false or the empty string. */
export function allocate<D extends DType>(dtype: D, size: number): StorageOf<D>;
export function allocate(dtype: DType, size: number): Storage {
  checkTensorSize(dtype, size);
  try {
    if (dtype !== 'float32' && holdsObjects(dtype))
      return new Array<object>(size).fill(dtype === 'string' ? EMPTY_STRING : EMPTY_HANDLE);
    const values =
      dtype === 'float32' ? new Float32Array(size) : new (arrayTypeOf(dtype))(size * slotsPerElement(dtype));
    paceCollector(size * values.BYTES_PER_ELEMENT);
    return values;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new TensorweaveError('RESOURCE_EXHAUSTED', `cannot allocate ${size} elements of ${dtype}`, {
      cause,
    });
  }
}
