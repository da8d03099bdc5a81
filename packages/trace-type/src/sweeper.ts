// Tells a table when the objects in its keys are collected, without letting those objects keep the table alive.
import { whenCollected } from './deletion-observer.js';
import type { ReferenceType } from './types/reference.js';

interface Sweepable {
  sweep(hash: number): void;
}

export class Sweeper {
  readonly #table: WeakRef<Sweepable>;
  readonly #cancellations = new Set<() => void>();

  constructor(table: Sweepable) {
    this.#table = new WeakRef(table);
    // Otherwise a long-lived argument would gather a subscription from every table that ever saw it.
    whenCollected([table], () => {
      for (const cancel of this.#cancellations) cancel();
    });
  }

  /** Sweeps `hash` once one of the objects is collected. Returns a function that cancels. */
  watch(references: readonly ReferenceType[], hash: number): () => void {
    const objects = references.map((reference) => reference.deref()).filter((object) => object !== undefined);
    const cancel = whenCollected(objects, () => this.#table.deref()?.sweep(hash));
    this.#cancellations.add(cancel);
    return () => {
      cancel();
      this.#cancellations.delete(cancel);
    };
  }
}
