// Activation functions.
import type { Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { unary } from '../../support/elementwise.js';
import { numbersOf } from '../../support/operands.js';
import { scalar } from '../../support/results.js';

export const SELU_SCALE = 1.0507009873554805;
export const SELU_SCALE_ALPHA = 1.7580993408473768;

const rectify = (x: number): number => (x < 0 ? 0 : x);
const rectify6 = (x: number): number => (x < 0 ? 0 : x > 6 ? 6 : x);

export const relu = unary({ float: rectify, int: rectify, bigint: (x) => (x < 0n ? 0n : x) });
export const relu6 = unary({
  float: rectify6,
  int: rectify6,
  bigint: (x) => (x < 0n ? 0n : x > 6n ? 6n : x),
});
export const elu = unary({ float: (x) => (x < 0 ? Math.expm1(x) : x) });
export const softplus = unary({ float: (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))) });

/** TensorFlow rounds the attr to float32, and then to the dtype of the op. */
export const slopeFor = (x: Tensor, alpha: number): number =>
  numbersOf(scalar(x.dtype, Math.fround(alpha)))[0];

export function leakyRelu(inputs: readonly Tensor[], alpha: number): Tensor {
  const slope = slopeFor(inputs[0], alpha);
  return unary({ float: (x) => (x > 0 ? x : x * slope) })(inputs);
}

export const nnActivationKernels: KernelTable = {
  Relu: relu,
  Relu6: relu6,
  LeakyRelu: (inputs, { alpha }) => leakyRelu(inputs, alpha),
  Elu: elu,
  Selu: unary({ float: (x) => (x < 0 ? SELU_SCALE_ALPHA * Math.expm1(x) : SELU_SCALE * x) }),
  Softplus: softplus,
  Softsign: unary({ float: (x) => x / (Math.abs(x) + 1) }),
};
