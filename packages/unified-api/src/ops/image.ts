// Images: `[height, width, channels]`, or a batch of them.
import { integerRange, isFloating, isInteger, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { asserting, choice, flag } from './checks.js';
import { clipByValue, mul } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { sum } from './reduction.js';
import { argumentError, asBatch, dimOf } from './support.js';

const sizeOfImages = (batch: Tensor): Tensor => op('Slice', [op('Shape', [batch]), [1], [2]]);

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

const RESIZE_FILTERS = {
  bilinear: 'triangle',
  bicubic: 'keyscubic',
  lanczos3: 'lanczos3',
  lanczos5: 'lanczos5',
  gaussian: 'gaussian',
  mitchellcubic: 'mitchellcubic',
};

/** Resizes to `[height, width]`, as float32, with a filter that widens as an image shrinks: `tf.image.resize` with `antialias`. */
export function resizeAntialiased(
  images: TensorLike,
  size: TensorLike,
  method: 'bilinear' | 'bicubic' | 'lanczos3' | 'lanczos5' | 'gaussian' | 'mitchellcubic' = 'bilinear',
): Tensor {
  const kernel_type =
    RESIZE_FILTERS[choice(method, 'method', Object.keys(RESIZE_FILTERS) as (typeof method)[])];
  const wanted = convertToTensor(size, 'int32');
  return asBatch(convertToTensor(images), 4, (batch) => {
    const scale = op(
      'RealDiv',
      [wanted, sizeOfImages(batch)].map((sides) => cast(sides, 'float32')),
    );
    return op('ScaleAndTranslate', [batch, wanted, scale, [0, 0]], { kernel_type });
  });
}

/**
 * Warps each image by its row `[a0, a1, a2, b0, b1, b2, c0, c1]` of `transforms`, or all by one row. Output pixel (x, y)
 * reads ((a0 x + a1 y + a2) / k, (b0 x + b1 y + b2) / k), where k = c0 x + c1 y + 1.
 */
export function transform(
  images: TensorLike,
  transforms: TensorLike,
  interpolation: 'nearest' | 'bilinear' = 'nearest',
  fillMode: 'constant' | 'reflect' | 'wrap' | 'nearest' = 'constant',
  fillValue: TensorLike = 0,
  outputSize?: TensorLike,
): Tensor {
  const attrs = {
    interpolation: choice(interpolation, 'interpolation', ['nearest', 'bilinear']).toUpperCase(),
    fill_mode: choice(fillMode, 'fillMode', ['constant', 'reflect', 'wrap', 'nearest']).toUpperCase(),
  };
  return asBatch(convertToTensor(images), 4, (batch) =>
    op(
      'ImageProjectiveTransformV3',
      [batch, transforms, outputSize ?? sizeOfImages(batch), fillValue],
      attrs,
    ),
  );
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

/**
 * Like `nonMaxSuppression`, with the scores of the boxes. With a positive `softNmsSigma` it is Soft-NMS: an overlap lowers
 * a box's score by a Gaussian of that width, and `iouThreshold` is not used.
 */
export function nonMaxSuppressionWithScore(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  iouThreshold: TensorLike = 0.5,
  scoreThreshold: TensorLike = Number.NEGATIVE_INFINITY,
  softNmsSigma: TensorLike = 0,
): { selectedIndices: Tensor; selectedScores: Tensor } {
  const inputs = [boxes, scores, maxOutputSize, iouThreshold, scoreThreshold, softNmsSigma];
  const [selectedIndices, selectedScores] = executeOp('NonMaxSuppressionV5', inputs);
  return { selectedIndices, selectedScores };
}

/** Like `nonMaxSuppression`, with the count of the boxes. `padToMaxOutputSize` adds zeros, so that the shape is fixed. */
export function nonMaxSuppressionPadded(
  boxes: TensorLike,
  scores: TensorLike,
  maxOutputSize: TensorLike,
  iouThreshold: TensorLike = 0.5,
  scoreThreshold: TensorLike = Number.NEGATIVE_INFINITY,
  padToMaxOutputSize = false,
): { selectedIndices: Tensor; validOutputs: Tensor } {
  const [selectedIndices, validOutputs] = executeOp(
    'NonMaxSuppressionV4',
    [boxes, scores, maxOutputSize, iouThreshold, scoreThreshold],
    { pad_to_max_output_size: flag(padToMaxOutputSize, 'padToMaxOutputSize') },
  );
  return { selectedIndices, validOutputs };
}

/** Reverses an axis counted from the end. In a matrix, which has no channels, that would be the wrong one. */
function flip(images: TensorLike, axis: number): Tensor {
  const input = convertToTensor(images);
  const rule = 'images must have a height, a width and channels';
  const { rank } = input.shape;
  if (rank !== null && rank < 3) throw argumentError(`${rule}, got shape ${input.shape}`);
  const checked =
    rank === null ? asserting(input, op('GreaterEqual', [[op('Rank', [input])], 3]), [rule]) : input;
  return op('ReverseV2', [checked, [axis]]);
}

/** Mirrors the width. */
export function flipLeftRight(images: TensorLike): Tensor {
  return flip(images, -2);
}

/** Mirrors the height. */
export function flipUpDown(images: TensorLike): Tensor {
  return flip(images, -3);
}

function withChannels(images: TensorLike, count: number): Tensor {
  const input = convertToTensor(images);
  const rule = `the last axis of the images must have size ${count}`;
  const channels = dimOf(input, -1);
  if (channels === count) return input;
  if (typeof channels === 'number') throw argumentError(`${rule}, got shape ${input.shape}`);
  return asserting(input, op('Equal', [channels, [count]]), [`${rule}, got`, channels]);
}

/** Applies a function on float32 colours to any images. An integer dtype's greatest value stands for 1. */
function inFloat32(images: Tensor, apply: (colours: Tensor) => Tensor): Tensor {
  const dtype = dtypeOf(images);
  if (isFloating(dtype)) return cast(apply(cast(images, 'float32')), dtype);
  if (!isInteger(dtype)) throw argumentError(`images must be floats or integers, got ${dtype}`);
  const [least, greatest] = integerRange(dtype).map(Number);
  // The added half keeps a level that rounding left just short from being cut down to the one below.
  const levels = mul(apply(mul(cast(images, 'float32'), 1 / greatest)), greatest + 0.5);
  // From 32 bits on, float32 would round the greatest value up, out of the range.
  const top = Math.min(greatest, (greatest + 1) * (1 - 2 ** -24));
  return cast(clipByValue(levels, least, top), dtype);
}

/** ITU-R BT.601 luma, to the digits that TensorFlow uses. */
const LUMA = [0.2989, 0.587, 0.114];

/** One channel of luma from three of colour, in the same dtype. */
export function rgbToGrayscale(images: TensorLike): Tensor {
  return inFloat32(withChannels(images, 3), (colours) => sum(mul(colours, LUMA), -1, true));
}

/** Three equal channels from one. */
export function grayscaleToRGB(images: TensorLike): Tensor {
  const grey = withChannels(images, 1);
  return op('ConcatV2', [grey, grey, grey, -1]);
}

/** Hue, saturation and value from colours in [0, 1]. */
export function rgbToHSV(images: TensorLike): Tensor {
  return op('RGBToHSV', [images]);
}

/** Undoes `rgbToHSV`. */
export function hsvToRGB(images: TensorLike): Tensor {
  return op('HSVToRGB', [images]);
}

/** Scales each pixel's distance from the mean of its channel. Integers stop at the ends of their range. */
export function adjustContrast(images: TensorLike, factor: TensorLike): Tensor {
  return inFloat32(convertToTensor(images), (colours) => op('AdjustContrastv2', [colours, factor]));
}
