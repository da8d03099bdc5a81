// The gamma function's relatives, to about the precision of a float64. At poles they give what TensorFlow does.

/** B₂, B₄, ...: the Bernoulli numbers, on which the asymptotic series here are built. */
const BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730, 7 / 6, -3617 / 510];
/** From here on, those series have converged by their last term. */
const ASYMPTOTIC = 12;
const EULER_GAMMA = 0.5772156649015329;
/** Bounds the work on one element; a sum of powers that has not converged by then is continued by formula. */
const MAX_TERMS = 100_000;

/** True also of the infinities. */
const isWhole = (x: number): boolean => x === Math.floor(x);

/** Hurwitz's zeta function, Σ (q + k)^-s, by Euler and Maclaurin's formula. */
export function zeta(s: number, q: number): number {
  if (s === 1) return Infinity;
  if (!(s > 1) || (q <= 0 && !isWhole(s))) return Number.NaN;
  if (q <= 0 && isWhole(q)) return s % 2 === 0 ? Infinity : Number.NaN;
  // Far to the left, the terms nearest the origin make up the whole sum over the integers, less its distant tail.
  if (q < -MAX_TERMS) return zeta(s, q % 1) + (-1) ** s * (zeta(s, 1 - (q % 1)) - zeta(s, 1 - q));
  let sum = 0;
  let x = q;
  for (const end = Math.min(ASYMPTOTIC + 2 * s, MAX_TERMS); x < end; x++) {
    const term = x === 1 ? 1 : x ** -s;
    sum += term;
    if (x > 0 && term <= 1e-18 * Math.abs(sum)) return sum;
  }
  sum += x ** (1 - s) / (s - 1) + x ** -s / 2;
  let factor = (s * x ** (-s - 1)) / 2;
  for (let k = 1; k <= BERNOULLI.length; k++) {
    sum += BERNOULLI[k - 1] * factor;
    factor *= ((s + 2 * k - 1) * (s + 2 * k)) / ((2 * k + 1) * (2 * k + 2) * x * x);
  }
  return sum;
}

/** The coefficients of (-z)², (-z)³, ... in log Γ(2 + z). */
const TAYLOR_AT_TWO = Array.from({ length: 28 }, (_, i) => zeta(i + 2, 2) / (i + 2));

/** log Γ(2 + z) for |z| ≤ 1/2, which keeps its relative precision at the root. */
function logGammaNearTwo(z: number): number {
  let sum = 0;
  for (let i = TAYLOR_AT_TWO.length - 1; i >= 0; i--) sum = TAYLOR_AT_TWO[i] - z * sum;
  return z * (1 - EULER_GAMMA + z * sum) + 0;
}

/** π times the distance from the nearest integer: an angle that loses nothing for a large `x`. */
const angleFromInteger = (x: number): number => Math.PI * (x - Math.round(x));

/** log |Γ(x)|. */
export function logGamma(x: number): number {
  if (!Number.isFinite(x)) return Math.abs(x);
  if (x < 0) return Math.log(Math.PI / Math.abs(Math.sin(angleFromInteger(x)))) - logGamma(1 - x);
  if (x < 0.5) return logGammaNearTwo(x) - Math.log1p(x) - Math.log(x);
  if (x < 1.5) return logGammaNearTwo(x - 1) - Math.log(x);
  if (x < ASYMPTOTIC) {
    let product = 1;
    let y = x;
    while (y > 2.5) product *= --y;
    return logGammaNearTwo(y - 2) + Math.log(product);
  }
  let series = 0;
  for (let k = BERNOULLI.length; k > 0; k--)
    series = series / (x * x) + BERNOULLI[k - 1] / (2 * k * (2 * k - 1));
  return (x - 0.5) * (Math.log(x) - 1) + (Math.log(2 * Math.PI) - 1) / 2 + series / x;
}

/** The derivative of `logGamma`. */
export function digamma(x: number): number {
  if (x <= 0)
    return Number.isInteger(x) ? Number.NaN : digamma(1 - x) - Math.PI / Math.tan(angleFromInteger(x));
  let steps = 0;
  let y = x;
  while (y < ASYMPTOTIC) steps += 1 / y++;
  let series = 0;
  for (let k = BERNOULLI.length; k > 0; k--) series = (series + BERNOULLI[k - 1] / (2 * k)) / (y * y);
  return Math.log(y) - 0.5 / y - series - steps;
}

/** The `n`th derivative of `digamma`. */
export function polygamma(n: number, x: number): number {
  if (!Number.isInteger(n) || n < 0) return Number.NaN;
  return n === 0 ? digamma(x) : (-1) ** (n + 1) * Math.exp(logGamma(n + 1)) * zeta(n + 1, x);
}
