// Convolutions and their gradients. An ordinary one is a matrix product over patches; a depthwise one is a window.
import {
  type SliceRange,
  type SlidingWindow,
  slidingWindow,
  type WindowAttrs,
  type WindowAxis,
} from '@tensorweave/op-defs';
import { sizeOf } from '@tensorweave/tensor';
import type { StepBuilder } from '../ir/step-builder.js';
import { broadcastTo, moveAxis, range, regroup, selectAxes, slice, type View, whole } from '../ir/view.js';
import { fused } from './fused.js';
import { integersOf, type Lowering, type Lowerings, only } from './lowering.js';
import {
  backwards,
  canSlide,
  fromChannelsLast,
  outputGradient,
  patchesOf,
  slide,
  toChannelsLast,
} from './windows.js';
import { winograd } from './winograd.js';

/** A filter's gradient is summed over about this many pixels at a time, so that they stay in the cache. */
const PIXELS_PER_PARTIAL_SUM = 512;

function windowOf(input: readonly number[], filter: readonly number[], attrs: WindowAttrs): SlidingWindow {
  only(filter.length === attrs.strides.length);
  return slidingWindow(input, filter.slice(0, -2), attrs);
}

/** The same, for a filter that takes all the channels of the input. */
function ungroupedWindowOf(
  input: readonly number[],
  filter: readonly number[],
  attrs: WindowAttrs,
): SlidingWindow {
  const window = windowOf(input, filter, attrs);
  only(filter.at(-2) === window.channels);
  return window;
}

/** `filter` is `[...taps, channels of a group, outputs]`. */
function convolve(b: StepBuilder, image: View, filter: View, axes: readonly WindowAxis[]): View {
  const [groupChannels, outputs] = filter.dims.slice(-2);
  const groups = image.dims[axes.length + 1] / groupChannels;
  only(Number.isInteger(groups) && outputs % groups === 0);
  // One output channel would waste all lanes of a product but one.
  // In a depthwise convolution, the input channels fill them.
  if (outputs === 1 && groupChannels >= 4 && canSlide(axes) && axes[1].taps > 1) {
    return b.reduce('reduceSum', slide(b, image, axes, 'sum', mergeLastTwo(b, filter)), [3]);
  }
  const fast = groups === 1 && winograd(b, image, filter, axes);
  if (fast) return fast;
  const patches = patchesOf(b, image, axes);
  if (groups === 1) return b.product(patches, filter, 0);

  const byGroup = (view: View, size: number): View =>
    moveAxis(regroup(view, [...view.dims.slice(0, -1), groups, size]), view.dims.length - 1, 0);
  const product = b.product(byGroup(patches, groupChannels), byGroup(filter, outputs / groups), 1);
  return b.reshape(moveAxis(product, 0, axes.length + 1), [...product.dims.slice(1, -1), outputs]);
}

function convolution(b: StepBuilder, [x, filter]: View[], attrs: WindowAttrs): View {
  const window = windowOf(x.dims, filter.dims, attrs);
  return fromChannelsLast(convolve(b, toChannelsLast(x, window), filter, window.axes), window);
}

const someTaps = (filter: View, taps: readonly SliceRange[]): View =>
  slice(filter, [...taps, ...filter.dims.slice(-2).map(whole)]);

const inputGradient: Lowering<WindowAttrs> = (b, [, filter, dy], attrs, dims) => {
  const window = ungroupedWindowOf(dims, filter.dims, attrs);
  const last = filter.dims.length - 1;
  const gradient = outputGradient(dy, window, filter.dims[last]);
  const transposed = moveAxis(filter, last, last - 1);
  return backwards(b, window, (axes, taps) => convolve(b, gradient, someTaps(transposed, taps), axes));
};

