// Writes a constant into a heap as panels. It passes through the arena a few rows at a time,
// so that no third copy of a model's weights is ever made.

import { ELEMENT_BYTES, isContiguous, type Layout, offsetOf, type Packing } from '@tensorweave/compiler';
import { sizeOf, type Tensor } from '@tensorweave/tensor';
import { WEBASSEMBLY } from '../assembler/webassembly.js';
import { bindKernel } from '../kernels/kernel.js';
import { PACK } from '../kernels/pack.js';
import { alignedBytes, type Heap } from './heap.js';
import { writeFloats } from './transfer.js';

/** Elements per piece: few enough to stay in the cache. */
const PIECE_SIZE = 2 ** 16;
const ARGUMENTS_BYTES = 64;

const columnsOf = ({ dims }: Layout): number => dims[dims.length - 1];

/** How much of the arena `writePacked` uses: for the kernel's arguments, the scale and a piece. */
export function stagingBytes({ source }: Packing): number {
  const columns = columnsOf(source);
  return (
    ARGUMENTS_BYTES +
    alignedBytes(columns) +
    alignedBytes(Math.max(columns, Math.min(PIECE_SIZE, sizeOf(source.dims))))
  );
}

/** Copies some rows of `source` to an address, one after another. */
function writeRows(
  heap: Heap,
  address: number,
  values: Float32Array,
  source: Layout,
  firstRow: number,
  rows: number,
): void {
  const columns = columnsOf(source);
  const start = firstRow * columns;
  if (isContiguous(source)) {
    writeFloats(heap, address, values.subarray(source.offset + start).subarray(0, rows * columns));
    return;
  }
  const piece = heap.floats.subarray(address / ELEMENT_BYTES);
  const step = source.strides[source.dims.length - 1];
  for (let to = 0; to < rows * columns; ) {
    const from = offsetOf(source, start + to);
    for (let column = 0; column < columns; column++) piece[to++] = values[from + column * step];
  }
}

export function writePacked(
  heap: Heap,
  address: number,
  tensor: Tensor,
  packing: Packing,
  arena: number,
): void {
  const { source, depth, width } = packing;
  const columns = columnsOf(source);
  const panels = Math.ceil(columns / width);
  const panelBytes = depth * width * ELEMENT_BYTES;
  const scale = arena + ARGUMENTS_BYTES;
  const staging = scale + alignedBytes(columns);
  writeFloats(heap, scale, packing.scale ?? new Float32Array(columns).fill(1));

  for (let row = 0, rows = 0; row * columns < sizeOf(source.dims); row += rows) {
    const [matrix, k] = [Math.floor(row / depth), row % depth];
    rows = Math.min(depth - k, Math.max(1, Math.floor(PIECE_SIZE / columns)));
    writeRows(heap, staging, tensor.values as Float32Array, source, row, rows);
    const target = address + matrix * panels * panelBytes + k * width * ELEMENT_BYTES;
    const launch = bindKernel(
      WEBASSEMBLY,
      PACK,
      { width },
      { source: staging, scale, target, rows, rowBytes: columns * ELEMENT_BYTES, panelBytes },
    );
    heap.ints.set(launch.arguments as number[], arena / ELEMENT_BYTES);
    launch.kernel.on(heap.memory, heap.shared)(arena, 0, panels);
  }
}
