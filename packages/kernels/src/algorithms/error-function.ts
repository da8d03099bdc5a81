// The error function, its complement and their inverses, to about the precision of a float64.

const SQRT_PI = Math.sqrt(Math.PI);
/** Below this the series converges faster, and above it the continued fraction. */
const SERIES_LIMIT = 2;
/** From here on, erf rounds to 1. */
const SATURATION = 6;

/** erf(x) = 2/√π · exp(-x²) · Σ x (2x²)ⁿ / (2n+1)!!, whose terms all have one sign. */
function erfBySeries(x: number): number {
  let sum = x;
  for (let term = x, odd = 3; Math.abs(term) > 1e-17 * Math.abs(sum); odd += 2) {
    term *= (2 * x * x) / odd;
    sum += term;
  }
  return (2 / SQRT_PI) * Math.exp(-x * x) * sum;
}

/** exp(x²) · erfc(x), by the even part of Laplace's continued fraction. */
function scaledErfcByFraction(x: number): number {
  const base = 2 * x * x + 1;
  let tail = 0;
  for (let n = Math.ceil(5 + 100 / (x * x)); n > 0; n--) tail = (2 * n * (2 * n - 1)) / (base + 4 * n - tail);
  return (2 * x) / SQRT_PI / (base - tail);
}

export function erf(x: number): number {
  const magnitude = Math.abs(x);
  if (magnitude >= SATURATION) return Math.sign(x);
  return magnitude >= SERIES_LIMIT ? Math.sign(x) * (1 - erfc(magnitude)) : erfBySeries(x);
}

export function erfc(x: number): number {
  if (x === Infinity) return 0;
  return x >= SERIES_LIMIT ? Math.exp(-x * x) * scaledErfcByFraction(x) : 1 - erf(x);
}

/** The x at which erfc is `p`, for `p` in [0, 1/2]: Newton's method on the logarithm, which is nearly a parabola. */
function inverseErfcOfTail(p: number): number {
  if (!(p > 0)) return p === 0 ? Infinity : Number.NaN;
  const target = Math.log(p);
  let x = Math.sqrt(-target);
  for (let step = Infinity; Math.abs(step) > 1e-9; x += step) {
    const scaled = x >= SERIES_LIMIT ? scaledErfcByFraction(x) : Math.exp(x * x) * erfc(x);
    step = (Math.log(scaled) - x * x - target) * scaled * (SQRT_PI / 2);
  }
  return x;
}

export function inverseErf(y: number): number {
  if (Math.abs(y) >= 0.5) return Math.sign(y) * inverseErfcOfTail(1 - Math.abs(y));
  let x = y;
  for (let step = Infinity; Math.abs(step) > 1e-9 * Math.abs(x); x += step) {
    step = (y - erf(x)) * Math.exp(x * x) * (SQRT_PI / 2);
  }
  return x;
}

/** The value below which a standard normal variable falls with probability `p`. */
export function normalQuantile(p: number): number {
  return Math.SQRT2 * (p < 0.25 ? -inverseErfcOfTail(2 * p) : inverseErf(2 * p - 1));
}
