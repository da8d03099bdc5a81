// Walks the windows of a convolution or a pooling. Images are channels-last here, and a pixel is an index
// over the batch and the spatial axes.
import type { SlidingWindow, WindowAxis } from '@tensorweave/op-defs';
import { allocate, type DType, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';
import { arithmeticOf, type Value } from '../support/arithmetic.js';
import { transposed } from '../support/move.js';
import { fromNumbers } from '../support/results.js';

/** Tap `taps[i]` of the window of pixel `output` lies on input pixel `pixels[i]`, for each `i` below `count`. */
export type WindowVisitor = (output: number, count: number, pixels: Int32Array, taps: Int32Array) => void;

const UNIT_AXIS: WindowAxis = {
  input: 1,
  taps: 1,
  stride: 1,
  dilation: 1,
  padBefore: 0,
  padAfter: 0,
  output: 1,
};

const startOf = (axis: WindowAxis, output: number): number => output * axis.stride - axis.padBefore;
const firstTap = (axis: WindowAxis, start: number): number =>
  start >= 0 ? 0 : Math.ceil(-start / axis.dilation);
const endTap = (axis: WindowAxis, start: number): number =>
  Math.min(axis.taps, Math.ceil((axis.input - start) / axis.dilation));

export const tapCount = ({ axes }: SlidingWindow): number => sizeOf(axes.map((axis) => axis.taps));
export const outputPixelCount = ({ batch, axes }: SlidingWindow): number =>
  sizeOf([batch, ...axes.map((axis) => axis.output)]);

/** Visits the windows in order, on two or three spatial axes. Taps that lie on padding are left out. */
export function forEachWindow(window: SlidingWindow, context: KernelContext, visit: WindowVisitor): void {
  // The other dims of an empty tensor may be of any size.
  if (window.channels === 0 || outputPixelCount(window) === 0) return;
  const [depth, height, width] = window.axes.length === 3 ? window.axes : [UNIT_AXIS, ...window.axes];
  const capacity = sizeOf(window.axes.map((axis) => Math.min(axis.taps, axis.input)));
  const pixels = allocate('int32', capacity);
  const taps = allocate('int32', capacity);
  let output = 0;

  function visitRow(image: number, front: number, top: number): void {
    const endK = endTap(depth, front);
    const endI = endTap(height, top);
    for (let x = 0; x < width.output; x++) {
      const left = startOf(width, x);
      const firstJ = firstTap(width, left);
      const endJ = endTap(width, left);
      let count = 0;
      for (let k = firstTap(depth, front); k < endK; k++) {
        const plane = image * depth.input + front + k * depth.dilation;
        for (let i = firstTap(height, top); i < endI; i++) {
          const row = plane * height.input + top + i * height.dilation;
          for (let j = firstJ; j < endJ; j++, count++) {
            pixels[count] = row * width.input + left + j * width.dilation;
            taps[count] = (k * height.taps + i) * width.taps + j;
          }
        }
      }
      visit(output++, count, pixels, taps);
      if (output % 64 === 0) context.checkDeadline();
    }
  }

  for (let image = 0; image < window.batch; image++) {
    for (let z = 0; z < depth.output; z++) {
      for (let y = 0; y < height.output; y++) visitRow(image, startOf(depth, z), startOf(height, y));
    }
  }
}

/** A tensor in the window's layout, as a channels-last one. */
export function toChannelsLast(x: Tensor, { channelsFirst, axes }: SlidingWindow): Tensor {
  return channelsFirst ? transposed(x, [0, ...axes.map((_, axis) => axis + 2), 1]) : x;
}

/** A channels-last tensor, in the window's layout. */
export function fromChannelsLast(x: Tensor, { channelsFirst, axes }: SlidingWindow): Tensor {
  return channelsFirst ? transposed(x, [0, x.rank - 1, ...axes.map((_, axis) => axis + 1)]) : x;
}

/** The channels-last dims of the window's input or output. */
export function channelsLastDims(
  window: SlidingWindow,
  side: 'input' | 'output',
  channels = window.channels,
): number[] {
  return [window.batch, ...window.axes.map((axis) => axis[side]), channels];
}

/** Has `fill` compute a channels-last result that starts as zeros, and gives it in the window's layout. */
export function computeImage(
  { dtype }: Tensor,
  window: SlidingWindow,
  dims: readonly number[],
  fill: (values: Float64Array) => void,
): Tensor {
  const values = allocate('float64', sizeOf(dims));
  if (values.length > 0) fill(values);
  return fromChannelsLast(fromNumbers(dtype, dims, values), window);
}

const LOWEST_FLOAT: Partial<Record<DType, number>> = {
  float16: -65504,
  bfloat16: -(2 - 2 ** -7) * 2 ** 127,
  float32: -(2 - 2 ** -23) * 2 ** 127,
  float64: -Number.MAX_VALUE,
};

/** Where TensorFlow starts the maximum of a window. */
export const lowestFinite = (dtype: DType): Value => LOWEST_FLOAT[dtype] ?? arithmeticOf(dtype).lowest;

/** Takes the gradient of each maximum back to its position in a tensor of `dims`; -1 is nowhere. */
export function sumAt(gradient: Tensor, positions: ArrayLike<number>, dims: readonly number[]): Tensor {
  const { add, filled, read, toTensor, zero } = arithmeticOf(gradient.dtype);
  const [sums, terms] = [filled(sizeOf(dims), zero), read(gradient)];
  for (let i = 0; i < positions.length; i++) {
    if (positions[i] >= 0) sums[positions[i]] = add(sums[positions[i]], terms[i]);
  }
  return toTensor(dims, sums);
}
