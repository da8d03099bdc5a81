// The marker segments of a JPEG file (T.81, annex B), accepted and refused as by libjpeg.
import { invalidArgument } from '@tensorweave/tensor';
import { hasMagic } from '../../bytes.js';
import { AC_SLOTS, type Frame, type Scan, ZIGZAG } from './frame.js';
import { type HuffmanSpec, standardHuffmanSpecs } from './huffman-tables.js';
import { END_OF_IMAGE, isRestart, type Source } from './source.js';

/** What the segments so far have said. */
export interface Header {
  frame?: Frame;
  readonly quantization: Uint16Array[];
  readonly huffman: HuffmanSpec[];
  readonly conditioning: number[];
  /** In MCUs, or 0 for no restarts. */
  restartInterval: number;
  isJfif?: boolean;
  adobeTransform?: number;
}

const LOSSLESS_FRAME = 0xc3;
/** Baseline, extended and progressive, the last two with arithmetic coding, and lossless. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2, 0xc9, 0xca, LOSSLESS_FRAME];
const MAX_SIDE = 65500;
const MAX_BLOCKS_IN_MCU = 10;

export function emptyHeader(): Header {
  return { quantization: [], huffman: standardHuffmanSpecs(), conditioning: [], restartInterval: 0 };
}

function check(isValid: boolean, segment: string): void {
  if (!isValid) throw invalidArgument(`its ${segment} is corrupt`);
}

function readFrame(source: Source, length: number, marker: number): Frame {
  const [precision, height, width, count] = [source.byte(), source.uint16(), source.uint16(), source.byte()];
  check(count > 0 && length === 6 + 3 * count, 'frame header');
  const isLossless = marker === LOSSLESS_FRAME;
  if (precision > 8 || precision < (isLossless ? 2 : 8))
    throw invalidArgument(`it must have 8 bits to a sample, got ${precision}`);
  if (Math.min(width, height) === 0 || Math.max(width, height) > MAX_SIDE)
    throw invalidArgument(`its sides must have 1 to ${MAX_SIDE} pixels, got ${width} by ${height}`);
  const components = Array.from({ length: count }, () => {
    const [id, factors, quantizationSlot] = source.read(3);
    const [across, down] = [factors >> 4, factors & 15];
    check(Math.min(across, down) >= 1 && Math.max(across, down) <= 4, 'frame header');
    return { id, across, down, quantizationSlot };
  });
  return {
    width,
    height,
    precision,
    isLossless,
    isProgressive: (marker & 3) === 2,
    isArithmetic: (marker & 8) !== 0,
    components,
    across: Math.max(...components.map(({ across }) => across)),
    down: Math.max(...components.map(({ down }) => down)),
  };
}

function readScan(source: Source, length: number, { frame, quantization }: Header): Scan {
  if (!frame) throw invalidArgument('it has a scan before its frame header');
  const count = source.byte();
  check(count >= 1 && count <= 4 && length === 4 + 2 * count, 'scan header');
  const parts: Scan['parts'][number][] = [];
  let blocks = 0;
  while (parts.length < count) {
    const [id, slots] = source.read(2);
    // Some encoders give every component the same id.
    const index = frame.components.findIndex((component, i) => i >= parts.length && component.id === id);
    check(index >= 0 && parts.every((part) => part.index !== index), 'scan header');
    parts.push({ index, dcSlot: slots >> 4, acSlot: AC_SLOTS + (slots & 15) });
    const component = frame.components[index];
    component.quantization ??= quantization[component.quantizationSlot];
    if (!component.quantization && !frame.isLossless) throw invalidArgument('it lacks a quantization table');
    blocks += component.across * component.down;
  }
  check(count === 1 || blocks <= MAX_BLOCKS_IN_MCU, 'scan header');
  const [first, last, bits] = source.read(3);
  source.endUnit();
  const [highBit, lowBit] = [bits >> 4, bits & 15];
  const scan = { parts, first, last, refines: highBit !== 0, lowBit };
  if (frame.isLossless) return scan;
  if (!frame.isProgressive) return { parts, first: 0, last: 63, refines: false, lowBit: 0 };
  check(first === 0 ? last === 0 : first <= last && last < 64 && count === 1, 'scan header');
  check(lowBit <= 13 && (highBit === 0 || highBit === lowBit + 1), 'scan header');
  return scan;
}

function readQuantization(source: Source, length: number, { quantization }: Header): void {
  let left = length;
  while (left > 0) {
    const kind = source.byte();
    const [isWide, slot] = [kind >= 16, kind & 15];
    check(slot < 4, 'quantization table');
    quantization[slot] = new Uint16Array(64);
    for (let k = 0; k < 64; k++) quantization[slot][ZIGZAG[k]] = isWide ? source.uint16() : source.byte();
    left -= isWide ? 129 : 65;
  }
  check(left === 0, 'quantization table');
}

function readHuffman(source: Source, length: number, { huffman }: Header): void {
  let left = length;
  while (left > 16) {
    const [slot, counts] = [source.byte(), source.read(16)];
    const total = counts.reduce((sum, count) => sum + count);
    left -= 17 + total;
    check((slot & ~AC_SLOTS) < 4 && total <= 256 && left >= 0, 'Huffman table');
    huffman[slot] = { counts, symbols: source.read(total) };
  }
  check(left === 0, 'Huffman table');
}

function readConditioning(source: Source, length: number, { conditioning }: Header): void {
  check(length % 2 === 0, 'arithmetic conditioning');
  for (let left = length; left > 0; left -= 2) {
    const [slot, value] = source.read(2);
    check(slot < AC_SLOTS ? (value & 15) <= value >> 4 : slot < 2 * AC_SLOTS, 'arithmetic conditioning');
    conditioning[slot] = value;
  }
}

/** Of all the application segments, only JFIF's and Adobe's bear on the pixels. */
function readApplication(source: Source, length: number, marker: number, header: Header): void {
  const start = source.read(Math.min(Math.max(length, 0), 14));
  source.skip(length - start.length);
  if (marker === 0xe0 && length >= 14 && hasMagic(start, 'JFIF\0')) header.isJfif = true;
  if (marker === 0xee && length >= 12 && hasMagic(start, 'Adobe')) header.adobeTransform = start[11];
}

