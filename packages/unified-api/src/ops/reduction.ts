// Reductions along axes, by default all. With `keepDims`, a reduced axis stays, with size 1.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { reshape, shape, squeeze, stopGradient } from './array.js';
import { flag } from './checks.js';
import { add, pow, squaredDifference, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { where } from './elementwise-logic.js';
import { abs, exp, log, sqrt, square } from './elementwise-unary.js';
import { narrowed, widened } from './precision.js';
import { type Axes, argumentError, axesInput } from './support.js';

const KEEP_DIMS = { keep_dims: true };

function reduce(type: string, x: TensorLike, axes: Axes | undefined, keepDims: boolean): Tensor {
  const input = convertToTensor(x);
  return op(type, [input, axesInput(input, axes)], flag(keepDims, 'keepDims') ? KEEP_DIMS : undefined);
}

function boolsAs(dtype: 'int32' | 'float32', x: TensorLike): Tensor {
  const input = convertToTensor(x);
  return input.dtype === 'bool' ? cast(input, dtype) : input;
}

/** The sum; of bools, the int32 count of those that are true. */
export function sum(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Sum', boolsAs('int32', x), axes, keepDims);
}

/** The mean, in the dtype of `x`; of bools, the float32 share of those that are true. */
export function mean(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Mean', boolsAs('float32', x), axes, keepDims);
}

/** The product. */
export function prod(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Prod', x, axes, keepDims);
}

/** The greatest element. */
export function max(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Max', x, axes, keepDims);
}

/** The least element. */
export function min(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Min', x, axes, keepDims);
}

/** Whether every element is true. */
export function all(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('All', convertToTensor(x, 'bool'), axes, keepDims);
}

/** Whether some element is true. */
export function any(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  return reduce('Any', convertToTensor(x, 'bool'), axes, keepDims);
}

/** The int32 index of the greatest element along an axis; of equal ones, the first. */
export function argMax(x: TensorLike, axis = 0): Tensor {
  return op('ArgMax', [x, axis], { output_type: 'int32' });
}

/** The int32 index of the least element along an axis; of equal ones, the first. */
export function argMin(x: TensorLike, axis = 0): Tensor {
  return op('ArgMin', [x, axis], { output_type: 'int32' });
}

/** Running sums along an axis. With `exclusive`, each leaves out its own element. */
export function cumsum(x: TensorLike, axis = 0, exclusive = false, reverse = false): Tensor {
  return op('Cumsum', [x, axis], { exclusive, reverse });
}

/** Running products along an axis. With `exclusive`, each leaves out its own element. */
export function cumprod(x: TensorLike, axis = 0, exclusive = false, reverse = false): Tensor {
  return op('Cumprod', [x, axis], { exclusive, reverse });
}

/** `log(sum(exp(x)))`, without overflow. */
export function logSumExp(x: TensorLike, axes?: Axes, keepDims = false): Tensor {
  const input = convertToTensor(x);
  const greatest = max(input, axes, true);
  const shift = stopGradient(where(op('IsFinite', [greatest]), greatest, 0));
  const shifted = log(sum(exp(sub(input, shift)), axes, keepDims));
  return add(shifted, reshape(shift, shape(shifted)));
}

/** The mean, and the mean squared distance from it. */
export function moments(x: TensorLike, axes?: Axes, keepDims = false): { mean: Tensor; variance: Tensor } {
  const input = convertToTensor(x);
  const precise = widened(input);
  const centre = mean(precise, axes, true);
  const variance = mean(squaredDifference(precise, centre), axes, keepDims);
  return {
    mean: narrowed(keepDims ? centre : reshape(centre, shape(variance)), input),
    variance: narrowed(variance, input),
  };
}

/**
 * The `order`-norm of the elements along the axes, taken as one vector. Over exactly two axes it is a matrix norm:
 * Frobenius's by default, the greatest column sum for 1, and the greatest or least row sum for ±Infinity.
 */
export function norm(
  x: TensorLike,
  order: number | 'euclidean' | 'fro' = 'euclidean',
  axes?: Axes,
  keepDims = false,
): Tensor {
  const input = convertToTensor(x);
  const result =
    typeof order === 'number' && Array.isArray(axes) && axes.length === 2
      ? matrixNorm(widened(input), order, axes, keepDims)
      : vectorNorm(widened(input), order, axes, keepDims);
  return narrowed(result, input);
}

function vectorNorm(x: Tensor, order: number | string, axes: Axes | undefined, keepDims: boolean): Tensor {
  if (order === 2 || order === 'euclidean' || order === 'fro')
    return sqrt(sum(square(abs(x)), axes, keepDims));
  if (order === 1) return sum(abs(x), axes, keepDims);
  if (order === Number.POSITIVE_INFINITY) return max(abs(x), axes, keepDims);
  if (order === Number.NEGATIVE_INFINITY) return min(abs(x), axes, keepDims);
  if (typeof order === 'number' && order > 0) return pow(sum(pow(abs(x), order), axes, keepDims), 1 / order);
  throw argumentError(`the order of a norm must be positive, ±Infinity, 'euclidean' or 'fro', got ${order}`);
}

function matrixNorm(x: Tensor, order: number, axes: readonly number[], keepDims: boolean): Tensor {
  if (order !== 1 && Math.abs(order) !== Number.POSITIVE_INFINITY)
    throw argumentError(
      `the order of a matrix norm must be 1, ±Infinity, 'euclidean' or 'fro', got ${order}`,
    );
  if (axes[0] === axes[1] || Math.abs(axes[0] - axes[1]) === x.shape.rank)
    throw argumentError(`a matrix norm needs two different axes, got [${axes}]`);
  const [summed, compared] = order === 1 ? axes : [axes[1], axes[0]];
  const result = (order > 0 ? max : min)(sum(abs(x), summed, true), compared, true);
  return flag(keepDims, 'keepDims') ? result : squeeze(result, axes);
}
