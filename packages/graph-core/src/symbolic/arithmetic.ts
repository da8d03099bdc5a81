// The operations on expressions that are not polynomial, each of which simplifies its result.
import {
  type Atom,
  add,
  atom,
  byText,
  type Expr,
  exactQuotient,
  linearParts,
  loneAtom,
  multiply,
  negate,
  type Operand,
  polynomial,
  same,
  subtract,
  textOf,
  toExpr,
  unknown,
  within,
} from './expression.js';

type Extremum = 'min' | 'max';

/** How many atoms a proof may open. */
const PROOF_DEPTH = 3;

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));
const constantTerm = ({ terms }: Expr): number => terms.find((t) => t.factors.length === 0)?.coefficient ?? 0;
/** The greatest divisor of `start` that the coefficients share, the constant term aside. */
const commonFactor = ({ terms }: Expr, start: number): number =>
  terms.reduce((shared, term) => (term.factors.length > 0 ? gcd(shared, term.coefficient) : shared), start);

/** Whether `x >= 0` can be proved, by replacing floors, minimums and maximums with what bounds them. */
export function isNonNegative(x: Expr, depth = PROOF_DEPTH): boolean {
  if (x.low >= 0) return true;
  if (x.high < 0 || depth === 0) return false;
  for (const { atom, coefficient, rest } of linearParts(x)) {
    const holds = (arg: Expr): boolean => isNonNegative(add(multiply(coefficient, arg), rest), depth - 1);
    const { kind, args } = atom;
    if (kind !== 'floor') {
      const isBoundedByEach = kind === (coefficient > 0 ? 'max' : 'min');
      return isBoundedByEach ? args.some(holds) : args.slice(kind === 'select' ? 1 : 0).every(holds);
    }
    const divisor = args[1].value;
    if (divisor === null) continue;
    const dividend = coefficient > 0 ? subtract(args[0], divisor - 1) : args[0];
    // An integer that is above -1 is at least 0.
    return isNonNegative(
      add(multiply(coefficient, dividend), multiply(divisor, rest), divisor - 1),
      depth - 1,
    );
  }
  return false;
}

export function isAtLeast(a: Operand, b: Operand): boolean {
  return toExpr(a).low >= toExpr(b).high || isNonNegative(subtract(a, b));
}

/** Whether `a != b` can be proved: one is the greater, or they differ as `2*n` and `2*m + 1` do. */
export function neverEqual(a: Operand, b: Operand): boolean {
  const difference = subtract(a, b);
  if (difference.value !== null) return difference.value !== 0;
  return (
    isAtLeast(difference, 1) ||
    isAtLeast(-1, difference) ||
    constantTerm(difference) % commonFactor(difference, 0) !== 0
  );
}

/** The expressions of which `x` is the minimum or the maximum: `5 - min(a, b)` is the maximum of `5 - a` and `5 - b`. */
export function candidatesOf(kind: Extremum, x: Expr): Expr[] {
  const parts = [...linearParts(x)].filter(({ atom }) => atom.kind === 'min' || atom.kind === 'max');
  if (parts.length !== 1) return [x];
  const [{ atom, coefficient, rest }] = parts;
  if ((atom.kind === kind) !== coefficient > 0) return [x];
  return atom.args.map((arg) => add(multiply(coefficient, arg), rest));
}

const constantsLast = (a: Expr, b: Expr): number =>
  Number(a.value !== null) - Number(b.value !== null) || byText(a, b);

function extremum(kind: Extremum, operands: readonly Operand[]): Expr {
  const beats = (a: Expr, b: Expr): boolean => (kind === 'max' ? isAtLeast(a, b) : isAtLeast(b, a));
  const undominated = (all: readonly Expr[]): Expr[] =>
    all.reduce<Expr[]>(
      (kept, x) => (kept.some((other) => beats(other, x)) ? kept : [...kept.filter((k) => !beats(x, k)), x]),
      [],
    );
  const given = undominated(operands.map(toExpr));
  const [low, high] = (['low', 'high'] as const).map((side) => Math[kind](...given.map((x) => x[side])));
  const args = given.length === 1 ? given : undominated(given.flatMap((x) => candidatesOf(kind, x)));
  if (args.length === 1) return within(args[0], low, high);
  args.sort(constantsLast);
  return atom(kind, `${kind}(${args.map(textOf).join(', ')})`, args, low, high);
}