const MARKERS = {
  temporary: 0x01,
  huffman: 0xc4,
  conditioning: 0xcc,
  scan: 0xda,
  quantization: 0xdb,
  lineCount: 0xdc,
  restartInterval: 0xdd,
  comment: 0xfe,
} as const;

/** Reads segments into `header` up to the data of the next scan, or to the end of the image. */
export function nextScan(source: Source, header: Header): Scan | undefined {
  for (let marker = source.nextMarker(); marker !== END_OF_IMAGE; marker = source.nextMarker()) {
    if (isRestart(marker) || marker === MARKERS.temporary) continue;
    const length = source.uint16() - 2;
    if (marker === MARKERS.scan) return readScan(source, length, header);
    if (marker === MARKERS.quantization) readQuantization(source, length, header);
    else if (marker === MARKERS.huffman) readHuffman(source, length, header);
    else if (marker === MARKERS.conditioning) readConditioning(source, length, header);
    else if (marker === MARKERS.restartInterval && length === 2) header.restartInterval = source.uint16();
    else if (marker === MARKERS.comment || marker === MARKERS.lineCount) source.skip(length);
    else if (marker >> 4 === 0xe) readApplication(source, length, marker, header);
    else if (FRAME_MARKERS.includes(marker) && !header.frame)
      header.frame = readFrame(source, length, marker);
    else throw invalidArgument(`it has an unexpected or unsupported marker, 0x${marker.toString(16)}`);
    source.endUnit();
  }
  return undefined;
}
