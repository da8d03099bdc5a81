// Integer expressions in a canonical form: polynomials over atoms, such as names, floors and minimums.
// Two expressions with the same text have the same value.

/** What an expression and an atom both have. */
interface Bounded {
  readonly text: string;
  /** Bounds that hold in every run that computes the value. They may be tighter than the text shows. */
  readonly low: number;
  readonly high: number;
  /** The serial number of the newest unknown in it; 0 if it has none. */
  readonly newestUnknown: number;
}

export interface Atom extends Bounded {
  /** An unknown stands for one value that has no name, such as a size that depends on data. */
  readonly kind: 'name' | 'unknown' | 'floor' | 'min' | 'max' | 'select' | 'broadcast';
  readonly args: readonly Expr[];
}

export interface Term {
  readonly coefficient: number;
  /** Sorted by their text. */
  readonly factors: readonly Atom[];
}

export interface Expr extends Bounded {
  /** In graded lexicographic order, so the constant term is last. */
  readonly terms: readonly Term[];
  /** Null unless the expression is a constant. */
  readonly value: number | null;
}

export type Operand = Expr | number;

/** TensorFlow's shape arithmetic is in int32, which is what lets `x[:2147483647]` be all of `x`. */
const MAX_SIZE = 2 ** 31 - 1;

export const byText = (a: Bounded, b: Bounded): number => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0);

function compareTerms({ factors: a }: Term, { factors: b }: Term): number {
  if (a.length !== b.length) return b.length - a.length;
  const differing = a.findIndex((factor, i) => factor.text !== b[i].text);
  return differing < 0 ? 0 : byText(a[differing], b[differing]);
}

function productBounds(a: Pick<Bounded, 'low' | 'high'>, b: Bounded): { low: number; high: number } {
  // Zero times an infinite bound is zero.
  const corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high].map((x) => x || 0);
  return { low: Math.min(...corners), high: Math.max(...corners) };
}

function formatTerms(terms: readonly Term[]): string {
  const first = Math.max(
    terms.findIndex(({ coefficient }) => coefficient > 0),
    0,
  );
  const parts = [...terms.slice(first), ...terms.slice(0, first)].map(({ coefficient, factors }, i) => {
    const magnitude = Math.abs(coefficient);
    const words = [...(magnitude === 1 && factors.length > 0 ? [] : [magnitude]), ...factors.map(textOf)];
    return (coefficient < 0 ? (i > 0 ? ' - ' : '-') : i > 0 ? ' + ' : '') + words.join('*');
  });
  return parts.join('') || '0';
}

export const textOf = ({ text }: Bounded): string => text;

/** The sum of these terms, with like ones combined. */
export function polynomial(given: readonly Term[]): Expr {
  const combined: Term[] = [];
  for (const term of given.toSorted(compareTerms)) {
    const like = combined.length > 0 && compareTerms(combined[combined.length - 1], term) === 0;
    const coefficient = term.coefficient + (like ? (combined.pop() as Term).coefficient : 0);
    combined.push({ coefficient, factors: term.factors });
  }
  const terms = combined.filter(({ coefficient }) => coefficient !== 0);
  let [low, high, newestUnknown] = [0, 0, 0];
  for (const { coefficient, factors } of terms) {
    const bounds = factors.reduce(productBounds, { low: coefficient, high: coefficient });
    low += bounds.low;
    high += bounds.high;
    for (const factor of factors) newestUnknown = Math.max(newestUnknown, factor.newestUnknown);
  }
  const value = terms[0]?.factors.length ? null : (terms[0]?.coefficient ?? 0);
  return { terms, text: formatTerms(terms), low, high, newestUnknown, value };
}

export function toExpr(operand: Operand): Expr {
  if (typeof operand !== 'number') return operand;
  const value = operand || 0;
  const terms = value === 0 ? [] : [{ coefficient: value, factors: [] }];
  return { terms, text: String(value), low: value, high: value, newestUnknown: 0, value };
}

