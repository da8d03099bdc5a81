// The other parts of a network's layers: biases, normalization and dropout.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { shape } from './array.js';
import { add, maximum, mul, sub } from './elementwise-binary.js';
import { greaterEqual, where } from './elementwise-logic.js';
import { rsqrt, square } from './elementwise-unary.js';
import { randomUniform, type Seed } from './random.js';
import { moments, sum } from './reduction.js';
import { type Axes, argumentError, asBatch, type ShapeArgument } from './support.js';

/** Adds a vector along the last axis. */
export function biasAdd(x: TensorLike, bias: TensorLike): Tensor {
  return op('BiasAdd', [x, bias]);
}

/** `(x - mean) / sqrt(variance + epsilon) * scale + offset` */
export function batchNorm(
  x: TensorLike,
  mean: TensorLike,
  variance: TensorLike,
  offset?: TensorLike | null,
  scale?: TensorLike | null,
  epsilon = 0.001,
): Tensor {
  const centred = sub(x, mean);
  const factor = rsqrt(add(convertToTensor(variance, dtypeOf(centred)), epsilon));
  const scaled = mul(centred, scale === undefined || scale === null ? factor : mul(factor, scale));
  return offset === undefined || offset === null ? scaled : add(scaled, offset);
}

/** `batchNorm` with the mean and variance of each row along the last axis. */
export function layerNorm(
  x: TensorLike,
  offset?: TensorLike | null,
  scale?: TensorLike | null,
  epsilon = 0.001,
): Tensor {
  const { mean, variance } = moments(x, -1, true);
  return batchNorm(x, mean, variance, offset, scale, epsilon);
}

/** Scales `x` to a Euclidean norm of 1 along the axes. */
export function l2Normalize(x: TensorLike, axes?: Axes, epsilon = 1e-12): Tensor {
  return mul(x, rsqrt(maximum(sum(square(x), axes, true), epsilon)));
}

/** Divides by `(bias + alpha * s) ** beta`, where `s` is the sum of squares of the channels within `depthRadius`. */
export function localResponseNormalization(
  x: TensorLike,
  depthRadius = 5,
  bias = 1,
  alpha = 1,
  beta = 0.5,
): Tensor {
  return asBatch(convertToTensor(x), 4, (batch) =>
    op('LRN', [batch], { depth_radius: depthRadius, bias, alpha, beta }),
  );
}

/** Zeroes each element with probability `rate`, and scales the rest up to keep the mean. `noiseShape` broadcasts. */
export function dropout(x: TensorLike, rate: number, noiseShape?: ShapeArgument, seed?: Seed): Tensor {
  if (!(rate >= 0 && rate < 1)) throw argumentError(`the dropout rate must be in [0, 1), got ${rate}`);
  const input = convertToTensor(x);
  if (rate === 0) return input;
  const noise = randomUniform(noiseShape ?? shape(input), 0, 1, 'float32', seed);
  return where(greaterEqual(noise, rate), mul(input, 1 / (1 - rate)), 0);
}

/** For each row of `predictions`, whether its target class is among the `k` highest. */
export function inTopK(predictions: TensorLike, targets: TensorLike, k = 1): Tensor {
  return op('InTopKV2', [predictions, targets, k]);
}
