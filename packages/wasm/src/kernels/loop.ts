// The kernel for elementwise work and reductions. In outline:
//
//   for each row of each group                       one task
//     for each vector of lanes
//       for each phase: sweep along the reduced axis  softmax has three: maximum, sum, quotient
//
// When the vectors run along the sweep instead, there is one lane, and reductions end by folding a vector.
// A short sweep is unrolled, and its values stay in registers from phase to phase. Several lanes are then in flight
// even if the vectors run along the sweep.

import { ELEMENT_BYTES, type Reducer, type View } from '@tensorweave/compiler';
import type { Cursor, IntVariable } from '../assembler/function-builder.js';
import { type Int, type IntLike, i32, type Vec, v128 } from '../assembler/instructions.js';
import { evaluator, type Formula, type Term } from './formula.js';
import type { KernelFamily } from './kernel.js';
import { advanced, type KernelBuilder } from './kernel-builder.js';
import { gatherLanes, type Lanes, loadLanes, type StrideKind, storeLanes, strideBytes } from './lanes.js';
import { type Phase, type PhasePlan, planPhases } from './loop-phases.js';
import { range } from './range.js';
import { Reductions } from './reductions.js';

/** Sums are formed in runs of this many steps and then added up, which keeps rounding errors small. */
const RUN_STEPS = 256;
/** Where the axes are in `LoopArgs.operands`. */
const [ROW, LANE, SWEEP] = [-3, -2, -1];

export interface LoopSpec {
  readonly formula: Formula;
  readonly operands: readonly {
    /** The first operand that moves in step with this one. Only it has a pointer, which saves registers. */
    readonly leader: number;
    readonly lane: StrideKind;
    readonly sweep: StrideKind;
    readonly isScalar: boolean;
  }[];
  /** How many are in flight at a time; with an unrolled sweep, how many strips. */
  readonly vectors: number;
  readonly groupRank: number;
  readonly vectorAxis: 'lane' | 'sweep';
  /** The length of the sweep, if it is unrolled. */
  readonly unrolled: number | undefined;
}

interface LoopArgs {
  /** `[...groups, rows, lanes, sweep]`, where the last of the groups counts blocks of lanes. */
  readonly operands: readonly View[];
  readonly blockLanes: number;
}

/** The elements, counted from the cursors, that one vector holds. */
type Span = Pick<Lanes, 'first' | 'count' | 'mask'>;

/** One vector of lanes, with its terms that stay the same along the sweep. */
interface Strip {
  readonly span: Span;
  readonly totals: Map<number, Vec>;
  readonly evaluate: (term: number) => Vec;
}

/** Cuts `width` elements into spans of `size`, and perhaps a shorter one. */
function spansOf(width: number, size: number): Span[] {
  return range(Math.ceil(width / size)).map((i) => ({
    first: i * size,
    count: Math.min(width - i * size, size),
  }));
}

export const LOOP: KernelFamily<LoopSpec, LoopArgs> = {
  name: 'loop',
  generate: (k, spec) => new LoopGenerator(k, spec).generate(),
};

class LoopGenerator {
  readonly #k: KernelBuilder<LoopArgs>;
  readonly #spec: LoopSpec;
  readonly #plan: PhasePlan;
  readonly #views: ((args: LoopArgs) => View)[];
  readonly #laneSteps: IntLike[];
  readonly #sweepSteps: IntLike[];
  readonly #scalars: Vec[] = [];

  constructor(k: KernelBuilder<LoopArgs>, spec: LoopSpec) {
    this.#k = k;
    this.#spec = spec;
    this.#plan = planPhases(spec);
    this.#views = spec.operands.map((_, operand) => (args) => args.operands[operand]);
    const steps = (kind: 'lane' | 'sweep', axis: number): IntLike[] =>
      spec.operands.map((operand, i) =>
        strideBytes(operand[kind], () => k.hoist(k.stride(this.#views[i], axis))),
      );
    this.#laneSteps = steps('lane', LANE);
    this.#sweepSteps = steps('sweep', SWEEP);
  }

  generate(): void {
    const k = this.#k;
    const { groupRank, vectorAxis, operands, unrolled, vectors } = this.#spec;
    const rowSteps = this.#views.map((view, operand) =>
      operands[operand].isScalar || !this.#leads(operand) ? 0 : k.stride(view, ROW),
    );

    k.forTasks(this.#size(ROW), (group, firstRow, endRow) => {
      const indices = k.unravel(group, groupRank, (args, axis) => args.operands[0].dims[axis]);
      const pointers = this.#views.map((view, operand) =>
        k.let(
          operands[operand].isScalar || !this.#leads(operand)
            ? k.argument(view)
            : k.addressOf(view, [...indices, firstRow]),
        ),
      );
      const blockLanes = k.argument((args) => args.blockLanes);
      const lanes = k.min(i32.sub(this.#size(LANE), i32.mul(indices[groupRank - 1], blockLanes)), blockLanes);
      k.repeat(i32.sub(endRow, firstRow), () => {
        const cursors = this.#cursors(pointers, this.#laneSteps);
        const emit = (spans: Span[]): void => this.#emitStrips(cursors, spans);
        if (vectorAxis === 'lane') this.#walk(cursors, lanes, k.lanes, vectors, emit);
        else if (unrolled) this.#walk(cursors, lanes, 1, vectors, emit);
        else emit(spansOf(1, 1));
        for (const [operand, pointer] of pointers.entries()) k.increment(pointer, rowSteps[operand]);
      });
    });
  }

  #size(axis: number): Int {
    return this.#k.argument((args) => args.operands[0].dims.at(axis) as number);
  }

  #cursors(starts: readonly IntVariable[], steps: readonly IntLike[]): Cursor[] {
    return steps.map((step, operand) =>
      step === 0 || !this.#leads(operand)
        ? { pointer: starts[operand], step: 0 }
        : { pointer: this.#k.let(starts[operand]), step },
    );
  }

  #leads(operand: number): boolean {
    return this.#spec.operands[operand].leader === operand;
  }

