// Copies tensors into and out of a heap.
import { type NumberArray, sizeOf, Tensor } from '@tensorweave/tensor';
import { ELEMENT_BYTES } from '../ir/view.js';
import type { RegionValue } from '../region.js';
import type { Heap } from './heap.js';

const TINY_SIZE = 16;
const LARGE_SIZE = 2 ** 16;
const LARGE_RESULTS_IN_A_STREAM = 8;
let largeResults = 0;
let aligned: Float32Array | undefined;

/** Copies into a cache-aligned address. */
export function writeFloats({ floats, shared }: Heap, address: number, values: Float32Array): void {
  const start = address / ELEMENT_BYTES;
  if (!shared || values.byteOffset % 8 === 0) {
    floats.set(values, start);
    return;
  }
  // V8 copies into shared memory byte by byte unless both sides are aligned to 8.
  aligned ??= new Float32Array(LARGE_SIZE);
  for (let done = 0; done < values.length; done += LARGE_SIZE) {
    const piece = values.subarray(done, done + LARGE_SIZE);
    aligned.set(piece);
    floats.set(aligned.subarray(0, piece.length), start + done);
  }
}

export function writeTensor(heap: Heap, address: number, { dtype, values }: Tensor): void {
  const start = address / ELEMENT_BYTES;
  const elements = values as NumberArray;
  const { ints } = heap;
  if (dtype === 'float32') writeFloats(heap, address, values as Float32Array);
  else if (dtype !== 'bool') ints.set(elements, start);
  else for (let i = 0; i < elements.length; i++) ints[start + i] = elements[i] ? -1 : 0;
}

/**
 * glibc hands freed memory back to the system once it adds up to twice the largest block that it has seen freed.
 * A stream of large results then spends more time on page faults than on arithmetic. Letting it free one block
 * of nearly its 32 MiB limit, which is never touched, ends that. Other allocators take no notice.
 */
function keepFreedMemoryMapped(): void {
  void new ArrayBuffer(31 * 2 ** 20);
}

function copyFloats(floats: Float32Array, start: number, size: number): Float32Array {
  // V8 keeps arrays of up to 64 bytes inside the object, and a loop fills one faster than a call.
  if (size <= TINY_SIZE) {
    const copy = new Float32Array(size);
    for (let i = 0; i < size; i++) copy[i] = floats[start + i];
    return copy;
  }
  if (size >= LARGE_SIZE && ++largeResults === LARGE_RESULTS_IN_A_STREAM) keepFreedMemoryMapped();
  // Unlike `slice`, the constructor does not clear the new memory before it fills it.
  return new Float32Array(floats.subarray(start, start + size));
}

export function readTensor({ floats, ints }: Heap, address: number, { dtype, dims }: RegionValue): Tensor {
  const start = address / ELEMENT_BYTES;
  const size = sizeOf(dims);
  if (dtype === 'float32') return new Tensor(dtype, dims, copyFloats(floats, start, size));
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
