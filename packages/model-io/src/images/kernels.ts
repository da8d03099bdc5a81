// The kernels that decode images. This module and its libraries load only for a model that has such an op.
import type { KernelTable } from '@tensorweave/kernels';
import {
  allocate,
  type DType,
  errorAt,
  invalidArgument,
  type NumberArray,
  Tensor,
} from '@tensorweave/tensor';
// Only the decoders are named, so that a bundle leaves out the encoders.
import { decode as readPng } from 'fast-png';
import readJpeg from 'jpeg-js/lib/decoder.js';
import omggif from 'omggif';
import { hasMagic } from '../bytes.js';
import { cutSlice } from '../checkpoint/slices.js';
import { decodeBmp } from './bmp.js';
import { decodeGif } from './gif.js';
import { decodeJpeg, type JpegOptions } from './jpeg.js';
import type { Pixels } from './pixels.js';
import { decodePng } from './png.js';

interface ImageAttrs extends JpegOptions {
  readonly channels?: number;
  readonly dtype?: DType;
  readonly expand_animations?: boolean;
}

const MAGIC = { JPEG: '\xff\xd8\xff', PNG: '\x89PNG\r\n\x1a\n', GIF: 'GIF8', BMP: 'BM' } as const;
type Format = keyof typeof MAGIC;

type Decoders = Record<Format, (bytes: Uint8Array, channels: number, attrs: ImageAttrs) => Pixels>;

const DECODERS: Decoders = {
  JPEG: (bytes, channels, attrs) => decodeJpeg(readJpeg, bytes, channels, attrs),
  PNG: (bytes, channels) => decodePng(readPng, bytes, channels),
  GIF: (bytes, channels, attrs) =>
    decodeGif(omggif.GifReader, bytes, channels, attrs.expand_animations ?? false),
  BMP: decodeBmp,
};

/** Floats span 0 to 1. In TensorFlow, 8 bits widen to the whole 16-bit range only for PNG. */
function rescale(data: Pixels['data'], dtype: DType, format: Format): NumberArray {
  const isWide = data instanceof Uint16Array;
  if (dtype === (isWide ? 'uint16' : 'uint8')) return data;
  const floatScale = 1 / (isWide ? 65535 : 255);
  const scale = dtype === 'float32' ? floatScale : isWide ? 1 / 256 : format === 'PNG' ? 257 : 256;
  const result = allocate(dtype, data.length) as NumberArray;
  for (let i = 0; i < data.length; i++) result[i] = data[i] * scale;
  return result;
}

function decodeImage(contents: Tensor, attrs: ImageAttrs, formats: readonly Format[]): Tensor {
  if (contents.rank !== 0)
    throw invalidArgument(`the contents must be a scalar, got shape ${contents.shape}`);
  const bytes = contents.values[0] as Uint8Array;
  const format = formats.find((candidate) => hasMagic(bytes, MAGIC[candidate]));
  if (!format)
    throw invalidArgument(
      `expected an image in one of the formats ${formats.join(', ')}, got ${bytes.length} bytes of none`,
    );
  const { dtype = 'uint8' } = attrs;
  try {
    const { frames, height, width, channels, data } = DECODERS[format](bytes, attrs.channels ?? 0, attrs);
    return new Tensor(
      dtype,
      [...(frames ? [frames] : []), height, width, channels],
      rescale(data, dtype, format),
    );
  } catch (cause) {
    throw errorAt(`cannot decode the ${format} image`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

/** As in TensorFlow, the op for one of these formats decodes the others too. */
const COMPRESSED: readonly Format[] = ['JPEG', 'PNG', 'GIF'];

export const imageKernels: KernelTable = {
  DecodeImage: ([contents], attrs) => decodeImage(contents, attrs, [...COMPRESSED, 'BMP']),
  DecodeJpeg: ([contents], attrs) => decodeImage(contents, attrs, COMPRESSED),
  DecodePng: ([contents], attrs) => decodeImage(contents, attrs, COMPRESSED),
  DecodeBmp: ([contents], attrs) => decodeImage(contents, attrs, ['BMP']),
  DecodeGif([contents]) {
    const image = decodeImage(contents, { channels: 3, expand_animations: true }, COMPRESSED);
    return image.rank === 4 ? image : new Tensor('uint8', [1, ...image.dims], image.values);
  },
  DecodeAndCropJpeg([contents, window], attrs) {
    const image = decodeImage(contents, attrs, ['JPEG']);
    const [top, left, height, width] = window.values as Int32Array;
    const fits =
      top >= 0 &&
      left >= 0 &&
      height > 0 &&
      width > 0 &&
      top + height <= image.dims[0] &&
      left + width <= image.dims[1];
    if (window.size !== 4 || !fits)
      throw invalidArgument(`the crop window ${window} does not lie in an image of shape ${image.shape}`);
    return cutSlice(image, [{ start: top, length: height }, { start: left, length: width }, { start: 0 }]);
  },
};
