// Elements as files hold them: little-endian, in row-major order.
import { type DType, dtypeKind, dtypeSize } from './dtype.js';
import { invalidArgument } from './errors.js';
import { HALF_FORMATS, isHalf } from './half.js';
import { allocate, checkTensorSize, type Storage, type TypedArray } from './storage.js';

/** A tensor's bytes; for a string tensor, the bytes of each element. */
export type TensorBytes = Uint8Array | Uint8Array[];

/** Views an array's memory. Like WebAssembly, we take the host to be little-endian. */
export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function refuseHandles(dtype: DType): void {
  if (dtypeKind(dtype) === 'handle') throw invalidArgument(`a ${dtype} tensor is a handle, and has no bytes`);
}

export function storageToBytes(dtype: DType, values: Storage): TensorBytes {
  refuseHandles(dtype);
  if (dtype === 'string') return (values as Uint8Array[]).map((element) => new Uint8Array(element));
  if (isHalf(dtype)) return bytesOf(Uint16Array.from(values as Float32Array, HALF_FORMATS[dtype].toBits));
  return bytesOf(values as TypedArray).slice();
}

export function storageFromBytes(dtype: DType, bytes: TensorBytes): Storage {
  refuseHandles(dtype);
  if (dtype === 'string') {
    if (Array.isArray(bytes) && bytes.every(ArrayBuffer.isView)) {
      checkTensorSize(dtype, bytes.length);
      return bytes.map((element) => bytesOf(element).slice());
    }
    throw invalidArgument('the bytes of a string tensor must be an array with one Uint8Array per element');
  }
  if (!ArrayBuffer.isView(bytes))
    throw invalidArgument(`the bytes of a ${dtype} tensor must be a Uint8Array`);
  const size = bytes.byteLength / dtypeSize(dtype);
  if (!Number.isInteger(size)) {
    throw invalidArgument(
      `${dtype} takes ${dtypeSize(dtype)} bytes per element, got ${bytes.byteLength} bytes`,
    );
  }
  const source = bytesOf(bytes);
  if (dtype === 'bool') return source.map((byte) => (byte ? 1 : 0));
  const values = allocate(dtype, size) as TypedArray;
  if (isHalf(dtype)) {
    const { fromBits } = HALF_FORMATS[dtype];
    for (let i = 0; i < size; i++) values[i] = fromBits(source[2 * i] | (source[2 * i + 1] << 8));
  } else {
    bytesOf(values).set(source);
  }
  return values;
}

/** @internal The bytes of a view or a buffer, which may be shared or of another realm; undefined for any other value. */
export function asBytes(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  return /ArrayBuffer\]$/.test({}.toString.call(value))
    ? new Uint8Array(value as ArrayBufferLike)
    : undefined;
}
