// Automatic control dependencies: the edges that keep a function's effects in the order of its program.
import type { Operation } from '@tensorweave/graph-core';
import { type OpDef, traitsOf } from '@tensorweave/op-defs';

type Access = 'none' | 'read' | 'write';

/**
 * A read waits for the last write, and a write for the last write and the reads since. All state counts as one,
 * because any two handles may lead to the same variable when the function is called.
 */
export class ProgramOrder {
  #lastWrite: readonly Operation[] = [];
  #readsSince: Operation[] = [];

  /** Calls `create` with the ops that the new one must wait for. An op with no signature may do anything. */
  add(
    def: OpDef | undefined,
    create: (controlInputs: readonly Operation[] | undefined) => Operation,
  ): Operation {
    const access = accessOf(def);
    if (access === 'none') return create(undefined);
    const op = create(access === 'read' ? this.#lastWrite : this.frontier);
    if (access === 'read') {
      this.#readsSince.push(op);
    } else {
      this.#lastWrite = [op];
      this.#readsSince = [];
    }
    return op;
  }

  /** Once this has run, so has every write. It is empty if there was none. */
  get lastWrite(): readonly Operation[] {
    return this.#lastWrite;
  }

  /** Once these have run, so has every read and write. */
  get frontier(): readonly Operation[] {
    return this.#readsSince.length > 0 ? [...this.#readsSince] : this.#lastWrite;
  }
}

function accessOf(def: OpDef | undefined): Access {
  if (!def) return 'write';
  const { effect } = traitsOf({ type: def.name, def });
  if (effect === 'readsVariable') return 'read';
  if (!def.isStateful) return 'none';
  return effect === 'random' ? 'none' : 'write';
}
