// The graph that knows TensorFlow's ops. No other module of this package imports the standard registries.

import { decodeHandleData } from '@tensorweave/handle-data';
import { standardOps } from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import { checkNotNull } from '@tensorweave/tensor';
import { BareGraph, type BareGraphOptions } from './bare-graph.js';

/** `ops` defaults to `standardOps`, and `shapes` to `standardShapes`. */
export interface GraphOptions extends Partial<BareGraphOptions> {}

/**
 * A `BareGraph` whose registries default to the standard ones. It adds no members, so any graph can stand for a
 * `Graph`, in types and for `instanceof`.
 */
export class Graph extends BareGraph {
  constructor(options: GraphOptions = {}) {
    const {
      ops = standardOps,
      shapes = standardShapes,
      requireShapeInferenceFns,
      evaluator,
    } = checkNotNull(options);
    super({ ops, shapes, requireShapeInferenceFns, evaluator });
    this.plugins.decodeHandleData = decodeHandleData;
  }

  /** @internal Function bodies, for one, are made as BareGraphs. A subclass keeps the ordinary test. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: subclasses inherit this method
    return Function.prototype[Symbol.hasInstance].call(this === Graph ? BareGraph : this, value);
  }
}
