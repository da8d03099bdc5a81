// Divides a loop's formula into phases. Each phase is one sweep, and needs the reductions of the one before.
import { isCostly, isReducer } from '@tensorweave/compiler';
import { analyze } from './formula.js';
import type { LoopSpec } from './loop.js';
import { range } from './range.js';

/** A term, and the store whose memory holds it. */
interface Written {
  readonly term: number;
  readonly store: number;
}

export interface Phase {
  /** Terms and stores that are the same all along the sweep, and come before it. */
  readonly fixedTerms: readonly number[];
  readonly fixedStores: readonly number[];
  readonly reductions: readonly number[];
  readonly sweptStores: readonly Written[];
  /** A term that an earlier sweep left in memory. */
  readonly reloads?: Written;
}

export interface PhasePlan {
  readonly phases: readonly Phase[];
  readonly variesBySweep: readonly boolean[];
  /** Whether the lanes of a term's vector can differ. */
  readonly variesByLane: readonly boolean[];
}

export function planPhases({ formula, operands, vectorAxis, unrolled }: LoopSpec): PhasePlan {
  const { terms, stored } = formula;
  const variesBy = (axis: 'lane' | 'sweep'): boolean[] =>
    analyze<boolean>(formula, ({ name, value }, inputs) => {
      if (name === 'load') return operands[value as number][axis] !== 'zero';
      return inputs.includes(true) && !(axis === 'sweep' && isReducer(name));
    });
  const variesBySweep = variesBy('sweep');
  const phaseOf = analyze<number>(
    formula,
    ({ name }, inputs) => Math.max(0, ...inputs) + (isReducer(name) ? 1 : 0),
  );
  const stores = stored.map((term, store) => ({ term, store }));
  const isSwept = ({ store }: Written): boolean => operands[store].sweep !== 'zero';
  const indices = range(terms.length);

  // A sweep computes afresh what earlier ones did, except for the last costly term that it needs, such as
  // softmax's exponential. That one is parked where the last sweep is going to write its own result.
  const lastPhase = Math.max(...phaseOf);
  const home = stores.find((store) => isSwept(store) && phaseOf[store.term] === lastPhase);
  const hasCostlyPart = analyze<boolean>(
    formula,
    ({ name }, inputs) => !isReducer(name) && (isCostly(name) || inputs.includes(true)),
  );
  const isNeededLater = (term: number): boolean =>
    terms.some(
      ({ name, inputs }, user) => !isReducer(name) && inputs.includes(term) && phaseOf[user] > phaseOf[term],
    );
  const term = indices.findLast(
    (index) => variesBySweep[index] && hasCostlyPart[index] && isNeededLater(index),
  );
  const parked = home && term !== undefined && !unrolled ? [{ term, store: home.store }] : [];

  const phases = range(lastPhase + 1).map((phase): Phase => {
    const isNow = ({ term }: Written): boolean => phaseOf[term] === phase;
    return {
      fixedTerms: indices.filter((index) => !variesBySweep[index] && phaseOf[index] === phase),
      fixedStores: stores.filter((store) => !isSwept(store) && isNow(store)).map(({ store }) => store),
      reductions: indices.filter((index) => isReducer(terms[index].name) && phaseOf[index] === phase + 1),
      sweptStores: [...stores.filter(isSwept), ...parked].filter(isNow),
      reloads: parked.find(({ term }) => phaseOf[term] < phase),
    };
  });
  return { phases, variesBySweep, variesByLane: variesBy(vectorAxis) };
}
