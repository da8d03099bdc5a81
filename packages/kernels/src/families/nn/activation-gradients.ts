// The gradients of activation functions.
import type { KernelTable } from '../../kernel.js';
import { type BinaryFormulas, binary, type ElementwiseKernel } from '../../support/elementwise.js';
import { requireDims } from '../../support/operands.js';
import { SELU_SCALE, SELU_SCALE_ALPHA, slopeFor } from './activations.js';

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

export const activationGradientKernels: KernelTable = {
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
