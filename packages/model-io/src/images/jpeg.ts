// JPEG images, through jpeg-js. Colour is upsampled and converted here, as libjpeg does it for TensorFlow.
import { allocate, checkTensorSize, invalidArgument, limits } from '@tensorweave/tensor';
import type { decode } from 'jpeg-js';
import { hasMagic, viewOf } from '../bytes.js';
import { checkChannels, type Pixels, withChannels } from './pixels.js';

export interface JpegOptions {
  /** Shrinks the image by 1, 2, 4 or 8. */
  readonly ratio?: number;
  readonly fancy_upscaling?: boolean;
}

interface Frame {
  /** For each component, how many pixels across and down share a sample. */
  readonly spans: readonly (readonly [number, number])[];
  /** Such a file names its own colour space, which the library then converts. */
  readonly isAdobe: boolean;
}

const ADOBE_MARKER = 0xee;
const isFrameMarker = (marker: number): boolean => marker >= 0xc0 && marker <= 0xc2;

function readFrame(bytes: Uint8Array): Frame {
  const view = viewOf(bytes);
  let isAdobe = false;
  for (let at = 2; bytes[at] === 0xff; at += bytes[at + 1] === 0xff ? 1 : 2 + view.getUint16(at + 2)) {
    isAdobe ||= bytes[at + 1] === ADOBE_MARKER && hasMagic(bytes, 'Adobe', at + 4);
    if (!isFrameMarker(bytes[at + 1])) continue;
    checkTensorSize('uint8', view.getUint16(at + 5) * view.getUint16(at + 7) * 3);
    const rates = Array.from({ length: bytes[at + 9] }, (_, i) => [
      bytes[at + 11 + 3 * i] >> 4,
      bytes[at + 11 + 3 * i] & 15,
    ]);
    const [across, down] = [0, 1].map((axis) => Math.max(...rates.map((rate) => rate[axis])));
    return { spans: rates.map(([x, y]) => [across / x, down / y]), isAdobe };
  }
  throw invalidArgument('the JPEG image has no baseline or progressive frame');
}

/** For a sample that two pixels share: a pixel of the neighbouring sample on this one's side, or itself at the edge. */
function neighbour(position: number, span: number, size: number): number {
  if (span !== 2) return position;
  const other = position % 2 === 0 ? position - 1 : position + 1;
  return other >= 0 && other < size ? other : position;
}

/** The library repeats each colour sample. This blends it with its neighbours, three parts to one, and converts to RGB. */
function toRgb({ data, width, height }: Pixels, spans: Frame['spans']): Uint8Array {
  const rgb = new Uint8ClampedArray(data.length);
  const chroma = (x: number, y: number, channel: number): number => {
    const [across, down] = spans[channel];
    const [nearRow, farRow] = [y * width, neighbour(y, down, height) * width];
    const farX = neighbour(x, across, width);
    const near = 3 * data[3 * (nearRow + x) + channel] + data[3 * (farRow + x) + channel];
    const far = 3 * data[3 * (nearRow + farX) + channel] + data[3 * (farRow + farX) + channel];
    return (3 * near + far) / 16 - 128;
  };
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i += 3) {
      const blue = chroma(x, y, 1);
      const red = chroma(x, y, 2);
      rgb[i] = data[i] + 1.402 * red;
      rgb[i + 1] = data[i] - 0.344136 * blue - 0.714136 * red;
      rgb[i + 2] = data[i] + 1.772 * blue;
    }
  }
  return new Uint8Array(rgb.buffer);
}

/** Each pixel becomes the mean of a square of them. */
function shrink(pixels: Pixels, ratio: number): Pixels {
  if (ratio === 1) return pixels;
  const { channels } = pixels;
  const [width, height] = [Math.ceil(pixels.width / ratio), Math.ceil(pixels.height / ratio)];
  const data = allocate('uint8', width * height * channels).map((_, i) => {
    const [left, top] = [
      (Math.floor(i / channels) % width) * ratio,
      Math.floor(i / channels / width) * ratio,
    ];
    let sum = 0;
    for (let y = top; y < top + ratio; y++) {
      const row = Math.min(y, pixels.height - 1) * pixels.width;
      for (let x = left; x < left + ratio; x++)
        sum += pixels.data[(row + Math.min(x, pixels.width - 1)) * channels + (i % channels)];
    }
    return Math.round(sum / ratio ** 2);
  });
  return { width, height, channels, data };
}

export function decodeJpeg(
  library: typeof decode,
  bytes: Uint8Array,
  wanted: number,
  { ratio = 1, fancy_upscaling = true }: JpegOptions,
): Pixels {
  checkChannels(wanted, [0, 1, 3], 'JPEG');
  if (![1, 2, 4, 8].includes(ratio)) throw invalidArgument(`ratio must be 1, 2, 4 or 8, got ${ratio}`);
  const { spans, isAdobe } = readFrame(bytes);
  const { width, height, data } = library(bytes, {
    useTArray: true,
    formatAsRGBA: false,
    colorTransform: isAdobe ? undefined : false,
    maxResolutionInMP: limits.maxTensorBytes / 3e6,
    maxMemoryUsageInMB: limits.maxTensorBytes / 2 ** 17,
  });
  const channels = wanted || (spans.length === 1 ? 1 : 3);
  const decoded = { width, height, channels: 3, data };
  if (isAdobe || spans.length !== 3) return shrink(withChannels(decoded, channels), ratio);
  const converted =
    channels === 1
      ? data.filter((_, i) => i % 3 === 0)
      : toRgb(decoded, fancy_upscaling ? spans : spans.map(() => [1, 1]));
  return shrink({ width, height, channels, data: converted }, ratio);
}
