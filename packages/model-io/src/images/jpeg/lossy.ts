// JPEG's usual kinds, which code the DCT of each block: from their scans to rows of samples.
import { invalidArgument } from '@tensorweave/tensor';
import { type Frame, mcuCounts, type Rows, type Scan } from './frame.js';
import { Plane } from './plane.js';
import { Blocks, openScan } from './scan.js';
import { type Header, nextScan } from './segments.js';
import { Smoother } from './smoothing.js';
import type { Source } from './source.js';

/** In pixels of the image as shrunk. */
export interface Window {
  readonly top: number;
  readonly left: number;
  readonly height: number;
  readonly width: number;
}

export interface LossyOptions {
  /** Shrinks the image by 1, 2, 4 or 8. */
  readonly ratio?: number;
  /** Interpolates colour that has fewer samples than pixels. */
  readonly fancyUpscaling?: boolean;
  /** Takes the inverse DCT that rounds less. */
  readonly accurate?: boolean;
}

interface Job {
  readonly source: Source;
  readonly header: Header;
  readonly frame: Frame;
  /** Of the first components, as many as the result needs. */
  readonly planes: readonly Plane[];
  /** The rows of MCUs that the result needs. */
  readonly firstRow: number;
  readonly endRow: number;
}

function transformRow({ planes }: Job, blocks: readonly Blocks[], mcuRow: number, smoother?: Smoother): void {
  for (const [index, plane] of planes.entries()) {
    const { down } = plane.component;
    for (let row = mcuRow * down; row < (mcuRow + 1) * down; row++) {
      if (smoother) plane.transform(row, smoother.smoothRow(index, blocks[index], row, plane.firstColumn), 0);
      else plane.transform(row, blocks[index].coefficients, blocks[index].offset(0, row));
    }
  }
}

/** Holds the coefficients of one row of MCUs at a time. Returns how many rows it read before the file ended. */
function readOnlyScan(job: Job, scan: Scan, readsToEnd: boolean): number {
  const { source, header, frame, firstRow, endRow } = job;
  const blocks = frame.components.map((component) => new Blocks(frame, component, 1));
  const readRow = openScan(source, header, frame, scan, blocks);
  let row = 0;
  try {
    for (; row < endRow; row++) {
      readRow(row);
      if (row >= firstRow) transformRow(job, blocks, row);
      for (const { coefficients } of blocks) coefficients.fill(0);
    }
    if (readsToEnd && nextScan(source, header)) throw invalidArgument('it has a scan too many');
  } catch (error) {
    if (!source.isSuspended) throw error;
  }
  return row;
}

/** Holds all the coefficients, since any scan may add to any block. */
function readAllScans(job: Job, firstScan: Scan): number {
  const { source, header, frame, firstRow, endRow } = job;
  const [, rows] = mcuCounts(frame);
  const blocks = frame.components.map((component) => new Blocks(frame, component, rows));
  const smoother = new Smoother(frame);
  for (let scan: Scan | undefined = firstScan; scan; scan = nextScan(source, header)) {
    const readRow = openScan(source, header, frame, scan, blocks);
    let lastGoodRow = 0;
    for (let row = 0; row < rows; row++) if (readRow(row)) lastGoodRow = row;
    smoother.noteScan(scan, lastGoodRow);
  }
  const smooths = frame.isProgressive && smoother.isNeeded;
  for (let row = firstRow; row < endRow; row++)
    transformRow(job, blocks, row, smooths ? smoother : undefined);
  return endRow;
}

/** Decodes a window of the first `components` components. */
export function readLossy(
  source: Source,
  header: Header,
  frame: Frame,
  scan: Scan,
  components: number,
  { top, left, height, width }: Window,
  { ratio = 1, fancyUpscaling = true, accurate = false }: LossyOptions,
): Rows {
  // As in TensorFlow, a crop is decoded from the edge of an MCU, and colour is not interpolated from beyond its sides.
  const blockSide = 8 / ratio;
  const margin = left % (blockSide * frame.across);
  const view = {
    blockSide,
    isFast: !accurate,
    isFancy: fancyUpscaling,
    left: left - margin,
    right: left + width,
  };
  const planes = frame.components.slice(0, components).map((component) => new Plane(frame, component, view));

  const wholeHeight = Math.ceil(frame.height / ratio);
  const mcuHeight = blockSide * frame.down;
  // How far a row of pixels looks up and down for samples to blend.
  const reach = planes.some(({ blendsDown }) => blendsDown) ? frame.down : 0;
  const firstRow = Math.floor(Math.max(top - reach, 0) / mcuHeight);
  const endRow = Math.ceil(Math.min(top + height + reach, wholeHeight) / mcuHeight);
  const job = { source, header, frame, planes, firstRow, endRow };
  const hasOneScan = !frame.isProgressive && scan.parts.length === frame.components.length;
  const rowsRead = hasOneScan
    ? readOnlyScan(job, scan, top + height === wholeHeight)
    : readAllScans(job, scan);

  return {
    count: rowsRead === endRow ? height : Math.max(rowsRead * mcuHeight - reach - top, 0),
    at: (y) => planes.map((plane) => plane.pixelRow(top + y).subarray(margin, margin + width)),
  };
}
