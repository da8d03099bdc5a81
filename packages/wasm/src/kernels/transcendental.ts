// Vector exp, log, tanh, erf and their kin. Each has a relative error of a few parts in 10^7, near zero too,
// and passes NaN on. Coefficients are minimax fits for relative error, listed from the constant term up.
// As in TensorFlow, a result too small to be a normal float32 may be 0.

import { multiplyAdd } from '../assembler/features.js';
import type { FunctionBuilder } from '../assembler/function-builder.js';
import { f32x4, i32x4, type Vec, v128 } from '../assembler/instructions.js';

const { add, sub, mul, div, pmin, pmax } = f32x4;

/** ln 2 in two parts. The first has few bits, so its product with an exponent is exact. */
const LN2_HIGH = 0.693359375;
const LN2_LOW = Math.LN2 - LN2_HIGH;
const MANTISSA_BITS = 23;
const EXPONENT_BIAS = 127;
const SMALLEST_NORMAL = 2 ** -126;

function polynomial(k: FunctionBuilder, x: Vec, coefficients: readonly number[]): Vec {
  const [highest, next, ...rest] = coefficients.toReversed();
  const start = highest === 1 ? add(x, k.float(next)) : multiplyAdd(k, k.float(highest), x, next);
  return rest.reduce((sum, coefficient) => k.let(multiplyAdd(k, sum, x, coefficient)), k.let(start));
}

function clamp(k: FunctionBuilder, x: Vec, low: number, high: number): Vec {
  return k.let(pmin(pmax(x, k.float(low)), k.float(high)));
}

/**
 * Writes `x + correction` as `n ln 2 + r`, with `|r| <= ln 2 / 2`, and gives `r` and `2^(n-1)`.
 * Half of the power still fits a float32 for n = 128, and is 0 for n = -126.
 */
function reduceByLn2(k: FunctionBuilder, x: Vec, correction?: Vec): { r: Vec; halfPower: Vec } {
  // Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits, here with the exponent's bias.
  const rounder = 1.5 * 2 ** MANTISSA_BITS + (EXPONENT_BIAS - 1);
  const biased = k.let(multiplyAdd(k, correction ? add(x, correction) : x, Math.LOG2E, rounder));
  const n = k.let(sub(biased, k.float(rounder)));
  const rough = multiplyAdd(k, n, -LN2_HIGH, x);
  return {
    r: k.let(multiplyAdd(k, n, -LN2_LOW, correction ? add(rough, correction) : rough)),
    halfPower: k.let(i32x4.shl(biased, MANTISSA_BITS)),
  };
}

/** Below the first, exp is 0, and above the second it is infinite. */
const EXP_RANGE = [-87.4, 89] as const;
const TWICE_EXP = [1, 0.9999997, 0.49999142, 0.16667646, 0.041899163, 0.008290087].map((c) => 2 * c);

function expInRange(k: FunctionBuilder, x: Vec, correction?: Vec): Vec {
  const { r, halfPower } = reduceByLn2(k, x, correction);
  return mul(polynomial(k, r, TWICE_EXP), halfPower);
}

export const exp = (k: FunctionBuilder, x: Vec): Vec => expInRange(k, clamp(k, x, ...EXP_RANGE));

/** (exp(r) - 1 - r) / r^2 */
const EXPM1_REST = [0.49999997, 0.16666542, 0.041667204, 0.008366692, 0.0013882489];

/** expm1(n ln 2 + r) = 2^n expm1(r) + (2^n - 1) */
export function expm1(k: FunctionBuilder, x: Vec): Vec {
  const { r, halfPower } = reduceByLn2(k, clamp(k, x, -20, EXP_RANGE[1]));
  const small = multiplyAdd(k, mul(r, r), polynomial(k, r, EXPM1_REST), r);
  const half = k.let(multiplyAdd(k, small, halfPower, sub(halfPower, k.float(0.5))));
  return add(half, half);
}

/** 2 atanh(s) / s, as a polynomial in s^2. */
const TWICE_ATANH = [2, 0.66666776, 0.39977527, 0.29872152];
const SQRT_HALF_BITS = 0x3f3504f3;

