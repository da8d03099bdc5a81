// Ops that reduce or scan along axes. Floats accumulate in float64.
import { distinctAxes, normalizeAxis, reducedDims } from '@tensorweave/op-defs';
import {
  allocate,
  type DType,
  invalidArgument,
  isInteger,
  sizeOf,
  Tensor,
  type TypedArray,
} from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { type Arithmetic, arithmeticOf, type Value, type Workspace } from '../support/arithmetic.js';
import { transposed } from '../support/move.js';
import { intsOf, isBigInt, numbersOf, requireRank, scalarOf } from '../support/operands.js';
import { fromNumbers, reshaped } from '../support/results.js';

/** A tensor seen as `[outer, length, inner]`: each line of `length` elements lies `inner` apart. */
interface Lines {
  readonly x: Tensor;
  readonly outer: number;
  readonly length: number;
  readonly inner: number;
}

/** The lines that run through `axes`, which are distinct and sorted. Axes that are apart are brought together. */
function linesOf(x: Tensor, axes: readonly number[]): Lines {
  const dims = [...x.dims];
  const length = sizeOf(axes.map((axis) => dims[axis]));
  const first = axes[0] ?? x.rank;
  if (axes.every((axis, i) => axis === first + i))
    return { x, outer: sizeOf(dims.slice(0, first)), length, inner: sizeOf(dims.slice(first + axes.length)) };
  const kept = [...dims.keys()].filter((axis) => !axes.includes(axis));
  return {
    x: transposed(x, kept.concat(axes)),
    outer: sizeOf(kept.map((axis) => dims[axis])),
    length,
    inner: 1,
  };
}

type Combine<V = Value> = (a: V, b: V) => V;

/** Combines each line into its item of `results`, reading the elements in the order that they are stored. */
function fold<V, W extends Workspace<V>>(
  lines: Lines,
  values: Readonly<Workspace<V>>,
  results: W,
  combine: Combine<V>,
): W {
  const { length, inner } = lines;
  const totals: Workspace<V> = results;
  for (let from = 0, first = 0; from < values.length; first += inner) {
    for (let step = 0; step < length; step++)
      for (let to = first; to < first + inner; to++) totals[to] = combine(totals[to], values[from++]);
  }
  return results;
}

/** `fold` for the commonest case, with nothing called per element. */
function float32Sums({ x, outer, length, inner }: Lines): Float64Array {
  const values = x.values as Float32Array;
  const sums = allocate('float64', outer * inner);
  for (let from = 0, first = 0; from < values.length; first += inner) {
    if (inner === 1) {
      let sum = 0;
      for (let step = 0; step < length; step++) sum += values[from++];
      sums[first] = sum;
    } else {
      for (let step = 0; step < length; step++)
        for (let to = first; to < first + inner; to++) sums[to] += values[from++];
    }
  }
  return sums;
}

/** Likewise for the greatest element of each line, or with a `sign` of -1 the least. */
function float32Extremes({ x, outer, length, inner }: Lines, sign: 1 | -1): Float32Array {
  const values = x.values as Float32Array;
  const extremes = allocate('float32', outer * inner).fill(sign * Number.NEGATIVE_INFINITY);
  for (let from = 0, first = 0; from < values.length; first += inner) {
    for (let step = 0; step < length; step++) {
      for (let to = first; to < first + inner; to++) {
        const value = values[from++];
        if (sign * value > sign * extremes[to] || Number.isNaN(value)) extremes[to] = value;
      }
    }
  }
  return extremes;
}

/** Where each way of combining starts. */
const IDENTITIES = { add: 'zero', multiply: 'one', min: 'highest', max: 'lowest' } as const;
type Operation = keyof typeof IDENTITIES;

function totalsOf(lines: Lines, arithmetic: Arithmetic, operation: Operation): Workspace {
  if (lines.x.dtype === 'float32' && operation !== 'multiply')
    return operation === 'add' ? float32Sums(lines) : float32Extremes(lines, operation === 'max' ? 1 : -1);
  const totals = arithmetic.filled(lines.outer * lines.inner, arithmetic[IDENTITIES[operation]]);
  return fold(lines, arithmetic.read(lines.x), totals, arithmetic[operation]);
}

const reduction =
  (reduce: (lines: Lines, dims: readonly number[], dtype: DType) => Tensor): Kernel<{ keep_dims: boolean }> =>
  ([x, axesTensor], { keep_dims }) => {
    if (axesTensor.rank > 1) requireRank(axesTensor, 1, 'the axes');
    const axes = distinctAxes(intsOf(axesTensor), x.rank, 'reduction axis').sort((a, b) => a - b);
    return reduce(linesOf(x, axes), reducedDims(x.dims, axes, keep_dims), x.dtype);
  };

const total = (operation: Operation): Kernel<{ keep_dims: boolean }> =>
  reduction((lines, dims, dtype) => {
    if (lines.length === 1) return reshaped(lines.x, dims);
    const arithmetic = arithmeticOf(dtype);
    return arithmetic.toTensor(dims, totalsOf(lines, arithmetic, operation));
  });

