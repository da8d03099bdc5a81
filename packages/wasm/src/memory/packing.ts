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
const termsOf = (mix: Packing['mix']): number => mix?.[0].length ?? 1;

/** How many rows of each matrix that goes into a packed one are staged at a time. */
const pieceRows = ({ source, depth, mix }: Packing): number =>
  Math.min(depth, Math.ceil(PIECE_SIZE / (columnsOf(source) * termsOf(mix))));

/** How much of the arena `writePacked` uses: for the kernel's arguments, the factors and a piece. */
export function stagingBytes(packing: Packing): number {
  const { source, mix } = packing;
  const columns = columnsOf(source);
  const pieceBytes = termsOf(mix) * alignedBytes(pieceRows(packing) * columns);
  return ARGUMENTS_BYTES + alignedBytes(mix?.flat().length ?? columns) + pieceBytes;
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
  const { source, depth, width, mix } = packing;
  const [columns, terms] = [columnsOf(source), termsOf(mix)];
  const panels = Math.ceil(columns / width);
  const panelBytes = depth * width * ELEMENT_BYTES;
  const rowBytes = columns * ELEMENT_BYTES;
  const termBytes = alignedBytes(pieceRows(packing) * columns);
  const factors = mix ? Float32Array.from(mix.flat()) : (packing.scale ?? new Float32Array(columns).fill(1));
  const factorsAddress = arena + ARGUMENTS_BYTES;
  const staging = factorsAddress + alignedBytes(factors.length);
  writeFloats(heap, factorsAddress, factors);

  for (let row = 0, rows = 0; row * columns * terms < sizeOf(source.dims); row += rows) {
    const [matrix, k] = [Math.floor(row / depth), row % depth];
    rows = Math.min(depth - k, pieceRows(packing));
    for (let term = 0; term < terms; term++)
      writeRows(
        heap,
        staging + term * termBytes,
        tensor.values as Float32Array,
        source,
        row + term * depth,
        rows,
      );
    for (let mixed = 0; mixed < (mix?.length ?? 1); mixed++) {
      const launch = bindKernel(
        WEBASSEMBLY,
        PACK,
        { width, terms },
        {
          source: staging,
          factors: factorsAddress + mixed * terms * ELEMENT_BYTES,
          target: address + (matrix + mixed) * panels * panelBytes + k * width * ELEMENT_BYTES,
          rows,
          rowBytes,
          termBytes,
          panelBytes,
        },
      );
      heap.ints.set(launch.arguments as number[], arena / ELEMENT_BYTES);
      launch.kernel.on(heap.memory, heap.shared)(arena, 0, panels);
    }
  }
}
