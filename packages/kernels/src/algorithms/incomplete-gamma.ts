// The regularized incomplete gamma and beta functions: the distribution functions of gamma and beta variables.
import { digamma, logGamma } from './gamma.js';

/** The terms needed grow as the root of the parameters, so this serves them up to about 10⁷. */
const MAX_TERMS = 30_000;
/** Stands in for a denominator that is exactly 0. */
const TINY = 1e-300;

/** One tail of the gamma distribution, divided by xᵃ e⁻ˣ / Γ(a), and the derivative by `a` of its logarithm. */
interface Tail {
  readonly isUpper: boolean;
  readonly ratio: number;
  readonly logSlope: number;
}

/** Σ xⁿ / (a (a+1) ... (a+n)). The slope leaves out its -1 / a, which would cancel against the pole of digamma. */
function lowerTail(a: number, x: number): Tail {
  let term = 1 / a;
  let harmonic = 0;
  let ratio = term;
  let slope = 0;
  for (let n = 1; n < MAX_TERMS && term > 1e-18 * ratio; n++) {
    term *= x / (a + n);
    harmonic += 1 / (a + n);
    ratio += term;
    slope -= term * harmonic;
  }
  return { isUpper: false, ratio, logSlope: slope / ratio };
}

/** Legendre's continued fraction by Lentz's method, differentiated step by step. */
function upperTail(a: number, x: number): Tail {
  let c = Infinity;
  let d = 1 / (x + 1 - a);
  let cSlope = 0;
  let dSlope = d;
  let ratio = d;
  let logSlope = d;
  for (let n = 1; n < MAX_TERMS; n++) {
    const numerator = n * (a - n);
    const denominator = x + 2 * n + 1 - a;
    const nextD = 1 / (denominator + numerator * d);
    const nextC = denominator + numerator / c;
    dSlope = (1 - d * (n + numerator * dSlope)) * nextD;
    cSlope = ((n - numerator * cSlope) / c - 1) / nextC;
    c = nextC;
    d = nextD;
    ratio *= c * d;
    logSlope += cSlope + dSlope;
    if (!(Math.abs(c * d - 1) + Math.abs(cSlope + dSlope) > 2 * Number.EPSILON)) break;
  }
  return { isUpper: true, ratio, logSlope };
}

const smallerTail = (a: number, x: number): Tail => (x > a + 1 ? upperTail(a, x) : lowerTail(a, x));
const weight = (a: number, x: number): number => Math.exp(a * Math.log(x) - x - logGamma(a));

function tailProbability(a: number, x: number, wantsUpper: boolean): number {
  if (!(a > 0 && x >= 0)) return Number.NaN;
  if (x === Infinity || a === Infinity) return x >= a === wantsUpper ? 0 : 1;
  const { isUpper, ratio } = smallerTail(a, x);
  const probability = ratio * weight(a, x);
  return isUpper === wantsUpper ? probability : 1 - probability;
}

/** P(a, x). */
export const lowerGamma = (a: number, x: number): number => (x === 0 ? 0 : tailProbability(a, x, false));

/** Q(a, x) = 1 - P(a, x). */
export const upperGamma = (a: number, x: number): number => tailProbability(a, x, true);

/** How a sample `x` of a gamma variable moves with `a`, its quantile held fixed. */
export function gammaSampleSlope(a: number, x: number): number {
  if (x === 0) return 0;
  if (!(a > 0 && x > 0)) return Number.NaN;
  if (x === Infinity || a === Infinity) return 0;
  const { isUpper, ratio, logSlope } = smallerTail(a, x);
  return (isUpper ? x : -x) * ratio * (logSlope + Math.log(x) - digamma(isUpper ? a : a + 1));
}

/** The derivative of P(a, x) by `a`. */
export function lowerGammaSlope(a: number, x: number): number {
  const sampleSlope = gammaSampleSlope(a, x);
  return sampleSlope === 0 ? 0 : (-sampleSlope / x) * weight(a, x);
}

/** I_x(a, b), by its continued fraction. */
export function incompleteBeta(a: number, b: number, x: number): number {
  if (a <= 0 || b <= 0 || !(x >= 0 && x <= 1)) return Number.NaN;
  if (x === 0 || x === 1) return x;
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  const factor = Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta);
  return x < (a + 1) / (a + b + 2) ? factor * betaFraction(a, b, x) : 1 - factor * betaFraction(b, a, 1 - x);
}

function betaFraction(a: number, b: number, x: number): number {
  let c = Infinity;
  let d = 1;
  let value = 1 / a;
  for (let n = 1; n < MAX_TERMS; n++) {
    const m = n >> 1;
    // Grouped so that a tiny `a` is neither rounded away nor squared.
    const numerator =
      ((n % 2 ? -(a + m) : m) / (a + (n - 1))) * ((x * (n % 2 ? a + b + m : b - m)) / (a + n));
    d = 1 / (1 + numerator * d || TINY);
    c = 1 + numerator / c || TINY;
    value *= c * d;
    if (!(Math.abs(c * d - 1) > Number.EPSILON)) break;
  }
  return value;
}
