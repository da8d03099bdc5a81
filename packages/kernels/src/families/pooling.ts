// Average and max pooling on two or three spatial axes, in either layout, and their gradients.
import {
  isChannelsFirst,
  poolingWindow,
  poolsChannels,
  type SlidingWindow,
  type WindowAttrs,
  windowOutputDims,
} from '@tensorweave/op-defs';
import {
  allocate,
  formatDims,
  invalidArgument,
  sameDims,
  sizeOf,
  type Tensor,
  TensorweaveError,
  type TypedArray,
} from '@tensorweave/tensor';
import {
  channelsLastDims,
  computeImage,
  forEachWindow,
  fromChannelsLast,
  lowestFinite,
  sumAt,
  toChannelsLast,
} from '../algorithms/windows.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { takeBlocks } from '../support/move.js';
import {
  dimsFrom,
  indicesOf,
  intsOf,
  isBigInt,
  numbersOf,
  requireDims,
  requireRank,
} from '../support/operands.js';
import { fromNumbers, reshaped } from '../support/results.js';

type PoolAttrs = WindowAttrs & { readonly ksize: readonly number[] };
type PoolKernel = (inputs: readonly Tensor[], attrs: PoolAttrs, context: KernelContext) => Tensor;

function windowOf(dims: readonly number[], rank: number, attrs: PoolAttrs): SlidingWindow {
  if (dims.length !== rank)
    throw invalidArgument(`the input must have rank ${rank}, got shape ${formatDims(dims)}`);
  if (attrs.data_format === 'NCHW_VECT_C')
    throw new TensorweaveError('UNIMPLEMENTED', 'the NCHW_VECT_C layout is for quantized GPU kernels');
  const window = poolingWindow(dims, attrs);
  if (window.axes.some(({ taps, padBefore, padAfter }) => Math.max(padBefore, padAfter) >= taps))
    throw invalidArgument(`the padding must be smaller than the window ${formatDims(attrs.ksize)}`);
  return window;
}

/** A tensor that must be shaped like the window's output, channels last. */
function pooled(x: Tensor, window: SlidingWindow, what: string): Tensor {
  requireDims(x, windowOutputDims(window), what);
  return toChannelsLast(x, window);
}

/** Padding does not count toward an average. */
const avgPool =
  (rank: number): PoolKernel =>
  ([x], attrs, context) => {
    const window = windowOf(x.dims, rank, attrs);
    const { channels } = window;
    const input = numbersOf(toChannelsLast(x, window));
    return computeImage(x, window, channelsLastDims(window, 'output'), (sums) =>
      forEachWindow(window, context, (output, count, pixels) => {
        const to = output * channels;
        for (let i = 0; i < count; i++) {
          const from = pixels[i] * channels;
          for (let c = 0; c < channels; c++) sums[to + c] += input[from + c];
        }
        for (let c = 0; c < channels; c++) sums[to + c] /= count;
      }),
    );
  };

const avgPoolGrad =
  (rank: number): PoolKernel =>
  ([shape, grad], attrs, context) => {
    const window = windowOf(dimsFrom(shape, grad.dtype, 'orig_input_shape'), rank, attrs);
    const { channels } = window;
    const gradient = numbersOf(pooled(grad, window, 'grad'));
    return computeImage(grad, window, channelsLastDims(window, 'input'), (sums) =>
      forEachWindow(window, context, (output, count, pixels) => {
        const from = output * channels;
        for (let i = 0; i < count; i++) {
          const to = pixels[i] * channels;
          for (let c = 0; c < channels; c++) sums[to + c] += gradient[from + c] / count;
        }
      }),
    );
  };

