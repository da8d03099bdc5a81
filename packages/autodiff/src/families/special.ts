// Special functions. As in TensorFlow, the parameters of Betainc, Polygamma and Zeta get no gradient.

import {
  add,
  digamma,
  equal,
  exp,
  lgamma,
  log,
  mul,
  neg,
  reciprocal,
  sign,
  square,
  sub,
  type TensorHandle,
  where,
  xlogy,
} from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { broadcasting } from '../support/broadcasting.js';
import { unary, unaryOfOutput } from '../support/elementwise.js';
import { run, scalarLike } from '../support/ops.js';
import { unbroadcast, zerosLike } from '../support/shapes.js';

/** `direction` is 1 for the lower incomplete gamma function and -1 for the upper. */
function incompleteGamma(direction: number): Gradient<unknown> {
  const density = (a: TensorHandle, x: TensorHandle): TensorHandle =>
    exp(sub(sub(mul(sub(a, 1), log(x)), x), lgamma(a)));
  return broadcasting(
    (dy, a, x) => mul(mul(dy, direction), run('IgammaGradA', [a, x])),
    (dy, a, x) => mul(mul(dy, direction), density(a, x)),
  );
}

function betaDensity(a: TensorHandle, b: TensorHandle, x: TensorHandle): TensorHandle {
  const logBeta = sub(add(lgamma(a), lgamma(b)), lgamma(add(a, b)));
  return exp(sub(add(run('Xlog1py', [sub(b, 1), neg(x)]), xlogy(sub(a, 1), x)), logBeta));
}

/** The formulas for the slope of I₁ divide by x. Their limit at 0 is 1/2. */
const halfAtZero = (x: TensorHandle, slope: TensorHandle): TensorHandle =>
  where(equal(x, 0), scalarLike(0.5, x), slope);

export const specialGradients: GradientTable = {
  Lgamma: unary((dy, x) => mul(dy, digamma(x))),
  Digamma: unary((dy, x) => mul(dy, run('Polygamma', [scalarLike(1, x), x]))),
  Polygamma: broadcasting(null, (dy, n, x) => mul(dy, run('Polygamma', [add(n, 1), x]))),
  Zeta: broadcasting(null, (dy, s, q) => mul(dy, mul(neg(s), run('Zeta', [add(s, 1), q])))),
  Igamma: incompleteGamma(1),
  Igammac: incompleteGamma(-1),
  Betainc: broadcasting(null, null, (dy, a, b, x) => mul(dy, betaDensity(a, b, x))),

  Erfinv: unaryOfOutput((dy, y) => mul(mul(dy, Math.sqrt(Math.PI) / 2), exp(square(y)))),
  Ndtri: unaryOfOutput((dy, y) => mul(mul(dy, Math.sqrt(2 * Math.PI)), exp(mul(square(y), 0.5)))),

  BesselI0: unary((dy, x) => mul(dy, run('BesselI1', [x]))),
  BesselI0e: ({ dy, inputs: [x], outputs: [y] }) => mul(dy, sub(run('BesselI1e', [x]), mul(sign(x), y))),
  BesselI1: ({ dy, inputs: [x], outputs: [y] }) =>
    mul(dy, halfAtZero(x, sub(run('BesselI0', [x]), mul(y, reciprocal(x))))),
  BesselI1e: ({ dy, inputs: [x], outputs: [y] }) =>
    mul(dy, halfAtZero(x, sub(run('BesselI0e', [x]), mul(y, add(sign(x), reciprocal(x)))))),

  NextAfter: ({ dy, inputs: [x, toward] }) => [() => unbroadcast(dy, x), () => zerosLike(toward)],
};