const filterGradient: Lowering<WindowAttrs> = (b, [x, filterDims, dy], attrs) => {
  const dims = integersOf(filterDims);
  const window = ungroupedWindowOf(x.dims, dims, attrs);
  const gradient = outputGradient(dy, window, dims[dims.length - 1]);

  const { batch, axes } = window;
  const pixels = sizeOf(axes.map(({ output }) => output));
  const fits = (images: number): boolean => batch % images === 0 && images * pixels >= PIXELS_PER_PARTIAL_SUM;
  const images = range(batch).find(fits) ?? batch;
  const inParts = (view: View): View => regroup(view, [batch / images, images, ...view.dims.slice(1)]);
  const patches = inParts(patchesOf(b, toChannelsLast(x, window), axes));
  // From [parts, images, ...outputs, ...taps, channels] to [parts, ...taps, channels, images, ...outputs].
  const all = range(patches.dims.length);
  const left = selectAxes(patches, [0, ...all.slice(axes.length + 2), ...all.slice(1, axes.length + 2)]);
  return regroup(b.reduce('reduceSum', b.product(left, inParts(gradient), 1), [0]), dims);
};

/** `[..., channels]` as `[..., channels, multiplier]`, with each channel repeated. */
function repeatChannels(x: View, multiplier: number): View {
  return broadcastTo(regroup(x, [...x.dims, 1]), [...x.dims, multiplier]);
}

const mergeLastTwo = (b: StepBuilder, x: View): View =>
  b.reshape(x, [...x.dims.slice(0, -2), sizeOf(x.dims.slice(-2))]);

function depthwise(b: StepBuilder, [x, filter]: View[], attrs: WindowAttrs): View {
  const window = ungroupedWindowOf(x.dims, filter.dims, attrs);
  const image = mergeLastTwo(b, repeatChannels(toChannelsLast(x, window), filter.dims[3]));
  return fromChannelsLast(slide(b, image, window.axes, 'sum', mergeLastTwo(b, filter)), window);
}

const depthwiseInputGradient: Lowering<WindowAttrs> = (b, [, filter, dy], attrs, dims) => {
  const window = ungroupedWindowOf(dims, filter.dims, attrs);
  const [channels, multiplier] = filter.dims.slice(-2);
  const gradient = outputGradient(dy, window, channels * multiplier);
  return backwards(b, window, (axes, taps) => {
    const sums = slide(b, gradient, axes, 'sum', mergeLastTwo(b, someTaps(filter, taps)));
    const pixels = sums.dims.slice(0, -1);
    return regroup(b.reduce('reduceSum', regroup(sums, [...pixels, channels, multiplier]), [4]), [
      ...pixels,
      channels,
    ]);
  });
};

const depthwiseFilterGradient: Lowering<WindowAttrs> = (b, [x, filterDims, dy], attrs) => {
  const dims = integersOf(filterDims);
  const window = ungroupedWindowOf(x.dims, dims, attrs);
  const [channels, multiplier] = dims.slice(-2);
  const gradient = outputGradient(dy, window, channels * multiplier);
  const patches = repeatChannels(patchesOf(b, toChannelsLast(x, window), window.axes), multiplier);
  const perTap = regroup(gradient, [...gradient.dims.slice(0, 3), 1, 1, channels, multiplier]);
  return regroup(b.reduce('reduceSum', ['mul', patches, perTap], [0, 1, 2]), dims);
};

const fusedConvolution = fused(convolution);

export const convolutions: Lowerings = {
  Conv2D: convolution,
  Conv3D: convolution,
  _FusedConv2D: (b, inputs, attrs, dims) => {
    only(attrs.filter_format === 'HWIO');
    return fusedConvolution(b, inputs, attrs, dims);
  },
  Conv2DBackpropInput: inputGradient,
  Conv3DBackpropInputV2: inputGradient,
  Conv2DBackpropFilter: filterGradient,
  Conv3DBackpropFilterV2: filterGradient,
  DepthwiseConv2dNative: depthwise,
  FusedDepthwiseConv2dNative: fused(depthwise),
  _FusedDepthwiseConv2dNative: fused(depthwise),
  DepthwiseConv2dNativeBackpropInput: depthwiseInputGradient,
  DepthwiseConv2dNativeBackpropFilter: depthwiseFilterGradient,
};