/** For each output, where in the channels-last `x` its window's first maximum is; -1 for an empty window. */
function argmaxOf(x: Tensor, window: SlidingWindow, context: KernelContext): Int32Array {
  const { channels } = window;
  const input = x.values as TypedArray;
  const argmax = allocate('int32', sizeOf(windowOutputDims(window))).fill(-1);
  forEachWindow(window, context, (output, count, pixels) => {
    const to = output * channels;
    for (let i = 0; i < count; i++) {
      const from = pixels[i] * channels;
      for (let c = 0; c < channels; c++) {
        if (i === 0 || input[from + c] > input[argmax[to + c]]) argmax[to + c] = from + c;
      }
    }
  });
  return argmax;
}

/** The elements of the channels-last `x` at `argmax`, shaped and laid out as the window's output. */
function takeAt(x: Tensor, argmax: ArrayLike<number>, window: SlidingWindow): Tensor {
  return fromChannelsLast(takeBlocks(x, channelsLastDims(window, 'output'), argmax), window);
}

/** Adds each element of the channels-last `grad` at its `argmax`, in a tensor like the window's input. */
function addAt(grad: Tensor, argmax: ArrayLike<number>, window: SlidingWindow): Tensor {
  return fromChannelsLast(sumAt(grad, argmax, channelsLastDims(window, 'input')), window);
}

/** As in TensorFlow, a maximum on two axes starts from the lowest finite number, and NaN never raises it. */
const maxPool =
  (rank: number): PoolKernel =>
  ([x], attrs, context) => {
    const window = windowOf(x.dims, rank, attrs);
    const { channels } = window;
    const image = toChannelsLast(x, window);
    if (rank === 5 || isBigInt(x.dtype)) return takeAt(image, argmaxOf(image, window, context), window);
    const input = numbersOf(image);
    return computeImage(x, window, channelsLastDims(window, 'output'), (maxima) => {
      maxima.fill(Number(lowestFinite(x.dtype)));
      forEachWindow(window, context, (output, count, pixels) => {
        const to = output * channels;
        for (let i = 0; i < count; i++) {
          const from = pixels[i] * channels;
          for (let c = 0; c < channels; c++)
            if (input[from + c] > maxima[to + c]) maxima[to + c] = input[from + c];
        }
      });
    });
  };

/** Pools runs of channels, which must not overlap, by seeing each run as a row of pixels. */
const maxPoolChannels: PoolKernel = ([x], { ksize, strides, data_format }, context) => {
  const [batch, height, width, channels] = requireRank(x, 4);
  const run = ksize[3];
  const isRun = (list: readonly number[]): boolean => sameDims(list, [1, 1, 1, run]);
  if (isChannelsFirst({ data_format }) || !isRun(ksize) || !isRun(strides) || channels % run !== 0) {
    throw new TensorweaveError(
      'UNIMPLEMENTED',
      'pooling over channels needs NHWC, and ksize and strides of [1,1,1,n] where n divides the channels',
    );
  }
  const attrs = { ksize: [1, 1, run, 1], strides: [1, 1, 1, 1], padding: 'VALID' };
  const maxima = maxPool(4)([reshaped(x, [1, x.size / run, run, 1])], attrs, context);
  return reshaped(maxima, [batch, height, width, channels / run]);
};

const maxPool2D: PoolKernel = (inputs, attrs, context) =>
  (poolsChannels(attrs) ? maxPoolChannels : maxPool(4))(inputs, attrs, context);

const maxPoolGrad: PoolKernel = ([x, y, grad], attrs, context) => {
  const window = windowOf(x.dims, 4, attrs);
  requireDims(y, windowOutputDims(window), 'orig_output');
  return addAt(pooled(grad, window, 'grad'), argmaxOf(toChannelsLast(x, window), window, context), window);
};

/** On three axes, TensorFlow gives the whole gradient to every input this close to the maximum. */
const TIE_DISTANCE = 1e-5;