/** Writes a positive, finite `x` as `2^exponent * mantissa`, with the mantissa between sqrt(1/2) and sqrt(2). */
export function splitExponent(k: FunctionBuilder, x: Vec): { exponent: Vec; mantissa: Vec } {
  const isSubnormal = k.let(f32x4.lt(x, k.float(SMALLEST_NORMAL)));
  const normal = k.let(v128.bitselect(mul(x, k.float(2 ** MANTISSA_BITS)), x, isSubnormal));
  const exponent = k.let(i32x4.shr(i32x4.sub(normal, k.bits(SQRT_HALF_BITS)), MANTISSA_BITS));
  return {
    mantissa: k.let(i32x4.sub(normal, i32x4.shl(exponent, MANTISSA_BITS))),
    exponent: k.let(sub(f32x4.convert(exponent), v128.and(isSubnormal, k.float(MANTISSA_BITS)))),
  };
}

/** log(2^n m) = n ln 2 + 2 atanh((m - 1) / (m + 1)) */
export function log(k: FunctionBuilder, x: Vec): Vec {
  const { exponent: n, mantissa: m } = splitExponent(k, x);
  const s = k.let(div(sub(m, k.float(1)), add(m, k.float(1))));
  const finite = multiplyAdd(k, n, Math.LN2, mul(s, polynomial(k, k.let(mul(s, s)), TWICE_ATANH)));

  const infinity = k.float(Number.POSITIVE_INFINITY);
  const orInfinite = v128.bitselect(finite, x, f32x4.lt(x, infinity));
  const orZero = v128.bitselect(k.float(Number.NEGATIVE_INFINITY), orInfinite, f32x4.eq(x, k.float(0)));
  // A mask of ones is a NaN.
  return v128.or(orZero, f32x4.lt(x, k.float(0)));
}

/** log(u) for the rounded u = 1 + x, plus a first-order term for what the rounding lost. */
export function log1p(k: FunctionBuilder, x: Vec): Vec {
  const u = k.let(add(x, k.float(1)));
  const lost = k.let(div(sub(x, sub(u, k.float(1))), u));
  // The term is NaN where u is 0 or infinite, and log(u) is then the answer.
  return add(log(k, u), v128.and(lost, f32x4.eq(lost, lost)));
}

/** x P(x^2) / Q(x^2), for an odd function that is within rounding of 1 from `limit` on. */
function saturating(
  limit: number,
  p: readonly number[],
  q: readonly number[],
): (k: FunctionBuilder, x: Vec) => Vec {
  // With 1 as its highest coefficient, Q takes one multiplication less.
  const [scaledP, scaledQ] = [p, q].map((list) => list.map((coefficient) => coefficient / q[q.length - 1]));
  return (k, x) => {
    // Past the limit the ratio stays put and x carries the product over 1.
    const square = k.let(pmin(mul(x, x), k.float(limit * limit)));
    return clamp(k, mul(x, div(polynomial(k, square, scaledP), polynomial(k, square, scaledQ))), -1, 1);
  };
}

export const tanh = saturating(
  8,
  [1, 0.12930357, 0.0029558113, 1.1475153e-5],
  [1, 0.4626361, 0.0238358, 0.00023931544, 2.4732452e-7],
);

export const erf = saturating(
  3.9,
  [1.1283792, 0.18916033, 0.052601807, 0.0037165743, 0.00028456422, 2.0704117e-6],
  [1, 0.500972, 0.11361009, 0.014871045, 0.00115206, 3.8284437e-5],
);

/** erfc(a) exp(a^2) / t, as a polynomial in t - 1, where t = 2 / (2 + a). */
const SCALED_ERFC = [
  1, 1.2567528, 0.48627034, -0.21454799, -0.11764068, 0.02620976, -0.14496377, -0.18505956, -0.05822123,
];
const HIGH_HALF_BITS = 0xfffff000;

export function erfc(k: FunctionBuilder, x: Vec): Vec {
  const a = k.let(pmin(f32x4.abs(x), k.float(Math.sqrt(-EXP_RANGE[0]))));
  const t = k.let(div(k.float(2), add(a, k.float(2))));
  // exp would magnify the rounding error of a^2, so the square is split into an exact part and a small one.
  const high = k.let(v128.and(a, k.bits(HIGH_HALF_BITS)));
  const gaussian = expInRange(k, k.let(f32x4.neg(mul(high, high))), k.let(mul(sub(high, a), add(high, a))));
  const tail = k.let(mul(gaussian, mul(t, polynomial(k, k.let(sub(t, k.float(1))), SCALED_ERFC))));
  return v128.bitselect(sub(k.float(2), tail), tail, f32x4.lt(x, k.float(0)));
}
