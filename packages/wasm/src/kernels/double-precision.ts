// Vector sin, cos and pow. In float32 they lose digits for large arguments, so each half of a vector is worked
// in float64. The relative error is then under 2e-7, and a result that a float32 can hold is exact.
import type { FunctionBuilder } from '../assembler/function-builder.js';
import { f32x4, f64x2, i64x2, type Vec, v128 } from '../assembler/instructions.js';
import { range } from './range.js';
import { splitExponent } from './transcendental.js';

const { add, sub, mul, div, nearest, pmin, pmax } = f64x2;

/** Applies `formula` to the low halves of the operands and to the high ones, and rounds the results. */
function inDouble(k: FunctionBuilder, operands: readonly Vec[], formula: (...halves: Vec[]) => Vec): Vec {
  const half = (toLow: (x: Vec) => Vec): Vec =>
    k.let(f32x4.demote(formula(...operands.map((x) => k.let(f64x2.promoteLow(toLow(x)))))));
  const low = half((x) => x);
  const high = half((x) => v128.shuffle(x, x, [2, 3, 2, 3]));
  return k.let(v128.shuffle(low, high, [0, 1, 4, 5]));
}

/** The first `count` terms of a power series. */
function series(k: FunctionBuilder, x: Vec, count: number, coefficient: (power: number) => number): Vec {
  const terms = range(count).map((power) => k.double(coefficient(power)));
  return terms.reduceRight((sum, term) => k.let(add(mul(sum, x), term)));
}

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
const signOf = (k: FunctionBuilder, x: Vec): Vec => v128.and(x, k.float(-0));

/** 1 / 2π, in pieces of 28 bits. The product of one with a float32 is exact, and so is the fraction of that. */
const TURNS_PER_RADIAN = [0x28be60d, 0xb939105, 0x4a7f09d, 0x5f47d4d, 0x377036d, 0x8a5664f, 0x10e4107];
const PIECE_BITS = 28;
/** With the later pieces, even the greatest float32 makes only a small part of a turn. */
const WRAPPING_PIECES = 5;

/** sin(|x| + 2π phase), for an `x` of any size. */
function wave(k: FunctionBuilder, x: Vec, phase: number): Vec {
  const pieces = TURNS_PER_RADIAN.map((bits, i) => bits * 2 ** (-PIECE_BITS * (i + 1)));
  const rest = pieces.splice(WRAPPING_PIECES).reduce((sum, piece) => sum + piece);
  const wrap = (value: Vec): Vec => {
    const turns = k.let(value);
    return k.let(sub(turns, nearest(turns)));
  };
  return inDouble(k, [k.let(f32x4.abs(x))], (angle) => {
    const parts = pieces.map((piece) => wrap(mul(angle, k.double(piece))));
    const sum = [...parts, mul(angle, k.double(rest))].reduce((a, b) => k.let(add(a, b)), k.double(phase));
    const turns = wrap(sum);
    // The sine is symmetric about a quarter turn.
    const folded = pmax(pmin(turns, sub(k.double(0.5), turns)), sub(k.double(-0.5), turns));
    const radians = k.let(mul(folded, k.double(2 * Math.PI)));
    const square = k.let(mul(radians, radians));
    return mul(
      radians,
      series(k, square, 7, (n) => (-1) ** n / factorial(2 * n + 1)),
    );
  });
}

export const sin = (k: FunctionBuilder, x: Vec): Vec => v128.xor(wave(k, x, 0), signOf(k, x));
export const cos = (k: FunctionBuilder, x: Vec): Vec => wave(k, x, 1 / 4);

/** A power of two beyond this, either way, is out of float32's range. */
const MAX_EXPONENT = 200;
const MANTISSA_BITS = 52;
const EXPONENT_BIAS = 1023;

function exp2(k: FunctionBuilder, exponent: Vec): Vec {
  const x = k.let(pmin(pmax(exponent, k.double(-MAX_EXPONENT)), k.double(MAX_EXPONENT)));
  // Adding this rounds to an integer and leaves it in the low bits, with the exponent's bias.
  const rounder = k.double(1.5 * 2 ** MANTISSA_BITS + EXPONENT_BIAS);
  const biased = k.let(add(x, rounder));
  const fraction = k.let(sub(x, sub(biased, rounder)));
  return mul(
    series(k, fraction, 9, (n) => Math.LN2 ** n / factorial(n)),
    i64x2.shl(biased, MANTISSA_BITS),
  );
}

/** 2^(y log2 x), for an `x` that is not negative. */
function positivePower(k: FunctionBuilder, x: Vec, y: Vec): Vec {
  const { exponent, mantissa } = splitExponent(k, x);
  const orInfinite = v128.bitselect(exponent, x, f32x4.lt(x, k.float(Number.POSITIVE_INFINITY)));
  const orZero = k.let(
    v128.bitselect(k.float(Number.NEGATIVE_INFINITY), orInfinite, f32x4.eq(x, k.float(0))),
  );
  return inDouble(k, [orZero, mantissa, y], (n, m, power) => {
    // log m = 2 atanh((m - 1) / (m + 1))
    const s = k.let(div(sub(m, k.double(1)), add(m, k.double(1))));
    const log2 = add(
      n,
      mul(
        s,
        series(k, k.let(mul(s, s)), 6, (i) => (2 * Math.LOG2E) / (2 * i + 1)),
      ),
    );
    return exp2(k, mul(power, log2));
  });
}

/** With the special cases of C's `pow`. */
export function pow(k: FunctionBuilder, x: Vec, y: Vec): Vec {
  const { eq, ne, lt } = f32x4;
  const base = k.let(f32x4.abs(x));
  const isOne = v128.or(eq(base, k.float(1)), eq(y, k.float(0)));
  const magnitude = k.let(v128.bitselect(k.float(1), positivePower(k, base, y), isOne));

  const isWhole = k.let(eq(f32x4.nearest(y), y));
  const half = k.let(f32x4.mul(y, k.float(0.5)));
  const isOdd = v128.and(isWhole, ne(f32x4.nearest(half), half));
  const isNegative = v128.and(lt(x, k.float(0)), lt(k.float(Number.NEGATIVE_INFINITY), x));
  // A mask of ones is a NaN.
  return v128.or(v128.or(magnitude, v128.and(isOdd, signOf(k, x))), v128.and(isNegative, v128.not(isWhole)));
}
