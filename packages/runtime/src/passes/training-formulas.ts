// The common training ops as elementwise arithmetic, which the compiler fuses into one loop with the gradient.
import type { Attrs } from '@tensorweave/op-defs';
import type { Value } from '../program.js';

type Operand = Value | number;

/** Each adds a node. */
export interface Arithmetic {
  add(a: Operand, b: Operand): Value;
  sub(a: Operand, b: Operand): Value;
  mul(a: Operand, b: Operand): Value;
  div(a: Operand, b: Operand): Value;
  sqrt(a: Operand): Value;
}

/** Takes the op's inputs by name, with values in place of variables, and gives each variable's new value in order. */
type TrainingFormula = (math: Arithmetic, inputs: Readonly<Record<string, Value>>, attrs: Attrs) => Value[];

export const TRAINING_FORMULAS: Readonly<Record<string, TrainingFormula>> = {
  ResourceApplyGradientDescent: ({ sub, mul }, { var: w, alpha, delta }) => [sub(w, mul(alpha, delta))],

  ResourceApplyMomentum({ add, sub, mul }, { var: w, accum, lr, grad, momentum }, { use_nesterov }) {
    const velocity = add(mul(accum, momentum), grad);
    return [sub(w, mul(lr, use_nesterov ? add(grad, mul(velocity, momentum)) : velocity)), velocity];
  },

  ResourceApplyKerasMomentum({ add, sub, mul }, { var: w, accum, lr, grad, momentum }, { use_nesterov }) {
    const advance = (from: Value): Value => sub(mul(from, momentum), mul(grad, lr));
    const velocity = advance(accum);
    return [add(w, use_nesterov ? advance(velocity) : velocity), velocity];
  },

  ResourceApplyAdagradV2(
    { add, sub, mul, div, sqrt },
    { var: w, accum, lr, epsilon, grad },
    { update_slots },
  ) {
    const squares = update_slots ? add(accum, mul(grad, grad)) : accum;
    return [sub(w, div(mul(grad, lr), add(sqrt(squares), epsilon))), squares];
  },

  ResourceApplyRMSProp({ add, sub, mul, div, sqrt }, { var: w, ms, mom, lr, rho, momentum, epsilon, grad }) {
    const meanSquare = add(ms, mul(sub(mul(grad, grad), ms), sub(1, rho)));
    const velocity = add(mul(mom, momentum), div(mul(grad, lr), sqrt(add(meanSquare, epsilon))));
    return [sub(w, velocity), meanSquare, velocity];
  },

  ResourceApplyAdam({ add, sub, mul, div, sqrt }, inputs, { use_nesterov }) {
    const { var: w, m, v, beta1_power, beta2_power, lr, beta1, beta2, epsilon, grad } = inputs;
    const alpha = div(mul(lr, sqrt(sub(1, beta2_power))), sub(1, beta1_power));
    const first = add(m, mul(sub(grad, m), sub(1, beta1)));
    const second = add(v, mul(sub(mul(grad, grad), v), sub(1, beta2)));
    const direction = use_nesterov ? add(mul(grad, sub(1, beta1)), mul(beta1, first)) : first;
    return [sub(w, div(mul(direction, alpha), add(sqrt(second), epsilon))), first, second];
  },
};
