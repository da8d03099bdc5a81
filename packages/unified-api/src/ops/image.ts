// Images: `[height, width, channels]`, or a batch of them.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { mul } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { sum } from './reduction.js';
import { asBatch } from './support.js';

function resize(
  type: string,
  images: TensorLike,
  size: TensorLike,
  alignCorners: boolean,
  halfPixelCenters: boolean,
): Tensor {
  const attrs = { align_corners: alignCorners, half_pixel_centers: halfPixelCenters };
  return asBatch(convertToTensor(images), 4, (batch) => op(type, [batch, size], attrs));
}

/** Resizes to `[height, width]`, as float32. With `halfPixelCenters` it equals TensorFlow 2's `tf.image.resize`. */
export function resizeBilinear(
  images: TensorLike,
  size: TensorLike,
  alignCorners = false,
  halfPixelCenters = false,
): Tensor {
  return resize('ResizeBilinear', images, size, alignCorners, halfPixelCenters);
}

/** Like `resizeBilinear`, with cubic interpolation. */
export function resizeBicubic(
  images: TensorLike,
  size: TensorLike,
  alignCorners = false,
  halfPixelCenters = false,
): Tensor {
  return resize('ResizeBicubic', images, size, alignCorners, halfPixelCenters);
}

/** Resizes to `[height, width]` by copying pixels, and keeps the dtype. */
export function resizeNearestNeighbor(
  images: TensorLike,
  size: TensorLike,
  alignCorners = false,
  halfPixelCenters = false,
): Tensor {
  return resize('ResizeNearestNeighbor', images, size, alignCorners, halfPixelCenters);
}

/** Cuts boxes, each `[top, left, bottom, right]` as fractions, out of the images at `imageIndices`, and resizes them. */
export function cropAndResize(
  images: TensorLike,
  boxes: TensorLike,
  imageIndices: TensorLike,
  cropSize: TensorLike,
  method: 'bilinear' | 'nearest' = 'bilinear',
  extrapolationValue = 0,
): Tensor {
  return op('CropAndResize', [images, boxes, imageIndices, cropSize], {
    method,
    extrapolation_value: extrapolationValue,
  });
}

/** The indices of the best boxes, leaving out each that overlaps a better one by more than `iouThreshold`. */
export function nonMaxSuppression(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  iouThreshold: TensorLike = 0.5,
  scoreThreshold: TensorLike = Number.NEGATIVE_INFINITY,
): Tensor {
  return op('NonMaxSuppressionV3', [boxes, scores, maxOutputSize, iouThreshold, scoreThreshold]);
}

/** Mirrors the width. */
export function flipLeftRight(images: TensorLike): Tensor {
  return op('ReverseV2', [images, [-2]]);
}

/** Mirrors the height. */
export function flipUpDown(images: TensorLike): Tensor {
  return op('ReverseV2', [images, [-3]]);
}

/** ITU-R BT.601 luma, to the digits that TensorFlow uses. */
const LUMA = [0.2989, 0.587, 0.114];

/** One channel of luma from three of colour, in the same dtype. */
export function rgbToGrayscale(images: TensorLike): Tensor {
  const input = convertToTensor(images);
  return cast(sum(mul(cast(input, 'float32'), LUMA), -1, true), input.dtype);
}

/** Three equal channels from one. */
export function grayscaleToRGB(images: TensorLike): Tensor {
  return op('ConcatV2', [images, images, images, -1]);
}

/** Hue, saturation and value from colours in [0, 1]. */
export function rgbToHSV(images: TensorLike): Tensor {
  return op('RGBToHSV', [images]);
}

/** Undoes `rgbToHSV`. */
export function hsvToRGB(images: TensorLike): Tensor {
  return op('HSVToRGB', [images]);
}

/** Scales each pixel's distance from the mean of its channel. */
export function adjustContrast(images: TensorLike, factor: TensorLike): Tensor {
  return op('AdjustContrastv2', [images, factor]);
}
