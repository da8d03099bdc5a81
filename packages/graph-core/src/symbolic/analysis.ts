// The state that the activations of one analysis share.
import type { BareGraph } from '../bare-graph.js';
import type { GraphFunction } from '../function-library.js';
import type { Expr } from './expression.js';
import { Frame, framesOf } from './frames.js';

/** Bounds on following calls and loops, which a damaged file could nest or multiply without end. */
const MAX_NESTING = 50;
const MAX_NESTED_OPS = 1_000_000;

export class Analysis {
  /** Sizes that some result takes not to be 0, by their text. */
  readonly assumedNotEmpty = new Map<string, Expr>();
  readonly #frames = new Map<BareGraph, Frame>();
  readonly #active: (GraphFunction | Frame)[] = [];
  #nestedOps = 0;

  constructor(readonly root: BareGraph) {}

  readonly assumeNotEmpty = (size: Expr): void => void this.assumedNotEmpty.set(size.text, size);

  frameOf(graph: BareGraph): Frame {
    const frame = this.#frames.get(graph) ?? framesOf(graph.operations);
    this.#frames.set(graph, frame);
    return frame;
  }

  /** Runs `analyze`, unless that would be a recursive call or pass a bound. */
  nested<T>(scope: GraphFunction | Frame, analyze: () => T): T | undefined {
    if (
      this.#active.length >= MAX_NESTING ||
      this.#nestedOps > MAX_NESTED_OPS ||
      this.#active.includes(scope)
    )
      return undefined;
    this.#nestedOps += (scope instanceof Frame ? scope : this.frameOf(scope.graph)).steps.length;
    this.#active.push(scope);
    try {
      return analyze();
    } finally {
      this.#active.pop();
    }
  }
}
