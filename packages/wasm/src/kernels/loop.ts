// The kernel for elementwise work and reductions. In outline:
//
//   for each row of each group                       one task
//     for each vector of lanes
//       for each phase: sweep along the reduced axis  softmax has three: maximum, sum, quotient
//
// When the vectors run along the sweep instead, there is one lane, and reductions end by folding a vector.
import type { Cursor, IntVariable, VecVariable } from '../assembler/function-builder.js';
import { type Int, type IntLike, i32, type Vec, v128 } from '../assembler/instructions.js';
import { REDUCERS, type Reducer } from '../ir/expression.js';
import { range, type View } from '../ir/view.js';
import { evaluator, type Formula, type Term } from './formula.js';
import type { KernelFamily } from './kernel.js';
import { advanced, type KernelBuilder, LANES } from './kernel-builder.js';
import { gatherLanes, type Lanes, loadLanes, type StrideKind, storeLanes, strideBytes } from './lanes.js';
import { type Phase, planPhases, type Schedule } from './loop-phases.js';
import { emitOperation } from './operations.js';

/** Sums are formed in runs of this many steps and then added up, which keeps rounding errors small. */
const RUN_STEPS = 256;
/** Where the axes are in `LoopArgs.operands`. */
const [ROW, LANE, SWEEP] = [-3, -2, -1];

export interface LoopSpec {
  readonly formula: Formula;
  readonly operands: readonly {
    readonly lane: StrideKind;
    readonly sweep: StrideKind;
    readonly isScalar: boolean;
  }[];
  /** How many are in flight at a time. */
  readonly vectors: number;
  readonly groupRank: number;
  readonly vectorAxis: 'lane' | 'sweep';
}

interface LoopArgs {
  /** `[...groups, rows, lanes, sweep]`, where the last of the groups counts blocks of lanes. */
  readonly operands: readonly View[];
  readonly blockLanes: number;
}

/** The elements, counted from the cursors, that one vector holds. */
type Span = Pick<Lanes, 'first' | 'count'>;

/** One vector of lanes, with its terms that stay the same along the sweep. */
interface Strip {
  readonly span: Span;
  readonly totals: Map<number, Vec>;
  readonly evaluate: (term: number) => Vec;
}

export const LOOP: KernelFamily<LoopSpec, LoopArgs> = {
  name: 'loop',
  generate: (k, spec) => new LoopGenerator(k, spec).generate(),
};

class LoopGenerator {
  readonly #k: KernelBuilder<LoopArgs>;
  readonly #spec: LoopSpec;
  readonly #schedule: Schedule;
  readonly #views: ((args: LoopArgs) => View)[];
  readonly #laneSteps: IntLike[];
  readonly #sweepSteps: IntLike[];
  readonly #scalars: Vec[] = [];

  constructor(k: KernelBuilder<LoopArgs>, spec: LoopSpec) {
    this.#k = k;
    this.#spec = spec;
    this.#schedule = planPhases(spec);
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
    const { groupRank, vectorAxis, vectors, operands } = this.#spec;
    const rowSteps = this.#views.map((view, operand) =>
      operands[operand].isScalar ? 0 : k.stride(view, ROW),
    );

