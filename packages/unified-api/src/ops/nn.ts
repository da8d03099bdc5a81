// The other parts of a network's layers: biases, normalization and dropout.
import { isComplex, isFloating, type Tensor, TensorShape } from '@tensorweave/tensor';
import { convertToTensor, op, ownDType } from '../execute.js';
import { describe, dtypeOf, type TensorLike } from '../values.js';
import { shape } from './array.js';
import { fitTo } from './checks.js';
import { add, maximum, mul, sub } from './elementwise-binary.js';
import { cast, imag, real } from './elementwise-cast.js';
import { greaterEqual, where } from './elementwise-logic.js';
import { rsqrt, square } from './elementwise-unary.js';
import { narrowed, widened } from './precision.js';
import { randomUniform, type Seed } from './random.js';
import { moments, sum } from './reduction.js';
import { type Axes, argumentError, asBatch, dimOf, type ShapeArgument } from './support.js';

/** Adds a vector along the last axis. */
export function biasAdd(x: TensorLike, bias: TensorLike): Tensor {
  return op('BiasAdd', [x, bias]);
}

/** `(x - mean) / sqrt(variance + epsilon) * scale + offset`. With 16-bit floats in `x`, the rest may be float32. */
export function batchNorm(
  x: TensorLike,
  mean: TensorLike,
  variance: TensorLike,
  offset?: TensorLike | null,
  scale?: TensorLike | null,
  epsilon = 0.001,
): Tensor {
  const input = convertToTensor(x, ownDType(mean));
  const precise = widened(input);
  const operand = (value: TensorLike): Tensor => widened(convertToTensor(value, dtypeOf(precise)));
  const centred = sub(precise, operand(mean));
  const factor = rsqrt(add(operand(variance), epsilon));
  const scaled = mul(centred, scale === undefined || scale === null ? factor : mul(factor, operand(scale)));
  return narrowed(offset === undefined || offset === null ? scaled : add(scaled, operand(offset)), input);
}

/** `batchNorm` with the mean and variance of each row along the last axis. */
export function layerNorm(
  x: TensorLike,
  offset?: TensorLike | null,
  scale?: TensorLike | null,
  epsilon = 0.001,
): Tensor {
  const input = convertToTensor(x);
  const precise = widened(input);
  const { mean, variance } = moments(precise, -1, true);
  return narrowed(batchNorm(precise, mean, variance, offset, scale, epsilon), input);
}

/** Scales `x` to a Euclidean norm of 1 along the axes. */
export function l2Normalize(x: TensorLike, axes?: Axes, epsilon = 1e-12): Tensor {
  const input = convertToTensor(x);
  const precise = widened(input);
  const dtype = dtypeOf(precise);
  const squares = isComplex(dtype) ? add(square(real(precise)), square(imag(precise))) : square(precise);
  const factor = rsqrt(maximum(sum(squares, axes, true), epsilon));
  return narrowed(mul(precise, cast(factor, dtype)), input);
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

/**
 * Zeroes each element with probability `rate`, and scales the rest up to keep the mean. One choice serves all along
 * an axis where `noiseShape` has 1; `null` there stands for the dim of `x`.
 *
 * @example dropout(sequences, 0.1, [null, 1, null]) // drops the same features at every step
 */
export function dropout(x: TensorLike, rate: number, noiseShape?: ShapeArgument, seed?: Seed): Tensor {
  if (typeof rate !== 'number' || !(rate >= 0 && rate < 1))
    throw argumentError(`the dropout rate must be in [0, 1), got ${describe(rate)}`);
  const input = convertToTensor(x);
  if (rate === 0) return input;
  const dtype = dtypeOf(input);
  const draw = (dims: ShapeArgument): Tensor =>
    greaterEqual(randomUniform(dims, 0, 1, isFloating(dtype) ? dtype : 'float32', seed), rate);
  const given = noiseShape instanceof TensorShape ? noiseShape.dims : noiseShape;
  const isKept =
    given === undefined || given === null
      ? draw(shape(input))
      : fitTo(draw(withDimsOf(input, given)), input, 'the noise');
  return where(isKept, mul(input, 1 / (1 - rate)), 0);
}

/** A shape with the dims of `x` in place of nulls. As in broadcasting, the last axes are lined up. */
function withDimsOf(x: Tensor, dims: ShapeArgument): ShapeArgument {
  return Array.isArray(dims) ? dims.map((dim, axis) => dim ?? dimOf(x, axis - dims.length)) : dims;
}

/** For each row of `predictions`, whether its target class is among the `k` highest. */
export function inTopK(predictions: TensorLike, targets: TensorLike, k = 1): Tensor {
  return op('InTopKV2', [predictions, targets, k]);
}
