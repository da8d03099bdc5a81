// The running results of a loop's reductions.

import { REDUCERS, type Reducer } from '@tensorweave/compiler';
import type { VecVariable } from '../assembler/function-builder.js';
import { type Vec, v128 } from '../assembler/instructions.js';
import type { VectorBuilder } from './kernel-builder.js';
import { emitOperation } from './operations.js';

const SWAP_HALVES = [2, 3, 0, 1];
const SWAP_NEIGHBOURS = [1, 0, 3, 2];

/** A vector variable for each reducer. */
export class Reductions {
  readonly values: readonly VecVariable[];
  readonly #f: VectorBuilder;
  readonly #reducers: readonly Reducer[];

  constructor(f: VectorBuilder, reducers: readonly Reducer[]) {
    this.#f = f;
    this.#reducers = reducers;
    this.values = reducers.map((reducer) => f.let(f.float(REDUCERS[reducer].identity)));
  }

  /** Takes in one more vector for each reducer, or only the lanes in `mask`. They must be variables. */
  take(vectors: readonly Vec[], mask?: Vec): void {
    for (const [i, value] of this.values.entries()) {
      const combined = emitOperation(this.#f, REDUCERS[this.#reducers[i]].combine, [value, vectors[i]]);
      this.#f.set(value, mask ? v128.bitselect(combined, value, mask) : combined);
    }
  }

  /** Combines the lanes of each variable, and leaves the result in all of them. */
  foldLanes(): void {
    const f = this.#f;
    const { wide } = f.isa;
    const fold = (swap: (value: Vec) => Vec): void =>
      this.take(this.values.map((value) => f.let(swap(value))));
    for (let distance = f.lanes / 2; wide && distance >= 4; distance /= 2)
      fold((value) => wide.swapGroups(value, distance));
    for (const order of [SWAP_HALVES, SWAP_NEIGHBOURS]) fold((value) => v128.shuffle(value, value, order));
  }
}