const maxPool3DGrad: PoolKernel = ([x, y, grad], attrs, context) => {
  const window = windowOf(x.dims, 5, attrs);
  const { channels } = window;
  const input = numbersOf(toChannelsLast(x, window));
  const maxima = numbersOf(pooled(y, window, 'orig_output'));
  const gradient = numbersOf(pooled(grad, window, 'grad'));
  return computeImage(grad, window, channelsLastDims(window, 'input'), (sums) =>
    forEachWindow(window, context, (output, count, pixels) => {
      const from = output * channels;
      for (let i = 0; i < count; i++) {
        const to = pixels[i] * channels;
        for (let c = 0; c < channels; c++) {
          if (Math.abs(input[to + c] - maxima[from + c]) < TIE_DISTANCE) sums[to + c] += gradient[from + c];
        }
      }
    }),
  );
};

const maxPoolGradGrad =
  (rank: number): PoolKernel =>
  ([x, y, grad], attrs, context) => {
    const window = windowOf(x.dims, rank, attrs);
    requireDims(y, windowOutputDims(window), 'orig_output');
    requireDims(grad, x.dims, 'grad');
    return takeAt(toChannelsLast(grad, window), argmaxOf(toChannelsLast(x, window), window, context), window);
  };

/** The V2 of an op takes `ksize` and `strides` as its last inputs. */
const withWindowInputs =
  (kernel: PoolKernel): Kernel<{ padding: string; data_format: string }> =>
  (inputs, attrs, context) => {
    const [ksize, strides] = inputs.slice(-2).map(intsOf);
    return kernel(inputs, { ...attrs, ksize, strides }, context);
  };

/** The positions in all of `x` that an `argmax` input stands for. */
function positionsOf(argmax: Tensor, x: Tensor, window: SlidingWindow, includesBatch: boolean): Float64Array {
  const indices = indicesOf(pooled(argmax, window, 'argmax'));
  const [imageSize, outputsPerImage] = [x.size / window.batch, argmax.size / window.batch];
  return Float64Array.from(indices, (index, i) => {
    const start = Math.floor(i / outputsPerImage) * imageSize;
    const position = includesBatch ? index : start + index;
    if (position >= start && position < start + imageSize) return position;
    throw invalidArgument(`argmax ${index} is outside its image, in an input of shape ${x.shape}`);
  });
}

export const poolingKernels: KernelTable = defineFamily({
  AvgPool: avgPool(4),
  AvgPool3D: avgPool(5),
  AvgPoolGrad: avgPoolGrad(4),
  AvgPool3DGrad: avgPoolGrad(5),
  MaxPool: maxPool2D,
  MaxPoolV2: withWindowInputs(maxPool2D),
  MaxPool3D: maxPool(5),
  MaxPoolGrad: maxPoolGrad,
  MaxPoolGradV2: withWindowInputs(maxPoolGrad),
  MaxPool3DGrad: maxPool3DGrad,
  MaxPoolGradGrad: maxPoolGradGrad(4),
  MaxPoolGradGradV2: withWindowInputs(maxPoolGradGrad(4)),
  MaxPool3DGradGrad: maxPoolGradGrad(5),

  MaxPoolWithArgmax([x], attrs, context) {
    const window = windowOf(x.dims, 4, attrs);
    const argmax = argmaxOf(x, window, context);
    const maxima = takeAt(x, argmax, window);
    const indices = attrs.include_batch_in_index ? argmax : argmax.map((at) => at % (x.size / window.batch));
    return [maxima, fromNumbers(attrs.Targmax, maxima.dims, indices)];
  },

  MaxPoolGradWithArgmax([x, grad, argmax], attrs) {
    const window = windowOf(x.dims, 4, attrs);
    return addAt(
      pooled(grad, window, 'grad'),
      positionsOf(argmax, x, window, attrs.include_batch_in_index),
      window,
    );
  },

  MaxPoolGradGradWithArgmax([x, grad, argmax], attrs) {
    const window = windowOf(x.dims, 4, attrs);
    requireDims(grad, x.dims, 'grad');
    return takeAt(grad, positionsOf(argmax, x, window, attrs.include_batch_in_index), window);
  },
});
