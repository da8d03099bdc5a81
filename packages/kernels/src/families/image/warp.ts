// Projective transforms of images. Coordinates are worked in float32, since a last bit can decide which pixel is read.
import { allocate, invalidArgument, isInteger, sizeOf } from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { indicesOf, intsOf, numbersOf, requireDims, requireRank, scalarOf } from '../../support/operands.js';
import { fromNumbers, scalar } from '../../support/results.js';
import { roundHalfAway } from '../../support/rounding.js';

const { floor, fround, max, min, trunc } = Math;

const clamp = (x: number, size: number): number => min(max(x, 0), size - 1);

/** For each `fill_mode`, where a coordinate outside `[0, size - 1]` reads. */
const FILL_MODES: Record<string, ((x: number, size: number) => number) | undefined> = {
  CONSTANT: (x) => x,
  NEAREST: clamp,
  REFLECT(x, size) {
    const folded = x % (2 * size);
    if (x < 0) return clamp(fround(folded < -size ? folded + 2 * size : -folded - 1), size);
    return clamp(fround(folded < size ? folded : 2 * size - folded - 1), size);
  },
  // TensorFlow counts the periods in steps of `size - 1`.
  WRAP: (x, size) =>
    size > 1 ? clamp(fround(x - size * (trunc(fround(x / (size - 1))) - Number(x < 0))), size) : 0,
};

const affine = (a: number, x: number, b: number, y: number, c: number): number =>
  fround(fround(fround(a * x) + fround(b * y)) + c);

/** Output pixel (x, y) reads ((a0 x + a1 y + a2) / k, (b0 x + b1 y + b2) / k), where k = c0 x + c1 y + 1. */
const projectiveTransform: Kernel<{ interpolation: string; fill_mode: string }> = (
  [images, transforms, outputShape, fillValue],
  { interpolation, fill_mode },
  context,
) => {
  const outside = FILL_MODES[fill_mode];
  if (!outside)
    throw invalidArgument(`fill_mode must be one of ${Object.keys(FILL_MODES)}, got "${fill_mode}"`);
  if (interpolation !== 'NEAREST' && interpolation !== 'BILINEAR')
    throw invalidArgument(`interpolation must be NEAREST or BILINEAR, got "${interpolation}"`);
  const [batch, height, width, channels] = requireRank(images, 4, 'the images');
  requireDims(transforms, [transforms.dims[0] === 1 ? 1 : batch, 8], 'transforms');
  requireDims(outputShape, [2], 'output_shape');
  const [rows, columns] = intsOf(outputShape);
  if (rows <= 0 || columns <= 0)
    throw invalidArgument(`output_shape must be positive, got [${rows},${columns}]`);
  const given = fillValue ? scalarOf(fillValue, 'fill_value') : 0;
  const [fill] = indicesOf(scalar(images.dtype, isInteger(images.dtype) ? trunc(given) : given));
  const dims = [batch, rows, columns, channels];
  const [pixels, result] = [indicesOf(images), allocate('float64', sizeOf(dims)).fill(fill)];
  const inside = (x: number, size: number): number => (x < 0 || x > size - 1 ? outside(x, size) : x);
  const mix = (a: number, b: number, share: number): number =>
    fround(fround(fround(1 - share) * a) + fround(share * b));

  for (let image = 0, to = 0; to < result.length; image++) {
    const [a0, a1, a2, b0, b1, b2, c0, c1] = numbersOf(transforms).subarray((8 * image) % transforms.size);
    const read = (y: number, x: number, channel: number): number =>
      y >= 0 && y < height && x >= 0 && x < width
        ? pixels[((image * height + y) * width + x) * channels + channel]
        : fill;
    for (let row = 0; row < rows; row++) {
      context.checkDeadline();
      for (let column = 0; column < columns; column++, to += channels) {
        const k = affine(c0, column, c1, row, 1);
        if (k === 0) continue;
        const x = inside(fround(affine(a0, column, a1, row, a2) / k), width);
        const y = inside(fround(affine(b0, column, b1, row, b2) / k), height);
        const left = floor(x);
        const top = floor(y);
        for (let c = 0; c < channels; c++) {
          result[to + c] =
            interpolation === 'NEAREST'
              ? read(roundHalfAway(y), roundHalfAway(x), c)
              : mix(
                  mix(read(top, left, c), read(top, left + 1, c), x - left),
                  mix(read(top + 1, left, c), read(top + 1, left + 1, c), x - left),
                  y - top,
                );
        }
      }
    }
  }
  return fromNumbers(images.dtype, dims, isInteger(images.dtype) ? result.map(trunc) : result);
};

export const imageWarpKernels: KernelTable = {
  ImageProjectiveTransformV2: projectiveTransform,
  ImageProjectiveTransformV3: projectiveTransform,
};
