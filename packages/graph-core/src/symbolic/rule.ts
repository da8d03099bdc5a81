// The contract of a symbolic rule. It runs after the op's shape function has accepted the sizes that are numbers, so
// it need not check ranks or axes, and what it leaves open is taken from that function.
import type { Attrs, OpAttrs, OpName } from '@tensorweave/op-defs';
import { invalidArgument, type TypedArray } from '@tensorweave/tensor';
import type { Operation } from '../operation.js';
import { broadcast, neverEqual } from './arithmetic.js';
import { type Expr, type Operand, same, toExpr } from './expression.js';
import type { Dims, Facts } from './facts.js';

/** An output's dims, with null for each that is open; null if even the shape function's rank is unsure; or all its facts. */
export type RuleOutput = readonly (Operand | null)[] | null | Facts;
export type Rule<A = Attrs> = (c: RuleContext<A>) => readonly (RuleOutput | undefined)[];
export type RuleTable = { readonly [Op in OpName]?: Rule<OpAttrs[Op]> };

/** One rule for ops that are separated by white space. */
export function each<R>(ops: string, rule: R): Record<string, R> {
  return Object.fromEntries(ops.split(/\s+/).map((op) => [op, rule]));
}

const UNDECIDED = Symbol('undecided');

/** Ends a rule that lacks what it needs. */
export function need<T>(fact: T | null | undefined | false): T {
  if (fact === null || fact === undefined || fact === false) throw UNDECIDED;
  return fact;
}

/** The result of a rule; undefined if it lacks what it needs. */
export function attempt<T>(rule: () => T): T | undefined {
  try {
    return rule();
  } catch (error) {
    if (error === UNDECIDED) return undefined;
    throw error;
  }
}

export const fromEnd = (axis: number, rank: number): number => (axis < 0 ? axis + rank : axis);

/** Lower is better: a number, then the shortest expression in names, and last one with an unknown. */
const obscurity = ({ value, newestUnknown, text }: Expr): number =>
  value !== null ? 0 : newestUnknown > 0 ? Infinity : text.length;

/** The one size that all of these must be, in its clearest form. */
export function equal(what: string, ...sizes: readonly Operand[]): Expr {
  return sizes.map(toExpr).reduce((a, b) => {
    if (!same(a, b) && neverEqual(a, b))
      throw invalidArgument(`${what} must be equal, got ${show(a)} and ${show(b)}`);
    return obscurity(b) < obscurity(a) ? b : a;
  });
}

export function equalDims(what: string, ...shapes: readonly Dims[]): Expr[] {
  return shapes[0].map((_, axis) => equal(what, ...shapes.map((dims) => need(dims[axis]))));
}

export function broadcastDims(...shapes: readonly Dims[]): Expr[] {
  const rank = Math.max(...shapes.map(({ length }) => length));
  return Array.from({ length: rank }, (_, axis) =>
    shapes
      .flatMap((dims) => dims[axis - rank + dims.length] ?? [])
      .reduce((a, b) => {
        if (same(a, b) || b.value === 1) return a;
        if (a.value === 1) return b;
        if (neverEqual(a, b) && neverEqual(a, 1) && neverEqual(b, 1))
          throw invalidArgument(`sizes ${show(a)} and ${show(b)} cannot be broadcast together`);
        return broadcast(a, b);
      }),
  );
}

/** An expression as messages give it. */
export const show = ({ text }: Expr): string => text.replace(/\?\d+/g, '?');

/** The argument of a rule. A negative input index counts from the end. Asking for what is not known ends the rule. */
export class RuleContext<A = Attrs> {
  readonly attrs: A;

  constructor(
    readonly op: Operation,
    readonly inputs: readonly Facts[],
    /** Says that the result holds only in runs in which this size is not 0. */
    readonly assumeNotEmpty: (size: Expr) => void,
  ) {
    this.attrs = op.attrs as A;
  }

  input(index: number): Facts {
    return need(this.inputs.at(index));
  }

  dims(index: number): Dims {
    return need(this.input(index).dims);
  }

  /** The dims of the inputs from `start` up to `end`. */
  allDims(start = 0, end?: number): Dims[] {
    return this.inputs.slice(start, end).map(({ dims }) => need(dims));
  }

  /** The elements of a small tensor of whole numbers. */
  items(index: number): readonly Expr[] {
    const { items, divisor = 1 } = this.input(index);
    return need(divisor === 1 && items);
  }

  item(index: number): Expr {
    return need(this.items(index)[0]);
  }

  ints(index: number): number[] {
    const { constant } = this.input(index);
    if (constant) return Array.from<number | bigint, number>(constant.values as TypedArray, Number);
    return this.items(index).map(({ value }) => need(value));
  }

  int(index: number): number {
    return need(this.ints(index)[0]);
  }

  /** The axis of input `of` that input `index` names. */
  axis(index: number, of = 0): number {
    return fromEnd(this.int(index), this.dims(of).length);
  }
}
