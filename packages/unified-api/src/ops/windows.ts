// The attrs that convolutions and pools share.
import { describe } from '../values.js';
import { argumentError } from './support.js';

export type DataFormat = 'NHWC' | 'NCHW';

/** One number for every spatial axis, or one each. */
export type PerAxis = number | readonly number[];

/**
 * `same` keeps the size, apart from strides; `valid` adds nothing. A number pads every side of the image by that
 * much, and `[before, after]` pairs, one for each axis of the input, pad each by their own.
 */
export type Padding = 'same' | 'valid' | 'SAME' | 'VALID' | number | readonly (readonly number[])[];

function withOuterAxes<Item>(spatial: readonly Item[], outer: Item, dataFormat: string): Item[] {
  return dataFormat.startsWith('NC') ? [outer, outer, ...spatial] : [outer, ...spatial, outer];
}

/** Strides, dilations or a window size for every axis of the input, as the ops take them. */
export function windowAttr(value: PerAxis, dataFormat: string): readonly number[] {
  const count = dataFormat.length - 2;
  const spatial = typeof value === 'number' ? new Array<number>(count).fill(value) : value;
  if (spatial?.length === count) return withOuterAxes(spatial, 1, dataFormat);
  if (typeof spatial === 'object' && spatial?.length === dataFormat.length) return spatial;
  throw argumentError(
    `expected one number, or one for each of the ${count} spatial axes, got ${Array.isArray(value) ? `[${value}]` : describe(value)}`,
  );
}

export function paddingAttrs(
  pad: Padding,
  dataFormat: string,
): { padding: string; explicit_paddings?: number[] } {
  if (typeof pad === 'string') return { padding: pad.toUpperCase() };
  if (pad === 0) return { padding: 'VALID' };
  const pairs =
    typeof pad === 'number'
      ? withOuterAxes(
          [
            [pad, pad],
            [pad, pad],
          ],
          [0, 0],
          dataFormat,
        )
      : pad;
  if (!Array.isArray(pairs))
    throw argumentError(`the padding must be 'same', 'valid', a number or pairs, got ${pad}`);
  return { padding: 'EXPLICIT', explicit_paddings: pairs.flat() };
}

/** TensorFlow.js's `dimRoundingMode`. TensorFlow's ops always round the size of their output down. */
export type RoundingMode = 'floor';

export function checkRoundingMode(mode: RoundingMode | undefined): void {
  if (mode && mode !== 'floor')
    throw argumentError(
      `output sizes are rounded down, got the rounding mode '${mode}'; add padding instead`,
    );
}
