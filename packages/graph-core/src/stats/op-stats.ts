// A statistic, such as flops, that is worked out for each op from its shapes and added up over a graph.

import { type Attrs, type RegisterOptions, Registry } from '@tensorweave/op-defs';
import { errorAt, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import type { GraphTensor } from '../graph-tensor.js';
import { checkOperation, type Operation } from '../operation.js';
import { add, type Expr } from '../symbolic/expression.js';
import {
  checkSizes,
  type DimSizes,
  inferSymbolic,
  publicDim,
  type SymbolicShapes,
  valueAt,
} from '../symbolic/symbolic-shapes.js';
import { Summation } from './summation.js';

export interface StatContext {
  readonly attrs: Attrs;
  readonly inputs: readonly TensorShape[];
  readonly outputs: readonly TensorShape[];
}

/** An op's count; null if it needs a shape that is not known. */
export type OpStat = (c: StatContext) => number | null;

export interface StatTotal<Count = number> {
  readonly total: Count;
  readonly byType: ReadonlyMap<string, Count>;
  /**
   * Ops that `total` leaves out: those that have no rule and are not known to be free, those whose shapes are not
   * known well enough, and the branches and loops that data decides.
   */
  readonly uncounted: ReadonlySet<Operation>;
}

/** Counts that are numbers or expressions in named dims, such as `'64*batch*seq'`. */
export interface SymbolicStatTotal extends StatTotal<number | string> {
  /** The total when the names have these sizes; null if one that it needs is left out. */
  evaluate(sizes: DimSizes): number | null;
}

/** The functions that give one statistic, by op type. */
export class OpStats extends Registry<OpStat> {
  readonly #base: OpStats | undefined;

  constructor(
    readonly statistic: string,
    functions: Readonly<Record<string, OpStat>> = {},
    base?: OpStats,
  ) {
    super(`${statistic} statistic`, functions, base);
    this.#base = base;
  }

  register(op: string, stat: OpStat, options?: RegisterOptions): this {
    if (typeof stat !== 'function')
      throw invalidArgument(`a statistic must be a function, got ${String(stat)}`);
    return this.add(op, stat, options);
  }

  /** A registry that starts with all of this one's functions. Registering in it leaves this one as it is. */
  extend(): OpStats {
    return new OpStats(this.statistic, {}, this);
  }

  /** @internal Whether an op that has no function counts as nothing. */
  isFree(op: Operation): boolean {
    return this.#base?.isFree(op) ?? true;
  }

  /** One op's count: undefined if its type has none, and null if its shapes are not known well enough. */
  of(op: Operation): number | null | undefined {
    const { attrs, inputs, tensors } = checkOperation(op);
    const stat = this.entryFor(op);
    if (!stat) return undefined;
    const context = {
      attrs,
      inputs: inputs.map(({ shape }) => shape),
      outputs: tensors.map(({ shape }) => shape),
    };
    try {
      return stat(context);
    } catch (cause) {
      throw errorAt(`${this.statistic} of ${op}`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }

  /** Adds up the ops of a graph: those of a function once for each call, and those of a loop once for each iteration. */
  total(graph: BareGraph): StatTotal {
    const { total, byType, uncounted } = this.symbolicTotal(inferSymbolic(graph));
    return { total, byType, uncounted } as StatTotal;
  }

  /**
   * The total in the named dims of `inferSymbolic`. With `fetches`, only the ops that they need count. A function that
   * was registered sees a named dim as unknown.
   */
  symbolicTotal(shapes: SymbolicShapes, fetches?: readonly (GraphTensor | Operation)[]): SymbolicStatTotal {
    if (!shapes?.activation)
      throw invalidArgument(`expected the result of inferSymbolic, got ${String(shapes)}`);
    if (fetches !== undefined && !Array.isArray(fetches))
      throw invalidArgument(`the fetches must be a list of tensors and ops, got ${String(fetches)}`);
    const roots = fetches?.map((fetch) => shapes.activation.graph.ownOperation(fetch));
    const summation = new Summation(this);
    const counts = summation.sum(shapes.activation, roots);
    const total = add(...counts.values());
    const toCount = (count: Expr): number | string => publicDim(count) as number | string;
    return {
      total: toCount(total),
      byType: new Map([...counts].map(([type, count]) => [type, toCount(count)])),
      uncounted: summation.uncounted,
      evaluate: (sizes) => valueAt(total, checkSizes(sizes)),
    };
  }
}
