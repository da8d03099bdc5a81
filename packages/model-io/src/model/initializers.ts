// Runs the ops that set a model up. One that lacks a kernel waits, so that it fails only the calls that need it.
import type { Operation } from '@tensorweave/graph-core';
import { lacksKernels, missingOpsOf, runOnce, type Setup } from './setup.js';
import { ancestorsOf, isResourceOp, ungrouped } from './walk.js';

export class Initializers {
  all: readonly Operation[] = [];
  /** The ops that have yet to run. */
  waiting: Operation[] = [];
  #kernelsVersion = -1;

  constructor(private readonly setup: Setup) {}

  start(ops: readonly Operation[]): void {
    this.all = ops;
    const targets = ungrouped(ops);
    try {
      runOnce(this.setup, targets);
    } catch (error) {
      if (!lacksKernels(error, this.setup, targets)) throw error;
      this.waiting = targets;
      this.resume();
    }
  }

  /** Runs those for which kernels have been registered since. */
  resume(): void {
    if (this.#kernelsVersion === this.setup.kernels.version) return;
    const ready = new Set(this.waiting.filter((op) => missingOpsOf(this.setup, [op]).length === 0));
    runOnce(this.setup, [...ready]);
    this.waiting = this.waiting.filter((op) => !ready.has(op));
    this.#kernelsVersion = this.setup.kernels.version;
  }

  /** The ops whose absence leaves a table or variable among `needed` without its content. */
  missingFor(needed: ReadonlySet<Operation>): string[] {
    const setsUpNeeded = (op: Operation): boolean =>
      [...ancestorsOf([op])].some((other) => isResourceOp(other) && needed.has(other));
    return missingOpsOf(this.setup, this.waiting.filter(setsUpNeeded));
  }
}
