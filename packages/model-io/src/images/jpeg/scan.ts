// Walks the MCUs of a JPEG scan, and keeps the coefficients that it decodes.
import { allocate } from '@tensorweave/tensor';
import { ArithmeticDecoder } from './arithmetic.js';
import { blockCounts, type Component, type Frame, mcuCounts, type Scan } from './frame.js';
import { HuffmanDecoder } from './huffman.js';
import type { Header } from './segments.js';
import type { Source } from './source.js';

/** The DCT coefficients of a component, for the last `mcuRows` rows of MCUs. */
export class Blocks {
  readonly coefficients: Int16Array;
  readonly columns: number;
  readonly rows: number;

  constructor(frame: Frame, { across, down }: Component, mcuRows: number) {
    this.columns = mcuCounts(frame)[0] * across;
    this.rows = mcuRows * down;
    this.coefficients = allocate('int16', this.columns * this.rows * 64);
  }

  offset(column: number, row: number): number {
    return ((row % this.rows) * this.columns + column) * 64;
  }
}

/** The result decodes the scan's part of each row of the frame's MCUs in turn, and says if it had data for any. */
export function openScan(
  source: Source,
  { huffman, conditioning, restartInterval }: Header,
  frame: Frame,
  scan: Scan,
  blocks: readonly Blocks[],
): (mcuRow: number) => boolean {
  const decoder = frame.isArithmetic
    ? new ArithmeticDecoder(source, scan, conditioning)
    : new HuffmanDecoder(source, scan, huffman);
  // A scan of one component takes it block by block, without those that only fill up the frame's MCUs.
  const alone = scan.parts.length === 1 ? frame.components[scan.parts[0].index] : undefined;
  const [columns, rows] = alone ? blockCounts(frame, alone) : mcuCounts(frame);
  const rowsAtOnce = alone?.down ?? 1;
  const members = scan.parts.flatMap(({ index }, part) => {
    const { across, down } = alone ? { across: 1, down: 1 } : frame.components[index];
    return Array.from({ length: across * down }, (_, i) => {
      return { part, target: blocks[index], across, down, x: i % across, y: Math.floor(i / across) };
    });
  });

  function readMcu(column: number, row: number): boolean {
    const count = row * columns + column;
    if (restartInterval > 0 ? count % restartInterval === 0 : count === 0) {
      if (count > 0) source.restart(count / restartInterval - 1);
      decoder.reset();
    }
    if (source.isStarved) return false;
    for (const { part, target, across, down, x, y } of members)
      decoder.decode(part, target.coefficients, target.offset(column * across + x, row * down + y));
    source.endUnit();
    return true;
  }

  return (mcuRow) => {
    let hasData = false;
    for (let row = mcuRow * rowsAtOnce; row < Math.min((mcuRow + 1) * rowsAtOnce, rows); row++) {
      if (source.isStarved && restartInterval === 0) break;
      for (let column = 0; column < columns; column++) hasData = readMcu(column, row) || hasData;
    }
    return hasData;
  };
}
