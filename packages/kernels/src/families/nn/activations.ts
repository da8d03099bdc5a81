// Activation functions and their gradients.
import type { Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { type BinaryFormulas, binary, type ElementwiseKernel, unary } from '../../support/elementwise.js';
import { numbersOf, requireDims } from '../../support/operands.js';
import { scalar } from '../../support/results.js';

const SELU_SCALE = 1.0507009873554805;
const SELU_SCALE_ALPHA = 1.7580993408473768;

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
const slopeFor = (x: Tensor, alpha: number): number => numbersOf(scalar(x.dtype, Math.fround(alpha)))[0];

export function leakyRelu(inputs: readonly Tensor[], alpha: number): Tensor {
  const slope = slopeFor(inputs[0], alpha);
  return unary({ float: (x) => (x > 0 ? x : x * slope) })(inputs);
}

/** A formula takes the gradient of an output, and that element's input `x` or output `y`. Nothing is broadcast. */
function gradient(formulas: BinaryFormulas): ElementwiseKernel {
  const kernel = binary(formulas);
  return (inputs) => {
    requireDims(inputs[1], inputs[0].dims, 'the second input');
    return kernel(inputs);
  };
}

// These multiply, so that a gradient that is not finite stays so.
const reluSlope = (dy: number, x: number): number => dy * (x > 0 ? 1 : 0);
const relu6Slope = (dy: number, x: number): number => dy * (x > 0 && x < 6 ? 1 : 0);

export const nnActivationKernels: KernelTable = {
  Relu: relu,
  Relu6: relu6,
  LeakyRelu: (inputs, { alpha }) => leakyRelu(inputs, alpha),
  Elu: elu,
  Selu: unary({ float: (x) => (x < 0 ? SELU_SCALE_ALPHA * Math.expm1(x) : SELU_SCALE * x) }),
  Softplus: softplus,
  Softsign: unary({ float: (x) => x / (Math.abs(x) + 1) }),

  ReluGrad: gradient({ float: reluSlope, int: reluSlope, bigint: (dy, x) => (x > 0n ? dy : 0n) }),
  Relu6Grad: gradient({
    float: relu6Slope,
    int: relu6Slope,
    bigint: (dy, x) => (x > 0n && x < 6n ? dy : 0n),
  }),
  EluGrad: gradient({ float: (dy, y) => (y < 0 ? dy * (y + 1) : dy) }),
  SeluGrad: gradient({ float: (dy, y) => dy * (y < 0 ? y + SELU_SCALE_ALPHA : SELU_SCALE) }),
  SoftplusGrad: gradient({ float: (dy, x) => dy / (Math.exp(-x) + 1) }),
  SoftsignGrad: gradient({ float: (dy, x) => dy / (Math.abs(x) + 1) ** 2 }),

  LeakyReluGrad(inputs, { alpha }) {
    const slope = slopeFor(inputs[0], alpha);
    return gradient({ float: (dy, x) => (x > 0 ? dy : dy * slope) })(inputs);
  },
};