export const minimum = (...operands: readonly Operand[]): Expr => extremum('min', operands);
export const maximum = (...operands: readonly Operand[]): Expr => extremum('max', operands);
export const absolute = (x: Operand): Expr => within(maximum(x, negate(x)), 0);

/** The shortest way to write `x`: `n - max(n - 3, 0)` is `min(n, 3)`. */
export function shortest(x: Expr): Expr {
  const forms = (['min', 'max'] as const).map((kind) => extremum(kind, candidatesOf(kind, x)));
  return within(
    forms.reduce((best, form) => (form.text.length < best.text.length ? form : best), x),
    x.low,
    x.high,
  );
}

/** `x`, which is the size of a tensor and so is not negative: then `max(n, 0) - 2` is `n - 2`. */
export function asSize(x: Expr): Expr {
  if (x.low >= 0) return x;
  const candidates = candidatesOf('max', x);
  const possible = candidates.filter(({ high }) => high >= 0);
  return within(possible.length > 0 && possible.length < candidates.length ? maximum(...possible) : x, 0);
}

const grouped = (x: Expr): string => (x.terms.length > 1 ? `(${x.text})` : x.text);

export function floorDivide(dividend: Operand, divisor: Operand): Expr {
  const [x, by] = [toExpr(dividend), toExpr(divisor)];
  if (by.value === 0) return unknown();
  if (by.value !== null) {
    if (by.value < 0) return floorDivide(negate(x), -by.value);
    return within(floorByConstant(x, by.value), Math.floor(x.low / by.value), Math.floor(x.high / by.value));
  }
  const [low, high] = x.low >= 0 && by.low >= 0 ? [0, x.high] : [-Infinity, Infinity];
  const text = `floor(${grouped(x)}/${loneAtom(by) ? by.text : `(${by.text})`})`;
  return within(exactQuotient(x, by) ?? atom('floor', text, [x, by], low, high), low, high);
}

/** In the canonical floor, each coefficient lies between 0 and the divisor, and they share no factor with it. */
function floorByConstant(x: Expr, divisor: number): Expr {
  const split = (part: (coefficient: number) => number): Expr =>
    polynomial(x.terms.map(({ coefficient, factors }) => ({ coefficient: part(coefficient), factors })));
  const whole = split((coefficient) => Math.floor(coefficient / divisor));
  const remainder = split((coefficient) => coefficient - divisor * Math.floor(coefficient / divisor));
  if (remainder.value !== null) return whole;

  // So that padding by `-n % 13` gives `ceil(n/13)`, and not `n - floor(12*n/13)`.
  if (divisor > 2 && remainder.terms[0].coefficient === divisor - 1)
    return subtract(whole, ceilDivide(negate(remainder), divisor));
  const shared = commonFactor(remainder, divisor);
  if (shared > 1) return add(whole, floorDivide(floorDivide(remainder, shared), divisor / shared));
  for (const { atom, coefficient, rest } of linearParts(remainder)) {
    const { kind, args } = atom;
    const inner = args[1].value;
    if (coefficient !== 1) continue;
    if (kind === 'floor' && inner !== null && Number.isSafeInteger(inner * divisor))
      return add(whole, floorDivide(add(args[0], multiply(inner, rest)), inner * divisor));
    if ((kind === 'min' || kind === 'max') && rest.value !== null && whole.value !== null)
      return extremum(
        kind,
        args.map((arg) => add(whole, floorDivide(add(arg, rest), divisor))),
      );
  }
  const [low, high] = [Math.floor(remainder.low / divisor), Math.floor(remainder.high / divisor)];
  if (low === high) return add(whole, low);
  const text =
    constantTerm(remainder) === divisor - 1
      ? `ceil(${grouped(subtract(remainder, divisor - 1))}/${divisor})`
      : `floor(${grouped(remainder)}/${divisor})`;
  return add(whole, atom('floor', text, [remainder, toExpr(divisor)], low, high));
}

export function ceilDivide(dividend: Operand, divisor: Operand): Expr {
  if (toExpr(divisor).low < 0) return negate(floorDivide(negate(dividend), divisor));
  return floorDivide(add(dividend, divisor, -1), divisor);
}

