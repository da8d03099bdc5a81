// A statistic, such as flops, that is worked out for each op from its shapes and added up over a graph.

import { type Attrs, type FunctionRef, type RegisterOptions, Registry } from '@tensorweave/op-defs';
import { errorAt, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { functionalKindOf, functionRefsOf } from '../callees.js';
import type { GraphFunction } from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import { CallScope, factsKey } from '../inference/calls.js';
import type { ShapeScope } from '../inference/scope.js';
import { checkOperation, type Operation } from '../operation.js';

export interface StatContext {
  readonly attrs: Attrs;
  readonly inputs: readonly TensorShape[];
  readonly outputs: readonly TensorShape[];
}

/** An op's count; null if it needs a shape that is not known. */
export type OpStat = (c: StatContext) => number | null;

export interface StatTotal {
  readonly total: number;
  readonly byType: ReadonlyMap<string, number>;
  /** Ops that `total` leaves out: those whose shapes are not known well enough, and branches, loops and recursion. */
  readonly uncounted: ReadonlySet<Operation>;
}

/** Bounds on following calls, which a damaged file could nest or multiply without end. */
const MAX_CALL_DEPTH = 100;
const MAX_DISTINCT_CALLS = 10_000;

/** The functions that give one statistic, by op type. */
export class OpStats extends Registry<OpStat> {
  constructor(
    readonly statistic: string,
    functions: Readonly<Record<string, OpStat>> = {},
    base?: OpStats,
  ) {
    super(`${statistic} statistic`, functions, base);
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

  /** One op's count: undefined if its type has none, and null if its shapes are not known well enough. */
  of(op: Operation): number | null | undefined {
    return count(this, checkOperation(op), op.graph.inference);
  }

  /** Adds up the ops of a graph, and those of a function once for each call, with that call's shapes. */
  total(graph: BareGraph): StatTotal {
    if (!graph?.inference) throw invalidArgument(`expected a Graph, got ${String(graph)}`);
    const summation = new Summation(this, graph);
    const byType = summation.sum(graph, graph.inference);
    return {
      total: [...byType.values()].reduce((sum, part) => sum + part, 0),
      byType,
      uncounted: summation.uncounted,
    };
  }
}

function count(stats: OpStats, op: Operation, scope: ShapeScope): number | null | undefined {
  const stat = stats.get(op.type);
  if (!stat) return undefined;
  const shapeOf = (tensor: GraphTensor): TensorShape => scope.factsOf(tensor.op)[tensor.index].shape;
  const context = { attrs: op.attrs, inputs: op.inputs.map(shapeOf), outputs: op.tensors.map(shapeOf) };
  try {
    return stat(context);
  } catch (cause) {
    throw errorAt(`${stats.statistic} of ${op}`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

type Counts = ReadonlyMap<string, number>;

class Summation {
  readonly uncounted = new Set<Operation>();
  readonly #calls = new Map<string, Counts>();
  readonly #active = new Set<GraphFunction>();

  constructor(
    private readonly stats: OpStats,
    private readonly root: BareGraph,
  ) {}

  sum(graph: BareGraph, scope: ShapeScope): Counts {
    const sums = new Map<string, number>();
    for (const op of graph.operations) {
      const counts = this.#countsOf(op, scope);
      if (!counts) this.uncounted.add(op);
      for (const [type, part] of counts ?? []) sums.set(type, (sums.get(type) ?? 0) + part);
    }
    return sums;
  }

  #countsOf(op: Operation, scope: ShapeScope): Iterable<readonly [string, number]> | undefined {
    const own = count(this.stats, op, scope);
    if (own !== undefined) return own === null ? undefined : [[op.type, own]];
    if (functionalKindOf(op) === 'call') return this.#sumCall(op, functionRefsOf(op)[0].ref, scope);
    return op.def?.attrs.some((attr) => attr.kind === 'func') ? undefined : [];
  }

  #sumCall(op: Operation, ref: FunctionRef, scope: ShapeScope): Counts | undefined {
    // This refuses a call that does not fit its function.
    scope.factsOf(op);
    const { calls } = this.root.inference;
    const fn = calls.find(op.graph, ref);
    if (!fn || this.#active.has(fn) || this.#active.size >= MAX_CALL_DEPTH) return undefined;
    const args = op.inputs.map((input) => scope.factsOf(input.op)[input.index]);
    const key = `${fn.name} ${op.inputs.map(({ dtype }) => dtype)} ${factsKey(args)}`;
    if (!this.#calls.has(key) && this.#calls.size < MAX_DISTINCT_CALLS) {
      this.#active.add(fn);
      this.#calls.set(key, this.sum(fn.graph, new CallScope(this.root, calls, fn, args)));
      this.#active.delete(fn);
    }
    return this.#calls.get(key);
  }
}
