// Makes an image file the tensor that an input takes: decoded, resized, scaled and laid out.
import { decodeImage, fromPixels } from '@tensorweave/model-io';
import { type DType, invalidArgument, isFloating, type Tensor, type TensorShape } from '@tensorweave/tensor';
import { cast, div, image, reshape, reverse, round, sub, transpose } from '@tensorweave/unified-api';
import { formatType } from '../format.js';

/** A pixel from 0 to 255 becomes `(pixel - mean) / deviation`. */
interface Scaling {
  readonly mean: number | number[];
  readonly deviation: number | number[];
  readonly isBgr?: boolean;
  readonly text: string;
}

const SCALINGS = {
  '0..1': { mean: 0, deviation: 255, text: 'scaled to 0..1' },
  '-1..1': { mean: 127.5, deviation: 127.5, text: 'scaled to -1..1' },
  '0..255': { mean: 0, deviation: 1, text: 'left at 0..255' },
  '-128..127': { mean: 128, deviation: 1, text: 'shifted to -128..127' },
  torch: {
    mean: [123.675, 116.28, 103.53],
    deviation: [58.395, 57.12, 57.375],
    text: "standardized by ImageNet's means and deviations",
  },
  caffe: {
    mean: [103.939, 116.779, 123.68],
    deviation: 1,
    isBgr: true,
    text: "as BGR less ImageNet's means",
  },
} satisfies Record<string, Scaling>;

export type Scale = keyof typeof SCALINGS;
export const SCALES = Object.keys(SCALINGS);

export interface ImageInput {
  readonly dtype: DType;
  readonly shape: TensorShape;
}

export function isImage(bytes: Uint8Array): boolean {
  const start = Buffer.from(bytes.subarray(0, 4)).toString('latin1');
  return ['\xff\xd8\xff', '\x89PNG', 'GIF8', 'BM'].some((magic) => start.startsWith(magic));
}

/** The orders of axes that models take images in, likeliest first: batch, height, width and channels. */
const LAYOUTS = ['NHWC', 'NCHW', 'HWC', 'NHW', 'CHW', 'HW'];
const SIZES: Readonly<Record<string, readonly number[]>> = { N: [1], C: [1, 3, 4] };

function layoutOf({ dtype, shape: { dims } }: ImageInput): string {
  const fits = (layout: string): boolean =>
    !dims ||
    (dims.length === layout.length &&
      dims.every((dim, axis) => dim === null || (SIZES[layout[axis]]?.includes(dim) ?? dim > 1)));
  // A matrix whose first size is open is a batch of vectors.
  const layout = LAYOUTS.find((each) => fits(each) && !(each === 'HW' && dims?.[0] === null && dims[1]));
  if (layout && (isFloating(dtype) || dtype.includes('int'))) return layout;
  throw invalidArgument(
    `an image cannot be ${formatType(dtype, dims)}; it needs a height and a width, and perhaps a batch of 1 and 1, 3 or 4 channels`,
  );
}

function scaled(pixels: Tensor, { dtype }: ImageInput, scale: Scale): Tensor {
  const { mean, deviation, isBgr }: Scaling = SCALINGS[scale];
  if (Array.isArray(mean) && pixels.dims[2] !== 3)
    throw invalidArgument(`--scale ${scale} is for 3 channels, and the input has ${pixels.dims[2]}`);
  const values = div(sub(isBgr ? reverse(pixels, 2) : pixels, mean), deviation);
  if (isFloating(dtype)) return cast(values, dtype);
  if (scale !== defaultScale(dtype)) throw invalidArgument(`--scale ${scale} does not suit ${dtype}`);
  return cast(round(values), dtype);
}

const defaultScale = (dtype: DType): Scale =>
  isFloating(dtype) ? '0..1' : dtype === 'int8' ? '-128..127' : '0..255';

/** Gives the tensor, and what was done to make it. */
export async function tensorFromImage(
  bytes: Uint8Array,
  input: ImageInput,
  givenScale: Scale | undefined,
): Promise<{ value: Tensor; steps: string }> {
  const layout = layoutOf(input);
  const { dims, values } = await decodeImage(bytes);
  const [height, width] = dims;
  const sizeOf = (axis: string, open: number): number => input.shape.dims?.[layout.indexOf(axis)] ?? open;
  const sizes: Record<string, number> = {
    N: 1,
    H: sizeOf('H', height),
    W: sizeOf('W', width),
    C: layout.includes('C') ? sizeOf('C', 3) : 1,
  };
  const pixels = fromPixels({ data: values as Uint8Array, width, height }, sizes.C as 1 | 3 | 4);
  const scale = givenScale ?? defaultScale(input.dtype);
  const result = scaled(image.resizeBilinear(pixels, [sizes.H, sizes.W], false, true), input, scale);
  const value = reshape(
    layout.includes('CH') ? transpose(result, [2, 0, 1]) : result,
    [...layout].map((axis) => sizes[axis]),
  );
  const resizing = sizes.H === height && sizes.W === width ? '' : `, resized to ${sizes.W}×${sizes.H}`;
  const hint = givenScale || !isFloating(input.dtype) ? '' : ' (--scale changes that)';
  return { value, steps: `${width}×${height}${resizing}, ${SCALINGS[scale].text}${hint}` };
}
