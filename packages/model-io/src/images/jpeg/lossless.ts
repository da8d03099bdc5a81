// Lossless JPEG (T.81, annex H), which has no DCT: each sample is coded as its difference from a prediction.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { unimplemented } from '../../errors.js';
import type { Frame, Rows, Scan } from './frame.js';
import { type HuffmanTable, huffmanTable, readSymbol, readValue } from './huffman-tables.js';
import { type Header, nextScan } from './segments.js';
import type { Source } from './source.js';

/** Table H.1, from predictor 1. */
const PREDICTORS: readonly ((left: number, up: number, corner: number) => number)[] = [
  (left) => left,
  (_, up) => up,
  (_, __, corner) => corner,
  (left, up, corner) => left + up - corner,
  (left, up, corner) => left + ((up - corner) >> 1),
  (left, up, corner) => up + ((left - corner) >> 1),
  (left, up) => (left + up) >> 1,
];
const LARGEST_SIZE = 16;

function readDifference(source: Source, table: HuffmanTable): number {
  const size = readSymbol(source, table);
  if (size === LARGEST_SIZE) return 0x8000;
  return size === 0 ? 0 : readValue(source, size);
}

/** Fills the planes of the scan's components. */
function readScan(source: Source, header: Header, frame: Frame, scan: Scan, planes: Uint16Array[]): void {
  const { width, height, precision } = frame;
  const predict = PREDICTORS[scan.first - 1];
  const rowsPerRestart = header.restartInterval / width || height;
  if (
    !predict ||
    scan.last !== 0 ||
    scan.refines ||
    scan.lowBit >= precision ||
    !Number.isInteger(rowsPerRestart)
  )
    throw invalidArgument('its scan header is corrupt');
  const parts = scan.parts.map(({ index, dcSlot }) => ({
    plane: planes[index],
    table: huffmanTable(header.huffman[dcSlot], LARGEST_SIZE),
  }));
  const middle = 1 << (precision - scan.lowBit - 1);
  for (let y = 0, at = 0; y < height; y++) {
    const isTop = y % rowsPerRestart === 0;
    if (isTop && y > 0) source.restart(y / rowsPerRestart - 1);
    for (let x = 0; x < width; x++, at++) {
      for (const { plane, table } of parts) {
        if (x === 0) plane[at] = isTop ? middle : plane[at - width];
        else
          plane[at] = isTop
            ? plane[at - 1]
            : predict(plane[at - 1], plane[at - width], plane[at - width - 1]);
        plane[at] += readDifference(source, table);
      }
      source.endUnit();
    }
  }
  for (const { plane } of parts)
    for (let i = 0; i < plane.length; i++) plane[i] = (plane[i] << scan.lowBit) & 255;
}

export function readLossless(source: Source, header: Header, frame: Frame, firstScan: Scan): Rows {
  if (frame.components.length > 1 && frame.across * frame.down > 1)
    throw unimplemented('a lossless image must not be subsampled');
  const planes = frame.components.map(() => allocate('uint16', frame.width * frame.height));
  for (let scan: Scan | undefined = firstScan; scan; scan = nextScan(source, header))
    readScan(source, header, frame, scan, planes);
  const { width, height } = frame;
  return {
    count: height,
    at: (y) => planes.map((plane) => new Uint8ClampedArray(plane.subarray(y * width, (y + 1) * width))),
  };
}
