// Between tensors and the pixels of a page: ImageData, and whatever a canvas can draw.
import { dtypeKind, errorAt, invalidArgument, isTensor, type Tensor, tensor } from '@tensorweave/tensor';
import { checkChannels, withChannels } from './pixels.js';

/** Rows of pixels, top first, as in `ImageData`. Each pixel has 1 to 4 bytes: grey or RGB, and perhaps alpha. */
export interface PixelData<Data = Uint8Array | Uint8ClampedArray> {
  readonly data: Data;
  readonly width: number;
  readonly height: number;
}

/** A canvas, an image, a video, an `ImageBitmap` or a `VideoFrame`. It names no DOM type, so that Node programs compile. */
export type Drawable =
  | { readonly width: number; readonly height: number }
  | { readonly displayWidth: number; readonly displayHeight: number };

export interface FromPixelsOptions {
  /** Grey, RGB or RGBA. Default: 3. */
  readonly channels?: 1 | 3 | 4;
}

/** The size of its content, and not of its box on the page. */
function intrinsicSize(source: Drawable): [width: number, height: number] {
  const sized = source as unknown as Record<string, number>;
  return [
    sized.videoWidth ?? sized.naturalWidth ?? sized.displayWidth ?? sized.width,
    sized.videoHeight ?? sized.naturalHeight ?? sized.displayHeight ?? sized.height,
  ];
}

function draw(source: Drawable): PixelData {
  const [width, height] = intrinsicSize(source);
  if (typeof width !== 'number' || typeof OffscreenCanvas === 'undefined')
    throw invalidArgument(
      'fromPixels takes { data, width, height }, or in a browser a canvas, an image or a video; decodeImage takes a file',
    );
  if (!width || !height)
    throw invalidArgument('the source has no pixels; wait until an image has loaded, or a video has a frame');
  try {
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext('2d', {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    context.drawImage(source as CanvasImageSource, 0, 0, width, height);
    return context.getImageData(0, 0, width, height);
  } catch (cause) {
    throw errorAt('cannot read the pixels', cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

function bytesPerPixel({ data, width, height }: PixelData): number {
  const holdsBytes = /^\[object Uint8(Clamped)?Array\]$/.test({}.toString.call(data));
  if (!holdsBytes) throw invalidArgument('the data of pixels must be a Uint8ClampedArray or a Uint8Array');
  const count = data.length / (width * height);
  if (Number.isInteger(width) && Number.isInteger(height) && width > 0 && [1, 2, 3, 4].includes(count))
    return count;
  throw invalidArgument(`${data.length} bytes are not ${width} by ${height} pixels of 1 to 4 bytes each`);
}

/** Gives float32 `[height, width, channels]`, from 0 to 255. Grey is the luma of the colours. */
export function fromPixels(
  source: PixelData | Drawable,
  options: FromPixelsOptions | 1 | 3 | 4 = {},
): Tensor {
  const { channels = 3 } = typeof options === 'object' ? (options ?? {}) : { channels: options };
  checkChannels(channels, [1, 3, 4], 'drawn');
  const pixels = 'data' in Object(source) ? (source as PixelData) : draw(Object(source));
  const { width, height } = pixels;
  const given = { width, height, channels: bytesPerPixel(pixels), data: pixels.data as Uint8Array };
  return tensor(withChannels(given, channels).data, { dtype: 'float32', shape: [height, width, channels] });
}

/**
 * Undoes `fromPixels`: RGBA bytes for `new ImageData(data, width, height)`. It takes `[height, width]`, or that with 1 to 4
 * channels, or a batch of one. Values are rounded, and clamped to 0 to 255.
 */
export function toPixels(image: Tensor): PixelData<Uint8ClampedArray<ArrayBuffer>> {
  if (!isTensor(image)) throw invalidArgument('toPixels takes a tensor that has its values');
  const { dtype, dims, values, shape } = image;
  if (!['float', 'int', 'uint'].includes(dtypeKind(dtype)))
    throw invalidArgument(`toPixels takes real numbers from 0 to 255, got ${dtype}`);
  const [height, width, channels = 1, ...extra] = dims.length === 4 && dims[0] === 1 ? dims.slice(1) : dims;
  if (width === undefined || extra.length > 0 || channels < 1 || channels > 4)
    throw invalidArgument(`toPixels takes one image, [height, width] or with 1 to 4 channels, got ${shape}`);
  const numbers = dtype.endsWith('int64') ? Float64Array.from(values as BigInt64Array, Number) : values;
  const levels = new Uint8Array(new Uint8ClampedArray(numbers as ArrayLike<number>).buffer);
  const { buffer } = withChannels({ width, height, channels, data: levels }, 4).data;
  return { data: new Uint8ClampedArray(buffer as ArrayBuffer), width, height };
}
