// Functions of one operand, and the ops that give their gradients from their results.
import { type Complex, invalidArgument } from '@tensorweave/tensor';
import * as complex from '../../algorithms/complex.js';
import { erf, erfc } from '../../algorithms/error-function.js';
import type { KernelTable } from '../../kernel.js';
import { binary, type ElementwiseKernel, unary } from '../../support/elementwise.js';
import { reshaped } from '../../support/results.js';
import { roundHalfToEven } from '../../support/rounding.js';

const identity = <Value>(x: Value): Value => x;
const negate = (x: number): number => -x;
const reciprocal = unary({ float: (x) => 1 / x, complex: complex.reciprocal });
const round = unary({ float: roundHalfToEven, int: identity, bigint: identity });

/** The gradient of a function, from its result `y` and the gradient `dy` of that. */
function gradient(
  float: (y: number, dy: number) => number,
  ofComplex: (y: Complex, dy: Complex) => Complex,
): ElementwiseKernel {
  const kernel = binary({ float, complex: ofComplex });
  return ([y, dy]) => {
    if (y.size !== dy.size)
      throw invalidArgument(`y and dy must have the same size, got shapes ${y.shape} and ${dy.shape}`);
    return kernel([y, reshaped(dy, y.dims)]);
  };
}

/** The same for a function with a pole, where a `dy` of 0 gives 0 rather than NaN. Only these conjugate `y`. */
const poleSafeGradient: typeof gradient = (float, ofComplex) =>
  gradient(
    (y, dy) => (dy === 0 ? 0 : float(y, dy)),
    (y, dy) => (complex.isZero(dy) ? complex.ZERO : ofComplex(complex.conjugate(y), dy)),
  );

const square = (z: Complex): Complex => complex.multiply(z, z);

const reciprocalGradient = poleSafeGradient(
  (y, dy) => -dy * y * y,
  (y, dy) => complex.multiply(complex.negate(dy), square(y)),
);

export const elementwiseUnaryKernels: KernelTable = {
  Abs: unary({ float: Math.abs, int: Math.abs, bigint: (x) => (x < 0n ? -x : x) }),
  Neg: unary({ float: negate, int: negate, bigint: (x) => -x, complex: complex.negate }),
  Sign: unary({
    float: Math.sign,
    int: Math.sign,
    bigint: (x) => (x > 0n ? 1n : x < 0n ? -1n : 0n),
    complex: complex.sign,
  }),
  Square: unary({ float: (x) => x * x, int: (x) => Math.imul(x, x), bigint: (x) => x * x, complex: square }),
  Reciprocal: reciprocal,
  Inv: reciprocal,
  Sqrt: unary({ float: Math.sqrt, complex: complex.sqrt }),
  Rsqrt: unary({ float: (x) => 1 / Math.sqrt(x), complex: (z) => complex.reciprocal(complex.sqrt(z)) }),

  Ceil: unary({ float: Math.ceil }),
  Floor: unary({ float: Math.floor }),
  Round: round,
  Rint: round,

  Exp: unary({ float: Math.exp, complex: complex.exp }),
  Expm1: unary({ float: Math.expm1, complex: complex.expm1 }),
  Log: unary({ float: Math.log, complex: complex.log }),
  Log1p: unary({ float: Math.log1p, complex: complex.log1p }),
  Sigmoid: unary({ float: (x) => 1 / (1 + Math.exp(-x)), complex: complex.sigmoid }),
  Erf: unary({ float: erf }),
  Erfc: unary({ float: erfc }),

  Sin: unary({ float: Math.sin, complex: complex.sin }),
  Cos: unary({ float: Math.cos, complex: complex.cos }),
  Tan: unary({ float: Math.tan, complex: complex.tan }),
  Asin: unary({ float: Math.asin, complex: complex.asin }),
  Acos: unary({ float: Math.acos, complex: complex.acos }),
  Atan: unary({ float: Math.atan, complex: complex.atan }),
  Sinh: unary({ float: Math.sinh, complex: complex.sinh }),
  Cosh: unary({ float: Math.cosh, complex: complex.cosh }),
  Tanh: unary({ float: Math.tanh, complex: complex.tanh }),
  Asinh: unary({ float: Math.asinh, complex: complex.asinh }),
  Acosh: unary({ float: Math.acosh, complex: complex.acosh }),
  Atanh: unary({ float: Math.atanh, complex: complex.atanh }),

  IsFinite: unary({ float: Number.isFinite, result: 'bool' }),
  IsInf: unary({ float: (x) => Math.abs(x) === Infinity, result: 'bool' }),
  IsNan: unary({ float: Number.isNaN, result: 'bool' }),
  LogicalNot: unary({ int: (x) => !x }),

  ReciprocalGrad: reciprocalGradient,
  InvGrad: reciprocalGradient,
  SqrtGrad: poleSafeGradient(
    (y, dy) => (0.5 * dy) / y,
    (y, dy) => complex.divide(complex.scale(dy, 0.5), y),
  ),
  RsqrtGrad: poleSafeGradient(
    (y, dy) => -0.5 * dy * y * y * y,
    (y, dy) => complex.multiply(complex.multiply(complex.scale(dy, -0.5), y), square(y)),
  ),
  SigmoidGrad: gradient(
    (y, dy) => dy * y * (1 - y),
    (y, dy) => complex.multiply(complex.multiply(dy, y), complex.subtract(complex.ONE, y)),
  ),
  TanhGrad: gradient(
    (y, dy) => dy * (1 - y * y),
    (y, dy) => complex.multiply(dy, complex.subtract(complex.ONE, square(y))),
  ),
};
