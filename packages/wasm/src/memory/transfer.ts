// Copies tensors into and out of a heap.
import { type NumberArray, sizeOf, Tensor } from '@tensorweave/tensor';
import { ELEMENT_BYTES } from '../ir/view.js';
import type { RegionValue } from '../region.js';
import type { Heap } from './heap.js';

export function writeTensor({ floats, ints }: Heap, address: number, { dtype, values }: Tensor): void {
  const start = address / ELEMENT_BYTES;
  const elements = values as NumberArray;
  if (dtype === 'float32') floats.set(elements, start);
  else if (dtype !== 'bool') ints.set(elements, start);
  else for (let i = 0; i < elements.length; i++) ints[start + i] = elements[i] ? -1 : 0;
}

export function readTensor({ floats, ints }: Heap, address: number, { dtype, dims }: RegionValue): Tensor {
  const start = address / ELEMENT_BYTES;
  const size = sizeOf(dims);
  if (dtype !== 'bool')
    return new Tensor(dtype, dims, (dtype === 'float32' ? floats : ints).slice(start, start + size));
  const flags = new Uint8Array(size);
  for (let i = 0; i < size; i++) flags[i] = ints[start + i] & 1;
  return new Tensor(dtype, dims, flags);
}
