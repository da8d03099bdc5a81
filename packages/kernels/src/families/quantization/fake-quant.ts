// Rounds floats to the levels of a quantized type. Every step is rounded to float32 in TensorFlow's order,
// because an error in the last place can move a value by a whole level.
import { allocate, invalidArgument, Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { numbersOf, requireDims, requireMinRank, scalarOf } from '../../support/operands.js';
import { fromNumbers } from '../../support/results.js';
import { roundHalfAway } from '../../support/rounding.js';

const { fround } = Math;

interface LevelAttrs {
  readonly num_bits: number;
  readonly narrow_range: boolean;
}

/** A range, shifted a little so that 0 falls on one of its levels. */
interface Grid {
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly levelsPerUnit: number;
  readonly zeroLevel: number;
}

/** Gives the grid for a range; undefined for `[0, 0]`, which stands for a range that is still to be learned. */
function gridMaker({ num_bits, narrow_range }: LevelAttrs): (min: number, max: number) => Grid | undefined {
  if (num_bits < 2 || num_bits > 16) throw invalidArgument(`num_bits must be in [2, 16], got ${num_bits}`);
  const [lowest, highest] = [Number(narrow_range), 2 ** num_bits - 1];
  return (min, max) => {
    if (min === 0 && max === 0) return undefined;
    const step = fround(fround(max - min) / (highest - lowest));
    const levelsPerUnit = fround((highest - lowest) / fround(max - min));
    const zero = roundHalfAway(Math.min(Math.max(fround(lowest - fround(min / step)), lowest), highest));
    const nudgedMin = fround((lowest - zero) * step);
    const zeroLevel = Math.floor(fround(fround(-nudgedMin * levelsPerUnit) + 0.5));
    return { min: nudgedMin, max: fround((highest - zero) * step), step, levelsPerUnit, zeroLevel };
  };
}

/** One grid for each position along the last axis, or one for all. */
type Grids = readonly (Grid | undefined)[];

function gridFromAttrs(attrs: LevelAttrs & { min: number; max: number }): Grids {
  const [min, max] = [fround(attrs.min), fround(attrs.max)];
  if (!(min < max)) throw invalidArgument(`min must be less than max, got ${min} and ${max}`);
  return [gridMaker(attrs)(min, max)];
}

function gridFromScalars(min: Tensor, max: Tensor, attrs: LevelAttrs): Grids {
  return [gridMaker(attrs)(scalarOf(min, 'min'), scalarOf(max, 'max'))];
}

function gridPerChannel(x: Tensor, min: Tensor, max: Tensor, attrs: LevelAttrs): Grids {
  const makeGrid = gridMaker(attrs);
  const channels = requireMinRank(x, 1).slice(-1);
  requireDims(min, channels, 'min');
  requireDims(max, channels, 'max');
  return Array.from(numbersOf(min), (low, channel) => makeGrid(low, numbersOf(max)[channel]));
}

/** One of TensorFlow's three kernels divides by the step, where the others multiply by its reciprocal. */
function quantize(x: Tensor, grids: Grids, { divides = false } = {}): Tensor {
  const values = numbersOf(x);
  const out = allocate('float32', x.size);
  for (let i = 0; i < out.length; i++) {
    const grid = grids[i % grids.length];
    if (!grid) continue;
    const offset = fround(Math.max(Math.min(values[i], grid.max), grid.min) - grid.min);
    // The product is not rounded, since TensorFlow fuses it with the subtraction.
    const level = divides ? fround(offset / grid.step) : offset * grid.levelsPerUnit;
    out[i] = Math.floor(fround(fround(level - grid.zeroLevel) + 0.5)) * grid.step;
  }
  return new Tensor('float32', x.dims, out);
}

/** Sends each element of `dy` to the input, or to the end of the range at which the input was clipped. */
function gradients(dy: Tensor, x: Tensor, grids: Grids, rangeDims: readonly number[]): Tensor[] {
  requireDims(dy, x.dims, 'gradients');
  const [values, incoming] = [numbersOf(x), numbersOf(dy)];
  const dx = allocate('float32', x.size);
  const [dMin, dMax] = [allocate('float64', grids.length), allocate('float64', grids.length)];
  for (let i = 0; i < dx.length; i++) {
    const channel = i % grids.length;
    const grid = grids[channel];
    if (!grid || (values[i] >= grid.min && values[i] <= grid.max)) dx[i] = incoming[i];
    if (grid && values[i] < grid.min) dMin[channel] += incoming[i];
    if (grid && values[i] > grid.max) dMax[channel] += incoming[i];
  }
  return [
    new Tensor('float32', x.dims, dx),
    ...[dMin, dMax].map((d) => fromNumbers('float32', rangeDims, d)),
  ];
}

export const quantizationFakeQuantKernels: KernelTable = {
  FakeQuantWithMinMaxArgs: ([x], attrs) => quantize(x, gridFromAttrs(attrs)),
  FakeQuantWithMinMaxVars: ([x, min, max], attrs) =>
    quantize(x, gridFromScalars(min, max, attrs), { divides: true }),
  FakeQuantWithMinMaxVarsPerChannel: ([x, min, max], attrs) =>
    quantize(x, gridPerChannel(x, min, max, attrs)),

  FakeQuantWithMinMaxArgsGradient: ([dy, x], attrs) => gradients(dy, x, gridFromAttrs(attrs), [])[0],
  FakeQuantWithMinMaxVarsGradient: ([dy, x, min, max], attrs) =>
    gradients(dy, x, gridFromScalars(min, max, attrs), []),
  FakeQuantWithMinMaxVarsPerChannelGradient: ([dy, x, min, max], attrs) =>
    gradients(dy, x, gridPerChannel(x, min, max, attrs), min.dims),
};
