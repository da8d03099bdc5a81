// Makes the gradient of an op whose operands broadcast, from a formula per operand.
import type { TensorHandle } from '@tensorweave/unified-api';
import type { Gradient } from '../gradient.js';
import { unbroadcast } from './shapes.js';

/** The gradient of one operand, in the shape of the result. */
export type OperandFormula = (dy: TensorHandle, ...operands: TensorHandle[]) => TensorHandle;

/** Unlike `binary`, this takes any number of operands and no conjugates. An operand with null gets no gradient. */
export function broadcasting(...formulas: (OperandFormula | null)[]): Gradient<unknown> {
  return ({ dy, inputs }) =>
    formulas.map((formula, i) => formula && (() => unbroadcast(formula(dy, ...inputs), inputs[i])));
}
