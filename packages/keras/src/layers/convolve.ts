// Convolutions over one to three axes, with channels last, in the forms that TensorFlow's CPU kernels take.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Config } from '../config.js';
import { asRow, padSpatial } from './spatial.js';
import { dimOf, dimsOf, op } from './support.js';

export interface Window {
  readonly size: readonly number[];
  readonly strides: readonly number[];
  readonly dilations: readonly number[];
  readonly padding: 'same' | 'valid' | 'causal';
}

export function windowOf(config: Config, rank: number): Window {
  return {
    size: config.integers('kernel_size', rank),
    strides: config.integers('strides', rank, 1),
    dilations: config.integers('dilation_rate', rank, 1),
    padding: config.choice('padding', ['same', 'valid', 'causal'], 'valid'),
  };
}

const isDilated = ({ dilations }: Window): boolean => dilations.some((rate) => rate !== 1);

/** How far a window reaches past its first element, along each axis. */
const reachOf = ({ size, dilations }: Window): number[] => size.map((count, i) => (count - 1) * dilations[i]);

/** Gives `apply` images or volumes, and 'same' or 'valid' padding. */
function normalized(x: Tensor, kernel: Tensor, window: Window, apply: typeof convolve): Tensor {
  const { size, strides, dilations, padding } = window;
  if (padding === 'causal') {
    const padded = padSpatial(
      x,
      reachOf(window).map((reach) => [reach, 0]),
    );
    return normalized(padded, kernel, { ...window, padding: 'valid' }, apply);
  }
  if (size.length > 1) return apply(x, kernel, window);
  // A depthwise convolution needs equal strides, and over one row any will do.
  const row = {
    size: [1, ...size],
    strides: [...strides, ...strides],
    dilations: [1, ...dilations],
    padding,
  };
  return asRow(x, (image) => apply(image, tf.expandDims(kernel, 0), row));
}

/** Runs a dilated convolution as a plain one, over a batch of the interleaved grids. */
function withSpaceToBatch(x: Tensor, window: Window, plain: (grids: Tensor) => Tensor): Tensor {
  const { dilations, padding } = window;
  const axes = reachOf(window).map((reach, i) => {
    const total = padding === 'same' ? reach : 0;
    const [dim, rate] = [dimOf(x, i + 1), dilations[i]];
    const extra =
      typeof dim === 'number' ? (rate - ((dim + total) % rate)) % rate : tf.mod(tf.sub(-total, dim), rate);
    const end = Math.ceil(total / 2);
    return {
      pad: [total - end, typeof extra === 'number' ? end + extra : tf.add(extra, end)],
      crop: [0, extra],
    };
  });
  const grids = tf.spaceToBatchND(
    x,
    dilations,
    axes.map(({ pad }) => pad),
  );
  return tf.batchToSpaceND(
    plain(grids),
    dilations,
    axes.map(({ crop }) => crop),
  );
}

/** The kernel is `[...size, channels, multiplier]`. */
export function convolveDepthwise(input: Tensor, filter: Tensor, given: Window): Tensor {
  return normalized(input, filter, given, (x, kernel, window) =>
    isDilated(window)
      ? withSpaceToBatch(x, window, (grids) => tf.depthwiseConv2d(grids, kernel))
      : tf.depthwiseConv2d(x, kernel, window.strides, window.padding as 'same'),
  );
}

function convolveVolumes(x: Tensor, kernel: Tensor, window: Window, groups: number): Tensor {
  if (groups > 1) {
    const kernels = tf.split(kernel, groups, -1);
    return tf.concat(
      tf.split(x, groups, -1).map((part, i) => convolveVolumes(part, kernels[i], window, 1)),
      -1,
    );
  }
  return isDilated(window)
    ? withSpaceToBatch(x, window, (grids) => tf.conv3d(grids, kernel))
    : tf.conv3d(x, kernel, window.strides, window.padding as 'same');
}

/** The kernel is `[...size, channels / groups, filters]`. */
export function convolve(input: Tensor, filter: Tensor, given: Window, groups = 1): Tensor {
  const { size, strides } = given;
  if (groups > 1 && filter.shape.dim(-2) === 1 && size.length < 3 && strides[0] === strides.at(-1))
    return convolveDepthwise(input, tf.reshape(filter, [...size, groups, -1]), given);
  return normalized(input, filter, given, (x, kernel, window) =>
    size.length === 3
      ? convolveVolumes(x, kernel, window, groups)
      : tf.conv2d(x, kernel, window.strides, window.padding as 'same', 'NHWC', window.dilations),
  );
}

/** With strides of 1, the transpose is a convolution with the mirrored kernel. */
function dilatedTranspose(x: Tensor, kernel: Tensor, window: Window): Tensor {
  const axes = window.size.map((_, i) => i);
  const mirrored = tf.transpose(tf.reverse(kernel, axes), [...axes, axes.length + 1, axes.length]);
  const amounts = reachOf(window).map((reach) =>
    window.padding === 'same' ? [Math.ceil(reach / 2), Math.floor(reach / 2)] : [reach, reach],
  );
  return convolve(padSpatial(x, amounts), mirrored, { ...window, padding: 'valid' });
}

/** The kernel is `[...size, filters, channels]`. */
export function convolveTransposed(
  x: Tensor,
  kernel: Tensor,
  window: Window,
  outputPadding?: readonly number[],
): Tensor {
  if (isDilated(window)) return dilatedTranspose(x, kernel, window);
  const { size, strides, padding } = window;
  const [batch, ...dims] = dimsOf(x).slice(0, -1);
  const lengths = dims.map((dim, i) => {
    const [count, stride] = [size[i], strides[i]];
    const last = outputPadding
      ? outputPadding[i] + (padding === 'same' ? count % 2 : count)
      : Math.max(stride, padding === 'same' ? 0 : count);
    return typeof dim === 'number' ? (dim - 1) * stride + last : tf.add(tf.mul(dim, stride), last - stride);
  });
  const backprop = (y: Tensor, filter: Tensor, ones: number[]): Tensor =>
    op(
      size.length === 3 ? 'Conv3DBackpropInputV2' : 'Conv2DBackpropInput',
      [[batch, ...ones, ...lengths, dimOf(kernel, -2)], filter, y],
      {
        strides: [1, ...ones, ...strides, 1],
        padding: padding.toUpperCase(),
      },
    );
  return size.length > 1
    ? backprop(x, kernel, [])
    : asRow(x, (image) => backprop(image, tf.expandDims(kernel, 0), [1]));
}
