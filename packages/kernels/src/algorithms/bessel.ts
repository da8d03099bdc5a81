// Modified Bessel functions of the first kind.

/** From here on, the asymptotic series reaches the precision of a float64 before it diverges. */
const ASYMPTOTIC = 20;

/** exp(-|x|) · I(x), of order 0 or 1. */
export function scaledBesselI(order: 0 | 1, x: number): number {
  const z = Math.abs(x);
  const isSmall = z < ASYMPTOTIC;
  let sum = 1;
  for (let k = 1, term = 1; Math.abs(term) > 1e-17 * sum; k++) {
    term *= isSmall ? (z * z) / (4 * k * (k + order)) : ((2 * k - 1) ** 2 - 4 * order) / (8 * k * z);
    sum += term;
  }
  const sign = order === 0 ? 1 : Math.sign(x);
  return sign * sum * (isSmall ? (z / 2) ** order * Math.exp(-z) : 1 / Math.sqrt(2 * Math.PI * z));
}
