// Functions of each element.
import { isComplex, isInteger, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { cast } from './elementwise-cast.js';
import { partsOf } from './support.js';

/** The absolute value; for a complex number, its magnitude. */
export function abs(x: TensorLike): Tensor {
  const input = convertToTensor(x);
  return isComplex(dtypeOf(input)) ? op('ComplexAbs', [input], partsOf(input)) : op('Abs', [input]);
}

/** `-x` */
export function neg(x: TensorLike): Tensor {
  return op('Neg', [x]);
}

/** -1, 0 or 1; for a complex number, `x / abs(x)`. */
export function sign(x: TensorLike): Tensor {
  const input = convertToTensor(x);
  const dtype = dtypeOf(input);
  // The op's gradient is 0, which holds only for real numbers.
  return isComplex(dtype) ? op('DivNoNan', [input, cast(abs(input), dtype)]) : op('Sign', [input]);
}

/** `1 / x` */
export function reciprocal(x: TensorLike): Tensor {
  return op('Reciprocal', [x]);
}

/** `x * x` */
export function square(x: TensorLike): Tensor {
  return op('Square', [x]);
}

/** The square root. */
export function sqrt(x: TensorLike): Tensor {
  return op('Sqrt', [x]);
}

/** `1 / sqrt(x)` */
export function rsqrt(x: TensorLike): Tensor {
  return op('Rsqrt', [x]);
}

/** `e ** x` */
export function exp(x: TensorLike): Tensor {
  return op('Exp', [x]);
}

/** `exp(x) - 1`, accurate near 0. */
export function expm1(x: TensorLike): Tensor {
  return op('Expm1', [x]);
}

/** The natural logarithm. */
export function log(x: TensorLike): Tensor {
  return op('Log', [x]);
}

/** `log(1 + x)`, accurate near 0. */
export function log1p(x: TensorLike): Tensor {
  return op('Log1p', [x]);
}

/** Rounds down. */
export function floor(x: TensorLike): Tensor {
  return op('Floor', [x]);
}

/** Rounds up. */
export function ceil(x: TensorLike): Tensor {
  return op('Ceil', [x]);
}

/** Rounds to the nearest integer, and a half to the even one. */
export function round(x: TensorLike): Tensor {
  const input = convertToTensor(x);
  return isInteger(dtypeOf(input)) ? input : op('Round', [input]);
}

/** The sine of an angle in radians. */
export function sin(x: TensorLike): Tensor {
  return op('Sin', [x]);
}

/** The cosine of an angle in radians. */
export function cos(x: TensorLike): Tensor {
  return op('Cos', [x]);
}

/** The tangent of an angle in radians. */
export function tan(x: TensorLike): Tensor {
  return op('Tan', [x]);
}

/** The inverse sine. */
export function asin(x: TensorLike): Tensor {
  return op('Asin', [x]);
}

/** The inverse cosine. */
export function acos(x: TensorLike): Tensor {
  return op('Acos', [x]);
}

/** The inverse tangent. */
export function atan(x: TensorLike): Tensor {
  return op('Atan', [x]);
}

/** The hyperbolic sine. */
export function sinh(x: TensorLike): Tensor {
  return op('Sinh', [x]);
}

/** The hyperbolic cosine. */
export function cosh(x: TensorLike): Tensor {
  return op('Cosh', [x]);
}

/** The hyperbolic tangent. */
export function tanh(x: TensorLike): Tensor {
  return op('Tanh', [x]);
}

/** The inverse hyperbolic sine. */
export function asinh(x: TensorLike): Tensor {
  return op('Asinh', [x]);
}

/** The inverse hyperbolic cosine. */
export function acosh(x: TensorLike): Tensor {
  return op('Acosh', [x]);
}

/** The inverse hyperbolic tangent. */
export function atanh(x: TensorLike): Tensor {
  return op('Atanh', [x]);
}

/** The Gauss error function. */
export function erf(x: TensorLike): Tensor {
  return op('Erf', [x]);
}

/** `1 - erf(x)`, accurate for large `x`. */
export function erfc(x: TensorLike): Tensor {
  return op('Erfc', [x]);
}

/** The logarithm of the absolute value of the gamma function. */
export function lgamma(x: TensorLike): Tensor {
  return op('Lgamma', [x]);
}

/** The derivative of `lgamma`. */
export function digamma(x: TensorLike): Tensor {
  return op('Digamma', [x]);
}
