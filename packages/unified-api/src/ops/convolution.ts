// Convolutions. The input is a batch, or a single item without the batch axis.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { expandDims, squeeze } from './array.js';
import { choice } from './checks.js';
import { asBatch, dimOf, type ShapeArgument, shapeInput } from './support.js';
import {
  checkRoundingMode,
  type DataFormat,
  type Padding,
  type PerAxis,
  paddingAttrs,
  type RoundingMode,
  windowAttr,
} from './windows.js';

function attrsOf(
  strides: PerAxis,
  pad: Padding,
  dataFormat: string,
  dilations: PerAxis,
): Record<string, unknown> {
  return {
    strides: windowAttr(strides, dataFormat),
    dilations: windowAttr(dilations, dataFormat),
    data_format: dataFormat,
    ...paddingAttrs(pad, dataFormat),
  };
}

const FORMATS = {
  Conv2D: ['NHWC', 'NCHW'],
  DepthwiseConv2dNative: ['NHWC', 'NCHW'],
  Conv3D: ['NDHWC', 'NCDHW'],
};

function convolve(
  type: keyof typeof FORMATS,
  x: TensorLike,
  filter: TensorLike,
  ...[strides, pad, dataFormat, dilations]: Parameters<typeof attrsOf>
): Tensor {
  const format = choice(dataFormat, 'the data format', FORMATS[type]);
  const attrs = attrsOf(strides, pad, format, dilations);
  return asBatch(convertToTensor(x), format.length, (batch) => op(type, [batch, filter], attrs));
}

/**
 * Convolves images with a filter of shape `[height, width, inChannels, outChannels]`.
 *
 * @example conv2d(images, filter, 1, 'same')
 */
export function conv2d(
  x: TensorLike,
  filter: TensorLike,
  strides: PerAxis = 1,
  pad: Padding = 'valid',
  dataFormat: DataFormat = 'NHWC',
  dilations: PerAxis = 1,
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return convolve('Conv2D', x, filter, strides, pad, dataFormat, dilations);
}

/** Convolves each channel on its own, with a filter of shape `[height, width, channels, multiplier]`. */
export function depthwiseConv2d(
  x: TensorLike,
  filter: TensorLike,
  strides: PerAxis = 1,
  pad: Padding = 'valid',
  dataFormat: DataFormat = 'NHWC',
  dilations: PerAxis = 1,
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return convolve('DepthwiseConv2dNative', x, filter, strides, pad, dataFormat, dilations);
}

/** `depthwiseConv2d`, followed by a 1×1 convolution that mixes the channels. */
export function separableConv2d(
  x: TensorLike,
  depthwiseFilter: TensorLike,
  pointwiseFilter: TensorLike,
  strides: PerAxis = 1,
  pad: Padding = 'valid',
  dilations: PerAxis = 1,
  dataFormat: DataFormat = 'NHWC',
): Tensor {
  const spatial = depthwiseConv2d(x, depthwiseFilter, strides, pad, dataFormat, dilations);
  return conv2d(spatial, pointwiseFilter, 1, 'valid', dataFormat);
}

/** Convolves sequences with a filter of shape `[width, inChannels, outChannels]`. */
export function conv1d(
  x: TensorLike,
  filter: TensorLike,
  stride = 1,
  pad: Exclude<Padding, readonly unknown[]> = 'valid',
  dataFormat: 'NWC' | 'NCW' = 'NWC',
  dilation = 1,
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  const [format, heightAxis] =
    choice(dataFormat, 'the data format', ['NWC', 'NCW']) === 'NCW'
      ? (['NCHW', 2] as const)
      : (['NHWC', 1] as const);
  const padding =
    typeof pad === 'string'
      ? pad
      : [0, 1, 2, 3].map((axis) => (axis === heightAxis + 1 ? [pad, pad] : [0, 0]));
  return asBatch(convertToTensor(x), 3, (batch) => {
    const image = expandDims(batch, heightAxis);
    return squeeze(
      conv2d(image, expandDims(filter, 0), [1, stride], padding, format, [1, dilation]),
      heightAxis,
    );
  });
}

/** Convolves volumes with a filter of shape `[depth, height, width, inChannels, outChannels]`. */
export function conv3d(
  x: TensorLike,
  filter: TensorLike,
  strides: PerAxis = 1,
  pad: Extract<Padding, string> = 'valid',
  dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
  dilations: PerAxis = 1,
): Tensor {
  return convolve('Conv3D', x, filter, strides, pad, dataFormat, dilations);
}

/**
 * The transpose of a `conv2d` whose input has `outputShape`, in which the batch size may be `null` or left out.
 * The filter is `[height, width, outChannels, inChannels]`.
 */
export function conv2dTranspose(
  x: TensorLike,
  filter: TensorLike,
  outputShape: ShapeArgument,
  strides: PerAxis = 1,
  pad: Padding = 'valid',
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  const dims = shapeInput(outputShape, -1);
  const sizesFor = (batch: Tensor): TensorLike => {
    const lacksBatch = Array.isArray(dims) && (dims.length === 3 || (dims.length === 4 && dims[0] === -1));
    return lacksBatch ? [dimOf(batch, 0), ...dims.slice(-3)] : dims;
  };
  const attrs = attrsOf(strides, pad, 'NHWC', 1);
  return asBatch(convertToTensor(x), 4, (batch) =>
    op('Conv2DBackpropInput', [sizesFor(batch), filter, batch], attrs),
  );
}
