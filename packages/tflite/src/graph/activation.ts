// The activations that an operator may have fused into it.
import type { GraphTensor } from '@tensorweave/graph-core';
import { unsupported } from '../errors.js';
import type { Builder } from './builder.js';
import { type Bounds, UNBOUNDED } from './quantization.js';

/** The codes of the schema. */
export const Activation = { NONE: 0, RELU: 1, RELU_N1_TO_1: 2, RELU6: 3, TANH: 4 } as const;

/** Undefined for an activation that is no clamp. */
export function boundsOf(activation: number): Bounds | undefined {
  const bounds: Bounds[] = [UNBOUNDED, [0, Number.POSITIVE_INFINITY], [-1, 1], [0, 6]];
  return bounds[activation];
}

export function activate(b: Builder, x: GraphTensor, activation: number): GraphTensor {
  switch (activation) {
    case Activation.NONE:
      return x;
    case Activation.RELU:
      return b.op('Relu', [x]);
    case Activation.RELU_N1_TO_1:
      return b.op('ClipByValue', [x, -1, 1]);
    case Activation.RELU6:
      return b.op('Relu6', [x]);
    case Activation.TANH:
      return b.op('Tanh', [x]);
    default:
      throw unsupported(`the fused activation with the code ${activation}`);
  }
}
