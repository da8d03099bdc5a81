// Turns random words into samples. Each distribution uses up words exactly as TensorFlow's CPU kernel does.
import {
  allocate,
  type DType,
  invalidArgument,
  type NumberArray,
  sizeOf,
  Tensor,
  type TypedArray,
} from '@tensorweave/tensor';
import { takeBlocks } from '../support/move.js';
import { indicesOf, isBigInt, requireRank } from '../support/operands.js';
import { fromNumbers } from '../support/results.js';
import type { Philox } from './philox.js';

export type Distribution = (stream: Philox, dtype: DType, dims: readonly number[]) => Tensor;

const { fround } = Math;
/** Keeps the logarithm of a uniform sample finite. */
const MIN_UNIFORM = 1e-7;
/** How many standard deviations a truncated normal sample stays within. */
const TRUNCATION = 2;
/** How many blocks are set aside for each truncated normal sample, so that rejections never shift later ones. */
const BLOCKS_PER_TRUNCATED_SAMPLE = 64;

const uniformFloat32 = (stream: Philox): number => (stream.next() & 0x7fffff) / 2 ** 23;
const uniformFloat64 = (stream: Philox): number =>
  (stream.next() & 0xfffff) / 2 ** 20 + stream.next() / 2 ** 52;

/** Samples in `[0, 1)`: random bits fill the fraction of a float. */
export const uniform: Distribution = (stream, dtype, dims) => {
  const out = allocate(dtype, sizeOf(dims)) as NumberArray;
  const levels = dtype === 'float16' ? 2 ** 10 : dtype === 'bfloat16' ? 2 ** 7 : 2 ** 23;
  if (dtype === 'float64') for (let i = 0; i < out.length; i++) out[i] = uniformFloat64(stream);
  else for (let i = 0; i < out.length; i++) out[i] = (stream.next() & (levels - 1)) / levels;
  return new Tensor(dtype, dims, out);
};

/** Box and Muller's method: two normal samples from two uniform ones, at the precision of `pair`. */
function drawNormalPair(stream: Philox, pair: NumberArray): void {
  const isDouble = pair instanceof Float64Array;
  const radius = isDouble
    ? Math.sqrt(-2 * Math.log(Math.max(uniformFloat64(stream), MIN_UNIFORM)))
    : fround(Math.sqrt(-2 * fround(Math.log(Math.max(uniformFloat32(stream), fround(MIN_UNIFORM))))));
  pair[1] = 2 * Math.PI * (isDouble ? uniformFloat64(stream) : uniformFloat32(stream));
  pair[0] = Math.sin(pair[1]);
  pair[1] = Math.cos(pair[1]);
  pair[0] *= radius;
  pair[1] *= radius;
}

/** Fills `out[start..end)` with the normal samples that are smaller than `bound`. */
function fillNormal(
  stream: Philox,
  pair: NumberArray,
  out: NumberArray,
  start: number,
  end: number,
  bound: number,
): void {
  for (let i = start; i < end; ) {
    drawNormalPair(stream, pair);
    if (Math.abs(pair[0]) < bound) out[i++] = pair[0];
    if (Math.abs(pair[1]) < bound && i < end) out[i++] = pair[1];
  }
}

export const normal: Distribution = (stream, dtype, dims) => {
  const [pair, out] = [2, sizeOf(dims)].map((size) => allocate(dtype, size) as NumberArray);
  fillNormal(stream, pair, out, 0, out.length, Infinity);
  return fromNumbers(dtype, dims, out);
};

export const truncatedNormal: Distribution = (stream, dtype, dims) => {
  const [pair, out] = [2, sizeOf(dims)].map((size) => allocate(dtype, size) as NumberArray);
  const group = dtype === 'float64' ? 2 : 4;
  const stride = BigInt(group * BLOCKS_PER_TRUNCATED_SAMPLE);
  for (let start = 0, { position } = stream; start < out.length; start += group, position += stride) {
    stream.seek(position);
    fillNormal(stream, pair, out, start, Math.min(start + group, out.length), TRUNCATION);
  }
  return fromNumbers(dtype, dims, out);
};

/** Any value of an integer dtype. */
export const uniformBits: Distribution = (stream, dtype, dims) => {
  const out = allocate(dtype, sizeOf(dims)) as TypedArray;
  const words = new Uint32Array(out.buffer, out.byteOffset, out.byteLength / 4);
  for (let i = 0; i < words.length; i++) words[i] = stream.next();
  return new Tensor(dtype, dims, out);
};

/** Integers in `[minval, maxval)`. */
export function uniformIntegers(minval: Tensor, maxval: Tensor): Distribution {
  requireRank(minval, 0, 'minval');
  requireRank(maxval, 0, 'maxval');
  const [low, high] = [minval, maxval].map(({ values }) => BigInt((values as TypedArray)[0]));
  return (stream, dtype, dims) => {
    const out = allocate(dtype, sizeOf(dims)) as TypedArray;
    if (out.length > 0 && low >= high)
      throw invalidArgument(`minval must be less than maxval, got ${low} and ${high}`);
    const [first, count] = [Number(low), Number(high - low)];
    if (isBigInt(dtype)) for (let i = 0; i < out.length; i++) out[i] = low + (stream.next64() % (high - low));
    else for (let i = 0; i < out.length; i++) out[i] = first + (stream.next() % count);
    return new Tensor(dtype, dims, out);
  };
}

/** The index of the first element above `value`, in ascending `sums`. */
function firstAbove(sums: Float64Array, value: number): number {
  let low = 0;
  for (let high = sums.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (sums[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** For each row of logits, a row of class indices. A class whose logit is not finite is never drawn. */
export function categorical(logits: Tensor): Distribution {
  const [, classes] = requireRank(logits, 2, 'logits');
  if (classes === 0) throw invalidArgument(`logits must have one class or more, got shape ${logits.shape}`);
  return (stream, dtype, dims) => {
    const samples = dims[1];
    const out = allocate('int32', sizeOf(dims));
    const values = indicesOf(logits);
    for (let row = 0; row * samples < out.length; row++) {
      const sums = Float64Array.from(values.subarray(row * classes, (row + 1) * classes));
      const largest = sums.reduce(
        (max, logit) => (Number.isFinite(logit) ? Math.max(max, logit) : max),
        -Infinity,
      );
      let total = 0;
      for (let i = 0; i < classes; i++) {
        if (Number.isFinite(sums[i])) total += Math.exp(sums[i] - largest);
        sums[i] = total;
      }
      for (let i = 0; i < samples; i++)
        out[row * samples + i] = firstAbove(sums, uniformFloat64(stream) * total);
    }
    return fromNumbers(dtype, dims, out);
  };
}

/** Fisher and Yates's shuffle of the first axis. `reserve` gives a stream of so many blocks. */
export function shuffled(x: Tensor, reserve: (blocks: number) => Philox): Tensor {
  if (x.size <= 1 || x.dims[0] <= 1) return x;
  const [rows] = x.dims;
  const stream = reserve(Math.ceil((rows - 1) / 4));
  const order = allocate('int32', rows).map((_, row) => row);
  for (let i = 0; i < rows - 1; i++) {
    const other = i + (stream.next() % (rows - i));
    const held = order[i];
    order[i] = order[other];
    order[other] = held;
  }
  return takeBlocks(x, x.dims, order, x.size / rows);
}