const logical = (start: 0 | 1, combine: Combine<number>): Kernel<{ keep_dims: boolean }> =>
  reduction(
    (lines, dims) =>
      new Tensor(
        'bool',
        dims,
        fold(lines, numbersOf(lines.x), allocate('bool', sizeOf(dims)).fill(start), combine),
      ),
  );

function mean(lines: Lines, dims: readonly number[], dtype: DType): Tensor {
  if (lines.length === 1) return reshaped(lines.x, dims);
  // Narrow integers add up without wrapping, and the mean of no integers is 0.
  const arithmetic = arithmeticOf(isInteger(dtype) && !isBigInt(dtype) ? 'float64' : dtype);
  const count = arithmetic.fromNumber(isInteger(dtype) ? lines.length || 1 : lines.length);
  const means = totalsOf(lines, arithmetic, 'add');
  for (let i = 0; i < means.length; i++) means[i] = arithmetic.divide(means[i], count);
  return arithmeticOf(dtype) === arithmetic
    ? arithmetic.toTensor(dims, means)
    : fromNumbers(dtype, dims, means as Float64Array);
}

function euclideanNorm(lines: Lines, dims: readonly number[], dtype: DType): Tensor {
  const arithmetic = arithmeticOf(dtype);
  const { add, multiply, conjugate, fromNumber } = arithmetic;
  const norms = arithmetic.filled(sizeOf(dims), arithmetic.zero);
  fold<Value, Workspace>(lines, arithmetic.read(lines.x), norms, (sum, value) =>
    add(sum, multiply(value, conjugate(value))),
  );
  for (let i = 0; i < norms.length; i++) {
    const sum = norms[i];
    const root = Math.sqrt(typeof sum === 'object' ? sum.re : Number(sum));
    norms[i] = fromNumber(isInteger(dtype) ? Math.trunc(root) || 0 : root);
  }
  return arithmetic.toTensor(dims, norms);
}

/** The position of the first extreme element of each line. NaN is never one. */
const argExtreme =
  (isMax: boolean): Kernel<{ output_type: DType }> =>
  ([x, axisTensor], { output_type }) => {
    const axis = normalizeAxis(scalarOf(axisTensor, 'the axis'), x.rank);
    const { outer, length, inner } = linesOf(x, [axis]);
    if (length === 0) throw invalidArgument(`axis ${axis} of shape ${x.shape} is empty`);
    const values = x.values as TypedArray;
    const positions = new Int32Array(outer * inner);
    for (let line = 0; line < positions.length; line++) {
      const start = (line - (line % inner)) * length + (line % inner);
      let best: number | bigint = isMax ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
      for (let step = 0; step < length; step++) {
        const value = values[start + step * inner];
        if (isMax ? value > best : value < best) {
          best = value;
          positions[line] = step;
        }
      }
    }
    return fromNumbers(output_type, reducedDims(x.dims, [axis], false), positions);
  };

const scan =
  (
    steps: (arithmetic: Arithmetic) => [start: Value, combine: Combine],
  ): Kernel<{ exclusive: boolean; reverse: boolean }> =>
  ([x, axis], { exclusive, reverse }) => {
    const { length, inner } = linesOf(x, [normalizeAxis(scalarOf(axis, 'the axis'), x.rank)]);
    const arithmetic = arithmeticOf(x.dtype);
    const [start, combine] = steps(arithmetic);
    const [values, results] = [arithmetic.read(x), arithmetic.filled(x.size, start)];
    for (let line = 0; line < x.size / length; line++) {
      const first = (line - (line % inner)) * length + (line % inner);
      let running = start;
      for (let step = 0; step < length; step++) {
        const at = first + (reverse ? length - 1 - step : step) * inner;
        const next = combine(running, values[at]);
        results[at] = exclusive ? running : next;
        running = next;
      }
    }
    return arithmetic.toTensor(x.dims, results);
  };

/** `log(exp(a) + exp(b))`, without overflow. */
function logAddExp(a: Value, b: Value): number {
  const [low, high] = [Math.min(a as number, b as number), Math.max(a as number, b as number)];
  return low === Number.NEGATIVE_INFINITY ? high : high + Math.log1p(Math.exp(low - high));
}

export const reductionKernels: KernelTable = defineFamily({
  Sum: total('add'),
  Prod: total('multiply'),
  Max: total('max'),
  Min: total('min'),
  Mean: reduction(mean),
  EuclideanNorm: reduction(euclideanNorm),
  All: logical(1, (a, b) => a & b),
  Any: logical(0, (a, b) => a | b),
  ArgMax: argExtreme(true),
  ArgMin: argExtreme(false),
  Cumsum: scan(({ zero, add }) => [zero, add]),
  Cumprod: scan(({ one, multiply }) => [one, multiply]),
  CumulativeLogsumexp: scan(({ lowest }) => [lowest, logAddExp]),
});
