// PNG images, with the pixels that TensorFlow gets from libpng.
import { allocate } from '@tensorweave/tensor';
import { viewOf } from '../../bytes.js';
import { checkChannels, type Pixels, withChannels } from '../pixels.js';
import { type Png, readPng } from './chunks.js';
import { greyFor } from './grey.js';
import { readSamples } from './samples.js';

/** An index past the palette is black. */
function fromPalette(
  { width, height, transparency }: Png,
  palette: Uint8Array,
  indices: Pixels['data'],
): Pixels {
  const channels = transparency ? 4 : 3;
  const colours = new Uint8Array(256 * 3);
  colours.set(palette);
  const alphas = new Uint8Array(256).fill(255);
  alphas.set(transparency ?? []);
  const data = allocate('uint8', indices.length * channels);
  for (let i = 0, to = 0; i < indices.length; i++, to += channels) {
    for (let c = 0; c < 3; c++) data[to + c] = colours[3 * indices[i] + c];
    if (transparency) data[to + 3] = alphas[indices[i]];
  }
  return { width, height, channels, data };
}

function fromSamples({ width, height, channels, depth }: Png, samples: Pixels['data']): Pixels {
  const scale = 255 / (2 ** depth - 1);
  return { width, height, channels, data: depth < 8 ? samples.map((sample) => sample * scale) : samples };
}

/** Clears the alpha of the pixels that have the file's one transparent colour. */
function clearTransparent(
  { depth, channels }: Png,
  transparency: Uint8Array,
  samples: Pixels['data'],
  image: Pixels,
): void {
  const key = Array.from({ length: channels }, (_, c) => viewOf(transparency).getUint16(2 * c) % 2 ** depth);
  for (let from = 0, to = image.channels - 1; from < samples.length; from += channels, to += image.channels) {
    let c = 0;
    while (c < channels && samples[from + c] === key[c]) c++;
    if (c === channels) image.data[to] = 0;
  }
}

/** A file of 16 bits keeps them. `wantsWide` says whether the caller will, which changes how grey is rounded. */
export function decodePng(bytes: Uint8Array, wanted: number, wantsWide = false): Pixels {
  checkChannels(wanted, [0, 1, 2, 3, 4], 'PNG');
  const png = readPng(bytes);
  const { palette, transparency, depth } = png;
  const samples = readSamples(png);
  const stored = palette ? fromPalette(png, palette, samples) : fromSamples(png, samples);
  const image = withChannels(stored, wanted, {
    greyOf: stored.channels >= 3 && (wanted === 1 || wanted === 2) ? greyFor(png, wantsWide) : undefined,
    // TensorFlow takes the file's own largest sample for opaque, even where that has fewer than 8 bits.
    opaque: transparency && depth < 8 ? 255 : 2 ** depth - 1,
  });
  if (transparency && !palette && image.channels % 2 === 0)
    clearTransparent(png, transparency, samples, image);
  return image;
}
