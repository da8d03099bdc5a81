// Moves fixed-size elements between a file and a tensor's storage, with no copy where the two are alike.
import {
  allocate,
  bytesOf,
  type DType,
  dtypeSize,
  HALF_FORMATS,
  isHalf,
  sizeOf,
  slotsPerElement,
  Tensor,
  type TypedArray,
} from '@tensorweave/tensor';

/** A tensor that is being read: fill `bytes` with the file's, then call `finish` once. */
export interface PendingTensor {
  readonly bytes: Uint8Array;
  finish(options?: { bigEndian?: boolean }): Tensor;
}

export function pendingTensor(dtype: DType, dims: readonly number[]): PendingTensor {
  const size = sizeOf(dims);
  const values = allocate(dtype, size) as TypedArray;
  const bytes = bytesOf(values).subarray(0, size * dtypeSize(dtype));
  return {
    bytes,
    finish({ bigEndian = false } = {}) {
      if (bigEndian) reverseEach(bytes, dtypeSize(dtype) / slotsPerElement(dtype));
      if (dtype === 'bool') for (let i = 0; i < size; i++) bytes[i] = bytes[i] && 1;
      if (isHalf(dtype)) {
        // The bits fill the first half of the storage. Going backwards, none is overwritten before it is read.
        const bits = new Uint16Array(values.buffer);
        const { fromBits } = HALF_FORMATS[dtype];
        for (let i = size - 1; i >= 0; i--) values[i] = fromBits(bits[i]);
      }
      return new Tensor(dtype, dims, values);
    },
  };
}

function reverseEach(bytes: Uint8Array, width: number): void {
  for (let start = 0; start < bytes.length; start += width) {
    for (let low = start, high = start + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

/** The little-endian bytes of a numeric or bool tensor. They may be its storage, so they must not be written. */
export function elementBytes(tensor: Tensor): Uint8Array {
  return isHalf(tensor.dtype) ? (tensor.bytes() as Uint8Array) : bytesOf(tensor.values as TypedArray);
}

/** The bytes that such a tensor takes in memory, its strings aside. */
export function memoryOf(dtype: DType, dims: readonly number[]): number {
  return sizeOf(dims) * (isHalf(dtype) ? 4 : dtypeSize(dtype) || 8);
}
