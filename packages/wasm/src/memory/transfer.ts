// Copies tensors into and out of a heap.

import { ELEMENT_BYTES, type RegionValue } from '@tensorweave/compiler';
import { type NumberArray, sizeOf, Tensor } from '@tensorweave/tensor';
import { copyIntoShared, copyOut } from '../v8.js';
import type { Heap } from './heap.js';

/** Copies into a cache-aligned address. */
export function writeFloats(
  { floats, shared }: Heap,
  address: number,
  values: Float32Array,
  copy = copyIntoShared,
): void {
  if (shared) copy(floats, address / ELEMENT_BYTES, values);
  else floats.set(values, address / ELEMENT_BYTES);
}

/** A region reads an int64 only as an index, so one that is too large can be any that is out of range. */
const indexOf = (index: bigint): number => (index >= 0 && index < 2 ** 31 ? Number(index) : -1);

export function writeTensor(
  heap: Heap,
  address: number,
  { dtype, values }: Tensor,
  copy = copyIntoShared,
): void {
  const start = address / ELEMENT_BYTES;
  const elements = values as NumberArray;
  const { ints } = heap;
  if (dtype === 'float32') writeFloats(heap, address, values as Float32Array, copy);
  else if (dtype === 'int64') ints.set(Int32Array.from(values as BigInt64Array, indexOf), start);
  else if (dtype !== 'bool') ints.set(elements, start);
  else for (let i = 0; i < elements.length; i++) ints[start + i] = elements[i] ? -1 : 0;
}

export function readTensor({ floats, ints }: Heap, address: number, { dtype, dims }: RegionValue): Tensor {
  const start = address / ELEMENT_BYTES;
  const size = sizeOf(dims);
  if (dtype === 'float32') return new Tensor(dtype, dims, copyOut(floats, start, size));
  if (dtype === 'int32') return new Tensor(dtype, dims, ints.slice(start, start + size));
  if (dtype === 'int64') {
    const positions = new BigInt64Array(size);
    for (let i = 0; i < size; i++) positions[i] = BigInt(ints[start + i]);
    return new Tensor(dtype, dims, positions);
  }
  const flags = new Uint8Array(size);
  for (let i = 0; i < size; i++) flags[i] = ints[start + i] & 1;
  return new Tensor(dtype, dims, flags);
}
