// Colour spaces and colour adjustments. A hue is a fraction of a turn, starting from red.
import { invalidArgument, type NumberArray, type Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { numbersOf, requireMinRank, scalarOf } from '../../support/operands.js';
import { fromNumbers, resultsFor } from '../../support/results.js';

/** Writes a pixel's three new channels at `at`. */
type Recolor = (first: number, second: number, third: number, output: NumberArray, at: number) => void;

function mapColors(images: Tensor, minRank: number, recolor: Recolor): Tensor {
  if (requireMinRank(images, minRank, 'the images').at(-1) !== 3)
    throw invalidArgument(`the images must have 3 channels, got shape ${images.shape}`);
  const [input, output] = [numbersOf(images), resultsFor(images)];
  for (let at = 0; at < input.length; at += 3) recolor(input[at], input[at + 1], input[at + 2], output, at);
  return fromNumbers(images.dtype, images.dims, output);
}

function hueOf(red: number, green: number, blue: number): number {
  const max = Math.max(red, green, blue);
  const range = max - Math.min(red, green, blue);
  if (!(range > 0)) return 0;
  const sixths =
    red === max
      ? (green - blue) / range
      : green === max
        ? 2 + (blue - red) / range
        : 4 + (red - green) / range;
  return sixths < 0 ? sixths / 6 + 1 : sixths / 6;
}

function saturationOf(red: number, green: number, blue: number): number {
  const max = Math.max(red, green, blue);
  return max > 0 ? (max - Math.min(red, green, blue)) / max : 0;
}

const clampToUnit = (x: number): number => Math.min(1, Math.max(0, x));

/** Writes the colour of this hue whose channels span from `low` to `high`. */
function writeRgb(hue: number, low: number, high: number, output: NumberArray, at: number): void {
  output[at] = low + (high - low) * clampToUnit(Math.abs(6 * hue - 3) - 1);
  output[at + 1] = low + (high - low) * clampToUnit(2 - Math.abs(6 * hue - 2));
  output[at + 2] = low + (high - low) * clampToUnit(2 - Math.abs(6 * hue - 4));
}

export const imageColorKernels: KernelTable = {
  RGBToHSV: ([images]) =>
    mapColors(images, 1, (red, green, blue, output, at) => {
      output[at] = hueOf(red, green, blue);
      output[at + 1] = saturationOf(red, green, blue);
      output[at + 2] = Math.max(red, green, blue);
    }),

  HSVToRGB: ([images]) =>
    mapColors(images, 1, (hue, saturation, value, output, at) =>
      writeRgb(hue, (1 - saturation) * value, value, output, at),
    ),

  AdjustHue([images, delta]) {
    const turn = scalarOf(delta, 'delta');
    return mapColors(images, 3, (red, green, blue, output, at) => {
      const hue = hueOf(red, green, blue) + turn;
      writeRgb(hue - Math.floor(hue), Math.min(red, green, blue), Math.max(red, green, blue), output, at);
    });
  },

  AdjustSaturation([images, scale]) {
    const factor = scalarOf(scale, 'scale');
    return mapColors(images, 3, (red, green, blue, output, at) => {
      const value = Math.max(red, green, blue);
      const saturation = clampToUnit(factor * saturationOf(red, green, blue));
      writeRgb(hueOf(red, green, blue), (1 - saturation) * value, value, output, at);
    });
  },

  // Scales each channel of each image about its mean.
  AdjustContrastv2([images, contrastFactor]) {
    const [height, width, channels] = requireMinRank(images, 3, 'the images').slice(-3);
    const factor = scalarOf(contrastFactor, 'contrast_factor');
    const [input, output] = [numbersOf(images), resultsFor(images)];
    const imageSize = height * width * channels;
    for (let image = 0; image < input.length; image += imageSize) {
      for (let first = image; first < image + channels; first++) {
        let sum = 0;
        for (let i = first; i < image + imageSize; i += channels) sum += input[i];
        const mean = sum / (height * width);
        for (let i = first; i < image + imageSize; i += channels)
          output[i] = (input[i] - mean) * factor + mean;
      }
    }
    return fromNumbers(images.dtype, images.dims, output);
  },
};
