// From the compressed data of a PNG image to its samples: inflating, undoing the filters, and Adam7 interlacing.
import { allocate, errorAt, invalidArgument } from '@tensorweave/tensor';
import { Unzlib } from 'fflate';
import { viewOf } from '../../bytes.js';
import type { Png } from './chunks.js';

/** Each pass has its first column and row, and its steps across and down. */
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];
/** Deflate expands data a thousandfold at most, so this bounds what a file can make us hold beyond its pixels. */
const BYTES_PER_PUSH = 2 ** 15;
/** More pushes than this without output mean that the stream has ended. fflate would pile up the rest. */
const MAX_IDLE_PUSHES = 4;

function adler32(bytes: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (let i = 0; i < bytes.length; low %= 65521, high %= 65521) {
    // The sums stay within 31 bits for this long.
    for (const end = Math.min(i + 2048, bytes.length); i < end; i++) {
      low += bytes[i];
      high += low;
    }
  }
  return ((high << 16) | low) >>> 0;
}

/** fflate neither checks the checksum nor says where the stream ends, and other bytes may follow it. */
function hasChecksum(compressed: Uint8Array, checksum: number): boolean {
  const view = viewOf(compressed);
  for (let at = compressed.length - 4; at >= 0; at--) if (view.getUint32(at) === checksum) return true;
  return false;
}

/** As in libpng, data beyond `size` is ignored. */
function inflate(compressed: Uint8Array, size: number): Uint8Array {
  const bytes = allocate('uint8', size);
  let length = 0;
  let idlePushes = 0;
  const stream = new Unzlib((piece) => {
    if (length < size) bytes.set(piece.subarray(0, size - length), length);
    length += piece.length;
    idlePushes = piece.length > 0 ? 0 : idlePushes + 1;
  });
  try {
    for (
      let at = 0;
      at < compressed.length && length <= size && idlePushes <= MAX_IDLE_PUSHES;
      at += BYTES_PER_PUSH
    )
      stream.push(compressed.subarray(at, at + BYTES_PER_PUSH));
  } catch (cause) {
    throw errorAt('its compressed data is corrupt', cause, { fallback: 'INVALID_ARGUMENT' });
  }
  if (length < size) throw invalidArgument(`its pixels need ${size} bytes, got ${length}`);
  if (length === size && !hasChecksum(compressed, adler32(bytes)))
    throw invalidArgument('the checksum of its pixels does not match');
  return bytes;
}

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}

/** In place. The byte to the left is that of the pixel before, `step` bytes back. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  const { length } = row;
  if (filter === 1) {
    for (let i = step; i < length; i++) row[i] += row[i - step];
  } else if (filter === 2) {
    for (let i = 0; i < length; i++) row[i] += above[i];
  } else if (filter === 3) {
    for (let i = 0; i < length; i++) row[i] += ((i < step ? 0 : row[i - step]) + above[i]) >> 1;
  } else if (filter === 4) {
    for (let i = 0; i < length; i++)
      row[i] += i < step ? above[i] : paeth(row[i - step], above[i], above[i - step]);
  } else if (filter !== 0) {
    throw invalidArgument(`it has an unknown filter, ${filter}`);
  }
}

function sampleAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 16) return (row[2 * index] << 8) | row[2 * index + 1];
  const bit = index * depth;
  return (row[bit >> 3] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}

/** One sample to an element, at the file's own depth. */
export function readSamples({
  width,
  height,
  depth,
  channels,
  isInterlaced,
  compressed,
}: Png): Uint8Array | Uint16Array {
  const samples = allocate(depth === 16 ? 'uint16' : 'uint8', width * height * channels);
  const passes = (isInterlaced ? ADAM7 : [[0, 0, 1, 1]]).map(([left, top, across, down]) => {
    const columns = Math.ceil((width - left) / across);
    const rows = columns > 0 ? Math.ceil((height - top) / down) : 0;
    return { left, top, across, down, columns, rows, rowBytes: Math.ceil((columns * channels * depth) / 8) };
  });
  const bytes = inflate(
    compressed,
    passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0),
  );
  let at = 0;
  for (const { left, top, across, down, columns, rows, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = 0; y < rows; y++, at += 1 + rowBytes) {
      const row = bytes.subarray(at + 1, at + 1 + rowBytes);
      unfilter(bytes[at], row, above, Math.ceil((channels * depth) / 8));
      above = row;
      const start = ((top + y * down) * width + left) * channels;
      if (depth === 8 && across === 1) samples.set(row, start);
      else {
        for (let x = 0; x < columns; x++) {
          for (let c = 0; c < channels; c++)
            samples[start + x * across * channels + c] = sampleAt(row, x * channels + c, depth);
        }
      }
    }
  }
  return samples;
}
