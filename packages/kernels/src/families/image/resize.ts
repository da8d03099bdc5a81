// Resizing a batch of images, and its gradients.
import { nearestPixel, type ResizeAttrs, type ResizeAxis, resizeAxis } from '@tensorweave/op-defs';
import {
  allocate,
  checkTensorSize,
  type DType,
  formatDims,
  invalidArgument,
  sameDims,
  sizeOf,
  type Tensor,
} from '@tensorweave/tensor';
import {
  area,
  cubic,
  type Interpolation,
  interpolateImages,
  linear,
  nearest,
  resampleImages,
  resampling,
  reversed,
} from '../../algorithms/resample.js';
import type { Kernel, KernelTable } from '../../kernel.js';
import { takeBlocks } from '../../support/move.js';
import { indicesOf, intsOf, numbersOf, requireDims, requireRank } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';

/** The height and width that an input holds. */
export function sidesFrom(size: Tensor, what: string): number[] {
  requireDims(size, [2], what);
  const sides = intsOf(size);
  if (sides.every((side) => side > 0)) return sides;
  throw invalidArgument(`${what} must be positive, got ${formatDims(sides)}`);
}

function resizedDims(images: Tensor, size: Tensor, dtype: DType): number[] {
  const [batch, , , channels] = requireRank(images, 4, 'the images');
  const dims = [batch, ...sidesFrom(size, 'size'), channels];
  checkTensorSize(dtype, sizeOf(dims));
  return dims;
}

function axesOf(input: readonly number[], output: readonly number[], attrs: ResizeAttrs): ResizeAxis[] {
  if (attrs.align_corners && attrs.half_pixel_centers)
    throw invalidArgument('align_corners and half_pixel_centers cannot both be true');
  if (input.includes(0, 1))
    throw invalidArgument(`an image must have pixels and channels, got shape ${formatDims(input)}`);
  return [1, 2].map((axis) => resizeAxis(input[axis], output[axis], attrs));
}

export function resizeImages(
  interpolation: Interpolation,
  [images, size]: readonly Tensor[],
  attrs: ResizeAttrs,
  dtype: DType = 'float32',
): Tensor {
  const dims = resizedDims(images, size, dtype);
  const axes = axesOf(images.dims, dims, attrs);
  if (images.size === 0) return zeros(dtype, dims);
  const pixels = indicesOf(images);
  if (interpolation === linear)
    return fromNumbers(dtype, dims, interpolateImages(pixels, axes[0], axes[1], dims[3]));
  const [rows, columns] = axes.map((axis) => resampling(axis, interpolation));
  return fromNumbers(dtype, dims, resampleImages(pixels, rows, columns, dims[3]));
}

/** Takes the gradient of resized images back to images of `dims`. */
function resizeGradient(
  interpolation: Interpolation,
  gradient: Tensor,
  { dtype, dims }: Pick<Tensor, 'dtype' | 'dims'>,
  attrs: ResizeAttrs,
): Tensor {
  const axes = axesOf(dims, gradient.dims, attrs);
  if (gradient.size === 0) return zeros(dtype, dims);
  const [rows, columns] = axes.map((axis) => reversed(resampling(axis, interpolation)));
  return fromNumbers(dtype, dims, resampleImages(numbersOf(gradient), rows, columns, dims[3]));
}

const resizeGrad =
  (interpolation: Interpolation): Kernel<ResizeAttrs> =>
  ([gradient, original], attrs) => {
    const [batch, , , channels] = requireRank(original, 4, 'original_image');
    const [, height, width] = requireRank(gradient, 4, 'grads');
    requireDims(gradient, [batch, height, width, channels], 'grads');
    return resizeGradient(interpolation, gradient, original, attrs);
  };

export const imageResizeKernels: KernelTable = {
  ResizeBilinear: (inputs, attrs) => resizeImages(linear, inputs, attrs),
  ResizeBicubic: (inputs, attrs) => resizeImages(cubic, inputs, attrs),
  ResizeArea: (inputs, attrs) => resizeImages(area, inputs, attrs),
  ResizeBilinearGrad: resizeGrad(linear),
  ResizeBicubicGrad: resizeGrad(cubic),

  ResizeNearestNeighbor([images, size], attrs) {
    const dims = resizedDims(images, size, images.dtype);
    const [rows, columns] = axesOf(images.dims, dims, attrs);
    if (sameDims(dims, images.dims)) return images;
    const pixels = allocate('int32', sizeOf(dims.slice(0, 3)));
    for (let image = 0, to = 0; image < dims[0]; image++) {
      for (let y = 0; y < rows.output; y++) {
        const row = (image * rows.input + nearestPixel(rows, y)) * columns.input;
        for (let x = 0; x < columns.output; x++) pixels[to++] = row + nearestPixel(columns, x);
      }
    }
    return takeBlocks(images, dims, pixels, dims[3]);
  },

  ResizeNearestNeighborGrad([gradient, size], attrs) {
    const { dtype } = gradient;
    return resizeGradient(nearest, gradient, { dtype, dims: resizedDims(gradient, size, dtype) }, attrs);
  },
};
