// Block smoothing (after T.81, annex K.8). Where a progressive file lacks its last scans, libjpeg-turbo estimates the
// lowest frequencies of each block from the DC coefficients of the 5 by 5 blocks around it.
import { blockCounts, type Frame, type Scan, ZIGZAG } from './frame.js';
import type { Blocks } from './scan.js';

/** How many coefficients, in zigzag order, may be estimated. */
const ESTIMATED = 10;
const UNSEEN = -1;

/**
 * The weights of the 25 blocks in 256ths, for the coefficient in each row and column of a block, keyed as `8 * row +
 * column`. A coefficient under the diagonal has the transposed weights of the one above it.
 */
type Kernels = Readonly<Record<number, readonly number[]>>;
const WITH_SOME_AC: Kernels = {
  1: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -7, 50, 0, -50, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
  2: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 13, -24, 13, -1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
  9: [0, -1, 0, 1, 0, -1, 10, 0, -10, 1, 0, 0, 0, 0, 0, 1, -10, 0, 10, -1, 0, 1, 0, -1, 0],
};
const WITH_DC_ONLY: Kernels = {
  0: [-2, -6, -8, -6, -2, -6, 6, 42, 6, -6, -8, 42, 152, 42, -8, -6, 6, 42, 6, -6, -2, -6, -8, -6, -2],
  1: [-1, -1, 0, 1, 1, -3, 13, 0, -13, 3, -3, 38, 0, -38, 3, -3, 13, 0, -13, 3, -1, -1, 0, 1, 1],
  2: [0, 0, 0, 0, 0, 0, 2, -5, 2, 0, 1, 7, -14, 7, 1, 0, 2, -5, 2, 0, 0, 0, 0, 0, 0],
  3: [0, 0, 0, 0, 0, 0, 1, 0, -1, 0, 0, 2, 0, -2, 0, 0, 1, 0, -1, 0, 0, 0, 0, 0, 0],
  9: [-1, 0, 0, 0, 1, 0, 9, 0, -9, 0, 0, 0, 0, 0, 0, 0, -9, 0, 9, 0, 1, 0, 0, 0, -1],
  10: [0, 0, 0, 0, 0, 0, 1, -3, 1, 0, 0, 0, 0, 0, 0, 0, -1, 3, -1, 0, 0, 0, 0, 0, 0],
};

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

function kernelAt(kernels: Kernels, position: number): readonly number[] | undefined {
  const mirrored = kernels[8 * (position & 7) + (position >> 3)];
  return kernels[position] ?? mirrored?.map((_, i) => mirrored[5 * (i % 5) + Math.floor(i / 5)]);
}

/** Follows how much of each coefficient the scans have given. */
export class Smoother {
  /** By component and coefficient: how many low bits are missing, now and before the component's last scan. */
  private readonly missingBits: Int8Array[];
  private readonly missingBefore: Int8Array[];
  private scans = 0;
  /** The last row of MCUs for which the last scan had data. */
  private lastGoodRow = 0;

  constructor(private readonly frame: Frame) {
    this.missingBits = frame.components.map(() => new Int8Array(ESTIMATED).fill(UNSEEN));
    this.missingBefore = [...this.missingBits];
  }

  noteScan({ parts, first, last, lowBit }: Scan, lastGoodRow: number): void {
    for (const { index } of parts) {
      // After a later scan that is cut short, libjpeg-turbo counts what the first scan lacked as known.
      this.missingBefore[index] = this.scans > 0 ? this.missingBits[index] : new Int8Array(ESTIMATED);
      this.missingBits[index] = this.missingBits[index].slice().fill(lowBit, first, last + 1);
    }
    this.scans++;
    this.lastGoodRow = lastGoodRow;
  }

  get isNeeded(): boolean {
    const canEstimate = this.frame.components.every(
      ({ quantization }, index) =>
        this.missingBits[index][0] !== UNSEEN &&
        ZIGZAG.subarray(0, ESTIMATED).every((i) => quantization?.[i]),
    );
    return canEstimate && this.missingBits.some((missing) => missing.subarray(1).some((bits) => bits !== 0));
  }

  /** Returns the smoothed coefficients of one row of a component's blocks. Those left of `firstColumn` are not seen. */
  smoothRow(index: number, blocks: Blocks, row: number, firstColumn: number): Int16Array {
    const component = this.frame.components[index];
    const quantization = component.quantization as Uint16Array;
    const [columns, rows] = blockCounts(this.frame, component);
    if (row >= rows) return new Int16Array(64 * columns);
    const isGood = this.scans === 1 || Math.floor(row / component.down) <= this.lastGoodRow;
    const missing = isGood ? this.missingBits[index] : this.missingBefore[index];
    const isDcOnly = missing.subarray(1).every((bits) => bits === UNSEEN);
    const nearRows = rowsAround(row, rows, component.down);
    const start = blocks.offset(0, row);
    const result = blocks.coefficients.slice(start, start + 64 * columns);
    for (let k = 0; k < ESTIMATED; k++) {
      const position = ZIGZAG[k];
      const kernel = kernelAt(isDcOnly ? WITH_DC_ONLY : WITH_SOME_AC, position);
      if (!kernel || (k > 0 && missing[k] === 0)) continue;
      const most = k > 0 && missing[k] > 0 ? (1 << missing[k]) - 1 : Number.POSITIVE_INFINITY;
      for (let column = firstColumn; column < columns; column++) {
        if (k > 0 && result[64 * column + position] !== 0) continue;
        let sum = 0;
        for (let i = 0; i < 25; i++) {
          if (kernel[i] === 0) continue;
          const x = clamp(column + (i % 5) - 2, firstColumn, columns - 1);
          sum += kernel[i] * blocks.coefficients[blocks.offset(x, nearRows[Math.floor(i / 5)])];
        }
        const estimate = Math.round((Math.abs(sum) * quantization[0]) / (256 * quantization[position]));
        result[64 * column + position] = Math.sign(sum) * Math.min(estimate, most);
      }
    }
    return result;
  }
}

/**
 * The five rows of blocks around `row`, with the nearest one for those past an edge. libjpeg-turbo finds the edges by
 * counting as if all rows of MCUs were as high as this one, though the last may be lower.
 */
function rowsAround(row: number, rows: number, down: number): number[] {
  const mcuRow = Math.floor(row / down);
  const height = Math.min(down, rows - mcuRow * down);
  const above = mcuRow * height + (row % down);
  const below = Math.ceil(rows / down) * height - 1 - above;
  return [-2, -1, 0, 1, 2].map((step) => row + clamp(step, -above, below));
}
