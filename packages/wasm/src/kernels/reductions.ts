// The running results of a loop's reductions.

import { REDUCERS, type Reducer } from '@tensorweave/compiler';
import type { FunctionBuilder, VecVariable } from '../assembler/function-builder.js';
import { type Vec, v128 } from '../assembler/instructions.js';
import { emitOperation } from './operations.js';

const SWAP_HALVES = [2, 3, 0, 1];
const SWAP_NEIGHBOURS = [1, 0, 3, 2];

/** A vector variable for each reducer. */
export class Reductions {
  readonly values: readonly VecVariable[];
  readonly #f: FunctionBuilder;
  readonly #reducers: readonly Reducer[];

  constructor(f: FunctionBuilder, reducers: readonly Reducer[]) {
    this.#f = f;
    this.#reducers = reducers;
    this.values = reducers.map((reducer) => f.let(f.float(REDUCERS[reducer].identity)));
  }

  /** Takes in one more vector for each reducer. They must be variables. */
  take(vectors: readonly Vec[]): void {
    for (const [i, value] of this.values.entries()) {
      this.#f.set(value, emitOperation(this.#f, REDUCERS[this.#reducers[i]].combine, [value, vectors[i]]));
    }
  }

  /** Combines the four lanes of each variable, and leaves the result in all of them. */
  foldLanes(): void {
    for (const order of [SWAP_HALVES, SWAP_NEIGHBOURS]) {
      this.take(this.values.map((value) => this.#f.let(v128.shuffle(value, value, order))));
    }
  }
}
