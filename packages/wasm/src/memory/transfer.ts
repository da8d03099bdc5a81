// Copies tensors into and out of a heap.
import { type NumberArray, sizeOf, Tensor } from '@tensorweave/tensor';
import { ELEMENT_BYTES, offsetOf, type Packing } from '../ir/view.js';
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

/** Writes a constant as panels, straight from the tensor, so that no third copy of the weights is ever made. */
export function writePacked({ floats }: Heap, address: number, tensor: Tensor, packing: Packing): void {
  const { source, depth, width } = packing;
  const values = tensor.values as Float32Array;
  const columns = source.dims[source.dims.length - 1];
  const paddedColumns = Math.ceil(columns / width) * width;
  const scale = packing.scale ?? new Float32Array(columns).fill(1);
  const step = source.strides[source.dims.length - 1];
  const rows = sizeOf(source.dims) / columns;
  for (let row = 0; row < rows; row++) {
    const k = row % depth;
    const from = offsetOf(source, row * columns);
    let panel = address / ELEMENT_BYTES + (row - k) * paddedColumns + k * width;
    for (let column = 0; column < columns; panel += depth * width) {
      for (let lane = 0; lane < width; lane++, column++) {
        floats[panel + lane] = column < columns ? values[from + column * step] * scale[column] : 0;
      }
    }
  }
}
