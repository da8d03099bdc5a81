// From the bytes of an image file to a tensor.
import {
  allocate,
  type DType,
  errorAt,
  invalidArgument,
  type NumberArray,
  Tensor,
} from '@tensorweave/tensor';
import { hasMagic } from '../bytes.js';
import { decodeBmp } from './bmp.js';
import { decodeGif } from './gif/decode.js';
import { decodeJpeg, type JpegOptions } from './jpeg/decode.js';
import type { Pixels } from './pixels.js';
import { decodePng } from './png/decode.js';

export interface DecodeOptions extends JpegOptions {
  /** 0 keeps the image's own. */
  readonly channels?: number;
  /** uint8, uint16 or float32. */
  readonly dtype?: DType;
  /** Gives a GIF a first axis, of frames. */
  readonly allFrames?: boolean;
}

const MAGIC = { JPEG: '\xff\xd8\xff', PNG: '\x89PNG\r\n\x1a\n', GIF: 'GIF8', BMP: 'BM' } as const;
export type Format = keyof typeof MAGIC;

const DECODERS: Record<Format, (bytes: Uint8Array, channels: number, options: DecodeOptions) => Pixels> = {
  JPEG: decodeJpeg,
  PNG: (bytes, channels, { dtype = 'uint8' }) => decodePng(bytes, channels, dtype !== 'uint8'),
  GIF: (bytes, channels, { allFrames }) => decodeGif(bytes, channels, allFrames),
  BMP: decodeBmp,
};

/** Floats span 0 to 1. In TensorFlow, 8 bits widen to the whole 16-bit range only for PNG, whose floats come from those. */
function rescale(data: Pixels['data'], dtype: DType, format: Format): NumberArray {
  const isWide = data instanceof Uint16Array;
  if (dtype === (isWide ? 'uint16' : 'uint8')) return data;
  const widening = isWide ? 1 : format === 'PNG' ? 257 : 256;
  const floatScale = format === 'PNG' ? widening * Math.fround(1 / 65535) : Math.fround(1 / 255);
  const scale = dtype === 'float32' ? floatScale : isWide ? 1 / 256 : widening;
  const result = allocate(dtype, data.length) as NumberArray;
  for (let i = 0; i < data.length; i++) result[i] = data[i] * scale;
  return result;
}

export function decodeFile(
  bytes: Uint8Array,
  options: DecodeOptions = {},
  formats = Object.keys(MAGIC) as readonly Format[],
): Tensor {
  const format = formats.find((candidate) => hasMagic(bytes, MAGIC[candidate]));
  if (!format)
    throw invalidArgument(
      `expected an image in one of the formats ${formats.join(', ')}, got ${bytes.length} bytes of none`,
    );
  const { dtype = 'uint8' } = options;
  try {
    const { frames, height, width, channels, data } = DECODERS[format](bytes, options.channels ?? 0, options);
    return new Tensor(
      dtype,
      [...(frames ? [frames] : []), height, width, channels],
      rescale(data, dtype, format),
    );
  } catch (cause) {
    throw errorAt(`cannot decode the ${format} image`, cause);
  }
}
