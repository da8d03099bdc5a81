// Resizes images, one axis at a time.
import { nearestPixel, type ResizeAxis, resizeSource } from '@tensorweave/op-defs';
import { allocate, type NumberArray } from '@tensorweave/tensor';
import { roundHalfToEven } from '../support/rounding.js';

const { fround } = Math;

/** Says which input pixels an output pixel is the weighted sum of. Pixels past an edge stand for the edge. */
export type Interpolation = (
  axis: ResizeAxis,
  output: number,
  use: (pixel: number, weight: number) => void,
) => void;

export const nearest: Interpolation = (axis, output, use) => use(nearestPixel(axis, output), 1);

export const linear: Interpolation = (axis, output, use) => {
  const source = resizeSource(axis, output);
  const fraction = source - Math.floor(source);
  use(Math.floor(source), 1 - fraction);
  if (fraction > 0) use(Math.ceil(source), fraction);
};

/** TensorFlow looks cubic weights up in a table with this many steps between two pixels. */
const CUBIC_STEPS = 1024;

/** Keys's cubic convolution kernel. */
function cubicWeight(distance: number, a: number): number {
  return distance <= 1
    ? ((a + 2) * distance - (a + 3)) * distance * distance + 1
    : ((a * distance - 5 * a) * distance + 8 * a) * distance - 4 * a;
}

/** With half-pixel centers, pixels past an edge are left out and the others are weighted up. */
export const cubic: Interpolation = (axis, output, use) => {
  const source = resizeSource(axis, output);
  const base = Math.floor(source);
  const fraction = roundHalfToEven(fround(source - base) * CUBIC_STEPS) / CUBIC_STEPS;
  const pixels = [base - 1, base, base + 1, base + 2].filter(
    (pixel) => !axis.half_pixel_centers || (pixel >= 0 && pixel < axis.input),
  );
  const a = axis.half_pixel_centers ? -0.5 : -0.75;
  const weights = pixels.map((pixel) => cubicWeight(Math.abs(pixel - base - fraction), a));
  const total = axis.half_pixel_centers ? weights.reduce((sum, weight) => sum + weight, 0) : 1;
  for (const [i, pixel] of pixels.entries()) use(pixel, weights[i] / total);
};

/** Weights each pixel by how much of it the output pixel covers. */
export const area: Interpolation = ({ scale }, output, use) => {
  const [start, end] = [fround(output * scale), fround((output + 1) * scale)];
  for (let pixel = Math.floor(start); pixel < end; pixel++) {
    const isInside = pixel < start && pixel + 1 > end;
    use(pixel, isInside ? 1 : (Math.min(pixel + 1, end) - Math.max(pixel, start)) / scale);
  }
};

/** A sparse matrix: entry `i` adds `weights[i]` of pixel `sources[i]` to pixel `targets[i]`. */
export interface Resampling {
  readonly sourceCount: number;
  readonly targetCount: number;
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float64Array;
}

export function resampling(axis: ResizeAxis, interpolation: Interpolation): Resampling {
  // An interpolation takes four pixels at most, or those that it covers and a part of one at each end.
  const capacity = 4 * axis.output + axis.input;
  const weights = allocate('float64', capacity);
  const [sources, targets] = [allocate('int32', capacity), allocate('int32', capacity)];
  let count = 0;
  for (let output = 0; output < axis.output; output++) {
    interpolation(axis, output, (pixel, weight) => {
      sources[count] = Math.max(0, Math.min(pixel, axis.input - 1));
      targets[count] = output;
      weights[count++] = weight;
    });
  }
  return {
    sourceCount: axis.input,
    targetCount: axis.output,
    sources,
    targets,
    weights: weights.subarray(0, count),
  };
}

/** The transposed matrix, which takes gradients back. */
export function reversed({ sourceCount, targetCount, sources, targets, weights }: Resampling): Resampling {
  return { sourceCount: targetCount, targetCount: sourceCount, sources: targets, targets: sources, weights };
}

/** Resamples the axis whose pixels are `run` elements apart. */
function resampleAxis(input: NumberArray, matrix: Resampling, run: number): Float64Array {
  const { sourceCount, targetCount, sources, targets, weights } = matrix;
  const lines = input.length / (sourceCount * run);
  const output = allocate('float64', lines * targetCount * run);
  for (let line = 0; line < lines; line++) {
    for (let entry = 0; entry < weights.length; entry++) {
      const from = (line * sourceCount + sources[entry]) * run;
      const to = (line * targetCount + targets[entry]) * run;
      const weight = weights[entry];
      for (let i = 0; i < run; i++) output[to + i] += weight * input[from + i];
    }
  }
  return output;
}

/**
 * Bilinear resizing, as `a + (b - a) * fraction` along rows and then between them. That is not quite the
 * weighted sum of `linear`: next to an infinity, TensorFlow gives NaN.
 */
export function interpolateImages(
  images: NumberArray,
  rows: ResizeAxis,
  columns: ResizeAxis,
  channels: number,
): Float64Array {
  if (rows.output === rows.input && columns.output === columns.input) return Float64Array.from(images);
  const [ys, xs] = [rows, columns].map((axis) =>
    Array.from({ length: axis.output }, (_, output) => {
      const source = resizeSource(axis, output);
      const clamp = (pixel: number): number => Math.max(0, Math.min(pixel, axis.input - 1));
      return {
        low: clamp(Math.floor(source)),
        high: clamp(Math.ceil(source)),
        fraction: source - Math.floor(source),
      };
    }),
  );
  const mix = (from: number, to: number, fraction: number): number => from + (to - from) * fraction;
  const rowSize = columns.input * channels;
  const imageCount = images.length / (rows.input * rowSize);
  const output = allocate('float64', imageCount * ys.length * xs.length * channels);
  for (let image = 0, to = 0; image < imageCount; image++) {
    for (const y of ys) {
      const top = (image * rows.input + y.low) * rowSize;
      const bottom = (image * rows.input + y.high) * rowSize;
      for (const { low, high, fraction } of xs) {
        for (
          let left = low * channels, right = high * channels;
          left < (low + 1) * channels;
          left++, right++
        ) {
          const upper = mix(images[top + left], images[top + right], fraction);
          output[to++] = mix(upper, mix(images[bottom + left], images[bottom + right], fraction), y.fraction);
        }
      }
    }
  }
  return output;
}

/** Resamples a batch of channels-last images that is not empty, in the order that keeps the middle step small. */
export function resampleImages(
  images: NumberArray,
  rows: Resampling,
  columns: Resampling,
  channels: number,
): Float64Array {
  return rows.targetCount * columns.sourceCount < rows.sourceCount * columns.targetCount
    ? resampleAxis(resampleAxis(images, rows, columns.sourceCount * channels), columns, channels)
    : resampleAxis(resampleAxis(images, columns, channels), rows, columns.targetCount * channels);
}
