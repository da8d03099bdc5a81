// What a step computes for each element, written as nested lists: `['mul', x, ['tanh', y]]`.
import { sameView, type View } from './view.js';

const COSTLY_INSTRUCTIONS = 20;
/** Operations that take about that many instructions, or more. */
const COSTLY = ['exp', 'expm1', 'log', 'log1p', 'tanh', 'erf', 'erfc', 'sin', 'cos', 'pow'] as const;

/** Comparisons give masks, which `select` and the logical operations take. */
export type Operation =
  | (typeof COSTLY)[number]
  | ('add' | 'sub' | 'mul' | 'div' | 'neg' | 'abs' | 'sqrt' | 'floor' | 'ceil' | 'round')
  // `max` and `min` pass on a NaN from either operand; `atLeast` and `atMost`, which are faster, from the first.
  | ('max' | 'min' | 'atLeast' | 'atMost')
  | ('equal' | 'notEqual' | 'less' | 'lessEqual' | 'and' | 'or' | 'not' | 'select')
  // These three wrap around.
  | ('intAdd' | 'intSub' | 'intMul')
  | ('intEqual' | 'intNotEqual' | 'intLess' | 'intLessEqual' | 'intToFloat' | 'floatToInt');

/** Each reduction along a loop's sweep axis: how it combines two values, and what it starts from. */
export const REDUCERS = {
  reduceSum: { combine: 'add', identity: 0 },
  reduceProduct: { combine: 'mul', identity: 1 },
  reduceMax: { combine: 'max', identity: Number.NEGATIVE_INFINITY },
  /** A faster maximum, for when it does not matter whether NaN is passed on. */
  reduceAtLeast: { combine: 'atLeast', identity: Number.NEGATIVE_INFINITY },
  reduceMin: { combine: 'min', identity: Number.POSITIVE_INFINITY },
} as const satisfies Record<string, { combine: Operation; identity: number }>;

export type Reducer = keyof typeof REDUCERS;

/**
 * `['gather', view, bytes]` reads that many bytes past the view's own element.
 * `['result']` is what a matrix product or a window has just computed.
 */
export type Call = readonly [Operation | Reducer | 'gather' | 'result', ...Expr[]];

/** A number is a float32, and a view stands for its element at the index being computed. */
export type Expr = number | View | Call;

export const RESULT: Call = ['result'];

export interface Store {
  readonly view: View;
  readonly value: Expr;
}

export const isCall = (expr: Expr): expr is Call => Array.isArray(expr);
export const isView = (expr: Expr): expr is View => typeof expr !== 'number' && !isCall(expr);
export const argumentsOf = (call: Call): Expr[] => call.slice(1) as Expr[];
export const isReducer = (name: string): name is Reducer => Object.hasOwn(REDUCERS, name);
export const isCostly = (name: string): boolean => (COSTLY as readonly string[]).includes(name);

/** Gives a function that replaces each view in an expression. Parts that expressions share stay shared. */
export function viewReplacer(replace: (view: View) => Expr): (expr: Expr) => Expr {
  const done = new Map<Expr, Expr>();
  const visit = (expr: Expr): Expr => {
    if (typeof expr === 'number') return expr;
    let result = done.get(expr);
    if (result === undefined) {
      result = isCall(expr) ? [expr[0], ...argumentsOf(expr).map(visit)] : replace(expr);
      done.set(expr, result);
    }
    return result;
  };
  return visit;
}

/** Views, each distinct one once. */
export function distinctViews(views: readonly View[]): View[] {
  return views.filter((view, i) => views.findIndex((other) => sameView(view, other)) === i);
}

/** What some expressions are made of. */
export interface Summary {
  /** The distinct views that they read. */
  readonly loads: readonly View[];
  /** Roughly how many instructions they take. */
  readonly instructions: number;
  readonly reductions: number;
}

export function summarize(exprs: readonly Expr[]): Summary {
  const views: View[] = [];
  const seen = new Set<Expr>();
  let instructions = 0;
  let reductions = 0;
  const visit = (expr: Expr): void => {
    if (typeof expr === 'number' || seen.has(expr)) return;
    seen.add(expr);
    if (isCall(expr)) {
      instructions += isCostly(expr[0]) ? COSTLY_INSTRUCTIONS : 1;
      if (isReducer(expr[0])) reductions++;
      argumentsOf(expr).forEach(visit);
    } else {
      views.push(expr);
    }
  };
  exprs.forEach(visit);
  return { loads: distinctViews(views), instructions, reductions };
}