    k.forTasks(this.#size(ROW), (group, firstRow, endRow) => {
      const indices = k.unravel(group, groupRank, (args, axis) => args.operands[0].dims[axis]);
      const pointers = this.#views.map((view, operand) =>
        k.let(operands[operand].isScalar ? k.argument(view) : k.addressOf(view, [...indices, firstRow])),
      );
      const blockLanes = k.argument((args) => args.blockLanes);
      const lanes = k.min(i32.sub(this.#size(LANE), i32.mul(indices[groupRank - 1], blockLanes)), blockLanes);
      k.repeat(i32.sub(endRow, firstRow), () => {
        const cursors = this.#cursors(pointers, this.#laneSteps);
        if (vectorAxis === 'sweep') this.#emitStrips(cursors, [{ first: 0, count: 1 }]);
        else this.#walk(cursors, lanes, vectors, (spans) => this.#emitStrips(cursors, spans));
        for (const [operand, pointer] of pointers.entries()) k.increment(pointer, rowSteps[operand]);
      });
    });
  }

  #size(axis: number): Int {
    return this.#k.argument((args) => args.operands[0].dims.at(axis) as number);
  }

  #cursors(starts: readonly IntVariable[], steps: readonly IntLike[]): Cursor[] {
    return steps.map((step, operand) => ({
      pointer: step === 0 ? starts[operand] : this.#k.let(starts[operand]),
      step,
    }));
  }

  /** Moves the cursors over `count` elements: `vectors` vectors at a time, then one, then element by element. */
  #walk(cursors: readonly Cursor[], count: Int, vectors: number, body: (spans: Span[]) => void): void {
    const k = this.#k;
    const left = k.let(count);
    for (const width of new Set([vectors * LANES, Math.min(vectors, 1) * LANES, 1])) {
      if (width === 0) continue;
      k.while(i32.ge(left, width), () => {
        body(
          range(Math.ceil(width / LANES)).map((vector) => ({
            first: vector * LANES,
            count: Math.min(width, LANES),
          })),
        );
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
      return k.let(gatherLanes(k, lanes, evaluate(offsets), !this.#schedule.variesByLane[offsets]));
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
      (operand: number): Lanes => ({
        address: cursors[operand].pointer,
        step: cursors[operand].step,
        ...span,
      });
    const strips = spans.map((span): Strip => {
      const totals = new Map<number, Vec>();
      const evaluate = evaluator(
        k,
        formula,
        (term, index): Vec | undefined => totals.get(index) ?? this.#read(term, lanesIn(span), evaluate),
      );
      return { span, totals, evaluate };
    });
    for (const phase of this.#schedule.phases) {
      k.interleave(strips, ({ span, evaluate }) => {
        phase.fixedTerms.forEach(evaluate);
        for (const store of phase.fixedStores)
          storeLanes(k, lanesIn(span)(store), evaluate(formula.stored[store]));
      });
      if (phase.reductions.length + phase.sweptStores.length > 0) this.#emitSweep(cursors, strips, phase);
    }
  }

  #emitSweep(origins: readonly Cursor[], strips: readonly Strip[], phase: Phase): void {
    const k = this.#k;
    const isAlong = this.#spec.vectorAxis === 'sweep';
    const vectors = isAlong ? this.#spec.vectors : 0;
    const reducers = phase.reductions.map((term) => REDUCERS[this.#spec.formula.terms[term].name as Reducer]);
    const identities = (): VecVariable[] => reducers.map(({ identity }) => k.let(k.float(identity)));
    const accumulate = (sums: readonly VecVariable[], values: readonly Vec[]): void => {
      for (const [i, sum] of sums.entries())
        k.set(sum, emitOperation(k, reducers[i].combine, [sum, values[i]]));
    };

    const cursors = this.#cursors(
      origins.map(({ pointer }) => pointer),
      this.#sweepSteps,
    );
    const totals = strips.map(identities);
    const left = k.let(this.#size(SWEEP));
    k.doWhile(() => {
      const count = k.min(left, RUN_STEPS * Math.max(1, vectors * LANES));
      // One sum for each strip, of single steps; and one for each vector that runs along the sweep.
      const stripSums = strips.map(identities);
      const vectorSums = range(vectors).map(identities);
      this.#walk(cursors, count, vectors, (spans) => {
        if (isAlong) {
          k.interleave(spans, (span, i) => {
            const values = this.#emitSweepStep(cursors, this.#sweepSteps, span, strips[0], phase);
            accumulate(span.count === 1 ? stripSums[0] : vectorSums[i], values);
          });
        } else {
          k.interleave(strips, (strip, i) =>
            accumulate(stripSums[i], this.#emitSweepStep(cursors, this.#laneSteps, strip.span, strip, phase)),
          );
        }
      });
      if (isAlong) {
        const [folded, ...others] = vectorSums;
        for (const other of others) accumulate(folded, other);
        for (const order of [
          [2, 3, 0, 1],
          [1, 0, 3, 2],
        ])
          accumulate(
            folded,
            folded.map((sum) => k.let(v128.shuffle(sum, sum, order))),
          );
        accumulate(stripSums[0], folded);
      }
      for (const [i, sums] of stripSums.entries()) accumulate(totals[i], sums);
      k.set(left, i32.sub(left, count));
      return left;
    });
    for (const [i, strip] of strips.entries()) {
      for (const [reduction, term] of phase.reductions.entries())
        strip.totals.set(term, totals[i][reduction]);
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
    const lanesOf = (operand: number): Lanes => ({
      address: cursors[operand].pointer,
      step: steps[operand],
      ...span,
    });
    const evaluate = evaluator(k, formula, (term, index): Vec | undefined => {
      if (!this.#schedule.variesBySweep[index]) return strip.evaluate(index);
      if (index === phase.reloads?.term) return k.let(loadLanes(lanesOf(phase.reloads.store)));
      return this.#read(term, lanesOf, evaluate);
    });
    const reduced = phase.reductions.map((term) => evaluate(formula.terms[term].inputs[0]));
    const stores = phase.sweptStores.map(({ store, term }) => ({ store, value: evaluate(term) }));
    for (const { store, value } of stores) storeLanes(k, lanesOf(store), value);
    return reduced;
  }
}
