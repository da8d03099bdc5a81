// Memoizes the functions derived from other functions, which live as long as their origin.
import type { GraphFunction } from '@tensorweave/graph-core';
import { TensorweaveError } from '@tensorweave/tensor';

const IN_PROGRESS = Symbol('in progress');

export class FunctionMemo<Value> {
  readonly #byFunction = new WeakMap<
    GraphFunction,
    { version: number; byKey: Map<string, Value | typeof IN_PROGRESS> }
  >();

  /** What `make` gave for this function and key, unless the function has been edited since. */
  get(fn: GraphFunction, key: string, make: () => Value): Value {
    const { version } = fn.graph;
    let entry = this.#byFunction.get(fn);
    if (entry?.version !== version) {
      entry = { version, byKey: new Map() };
      this.#byFunction.set(fn, entry);
    }
    const known = entry.byKey.get(key);
    if (known === IN_PROGRESS)
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `function "${fn.name}" calls itself, and so has no gradient`,
      );
    if (known !== undefined) return known;
    entry.byKey.set(key, IN_PROGRESS);
    try {
      const value = make();
      entry.byKey.set(key, value);
      return value;
    } catch (error) {
      entry.byKey.delete(key);
      throw error;
    }
  }
}
