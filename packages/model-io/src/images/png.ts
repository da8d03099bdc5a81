// PNG images, through fast-png.
import { allocate, checkTensorSize, invalidArgument } from '@tensorweave/tensor';
import type { DecodedPng, decode } from 'fast-png';
import { viewOf } from '../bytes.js';
import { unimplemented } from '../errors.js';
import { checkChannels, type Pixels, withChannels } from './pixels.js';

/** Where the fields of the header are. It is always the first chunk. */
const [WIDTH, HEIGHT, DEPTH, INTERLACE] = [16, 20, 24, 28];

/** One sample to an element, where the file packs several to a byte. */
function unpack({ data, depth, width, height }: DecodedPng): Uint8Array | Uint16Array {
  if (depth >= 8) return data as Uint8Array | Uint16Array;
  const rowBits = Math.ceil((width * depth) / 8) * 8;
  return allocate('uint8', width * height).map((_, i) => {
    const bit = Math.floor(i / width) * rowBits + (i % width) * depth;
    return (data[Math.floor(bit / 8)] >> (8 - depth - (bit % 8))) & ((1 << depth) - 1);
  });
}

function fromPalette(
  indices: Uint8Array | Uint16Array,
  palette: readonly number[][],
): Pick<Pixels, 'channels' | 'data'> {
  const channels = palette[0]?.length ?? 3;
  const data = allocate('uint8', indices.length * channels);
  for (let i = 0; i < data.length; i++)
    data[i] = palette[indices[Math.floor(i / channels)]]?.[i % channels] ?? 0;
  return { channels, data };
}

export function decodePng(library: typeof decode, bytes: Uint8Array, wanted: number): Pixels {
  checkChannels(wanted, [0, 1, 2, 3, 4], 'PNG');
  const header = viewOf(bytes);
  checkTensorSize('uint16', header.getUint32(WIDTH) * header.getUint32(HEIGHT) * 4);
  if (bytes[INTERLACE] !== 0 && bytes[DEPTH] < 8)
    throw unimplemented('an interlaced PNG image must have 8 or 16 bits to a sample');
  const png = library(bytes, { checkCrc: true });
  const { width, height, channels, depth, palette, transparency } = png;
  if (width === 0 || height === 0) throw invalidArgument('the PNG image has no pixels');
  const samples = unpack(png);
  // A colour image may carry a palette too, as a hint.
  if (palette && channels === 1)
    return withChannels({ width, height, ...fromPalette(samples, palette) }, wanted);
  const data = depth < 8 ? samples.map((sample) => (sample * 255) / (2 ** depth - 1)) : samples;
  const pixels = withChannels({ width, height, channels, data }, wanted);
  if (transparency && pixels.channels % 2 === 0) {
    for (let i = 0; i < width * height; i++) {
      if (transparency.every((key, channel) => samples[i * channels + channel] === key))
        pixels.data[(i + 1) * pixels.channels - 1] = 0;
    }
  }
  return pixels;
}