/** The quotient rounded toward zero. */
export function truncateDivide(dividend: Operand, divisor: Operand): Expr {
  const sign = add(multiply(dividend, divisor), 1);
  return select(sign, floorDivide(dividend, divisor), ceilDivide(dividend, divisor));
}

export function floorMod(dividend: Operand, divisor: Operand): Expr {
  const remainder = subtract(dividend, multiply(divisor, floorDivide(dividend, divisor)));
  const { low, high } = toExpr(divisor);
  return low >= 0 ? within(remainder, 0, high - 1) : remainder;
}

/** An expression that is positive exactly when a truth value is 1. */
export function marginOf(truth: Expr): Expr {
  const { kind, args = [] } = loneAtom(truth) ?? {};
  return kind === 'select' && args[1].value === 1 && args[2].value === 0 ? args[0] : truth;
}

/** `margin > 0 ? onTrue : onFalse` */
export function select(margin: Expr, onTrue: Operand, onFalse: Operand): Expr {
  const [a, b] = [toExpr(onTrue), toExpr(onFalse)];
  if (isAtLeast(margin, 1)) return a;
  if (isAtLeast(0, margin)) return b;
  if (same(a, b)) return either(a, b);
  // Bounds that hold in one case only must not simplify the result.
  const [x, y] = [polynomial(a.terms), polynomial(b.terms)];
  const compares = (p: Expr, q: Expr): boolean => [0, 1].includes(subtract(add(margin, q), p).value ?? -1);
  const [low, high] = [Math.min(a.low, b.low), Math.max(a.high, b.high)];
  if (compares(x, y)) return within(maximum(x, y), low, high);
  if (compares(y, x)) return within(minimum(x, y), low, high);
  const left = polynomial(margin.terms.filter(({ coefficient }) => coefficient > 0));
  const text = `(${left.text} > ${subtract(left, margin).text} ? ${x.text} : ${y.text})`;
  return atom('select', text, [margin, x, y], low, high);
}

/** Two occurrences of one expression, with only the bounds that both have. */
export function either(a: Expr, b: Expr): Expr {
  return a.low <= b.low && a.high >= b.high
    ? a
    : { ...b, low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) };
}

/** The size that valid sizes broadcast to. It is not their maximum, since 0 and 1 give 0. */
export function broadcast(...sizes: readonly Expr[]): Expr {
  const flat = sizes.flatMap(
    (size) => (loneAtom(size)?.kind === 'broadcast' ? loneAtom(size)?.args : [size]) ?? [],
  );
  const distinct = [...new Map(flat.map((size) => [size.text, size])).values()].sort(constantsLast);
  const decisive = distinct.findLast((size) => size.low > 1 || size.high < 1 || neverEqual(size, 1));
  if (decisive) return decisive;
  // `min(n, 512)`, as in the first n rows of a table, is n unless it is 1.
  const isClampOf = ({ kind, args }: Atom, size: Expr): boolean =>
    kind === 'min' &&
    args.some((arg) => same(arg, size)) &&
    args.every((arg) => arg.low >= 1 || same(arg, size));
  const args = distinct.filter((size) => {
    const lone = loneAtom(size);
    return size.value !== 1 && !(lone && distinct.some((other) => other !== size && isClampOf(lone, other)));
  });
  if (args.length <= 1) return args[0] ?? toExpr(1);
  const [low, high] = [Math.min(...args.map((x) => x.low)), Math.max(...args.map((x) => x.high))];
  return atom('broadcast', `broadcast(${args.map(textOf).join(', ')})`, args, low, high);
}

/** The value, given those of the names and unknowns; NaN if one that it needs is missing. */
export function evaluate({ terms }: Expr, sizeOf: (symbol: string) => number | undefined): number {
  const ofAtom = ({ kind, text, args }: Atom): number => {
    const values = args.map((arg) => evaluate(arg, sizeOf));
    if (kind === 'name' || kind === 'unknown') return sizeOf(text) ?? Number.NaN;
    if (kind === 'floor') return Math.floor(values[0] / values[1]);
    if (kind === 'broadcast') return values.find((value) => value !== 1) ?? 1;
    if (kind === 'select') return Number.isNaN(values[0]) ? Number.NaN : values[values[0] > 0 ? 1 : 2];
    return Math[kind](...values);
  };
  return terms.reduce(
    (sum, t) => sum + t.factors.reduce((product, x) => product * ofAtom(x), t.coefficient),
    0,
  );
}
