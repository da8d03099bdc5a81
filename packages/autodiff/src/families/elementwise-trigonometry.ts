// The tangent, the hyperbolic functions, and the inverses of both kinds.
import {
  add,
  cos,
  cosh,
  div,
  mul,
  neg,
  reciprocal,
  sinh,
  sqrt,
  square,
  sub,
  type TensorHandle,
} from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { binary, unary, unaryOfOutput } from '../support/elementwise.js';

const asinSlope = (x: TensorHandle): TensorHandle => reciprocal(sqrt(sub(1, square(x))));
const overSquaredRadius = (dz: TensorHandle, y: TensorHandle, x: TensorHandle): TensorHandle =>
  div(dz, add(square(y), square(x)));

export const elementwiseTrigonometryGradients: GradientTable = {
  Tan: unary((dy, x) => mul(dy, square(reciprocal(cos(x))))),
  Asin: unary((dy, x) => mul(dy, asinSlope(x))),
  Acos: unary((dy, x) => mul(neg(dy), asinSlope(x))),
  Atan: unary((dy, x) => mul(dy, reciprocal(add(1, square(x))))),
  Atan2: binary(
    (dz, y, x) => mul(x, overSquaredRadius(dz, y, x)),
    (dz, y, x) => mul(neg(y), overSquaredRadius(dz, y, x)),
  ),

  Sinh: unary((dy, x) => mul(dy, cosh(x))),
  Cosh: unary((dy, x) => mul(dy, sinh(x))),
  Asinh: unaryOfOutput((dy, y) => div(dy, cosh(y))),
  Acosh: unaryOfOutput((dy, y) => div(dy, sinh(y))),
  Atanh: unary((dy, x) => mul(dy, reciprocal(sub(1, square(x))))),
};
