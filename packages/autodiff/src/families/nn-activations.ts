// Activations, and the fused ops that are their gradients. Those take the incoming gradient first.
import type { AttrsLike, OpName } from '@tensorweave/op-defs';
import { add, div, exp, mul, neg, square, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { keepWhere, run, scalarLike } from '../support/ops.js';
import { zerosLike } from '../support/shapes.js';

const fromInput =
  (op: OpName): Gradient<AttrsLike> =>
  ({ dy, inputs: [x], attrs }) =>
    run(op, [dy, x], attrs);
const fromOutput =
  (op: OpName): Gradient<unknown> =>
  ({ dy, outputs: [y] }) =>
    run(op, [dy, y]);

/** For g · slope(x), which is linear in g. `byX` is given dy · g. */
function secondOrder(byX: (scaled: TensorHandle, x: TensorHandle) => TensorHandle): Gradient<AttrsLike> {
  return ({ type, dy, inputs: [g, x], attrs }) => [
    () => run(type as OpName, [dy, x], attrs),
    () => byX(mul(dy, g), x),
  ];
}

const ofStraightPieces: Gradient<AttrsLike> = ({ type, dy, inputs: [, x], attrs }) => [
  () => run(type as OpName, [dy, x], attrs),
  () => zerosLike(x),
];

/** Below zero the slope is the output plus a constant. */
const ofExponential = secondOrder((scaled, y) => keepWhere(run('Less', [y, scalarLike(0, y)]), scaled));

export const nnActivationGradients: GradientTable = {
  Relu: fromOutput('ReluGrad'),
  Relu6: fromOutput('Relu6Grad'),
  Elu: fromOutput('EluGrad'),
  Selu: fromOutput('SeluGrad'),
  LeakyRelu: fromInput('LeakyReluGrad'),
  Softsign: fromInput('SoftsignGrad'),
  Softplus: ({ dy, inputs: [x] }) => mul(dy, run('Sigmoid', [x])),

  ReluGrad: ofStraightPieces,
  Relu6Grad: ofStraightPieces,
  LeakyReluGrad: ofStraightPieces,
  EluGrad: ofExponential,
  SeluGrad: ofExponential,
  SoftplusGrad: secondOrder((scaled, x) => div(scaled, add(add(exp(neg(x)), 2), exp(x)))),
  // The slope is 1 / (1 + |x|)².
  SoftsignGrad: secondOrder((scaled, x) => {
    const base = add(run('Abs', [x]), 1);
    return div(mul(scaled, mul(run('Sign', [x]), -2)), mul(square(base), base));
  }),
};
