// Activation functions.
import { isInteger, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { transpose } from './array-layout.js';
import { axisOf, flag } from './checks.js';
import { add, mul, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { erfc, neg, square, tanh } from './elementwise-unary.js';
import { knownRank, upTo } from './support.js';

/** `max(x, 0)` */
export function relu(x: TensorLike): Tensor {
  return op('Relu', [x]);
}

/** `min(max(x, 0), 6)` */
export function relu6(x: TensorLike): Tensor {
  return op('Relu6', [x]);
}

/** `x` where it is positive, and `alpha * x` elsewhere. Integers become float32. */
export function leakyRelu(x: TensorLike, alpha = 0.2): Tensor {
  const input = convertToTensor(x);
  return op('LeakyRelu', [isInteger(dtypeOf(input)) ? cast(input, 'float32') : input], { alpha });
}

/** Like `leakyRelu`, with slopes that can be learned. */
export function prelu(x: TensorLike, alpha: TensorLike): Tensor {
  return sub(relu(x), mul(alpha, relu(neg(x))));
}

/** `x` where it is positive, and `exp(x) - 1` elsewhere. */
export function elu(x: TensorLike): Tensor {
  return op('Elu', [x]);
}

/** `elu`, scaled so that it keeps a mean of 0 and a variance of 1. */
export function selu(x: TensorLike): Tensor {
  return op('Selu', [x]);
}

/** `1 / (1 + exp(-x))` */
export function sigmoid(x: TensorLike): Tensor {
  return op('Sigmoid', [x]);
}

/** `log(sigmoid(x))`, without underflow. */
export function logSigmoid(x: TensorLike): Tensor {
  return neg(softplus(neg(x)));
}

/** `log(1 + exp(x))` */
export function softplus(x: TensorLike): Tensor {
  return op('Softplus', [x]);
}

/** `x / (1 + abs(x))` */
export function softsign(x: TensorLike): Tensor {
  return op('Softsign', [x]);
}

/** `x * sigmoid(x)`, also known as SiLU. */
export function swish(x: TensorLike): Tensor {
  return mul(x, sigmoid(x));
}

/** `x` times the normal distribution function of `x`; with `approximate`, by way of `tanh`. */
export function gelu(x: TensorLike, approximate = false): Tensor {
  // For negative `x`, `1 + erf` would cancel to nothing.
  const gate = flag(approximate, 'approximate')
    ? add(tanh(mul(mul(x, Math.sqrt(2 / Math.PI)), add(mul(square(x), 0.044715), 1))), 1)
    : erfc(mul(x, -Math.SQRT1_2));
  return mul(mul(x, 0.5), gate);
}

/** Applies an op that works on the last axis to any axis. */
function alongAxis(type: string, x: TensorLike, axis: number): Tensor {
  if ((axis ?? -1) === -1) return op(type, [x]);
  const input = convertToTensor(x);
  const rank = knownRank(input, type);
  const position = axisOf(axis, rank);
  if (position === rank - 1) return op(type, [input]);
  const swap = upTo(rank)
    .with(position, rank - 1)
    .with(-1, position);
  return transpose(op(type, [transpose(input, swap)]), swap);
}

/** `exp(x) / sum(exp(x))` along an axis. */
export function softmax(logits: TensorLike, axis = -1): Tensor {
  return alongAxis('Softmax', logits, axis);
}

/** `log(softmax(x))`, without underflow. */
export function logSoftmax(logits: TensorLike, axis = -1): Tensor {
  return alongAxis('LogSoftmax', logits, axis);
}
