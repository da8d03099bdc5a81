// JPEG images, with the very pixels that TensorFlow gets from libjpeg-turbo. docs/decoding-images.md says why this is
// not left to a library.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { checkChannels, type Pixels } from '../pixels.js';
import { type ColourSpace, colourSpaceOf, hasLuma, toGrey, toRgb } from './colour.js';
import { type Frame, mcuCounts, type Scan } from './frame.js';
import { Plane } from './plane.js';
import { Blocks, openScan } from './scan.js';
import { emptyHeader, type Header, nextScan } from './segments.js';
import { Smoother } from './smoothing.js';
import { Source } from './source.js';

/** In pixels of the image as shrunk. */
export interface Window {
  readonly top: number;
  readonly left: number;
  readonly height: number;
  readonly width: number;
}

export interface JpegOptions {
  /** Shrinks the image by 1, 2, 4 or 8. */
  readonly ratio?: number;
  readonly crop?: Window;
  /** Interpolates colour that has fewer samples than pixels. */
  readonly fancyUpscaling?: boolean;
  /** Takes the inverse DCT that rounds less. */
  readonly accurate?: boolean;
  /** Fills in what a truncated file lacks. */
  readonly recoverTruncated?: boolean;
  /** Without that, the part of the rows that a truncated file must have. The others are black. */
  readonly acceptableFraction?: number;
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

function checkWindow({ top, left, height, width }: Window, whole: Window): void {
  const isInside = Math.min(top, left) >= 0 && top + height <= whole.height && left + width <= whole.width;
  if (isInside && Math.min(height, width) > 0) return;
  throw invalidArgument(
    `the crop window [${[top, left, height, width]}] does not lie in its ${whole.height} rows and ${whole.width} columns`,
  );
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

/** Writes a window of the planes to the top of the image. */
function paint(
  image: Pixels,
  planes: readonly Plane[],
  space: ColourSpace,
  { top, left, height }: Window,
): void {
  const data = new Uint8ClampedArray(image.data.buffer);
  const rowLength = image.width * image.channels;
  const rgb = new Uint8ClampedArray(3 * image.width);
  for (let y = 0; y < height; y++) {
    const rows = planes.map((plane) => plane.pixelRow(top + y).subarray(left, left + image.width));
    const target = data.subarray(y * rowLength, (y + 1) * rowLength);
    if (image.channels === 3) toRgb(space, rows, target);
    else if (hasLuma(space)) target.set(rows[0]);
    else {
      toRgb(space, rows, rgb);
      toGrey(rgb, target);
    }
  }
}

export function decodeJpeg(bytes: Uint8Array, wanted: number, options: JpegOptions = {}): Pixels {
  const { ratio = 1, crop, fancyUpscaling = true, accurate = false, acceptableFraction = 1 } = options;
  checkChannels(wanted, [0, 1, 3], 'JPEG');
  const source = new Source(bytes, options.recoverTruncated ?? false);
  const header = emptyHeader();
  const scan = nextScan(source, header);
  const { frame } = header;
  if (!scan || !frame) throw invalidArgument('it has no scan');
  const space = colourSpaceOf(frame, header);
  const channels = wanted || (space === 'grey' ? 1 : 3);

  const whole = {
    top: 0,
    left: 0,
    height: Math.ceil(frame.height / ratio),
    width: Math.ceil(frame.width / ratio),
  };
  if (crop) checkWindow(crop, whole);
  const { top, left, height, width } = crop ?? whole;
  const image = { height, width, channels, data: allocate('uint8', height * width * channels) };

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
  const needed = channels === 1 && hasLuma(space) ? frame.components.slice(0, 1) : frame.components;
  const planes = needed.map((component) => new Plane(frame, component, view));

  const mcuHeight = blockSide * frame.down;
  const reach = planes.some(({ blendsDown }) => blendsDown) ? frame.down : 0;
  const firstRow = Math.floor(Math.max(top - reach, 0) / mcuHeight);
  const endRow = Math.ceil(Math.min(top + height + reach, whole.height) / mcuHeight);
  const job = { source, header, frame, planes, firstRow, endRow };
  const hasOneScan = !frame.isProgressive && scan.parts.length === frame.components.length;
  const rowsRead = hasOneScan
    ? readOnlyScan(job, scan, top + height === whole.height)
    : readAllScans(job, scan);

  const goodRows = rowsRead === endRow ? height : Math.max(rowsRead * mcuHeight - reach - top, 0);
  if (Math.fround(goodRows / height) < Math.fround(Math.min(acceptableFraction, 1)))
    throw invalidArgument(`the file is truncated after ${goodRows} of ${height} rows`);
  paint(image, planes, space, { top, left: margin, height: goodRows, width });
  return image;
}
