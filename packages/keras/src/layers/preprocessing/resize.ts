// Resizing and cropping, as `tf.image.resize` and Keras's functions around it do them.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { moveAxes } from '../operations/numpy.js';
import { toDType } from '../operations/promotion.js';
import { dimOf, op, rankOf, type Size } from '../support.js';

export type Extent = readonly [height: Size, width: Size];

/** Applies a function on `[batch, height, width, channels]` to images that may have channels first, or no batch. */
export function onImages(
  x: Tensor,
  dataFormat: string | undefined,
  apply: (images: Tensor) => Tensor,
): Tensor {
  if (/first/i.test(dataFormat ?? ''))
    return moveAxes(onImages(moveAxes(x, -3, -1), undefined, apply), -1, -3);
  if (rankOf(x) === 3) return tf.squeeze(apply(tf.expandDims(x, 0)), 0);
  if (rankOf(x) === 4) return apply(x);
  throw invalidArgument(`it takes an image or a batch of them, got shape ${x.shape}`);
}

/** The height and the width, as a vector. */
export const extentOf = (images: Tensor): Tensor => toDType([dimOf(images, 1), dimOf(images, 2)], 'int32');

const FILTERS: Readonly<Record<string, string>> = { bilinear: 'triangle', bicubic: 'keyscubic' };

/** Gives float32, but for the method `nearest`. */
export function resize(
  images: Tensor,
  extent: Extent | Tensor,
  method = 'bilinear',
  antialias = false,
): Tensor {
  const size = toDType(extent, 'int32');
  if (method === 'nearest') return tf.image.resizeNearestNeighbor(images, size, false, true);
  if (method === 'area') return op('ResizeArea', [images, size]);
  if (method === 'bilinear' && !antialias) return tf.image.resizeBilinear(images, size, false, true);
  if (method === 'bicubic' && !antialias) return tf.image.resizeBicubic(images, size, false, true);
  const scale = tf.div(tf.cast(size, 'float32'), tf.cast(extentOf(images), 'float32'));
  return op('ScaleAndTranslate', [images, size, scale, [0, 0]], {
    kernel_type: FILTERS[method] ?? method,
    antialias,
  });
}

/** `start` and `size` are vectors of a height and a width. */
export function crop(images: Tensor, start: Tensor, size: Tensor): Tensor {
  const cropped = tf.slice(images, tf.concat([[0], start, [0]]), tf.concat([[-1], size, [-1]]));
  return tf.ensureShape(cropped, [images.shape.dim(0), null, null, images.shape.dim(3)]);
}

export const centreCrop = (images: Tensor, size: Tensor): Tensor =>
  crop(images, tf.floorDiv(tf.sub(extentOf(images), size), 2), size);

export function padImages(images: Tensor, before: Tensor, after: Tensor, value = 0): Tensor {
  const padded = tf.pad(images, tf.concat([[[0, 0]], tf.stack([before, after], 1), [[0, 0]]]), value);
  return tf.ensureShape(padded, [images.shape.dim(0), null, null, images.shape.dim(3)]);
}

/** The height that the width has at the target's aspect ratio, and the width that the height has. */
function atAspectRatio(images: Tensor, target: Extent): Tensor {
  const sides = toDType(target, 'int32');
  return tf.floorDiv(tf.mul(tf.reverse(extentOf(images), 0), sides), tf.reverse(sides, 0));
}

/** The largest part of the images that has the target's aspect ratio. */
export const fittingExtent = (images: Tensor, target: Extent): Tensor =>
  tf.maximum(tf.minimum(extentOf(images), atAspectRatio(images, target)), 1);

export interface Resizing {
  readonly interpolation?: string | undefined;
  readonly antialias?: boolean | undefined;
  /** How the aspect ratio is kept, if it is. */
  readonly fit?: 'crop' | 'pad' | undefined;
  readonly fillValue?: number | undefined;
}

export function resizeToFit(images: Tensor, target: Extent, options: Resizing): Tensor {
  const { interpolation, antialias, fit, fillValue } = options;
  const margins = (): Tensor =>
    tf.floorDiv(tf.relu(tf.sub(atAspectRatio(images, target), extentOf(images))), 2);
  const fitted =
    fit === 'crop'
      ? centreCrop(images, fittingExtent(images, target))
      : fit === 'pad'
        ? padImages(images, margins(), margins(), fillValue)
        : images;
  return resize(fitted, target, interpolation, antialias);
}

/** Crops the target at the corner that `place` picks, given the room to spare. Images that are too small are enlarged. */
export function cropOrEnlarge(
  images: Tensor,
  target: readonly [number, number],
  place?: (room: Tensor) => Tensor,
): Tensor {
  const wanted = toDType(target, 'int32');
  const fits = tf.all(tf.lessEqual(wanted, extentOf(images)));
  const size = tf.where(fits, wanted, fittingExtent(images, target));
  const cropped = place
    ? crop(images, place(tf.sub(extentOf(images), size)), size)
    : centreCrop(images, size);
  const isLargeEnough = target.every((side, i) => side <= (images.shape.dim(i + 1) ?? 0));
  return isLargeEnough
    ? tf.ensureShape(cropped, [null, ...target, null])
    : tf.cast(resize(cropped, target), images.dtype);
}
