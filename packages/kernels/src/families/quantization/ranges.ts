// Quantization with a range for a whole tensor or for each position along an axis: the ops that restore
// quantized weights, and those that quantization-aware training for TensorRT leaves in a model.
import { type OpAttrs, rangeDims } from '@tensorweave/op-defs';
import {
  allocate,
  type DType,
  integerRange,
  invalidArgument,
  sizeOf,
  type Tensor,
} from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { numbersOf, requireDims, scalarOf } from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';
import { roundHalfAway, roundHalfToEven } from '../../support/rounding.js';

type Range = readonly [min: number, max: number];
type Convert = (value: number, index: number) => number;

function givenRanges([x, min, max]: readonly Tensor[], axis: number): Range[] {
  requireDims(min, rangeDims(x.dims, axis), 'the minimum');
  requireDims(max, min.dims, 'the maximum');
  return Array.from(numbersOf(min), (low, i) => [low, numbersOf(max)[i]]);
}

/** Gives the number of the range that covers an element. */
function rangeFinder(x: Tensor, axis: number): (index: number) => number {
  const [count = 1] = rangeDims(x.dims, axis);
  const stride = sizeOf(x.dims.slice(axis + 1));
  return (index) => Math.floor(index / stride) % count;
}

function observedRanges(x: Tensor, axis: number): Range[] {
  const rangeOf = rangeFinder(x, axis);
  const ranges: Range[] = [];
  for (const [i, value] of numbersOf(x).entries()) {
    const [min, max] = ranges[rangeOf(i)] ?? [value, value];
    ranges[rangeOf(i)] = [Math.min(min, value), Math.max(max, value)];
  }
  return ranges;
}

/** Puts each element through the converter of its range. */
function convert(x: Tensor, axis: number, converters: readonly Convert[], dtype: DType): Tensor {
  const [values, rangeOf] = [numbersOf(x), rangeFinder(x, axis)];
  const out = allocate('float64', x.size).map((_, i) => converters[rangeOf(i)](values[i], i));
  return fromNumbers(dtype, x.dims, out);
}

function dequantizer([min, max]: Range, { T, mode, narrow_range }: OpAttrs['Dequantize']): Convert {
  const [lowest, highest] = integerRange(T).map(Number);
  if (mode === 'SCALED') {
    const step = Math.max(lowest === 0 ? -Infinity : min / (lowest + Number(narrow_range)), max / highest);
    return (level) => level * step;
  }
  const step = Math.fround(Math.fround(max - min) / (highest - lowest));
  const start = mode === 'MIN_FIRST' && step !== 0 ? roundHalfAway(Math.fround(min / step)) * step : min;
  return (level) => start + (level - lowest) * step;
}

type RoundTripAttrs = OpAttrs['QuantizeAndDequantizeV2'];

/** Rounds to levels that are spaced evenly from 0, as finely as will cover the range. */
function roundTripper([min, max]: Range, attrs: RoundTripAttrs): Convert {
  const { T, signed_input, num_bits, narrow_range, range_given, round_mode } = attrs;
  if (min > max) throw invalidArgument(`the minimum must not exceed the maximum, got ${min} and ${max}`);
  const fit = T === 'float64' ? Number : Math.fround;
  const round = round_mode === 'HALF_UP' ? Math.round : roundHalfToEven;
  const lowest = signed_input ? Number(narrow_range) - 2 ** (num_bits - 1) : 0;
  const highest = 2 ** (num_bits - Number(signed_input)) - 1;
  const scaleFor = (level: number, end: number): number =>
    level * end > 0 ? fit(level / end) : Number.MAX_VALUE;
  const minDecides = scaleFor(lowest, min) < scaleFor(highest, max);
  const scale = Math.min(scaleFor(lowest, min), scaleFor(highest, max));
  const step = fit(minDecides ? min / lowest : max / highest);
  const [low, high] = minDecides ? [min, fit(highest * step)] : [fit(lowest * step), max];
  return (x) => round(fit((range_given ? Math.max(Math.min(x, high), low) : x) * scale)) * step;
}

const roundTrip: Kernel<RoundTripAttrs> = (inputs, attrs) => {
  const { num_bits, signed_input, range_given, axis } = attrs;
  const mostBits = signed_input ? 61 : 62;
  if (num_bits < 1 || num_bits > mostBits)
    throw invalidArgument(`num_bits must be in [1, ${mostBits}], got ${num_bits}`);
  const [x] = inputs;
  const ranges = range_given ? givenRanges(inputs, axis) : observedRanges(x, axis);
  return convert(
    x,
    axis,
    ranges.map((range) => roundTripper(range, attrs)),
    x.dtype,
  );
};

export const quantizationRangesKernels: KernelTable = {
  Dequantize(inputs, attrs) {
    const converters = givenRanges(inputs, attrs.axis).map((range) => dequantizer(range, attrs));
    return convert(inputs[0], attrs.axis, converters, attrs.dtype);
  },

  QuantizeAndDequantizeV2: roundTrip,
  QuantizeAndDequantizeV4: roundTrip,
  QuantizeAndDequantizeV3: (inputs, attrs, context) =>
    roundTrip(
      inputs,
      { ...attrs, num_bits: scalarOf(inputs[3], 'num_bits'), round_mode: 'HALF_TO_EVEN' },
      context,
    ),

  QuantizeAndDequantizeV4Grad([dy, x, min, max], { axis }) {
    requireDims(dy, x.dims, 'gradients');
    const gates = givenRanges([x, min, max], axis).map(
      ([low, high]): Convert =>
        (value, i) =>
          value >= low && value <= high ? numbersOf(dy)[i] : 0,
    );
    return [convert(x, axis, gates, x.dtype), zeros(x.dtype, min.dims), zeros(x.dtype, min.dims)];
  },
};
