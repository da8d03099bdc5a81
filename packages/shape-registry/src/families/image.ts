// Resizing, cropping, colour, patches, box selection and decoding.
import {
  dilationWindow,
  mergeDims,
  patchWindow,
  poolingWindow,
  windowOutputDims,
} from '@tensorweave/op-defs';
import { type Dim, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { productOfDims, withMinRank, withRank } from '../vocabulary.js';
import { shapeFromInput } from './convolution.js';

function requireScalars(shapes: readonly TensorShape[], what: string): void {
  for (const shape of shapes) withRank(shape, 0, what);
}

/** The `length` sizes that an input holds. One that is negative is left for the kernel to refuse. */
function sizesAt(c: InferenceContext<unknown>, index: number, length: number, what: string): Dim[] {
  mergeDims(withRank(c.input(index), 1, what)[0], length, `the length of ${what} and the count of sizes`);
  const sizes = c.partialInts(index) ?? new Array<Dim>(length).fill(null);
  return sizes.map((size) => (size !== null && size < 0 ? null : size));
}

export function resizedDims(c: InferenceContext<unknown>, sizeInput = 1): Dim[] {
  const [batch, , , channels] = withRank(c.input(0), 4, 'the images');
  return [batch, ...sizesAt(c, sizeInput, 2, 'size'), channels];
}

const resize: ShapeFunction<unknown> = (c) => [resizedDims(c)];

const resizeGrad: ShapeFunction<unknown> = (c) => [withRank(c.input(1), 4, 'original_image')];

const colorSpace: ShapeFunction<unknown> = (c) => {
  const dims = withMinRank(c.input(0), 1, 'the images');
  return [
    dims && [...dims.slice(0, -1), mergeDims(c.input(0).dim(-1), 3, 'the channels and those of a colour')],
  ];
};

const adjustColor: ShapeFunction<unknown> = (c) => [withMinRank(c.input(0), 3, 'the images')];

/** The number of boxes, from a list of them and a list with an item for each. */
function boxCount(boxes: TensorShape, perBox: TensorShape, what: string): Dim {
  const [count, coordinates] = withRank(boxes, 2, 'boxes');
  mergeDims(coordinates, 4, 'the last dim of boxes and the coordinates of a box');
  return mergeDims(count, withRank(perBox, 1, what)[0], `the lengths of boxes and ${what}`);
}

/** The shape of the selected indices. */
function selection(c: InferenceContext<object>): Dim[] {
  boxCount(c.input(0), c.input(1), 'scores');
  requireScalars(c.inputs.slice(2), 'max_output_size and each threshold');
  const isPadded = 'pad_to_max_output_size' in c.attrs && c.attrs.pad_to_max_output_size;
  const size = isPadded ? c.int(2) : undefined;
  if (size !== undefined && size < 0)
    throw invalidArgument(`max_output_size must not be negative, got ${size}`);
  return [size ?? null];
}

/** 0 asks for as many channels as the file has. */
function decodedChannels({ channels }: { channels: number }): Dim {
  if (channels < 0) throw invalidArgument(`channels must not be negative, got ${channels}`);
  return channels || null;
}

const decodeStill: ShapeFunction<{ channels: number }> = (c) => {
  withRank(c.input(0), 0, 'contents');
  return [[null, null, decodedChannels(c.attrs)]];
};

const transform: ShapeFunction<unknown> = (c) => [resizedDims(c, 2)];

export const imageShapes: ShapeTable = {
  ResizeArea: resize,
  ResizeBicubic: resize,
  ResizeBilinear: resize,
  ResizeNearestNeighbor: resize,
  ResizeNearestNeighborGrad: resize,
  ResizeBicubicGrad: resizeGrad,
  ResizeBilinearGrad: resizeGrad,
  ScaleAndTranslate: resize,
  ScaleAndTranslateGrad: resizeGrad,
  ImageProjectiveTransformV2: transform,
  ImageProjectiveTransformV3: transform,
  CropAndResizeGradImage: shapeFromInput(3, 4),
  CropAndResizeGradBoxes: (c) => [[boxCount(c.input(2), c.input(3), 'box_ind'), 4]],
  RGBToHSV: colorSpace,
  HSVToRGB: colorSpace,
  AdjustHue: adjustColor,
  AdjustSaturation: adjustColor,
  Dilation2DBackpropInput: unchangedShape,
  Dilation2DBackpropFilter: (c) => [c.input(1)],
  NonMaxSuppression: (c) => [selection(c)],
  NonMaxSuppressionV2: (c) => [selection(c)],
  NonMaxSuppressionV3: (c) => [selection(c)],
  NonMaxSuppressionV4: (c) => [selection(c), []],
  NonMaxSuppressionV5: (c) => [selection(c), selection(c), []],
  DecodeBmp: decodeStill,
  DecodeJpeg: decodeStill,
  DecodePng: decodeStill,

  AdjustContrastv2(c) {
    withRank(c.input(1), 0, 'contrast_factor');
    return adjustColor(c);
  },

  CropAndResize(c) {
    const channels = withRank(c.input(0), 4, 'the images')[3];
    return [[boxCount(c.input(1), c.input(2), 'box_ind'), ...sizesAt(c, 3, 2, 'crop_size'), channels]];
  },

  Dilation2D(c) {
    const window = dilationWindow(withRank(c.input(0), 4), withRank(c.input(1), 3, 'the filter'), c.attrs);
    return [windowOutputDims(window)];
  },

  ExtractImagePatches(c) {
    const window = patchWindow(withRank(c.input(0), 4), c.attrs);
    return [windowOutputDims(window, productOfDims([...c.attrs.ksizes, window.channels]))];
  },

  ExtractVolumePatches(c) {
    const window = poolingWindow(withRank(c.input(0), 5), { ...c.attrs, ksize: c.attrs.ksizes });
    return [windowOutputDims(window, productOfDims([...c.attrs.ksizes, window.channels]))];
  },

  NonMaxSuppressionWithOverlaps(c) {
    const [count] = withRank(c.input(1), 1, 'scores');
    c.input(0).merge([count, count]);
    requireScalars(c.inputs.slice(2), 'max_output_size and each threshold');
    return [[null]];
  },

  CombinedNonMaxSuppression(c) {
    const [boxBatch, boxes, boxClasses, coordinates] = withRank(c.input(0), 4, 'boxes');
    const [scoreBatch, scored, classes] = withRank(c.input(1), 3, 'scores');
    requireScalars(c.inputs.slice(2), 'each size and threshold');
    const batch = mergeDims(boxBatch, scoreBatch, 'the batch sizes of boxes and scores');
    mergeDims(boxes, scored, 'the box counts of boxes and scores');
    mergeDims(coordinates, 4, 'the last dim of boxes and the coordinates of a box');
    if (boxClasses !== 1) mergeDims(boxClasses, classes, 'the classes of boxes and scores');
    const [perClass = null, total = null] = [c.int(2), c.int(3)];
    if (total !== null && total <= 0) throw invalidArgument(`max_total_size must be positive, got ${total}`);
    const ofAllClasses = c.attrs.pad_per_class ? productOfDims([perClass, classes]) : total;
    if (ofAllClasses !== null && ofAllClasses < 0)
      throw invalidArgument(`max_output_size_per_class must be positive, got ${perClass}`);
    const size = total === null || ofAllClasses === null ? null : Math.min(total, ofAllClasses);
    return [[batch, size, 4], [batch, size], [batch, size], [batch]];
  },

  DecodeAndCropJpeg(c) {
    withRank(c.input(0), 0, 'contents');
    return [[...sizesAt(c, 1, 4, 'crop_window').slice(2), decodedChannels(c.attrs)]];
  },

  DecodeGif(c) {
    withRank(c.input(0), 0, 'contents');
    return [[null, null, null, 3]];
  },

  // An animation has one more axis.
  DecodeImage(c) {
    const still = decodeStill(c);
    return c.attrs.expand_animations ? [null] : still;
  },

  EncodeJpeg(c) {
    withRank(c.input(0), 3, 'the image');
    return [[]];
  },

  EncodePng: (c) => [withMinRank(c.input(0), 3, 'the image')?.slice(0, -3) ?? null],
};
