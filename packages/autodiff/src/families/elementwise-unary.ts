// Functions of one number, and the fused ops that are their gradients.
import { add, div, exp, mul, neg, square, sub, type TensorHandle } from '@tensorweave/unified-api';
import { type Gradient, type GradientTable, NOT_DIFFERENTIABLE } from '../gradient.js';
import { unary, unaryOfOutput } from '../support/elementwise.js';
import { conj, run } from '../support/ops.js';
import { zerosLike } from '../support/shapes.js';

/** The derivative of erf, times `sign`. */
const bell = (x: TensorHandle, sign: number): TensorHandle =>
  mul(exp(neg(square(x))), (sign * 2) / Math.sqrt(Math.PI));

const reciprocal: Gradient<unknown> = ({ dy, outputs: [y] }) => run('ReciprocalGrad', [y, dy]);

/** For -g y². */
const reciprocalGrad: Gradient<unknown> = ({ dy, inputs: [y, g] }) => [
  () => mul(mul(mul(conj(dy), -2), g), conj(y)),
  () => run('ReciprocalGrad', [conj(y), dy]),
];

export const elementwiseUnaryGradients: GradientTable = {
  Neg: ({ dy }) => neg(dy),
  Abs: unary((dy, x) => mul(dy, run('Sign', [x]))),
  Square: unary((dy, x) => mul(dy, mul(x, 2))),
  Exp: unaryOfOutput(mul),
  Expm1: unary((dy, x) => mul(dy, exp(x))),
  Log: unary((dy, x) => mul(dy, run('Reciprocal', [x]))),
  Log1p: unary((dy, x) => mul(dy, run('Reciprocal', [add(x, 1)]))),
  Sin: unary((dy, x) => mul(dy, run('Cos', [x]))),
  Cos: unary((dy, x) => mul(neg(dy), run('Sin', [x]))),
  Erf: unary((dy, x) => mul(dy, bell(x, 1))),
  Erfc: unary((dy, x) => mul(dy, bell(x, -1))),
  Sign: ({ inputs: [x] }) => zerosLike(x),
  Floor: NOT_DIFFERENTIABLE,
  Ceil: NOT_DIFFERENTIABLE,
  Round: NOT_DIFFERENTIABLE,

  Tanh: unaryOfOutput((dy, y) => run('TanhGrad', [y, dy])),
  Sigmoid: unaryOfOutput((dy, y) => run('SigmoidGrad', [y, dy])),
  // These kernels take the conjugate themselves.
  Reciprocal: reciprocal,
  Inv: reciprocal,
  Sqrt: ({ dy, outputs: [y] }) => run('SqrtGrad', [y, dy]),
  Rsqrt: ({ dy, outputs: [y] }) => run('RsqrtGrad', [y, dy]),

  // g (1 - y²)
  TanhGrad: ({ dy, inputs: [y, g] }) => [
    () => mul(mul(mul(dy, -2), conj(g)), conj(y)),
    () => run('TanhGrad', [conj(y), dy]),
  ],
  // g y (1 - y)
  SigmoidGrad: ({ dy, inputs: [y, g] }) => [
    () => mul(mul(dy, conj(g)), sub(1, mul(conj(y), 2))),
    () => run('SigmoidGrad', [conj(y), dy]),
  ],
  ReciprocalGrad: reciprocalGrad,
  InvGrad: reciprocalGrad,
  // g / 2y
  SqrtGrad({ dy, inputs: [y], outputs: [z] }) {
    const ratio = div(dy, y);
    return [() => mul(neg(conj(ratio)), z), () => mul(ratio, 0.5)];
  },
  // -g y³ / 2
  RsqrtGrad: ({ dy, inputs: [y, g] }) => [
    () => mul(mul(mul(conj(dy), -1.5), g), square(conj(y))),
    () => run('RsqrtGrad', [conj(y), dy]),
  ],
};
