// Ways of rounding that JavaScript lacks.

/** The nearest whole number; of two equally near, the even one. */
export function roundHalfToEven(x: number): number {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The nearest whole number; of two equally near, the one further from zero, as in C. */
export function roundHalfAway(x: number): number {
  return x < 0 ? -Math.round(-x) : Math.round(x);
}
