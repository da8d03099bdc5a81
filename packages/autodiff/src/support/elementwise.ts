// Makes the gradient of an elementwise op from its formula.
import type { TensorHandle } from '@tensorweave/unified-api';
import type { Gradient } from '../gradient.js';
import { conj } from './ops.js';
import { unbroadcast } from './shapes.js';

// The gradient of a complex function is `dy` times the conjugate of its derivative. For a derivative with real
// coefficients that is the derivative at the conjugate, so formulas get conjugates and are written as for reals.

/** For y = f(x). @example unary((dy, x) => mul(dy, cos(x))) */
export function unary(formula: (dy: TensorHandle, x: TensorHandle) => TensorHandle): Gradient<unknown> {
  return ({ dy, inputs: [x] }) => formula(dy, conj(x));
}

/** For y = f(x), where the derivative is simpler in terms of y. */
export function unaryOfOutput(
  formula: (dy: TensorHandle, y: TensorHandle) => TensorHandle,
): Gradient<unknown> {
  return ({ dy, outputs: [y] }) => formula(dy, conj(y));
}

/** The gradient of one operand of z = f(x, y), in the shape of z. */
export type PartialGradient = (
  dz: TensorHandle,
  x: TensorHandle,
  y: TensorHandle,
  z: TensorHandle,
) => TensorHandle;

/** For z = f(x, y) with broadcasting. */
export function binary(byX: PartialGradient, byY: PartialGradient): Gradient<unknown> {
  return ({ dy, inputs, outputs }) => {
    const [x, y, z] = [conj(inputs[0]), conj(inputs[1]), conj(outputs[0])];
    return [byX, byY].map((partial, i) => () => {
      const gradient = partial(dy, x, y, z);
      return inputs[1 - i].shape.rank === 0 ? gradient : unbroadcast(gradient, inputs[i]);
    });
  };
}
