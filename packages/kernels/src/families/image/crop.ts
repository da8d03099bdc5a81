// CropAndResize and its gradients. A box is [top, left, bottom, right], as fractions of its image.
import {
  allocate,
  formatDims,
  invalidArgument,
  sizeOf,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { dimsFrom, indicesOf, numbersOf, requireDims, requireRank } from '../../support/operands.js';
import { fromNumbers } from '../../support/results.js';
import { sidesFrom } from './resize.js';

const { fround } = Math;

/** The distance between a crop's `count` rows or columns, given the box's extent and the image's last index. */
type Step = (extent: number, last: number, count: number) => number;

// TensorFlow's kernels round in different orders, and the last bit decides whether a sample on an edge is inside.
const cropStep: Step = (extent, last, count) => fround(fround(extent * last) / (count - 1));
const boxGradientStep: Step = (extent, last, count) => fround(extent * fround(last / (count - 1)));

/** Where a crop's row or column `index` of `count` lies in its image. The last sum is a fused multiply-add. */
function sourceOf(
  step: Step,
  start: number,
  end: number,
  size: number,
  index: number,
  count: number,
): number {
  if (count === 1) return fround(0.5 * fround(start + end) * (size - 1));
  return fround(start * (size - 1) + fround(index * step(fround(end - start), size - 1, count)));
}

/** One pixel of a crop, and the four of the image around it. Positions are those of the first channel. */
interface Sample {
  box: number;
  row: number;
  column: number;
  at: number;
  topLeft: number;
  topRight: number;
  bottomLeft: number;
  bottomRight: number;
  /** How far the sample is from the top pixels toward the bottom ones, and from the left toward the right. */
  down: number;
  across: number;
}

/** The dims of the crops, after checking the boxes against the images. */
function cropDims(
  images: readonly number[],
  boxes: Tensor,
  boxImages: Tensor,
  sides: readonly number[],
): number[] {
  if (images.length !== 4 || images[1] === 0 || images[2] === 0)
    throw invalidArgument(`the images must have rank 4 and some pixels, got shape ${formatDims(images)}`);
  if (boxes.size === 0 && boxImages.size === 0) return [0, ...sides, images[3]];
  const [count] = requireRank(boxes, 2, 'boxes');
  requireDims(boxes, [count, 4], 'boxes');
  requireDims(boxImages, [count], 'box_ind');
  if (!numbersOf(boxes).every(Number.isFinite)) throw invalidArgument('the boxes must be finite');
  for (const image of numbersOf(boxImages)) {
    if (image < 0 || image >= images[0])
      throw new TensorweaveError('OUT_OF_RANGE', `box_ind must be in [0, ${images[0]}), got ${image}`);
  }
  return [count, ...sides, images[3]];
}

/** Visits the crops' pixels that lie inside their images. The sample is one object, changed between visits. */
function forEachSample(
  [, height, width, channels]: readonly number[],
  [count, rows, columns]: readonly number[],
  [boxes, boxImages]: readonly Tensor[],
  { method, step = cropStep }: { method: string; step?: Step },
  visit: (sample: Readonly<Sample>) => void,
): void {
  if (channels === 0) return;
  const snap = method === 'nearest' ? Math.round : fround;
  const sample: Sample = {
    box: 0,
    row: 0,
    column: 0,
    at: 0,
    topLeft: 0,
    topRight: 0,
    bottomLeft: 0,
    bottomRight: 0,
    down: 0,
    across: 0,
  };
  for (sample.box = 0; sample.box < count; sample.box++) {
    const [top, left, bottom, right] = numbersOf(boxes).subarray(4 * sample.box);
    const firstRow = numbersOf(boxImages)[sample.box] * height;
    for (sample.row = 0; sample.row < rows; sample.row++) {
      const exactY = sourceOf(step, top, bottom, height, sample.row, rows);
      if (!(exactY >= 0 && exactY <= height - 1)) continue;
      const y = snap(exactY);
      const [above, below] = [(firstRow + Math.floor(y)) * width, (firstRow + Math.ceil(y)) * width];
      sample.down = y - Math.floor(y);
      for (sample.column = 0; sample.column < columns; sample.column++) {
        const exactX = sourceOf(step, left, right, width, sample.column, columns);
        if (!(exactX >= 0 && exactX <= width - 1)) continue;
        const x = snap(exactX);
        sample.at = ((sample.box * rows + sample.row) * columns + sample.column) * channels;
        sample.topLeft = (above + Math.floor(x)) * channels;
        sample.topRight = (above + Math.ceil(x)) * channels;
        sample.bottomLeft = (below + Math.floor(x)) * channels;
        sample.bottomRight = (below + Math.ceil(x)) * channels;
        sample.across = x - Math.floor(x);
        visit(sample);
      }
    }
  }
}

const lerp = (from: number, to: number, fraction: number): number =>
  fraction === 0 ? from : from + (to - from) * fraction;

/** The dims of the crops that `gradient` must be the gradient of. */
function gradientDims(
  gradient: Tensor,
  images: readonly number[],
  [boxes, boxImages]: readonly Tensor[],
): number[] {
  const dims = cropDims(images, boxes, boxImages, requireRank(gradient, 4, 'grads').slice(1, 3));
  requireDims(gradient, dims, 'grads');
  return dims;
}

export const imageCropKernels: KernelTable = {
  CropAndResize([images, boxes, boxImages, cropSize], { method, extrapolation_value }) {
    const dims = cropDims(images.dims, boxes, boxImages, sidesFrom(cropSize, 'crop_size'));
    const input = indicesOf(images);
    const crops = allocate('float32', sizeOf(dims)).fill(extrapolation_value);
    forEachSample(images.dims, dims, [boxes, boxImages], { method }, (sample) => {
      for (let c = 0; c < dims[3]; c++) {
        const top = lerp(input[sample.topLeft + c], input[sample.topRight + c], sample.across);
        const bottom = lerp(input[sample.bottomLeft + c], input[sample.bottomRight + c], sample.across);
        crops[sample.at + c] = lerp(top, bottom, sample.down);
      }
    });
    return fromNumbers('float32', dims, crops);
  },

  CropAndResizeGradImage([gradient, boxes, boxImages, imageSize], { T, method }) {
    const images = dimsFrom(imageSize, T, 'image_size');
    const dims = gradientDims(gradient, images, [boxes, boxImages]);
    const [dy, sums] = [numbersOf(gradient), allocate('float64', sizeOf(images))];
    forEachSample(images, dims, [boxes, boxImages], { method }, (sample) => {
      const { at, down, across } = sample;
      for (let c = 0; c < dims[3]; c++) {
        sums[sample.topLeft + c] += dy[at + c] * (1 - down) * (1 - across);
        sums[sample.topRight + c] += dy[at + c] * (1 - down) * across;
        sums[sample.bottomLeft + c] += dy[at + c] * down * (1 - across);
        sums[sample.bottomRight + c] += dy[at + c] * down * across;
      }
    });
    return fromNumbers(T, images, sums);
  },

  CropAndResizeGradBoxes([gradient, images, ...boxes], { method }) {
    const dims = gradientDims(gradient, images.dims, boxes);
    const [count, rows, columns, channels] = dims;
    const [, height, width] = images.dims;
    const [dy, input, sums] = [numbersOf(gradient), indicesOf(images), allocate('float64', 4 * count)];
    forEachSample(images.dims, dims, boxes, { method, step: boxGradientStep }, (sample) => {
      let byY = 0;
      let byX = 0;
      for (let c = 0; c < channels; c++) {
        const topLeft = input[sample.topLeft + c];
        const topRight = input[sample.topRight + c];
        const bottomLeft = input[sample.bottomLeft + c];
        const bottomRight = input[sample.bottomRight + c];
        byY += dy[sample.at + c] * lerp(bottomLeft - topLeft, bottomRight - topRight, sample.across);
        byX += dy[sample.at + c] * lerp(topRight - topLeft, bottomRight - bottomLeft, sample.down);
      }
      // A sample moves with each edge of its box by how near it is to that edge.
      const towardBottom = rows > 1 ? sample.row / (rows - 1) : 0.5;
      const towardRight = columns > 1 ? sample.column / (columns - 1) : 0.5;
      sums[4 * sample.box] += byY * (height - 1) * (1 - towardBottom);
      sums[4 * sample.box + 1] += byX * (width - 1) * (1 - towardRight);
      sums[4 * sample.box + 2] += byY * (height - 1) * towardBottom;
      sums[4 * sample.box + 3] += byX * (width - 1) * towardRight;
    });
    return fromNumbers('float32', [count, 4], sums);
  },
};
