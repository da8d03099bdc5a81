// Loops, by abstract interpretation: a fixed point for what stays the same, and induction for what grows by steps.
import { formatHandleData } from '@tensorweave/handle-data';
import { candidatesOf, ceilDivide, marginOf, maximum, minimum } from './arithmetic.js';
import {
  add,
  type Expr,
  multiply,
  polynomial,
  same,
  subtract,
  unknown,
  unknownsSoFar,
} from './expression.js';
import { type Facts, joinFacts, NO_FACTS } from './facts.js';

/** One pass over a loop's condition and body. */
export type Iterate = (state: readonly Facts[]) => { next: readonly Facts[]; condition: Facts | undefined };

export interface Loop {
  readonly results: readonly Facts[];
  /** How often the body runs. */
  readonly trips: Expr;
}

/** A size or an item that changes from one iteration to the next, and for which an unknown stands in the state. */
interface Variable {
  readonly initial: Expr;
  next?: Expr;
}

/** Each pass but the last gives up some fact, and real loops take three or four. */
const MAX_PASSES = 32;

/** All but the expressions that `joinFacts` passes to its `join`. */
const outline = ({ dims, items, constant, handleData, list }: Facts): string =>
  JSON.stringify([
    dims?.length,
    items?.length,
    !constant,
    formatHandleData(handleData),
    list && [list.written === undefined, list.written?.map((dim) => dim?.text)],
  ]);

/** The last call of `iterate` is with a state that holds in every iteration. */
export function solveLoop(initial: readonly Facts[], iterate: Iterate): Loop {
  const lastOutside = unknownsSoFar();
  let state = initial;
  let variables = new Map<string, Variable>();
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { next, condition } = iterate(state);
    const widened = widen(state, next, variables);
    if (widened.isStable) return induce(state, variables, condition, lastOutside);
    ({ state, variables } = widened);
  }
  const results = initial.map(() => NO_FACTS);
  iterate(results);
  return { results, trips: unknown(0) };
}

/** Places that start equal and change alike share one variable, which is how a list is seen to keep up with a counter. */
function widen(state: readonly Facts[], next: readonly Facts[], old: ReadonlyMap<string, Variable>) {
  const variables = new Map<string, Variable>();
  const byChange = new Map<string, Expr>();
  let isStable = true;
  function join(before: Expr, after: Expr): Expr {
    const variable = old.get(before.text);
    if (!variable && same(before, after)) return before;
    if (variable) variable.next ??= after;
    isStable &&= variable?.next !== undefined && same(variable.next, after);
    const change = `${before.text} -> ${after.text}`;
    const symbol = byChange.get(change) ?? unknown();
    byChange.set(change, symbol);
    variables.set(symbol.text, { initial: variable?.initial ?? before });
    return symbol;
  }
  const joined = state.map((facts, i) => joinFacts(facts, next[i] ?? NO_FACTS, join));
  return {
    state: joined,
    variables,
    isStable: isStable && joined.every((f, i) => outline(f) === outline(state[i])),
  };
}

function induce(
  state: readonly Facts[],
  variables: ReadonlyMap<string, Variable>,
  condition: Facts | undefined,
  lastOutside: number,
): Loop {
  /** `x` as `start + step * iteration`, if it is a sum of invariants and induction variables. */
  function progression(x: Expr): { start: Expr; step: Expr } | undefined {
    const varying = x.terms.filter(({ factors }) => factors.some((f) => f.newestUnknown > lastOutside));
    let [start, step] = [subtract(x, polynomial(varying)), add()];
    for (const { coefficient, factors } of varying) {
      const variable = factors.length === 1 ? variables.get(factors[0].text) : undefined;
      const change = variable?.next && subtract(variable.next, polynomial([{ coefficient: 1, factors }]));
      if (!variable || !change || change.newestUnknown > lastOutside) return undefined;
      start = add(polynomial(start.terms), multiply(coefficient, variable.initial));
      step = add(step, multiply(coefficient, polynomial(change.terms)));
    }
    return { start: polynomial(start.terms), step };
  }

  // The loop goes on while all of some margins are positive.
  const truth = condition?.dims?.length === 0 ? condition.items?.[0] : undefined;
  const margins = truth && truth.low >= 0 ? candidatesOf('min', marginOf(truth)) : [];
  const limits = margins.flatMap((margin) => {
    const { start, step } = progression(margin) ?? {};
    return start && step?.value && step.value < 0 ? ceilDivide(start, -step.value) : [];
  });
  const trips =
    limits.length > 0 && limits.length === margins.length ? maximum(minimum(...limits), 0) : unknown(0);

  const finals = new Map<string, Expr>();
  function finalValue(x: Expr): Expr {
    const line = variables.has(x.text) ? progression(x) : undefined;
    if (line && !finals.has(x.text)) finals.set(x.text, add(line.start, multiply(line.step, trips)));
    return finals.get(x.text) ?? x;
  }
  return { results: state.map((facts) => joinFacts(facts, facts, finalValue)), trips };
}
