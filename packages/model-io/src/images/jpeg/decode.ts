// JPEG images, with the very pixels that TensorFlow gets from libjpeg-turbo. docs/decoding-images.md says why this is
// not left to a library.
import { allocate, invalidArgument } from '@tensorweave/tensor';
import { checkChannels, type Pixels } from '../pixels.js';
import { type ColourSpace, colourSpaceOf, hasLuma, toGrey, toRgb } from './colour.js';
import type { Rows } from './frame.js';
import { readLossless } from './lossless.js';
import { type LossyOptions, readLossy, type Window } from './lossy.js';
import { emptyHeader, nextScan } from './segments.js';
import { Source } from './source.js';

export interface JpegOptions extends LossyOptions {
  readonly crop?: Window;
  /** Fills in what a truncated file lacks. */
  readonly recoverTruncated?: boolean;
  /** Without that, the part of the rows that a truncated file must have. The others are black. */
  readonly acceptableFraction?: number;
}

function checkWindow({ top, left, height, width }: Window, whole: Window): void {
  const isInside = Math.min(top, left) >= 0 && top + height <= whole.height && left + width <= whole.width;
  if (isInside && Math.min(height, width) > 0) return;
  throw invalidArgument(
    `the crop window [${[top, left, height, width]}] does not lie in its ${whole.height} rows and ${whole.width} columns`,
  );
}

function paint(image: Pixels, rows: Rows, space: ColourSpace): void {
  const data = new Uint8ClampedArray(image.data.buffer);
  const rowLength = image.width * image.channels;
  const rgb = new Uint8ClampedArray(3 * image.width);
  for (let y = 0; y < rows.count; y++) {
    const samples = rows.at(y);
    const target = data.subarray(y * rowLength, (y + 1) * rowLength);
    if (image.channels === 3) toRgb(space, samples, target);
    else if (hasLuma(space)) target.set(samples[0]);
    else {
      toRgb(space, samples, rgb);
      toGrey(rgb, target);
    }
  }
}

export function decodeJpeg(bytes: Uint8Array, wanted: number, options: JpegOptions = {}): Pixels {
  const { crop, acceptableFraction = 1 } = options;
  checkChannels(wanted, [0, 1, 3], 'JPEG');
  const source = new Source(bytes, options.recoverTruncated ?? false);
  const header = emptyHeader();
  const scan = nextScan(source, header);
  const { frame } = header;
  if (!scan || !frame) throw invalidArgument('it has no scan');
  const space = colourSpaceOf(frame, header);
  const channels = wanted || (space === 'grey' ? 1 : 3);

  // As in TensorFlow, a lossless image is only ever given as it is stored.
  if (frame.isLossless && (crop || space.startsWith('Y') || (channels === 1) !== (space === 'grey')))
    throw invalidArgument(`it is lossless, and so cannot be cropped or converted from ${space}`);
  const ratio = frame.isLossless ? 1 : (options.ratio ?? 1);
  const whole = {
    top: 0,
    left: 0,
    height: Math.ceil(frame.height / ratio),
    width: Math.ceil(frame.width / ratio),
  };
  if (crop) checkWindow(crop, whole);
  const window = crop ?? whole;
  const { height, width } = window;
  const image = { height, width, channels, data: allocate('uint8', height * width * channels) };

  const components = channels === 1 && hasLuma(space) ? 1 : frame.components.length;
  const rows = frame.isLossless
    ? readLossless(source, header, frame, scan)
    : readLossy(source, header, frame, scan, components, window, options);
  if (Math.fround(rows.count / height) < Math.fround(Math.min(acceptableFraction, 1)))
    throw invalidArgument(`the file is truncated after ${rows.count} of ${height} rows`);
  paint(image, rows, space);
  return image;
}
