// Elementary functions of a complex number, on their principal branches. The sign of a zero picks the side of a cut.
import type { Complex } from '@tensorweave/tensor';

export const ZERO: Complex = { re: 0, im: 0 };
export const ONE: Complex = { re: 1, im: 0 };

const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0);
const withSignOf = (magnitude: number, sign: number): number => (isNegative(sign) ? -magnitude : magnitude);
/** A product in which an exact zero outweighs an overflow. */
const times = (large: number, x: number): number => (x === 0 ? withSignOf(1, large) * x : large * x);

export const isZero = (z: Complex): boolean => z.re === 0 && z.im === 0;
/** `Math.hypot` is slow, and needed only where a square overflows or vanishes. */
export function magnitude(re: number, im: number): number {
  const square = re * re + im * im;
  return square > 1e-290 && square < Infinity ? Math.sqrt(square) : Math.hypot(re, im);
}

export const abs = (z: Complex): number => Math.hypot(z.re, z.im);
export const negate = (z: Complex): Complex => ({ re: -z.re, im: -z.im });
export const conjugate = (z: Complex): Complex => ({ re: z.re, im: -z.im });
export const scale = (z: Complex, factor: number): Complex => ({ re: z.re * factor, im: z.im * factor });
export const add = (a: Complex, b: Complex): Complex => ({ re: a.re + b.re, im: a.im + b.im });
export const subtract = (a: Complex, b: Complex): Complex => ({ re: a.re - b.re, im: a.im - b.im });
const shift = (z: Complex, re: number): Complex => ({ re: z.re + re, im: z.im });
const timesI = (z: Complex): Complex => ({ re: -z.im, im: z.re });
const overI = (z: Complex): Complex => ({ re: z.im, im: -z.re });

export function multiply(a: Complex, b: Complex): Complex {
  return { re: a.re * b.re - a.im * b.im, im: a.re * b.im + a.im * b.re };
}

export function divide(a: Complex, b: Complex): Complex {
  // Scaling keeps the squares from overflowing.
  const largest = Math.max(Math.abs(b.re), Math.abs(b.im));
  const re = b.re / largest;
  const im = b.im / largest;
  const norm = (re * re + im * im) * largest;
  return { re: (a.re * re + a.im * im) / norm, im: (a.im * re - a.re * im) / norm };
}

export const reciprocal = (z: Complex): Complex => divide(ONE, z);

export function sign(z: Complex): Complex {
  return isZero(z) ? ZERO : { re: z.re / abs(z), im: z.im / abs(z) };
}

export function sqrt(z: Complex): Complex {
  if (isZero(z)) return { re: 0, im: z.im };
  if (Math.abs(z.im) === Infinity) return { re: Infinity, im: z.im };
  const larger = Math.sqrt(Math.abs(z.re) / 2 + abs(z) / 2);
  const smaller = Math.abs(z.im) / (2 * larger);
  return z.re >= 0
    ? { re: larger, im: withSignOf(smaller, z.im) }
    : { re: smaller, im: withSignOf(larger, z.im) };
}

export function exp({ re, im }: Complex): Complex {
  const radius = Math.exp(re);
  return { re: radius * Math.cos(im), im: times(radius, Math.sin(im)) };
}

export function expm1(z: Complex): Complex {
  return { re: Math.expm1(z.re) * Math.cos(z.im) - 2 * Math.sin(z.im / 2) ** 2, im: exp(z).im };
}

export const log = (z: Complex): Complex => ({ re: Math.log(abs(z)), im: Math.atan2(z.im, z.re) });

export function log1p(z: Complex): Complex {
  const { re, im } = log(shift(z, 1));
  return { re: abs(z) < 0.5 ? Math.log1p(z.re * (2 + z.re) + z.im * z.im) / 2 : re, im };
}

export function pow(base: Complex, exponent: Complex): Complex {
  if (isZero(exponent)) return ONE;
  return isZero(base) && exponent.re > 0 ? ZERO : exp(multiply(exponent, log(base)));
}

export function sinh({ re, im }: Complex): Complex {
  return { re: Math.sinh(re) * Math.cos(im), im: times(Math.cosh(re), Math.sin(im)) };
}

export function cosh({ re, im }: Complex): Complex {
  return { re: Math.cosh(re) * Math.cos(im), im: times(Math.sinh(re), Math.sin(im)) };
}

export function tanh({ re, im }: Complex): Complex {
  const cosine = Math.cos(im);
  const norm = Math.sinh(re) ** 2 + cosine ** 2;
  return {
    re: norm === Infinity ? Math.sign(re) : (Math.sinh(re) * Math.cosh(re)) / norm,
    im: (Math.sin(im) * cosine) / norm,
  };
}

export const sin = (z: Complex): Complex => overI(sinh(timesI(z)));
export const cos = (z: Complex): Complex => cosh(timesI(z));
export const tan = (z: Complex): Complex => overI(tanh(timesI(z)));

export function sigmoid(z: Complex): Complex {
  return z.re >= 0 ? reciprocal(shift(exp(negate(z)), 1)) : divide(exp(z), shift(exp(z), 1));
}

// The inverse functions use Kahan's formulas, which do not cancel near the branch points.

export function asin(z: Complex): Complex {
  const a = sqrt(shift(negate(z), 1));
  const b = sqrt(shift(z, 1));
  return { re: Math.atan2(z.re, multiply(a, b).re), im: Math.asinh(multiply(conjugate(a), b).im) };
}

export function acos(z: Complex): Complex {
  const a = sqrt(shift(negate(z), 1));
  const b = sqrt(shift(z, 1));
  return { re: 2 * Math.atan2(a.re, b.re), im: Math.asinh(multiply(conjugate(b), a).im) };
}

export function acosh(z: Complex): Complex {
  const a = sqrt(shift(z, -1));
  const b = sqrt(shift(z, 1));
  return { re: Math.asinh(multiply(conjugate(a), b).re), im: 2 * Math.atan2(a.im, b.re) };
}

export const asinh = (z: Complex): Complex => overI(asin(timesI(z)));
export const atanh = (z: Complex): Complex => scale(subtract(log1p(z), log1p(negate(z))), 0.5);
export const atan = (z: Complex): Complex => overI(atanh(timesI(z)));
