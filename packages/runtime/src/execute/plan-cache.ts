// The plans of one program, bounded by the memory that they hold.
import type { Tensor } from '@tensorweave/tensor';
import type { Assumptions } from '../passes/assumptions.js';
import type { ChangingVariables } from '../passes/changing-variables.js';
import { leastRecent, Replacement, type Used } from './replacement.js';
import type { Computation } from './run.js';

/** For a program's plans together with those of their loop bodies and later stages. */
const MAX_BYTES = 2 ** 27;
/** However large they are, so many plans are kept. A loop whose shapes never repeat makes no more than its maximum. */
const PLAN_COUNTS = { outer: { min: 16, max: 1024 }, inner: { min: 1, max: 256 } };

/** An estimate of the memory that a plan or a cache holds, with all that is inside it. */
export class Footprint {
  bytes = 0;
  outer: Footprint | undefined;

  add(bytes: number): void {
    this.bytes += bytes;
    this.outer?.add(bytes);
  }

  get total(): number {
    return this.outer?.total ?? this.bytes;
  }
}

export interface Plan extends Used {
  readonly key: number;
  readonly assumptions: Assumptions;
  readonly compute: Computation;
  readonly footprint: Footprint;
}

/** A hash of the inputs' dims. */
export function keyOf(inputs: readonly Tensor[]): number {
  let key = 0;
  for (const { dims } of inputs)
    for (let axis = 0; axis < dims.length; axis++) key = (key * 8191 + dims[axis]) | 0;
  return key;
}

export class PlanCache extends Replacement {
  /** Newest first, since of two that hold, the newer has more constants. */
  private plans: Plan[] = [];
  private readonly footprint: Footprint;
  private readonly counts: { readonly min: number; readonly max: number };

  /** `outer` is that of the plan that this program is a part of. */
  constructor(outer?: Footprint) {
    super();
    this.footprint = outer ?? new Footprint();
    this.counts = outer ? PLAN_COUNTS.inner : PLAN_COUNTS.outer;
  }

  get isEmpty(): boolean {
    return this.plans.length === 0;
  }

  find(key: number, inputs: readonly Tensor[]): Plan | undefined {
    return this.plans.find((plan) => plan.key === key && plan.assumptions.holdFor(inputs));
  }

  /** Drops the plans that took a variable for a constant that has changed since. True if there were any. */
  dropStale(key: number, inputs: readonly Tensor[], changing: ChangingVariables): boolean {
    const isStale = ({ assumptions }: Plan): boolean => assumptions.noteChangedVariables(inputs, changing);
    // Asking them all on every miss would cost more than a small run. The newest tells of most changes.
    if (!this.plans.some((plan, i) => (i === 0 || plan.key === key) && isStale(plan))) return false;
    for (const plan of this.plans.filter(isStale)) this.drop(plan);
    return true;
  }

  /** Whether a plan for `key` may be added, for which others may have been dropped. An urgent one always may. */
  makeRoom(key: number, isUrgent: boolean): boolean {
    if (this.isFull && !isUrgent && !this.admits(key, this.plans)) return false;
    while (this.isFull) this.drop(leastRecent(this.plans));
    return true;
  }

  add(plan: Plan): void {
    this.plans.unshift(plan);
    plan.footprint.outer = this.footprint;
    this.footprint.add(plan.footprint.bytes);
  }

  private get isFull(): boolean {
    const { length } = this.plans;
    return length >= this.counts.max || (length >= this.counts.min && this.footprint.total >= MAX_BYTES);
  }

  private drop(plan: Plan): void {
    this.plans = this.plans.filter((other) => other !== plan);
    this.footprint.add(-plan.footprint.bytes);
    plan.footprint.outer = undefined;
  }
}