export function atom(
  kind: Atom['kind'],
  text: string,
  args: readonly Expr[],
  low: number,
  high: number,
): Expr {
  const newestUnknown =
    kind === 'unknown' ? unknownCount : Math.max(0, ...args.map((arg) => arg.newestUnknown));
  return polynomial([{ coefficient: 1, factors: [{ kind, text, args, low, high, newestUnknown }] }]);
}

export const named = (name: string): Expr => atom('name', name, [], 0, MAX_SIZE);

let unknownCount = 0;

/** A value that equals itself and nothing else. */
export function unknown(low = -Infinity, high = Infinity): Expr {
  return atom('unknown', `?${++unknownCount}`, [], low, high);
}

export const unknownSize = (): Expr => unknown(0, MAX_SIZE);

/** Unknowns that are made from now on have a greater serial number than this. */
export const unknownsSoFar = (): number => unknownCount;

/** The same expression, of which it is also known that it lies within these bounds. */
export function within(x: Expr, low: number, high = Infinity): Expr {
  if (x.value !== null || (low <= x.low && high >= x.high)) return x;
  return { ...x, low: Math.max(x.low, low), high: Math.min(x.high, high) };
}

export function add(...operands: readonly Operand[]): Expr {
  const parts = operands.map(toExpr);
  const bound = (side: 'low' | 'high'): number => parts.reduce((sum, part) => sum + part[side], 0);
  return within(polynomial(parts.flatMap(({ terms }) => terms)), bound('low'), bound('high'));
}

export function multiply(...operands: readonly Operand[]): Expr {
  return operands.map(toExpr).reduce((a, b) => {
    if (a.value !== null && b.value !== null) return toExpr(a.value * b.value);
    const terms = a.terms.flatMap((x) =>
      b.terms.map((y) => ({
        coefficient: x.coefficient * y.coefficient,
        factors: [...x.factors, ...y.factors].sort(byText),
      })),
    );
    const { low, high } = productBounds(a, b);
    return terms.length > MAX_TERMS ? unknown(low, high) : within(polynomial(terms), low, high);
  }, toExpr(1));
}

/** Multiplying out is exponential in the number of factors, so a larger product is given up. */
const MAX_TERMS = 4096;

export const negate = (x: Operand): Expr => multiply(x, -1);
export const subtract = (a: Operand, b: Operand): Expr => add(a, negate(b));
export const same = (a: Expr, b: Expr): boolean => a.text === b.text;

/** The atom that an expression consists of, if that is all it is. */
export function loneAtom({ terms }: Expr): Atom | undefined {
  const [term] = terms;
  return terms.length === 1 && term.coefficient === 1 && term.factors.length === 1
    ? term.factors[0]
    : undefined;
}

/** Each way to write an expression as `coefficient * atom + rest`, where the atom is a function of others. */
export function* linearParts({ terms }: Expr): Generator<{ atom: Atom; coefficient: number; rest: Expr }> {
  for (const [i, { coefficient, factors }] of terms.entries()) {
    if (factors.length === 1 && factors[0].args.length > 0)
      yield { atom: factors[0], coefficient, rest: polynomial(terms.toSpliced(i, 1)) };
  }
}

/** The polynomial that gives `dividend` when multiplied by `divisor`, if there is one. */
export function exactQuotient(dividend: Expr, divisor: Expr): Expr | undefined {
  const [leading] = divisor.terms;
  if (!leading) return undefined;
  const quotient: Term[] = [];
  for (let rest = dividend; rest.terms.length > 0; ) {
    const coefficient = rest.terms[0].coefficient / leading.coefficient;
    const factors = [...rest.terms[0].factors];
    for (const { text } of leading.factors) {
      const index = factors.findIndex((factor) => factor.text === text);
      if (index < 0) return undefined;
      factors.splice(index, 1);
    }
    if (!Number.isSafeInteger(coefficient) || quotient.length > dividend.terms.length) return undefined;
    quotient.push({ coefficient, factors });
    rest = subtract(rest, multiply(divisor, polynomial(quotient.slice(-1))));
  }
  return polynomial(quotient);
}