  #lanesOf(cursors: readonly Cursor[], steps: readonly IntLike[], span: Span, operand: number): Lanes {
    const { leader } = this.#spec.operands[operand];
    const { pointer } = cursors[leader];
    const distance = ({ operands }: LoopArgs): number =>
      ELEMENT_BYTES * (operands[operand].offset - operands[leader].offset);
    const address = leader === operand ? pointer : i32.add(pointer, this.#k.argument(distance));
    return { address, step: steps[operand], ...span };
  }

  /** Whether lanes past the end can be worked on and then left out by a mask, since no address depends on them. */
  #canMask(cursors: readonly Cursor[]): boolean {
    const gathersByLane = ({ name, inputs }: Term): boolean =>
      name === 'gather' && this.#plan.variesByLane[inputs[1]];
    return (
      cursors.some(({ step }) => step === ELEMENT_BYTES) &&
      cursors.every(({ step }) => typeof step === 'number') &&
      !this.#spec.formula.terms.some(gathersByLane)
    );
  }

  /** Moves the cursors over `count` elements, in spans of `size`: several at a time, then one, then the rest. */
  #walk(
    cursors: readonly Cursor[],
    count: Int,
    size: number,
    several: number,
    body: (spans: Span[]) => void,
  ): void {
    const k = this.#k;
    const left = k.let(count);
    const wide = size > 1 && this.#canMask(cursors) && k.isa.wide;
    for (const width of new Set([several * size, size, 1])) {
      if (wide && width === 1) {
        k.if(left, () => body([{ first: 0, count: k.lanes, mask: k.let(wide.firstLanes(left)) }]));
        return;
      }
      k.while(i32.ge(left, width), () => {
        body(spansOf(width, size));
        for (const { pointer, step } of cursors)
          if (step !== 0) k.set(pointer, advanced(pointer, width, step));
        k.increment(left, -width);
      });
    }
  }

  /** Reads a term from memory, if it is a load or a gather. */
  #read(term: Term, lanesOf: (operand: number) => Lanes, evaluate: (term: number) => Vec): Vec | undefined {
    const k = this.#k;
    if (term.name === 'gather') {
      const [source, offsets] = term.inputs;
      const lanes = lanesOf(this.#spec.formula.terms[source].value as number);
      return k.let(gatherLanes(k, lanes, evaluate(offsets), !this.#plan.variesByLane[offsets]));
    }
    if (term.name !== 'load') return undefined;
    const operand = term.value as number;
    if (!this.#spec.operands[operand].isScalar) return k.let(loadLanes(lanesOf(operand)));
    this.#scalars[operand] ??= k.hoist(v128.load32Splat(k.argument(this.#views[operand])));
    return this.#scalars[operand];
  }

  /** Does all the work for the lanes in `spans`. */
  #emitStrips(cursors: readonly Cursor[], spans: readonly Span[]): void {
    const k = this.#k;
    const { formula } = this.#spec;
    const lanesIn =
      (span: Span) =>
      (operand: number): Lanes =>
        this.#lanesOf(cursors, this.#laneSteps, span, operand);
    const strips = spans.map((span): Strip => {
      const totals = new Map<number, Vec>();
      const evaluate = evaluator(
        k,
        formula,
        (term, index): Vec | undefined => totals.get(index) ?? this.#read(term, lanesIn(span), evaluate),
      );
      return { span, totals, evaluate };
    });
    const sweeps = strips.map((strip) => this.#unrolledSweep(cursors, strip));
    for (const phase of this.#plan.phases) {
      k.interleave(strips, ({ span, evaluate }) => {
        phase.fixedTerms.forEach(evaluate);
        for (const store of phase.fixedStores)
          storeLanes(k, lanesIn(span)(store), evaluate(formula.stored[store]));
      });
      if (this.#spec.unrolled) k.interleave(sweeps, (emitPhase) => emitPhase(phase));
      else if (phase.reductions.length + phase.sweptStores.length > 0)
        this.#emitSweep(cursors, strips, phase);
    }
  }

  /** Gives a function that emits one phase of a strip's sweep, as straight-line code. */
  #unrolledSweep(cursors: readonly Cursor[], strip: Strip): (phase: Phase) => void {
    const k = this.#k;
    const { formula, vectorAxis, unrolled = 0 } = this.#spec;
    const isAlong = vectorAxis === 'sweep';
    const steps = spansOf(unrolled, isAlong ? k.lanes : 1).map((span) => {
      const mask = isAlong && span.count < k.lanes ? k.firstLanes(span.count) : undefined;
      const lanesOf = (operand: number): Lanes => {
        const across = this.#lanesOf(cursors, this.#laneSteps, strip.span, operand);
        const along = this.#lanesOf(cursors, this.#sweepSteps, span, operand);
        const [lanes, { address, first, step }] = isAlong ? [along, across] : [across, along];
        return { ...lanes, address: advanced(address, first, step) };
      };
      const evaluate = evaluator(k, formula, (term, index): Vec | undefined =>
        this.#plan.variesBySweep[index] ? this.#read(term, lanesOf, evaluate) : strip.evaluate(index),
      );
      return { mask, lanesOf, evaluate };
    });
    return (phase) => {
      const totals = this.#startReductions(phase);
      const reduced = phase.reductions.map((term) => formula.terms[term].inputs[0]);
      k.interleave(steps, ({ lanesOf, evaluate }) => {
        reduced.forEach(evaluate);
        for (const { store, term } of phase.sweptStores) storeLanes(k, lanesOf(store), evaluate(term));
      });
      for (const { evaluate, mask } of steps) totals.take(reduced.map(evaluate), mask);
      if (isAlong) totals.foldLanes();
      for (const [i, term] of phase.reductions.entries()) strip.totals.set(term, totals.values[i]);
    };
  }

  #startReductions({ reductions }: Phase): Reductions {
    return new Reductions(
      this.#k,
      reductions.map((term) => this.#spec.formula.terms[term].name as Reducer),
    );
  }

  #emitSweep(origins: readonly Cursor[], strips: readonly Strip[], phase: Phase): void {
    const k = this.#k;
    const { vectorAxis, vectors } = this.#spec;
    const start = (): Reductions => this.#startReductions(phase);
    const starts = origins.map(({ pointer }) => pointer);
    const cursors = this.#cursors(starts, this.#sweepSteps);

    /** Each strip takes one step at a time, and its lanes stay apart. */
    const runAcross = (count: Int): Reductions[] => {
      const partials = strips.map(start);
      this.#walk(cursors, count, 1, 1, () =>
        k.interleave(strips, (strip, i) =>
          partials[i].take(this.#emitSweepStep(cursors, this.#laneSteps, strip.span, strip, phase)),
        ),
      );
      return partials;
    };
    /** The one strip takes whole vectors of steps, which are folded at the end. */
    const runAlong = (count: Int): Reductions[] => {
      const [singles, ...partials] = range(1 + vectors).map(start);
      this.#walk(cursors, count, k.lanes, vectors, (spans) =>
        k.interleave(spans, (span, i) => {
          const values = this.#emitSweepStep(cursors, this.#sweepSteps, span, strips[0], phase);
          (span.count === 1 ? singles : partials[i]).take(values, span.mask);
        }),
      );
      const [folded, ...others] = partials;
      for (const { values } of others) folded.take(values);
      folded.foldLanes();
      folded.take(singles.values);
      return [folded];
    };

    const totals = strips.map(start);
    const left = k.let(this.#size(SWEEP));
    k.doWhile(() => {
      const count = k.min(left, vectorAxis === 'sweep' ? RUN_STEPS * vectors * k.lanes : RUN_STEPS);
      const partials = vectorAxis === 'sweep' ? runAlong(count) : runAcross(count);
      for (const [i, { values }] of partials.entries()) totals[i].take(values);
      k.set(left, i32.sub(left, count));
      return left;
    });
    for (const [i, strip] of strips.entries()) {
      for (const [reduction, term] of phase.reductions.entries())
        strip.totals.set(term, totals[i].values[reduction]);
    }
  }

  /** Computes and stores one vector of a sweep, and gives what each reduction takes in. */
  #emitSweepStep(
    cursors: readonly Cursor[],
    steps: readonly IntLike[],
    span: Span,
    strip: Strip,
    phase: Phase,
  ): Vec[] {
    const k = this.#k;
    const { formula } = this.#spec;
    const lanesOf = (operand: number): Lanes => this.#lanesOf(cursors, steps, span, operand);
    const evaluate = evaluator(k, formula, (term, index): Vec | undefined => {
      if (!this.#plan.variesBySweep[index]) return strip.evaluate(index);
      if (index === phase.reloads?.term) return k.let(loadLanes(lanesOf(phase.reloads.store)));
      return this.#read(term, lanesOf, evaluate);
    });
    const reduced = phase.reductions.map((term) => evaluate(formula.terms[term].inputs[0]));
    const stores = phase.sweptStores.map(({ store, term }) => ({ store, value: evaluate(term) }));
    for (const { store, value } of stores) storeLanes(k, lanesOf(store), value);
    return reduced;
  }
}
