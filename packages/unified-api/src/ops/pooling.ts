// Pools over windows of images or volumes, with channels last. The batch axis may be left out.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { asBatch } from './support.js';
import {
  checkRoundingMode,
  type Padding,
  type PerAxis,
  paddingAttrs,
  type RoundingMode,
  windowAttr,
} from './windows.js';

type NamedPadding = Extract<Padding, string>;

function pool(
  type: string,
  format: string,
  x: TensorLike,
  size: PerAxis,
  strides: PerAxis,
  pad: Padding,
): Tensor {
  const attrs = {
    ksize: windowAttr(size, format),
    strides: windowAttr(strides, format),
    ...paddingAttrs(pad, format),
  };
  return asBatch(convertToTensor(x), format.length, (batch) => op(type, [batch], attrs));
}

/** The greatest element of each window. By default the windows do not overlap. */
export function maxPool(
  x: TensorLike,
  size: PerAxis,
  strides: PerAxis = size,
  pad: Padding = 'valid',
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return pool('MaxPool', 'NHWC', x, size, strides, pad);
}

/** The mean of each window, in which padding does not count. By default the windows do not overlap. */
export function avgPool(
  x: TensorLike,
  size: PerAxis,
  strides: PerAxis = size,
  pad: NamedPadding = 'valid',
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return pool('AvgPool', 'NHWC', x, size, strides, pad);
}

/** `maxPool` for volumes. */
export function maxPool3d(
  x: TensorLike,
  size: PerAxis,
  strides: PerAxis = size,
  pad: NamedPadding = 'valid',
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return pool('MaxPool3D', 'NDHWC', x, size, strides, pad);
}

/** `avgPool` for volumes. */
export function avgPool3d(
  x: TensorLike,
  size: PerAxis,
  strides: PerAxis = size,
  pad: NamedPadding = 'valid',
  roundingMode?: RoundingMode,
): Tensor {
  checkRoundingMode(roundingMode);
  return pool('AvgPool3D', 'NDHWC', x, size, strides, pad);
}
