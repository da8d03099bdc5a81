// One call of the user's, from when it is accepted. It is abandoned when its signal or time limit rejects its promise.
import { isTensorweaveError } from '@tensorweave/tensor';
import { type CallOptions, Deadline } from '@tensorweave/unified-api';

export class Ticket {
  readonly mayBeAbandoned: boolean;
  readonly #deadline: Deadline;
  #error: unknown;
  #onAbandon: (() => void) | undefined;

  constructor(options: CallOptions) {
    this.#deadline = new Deadline(options);
    this.mayBeAbandoned = options.signal !== undefined || options.timeoutMs !== undefined;
  }

  /** What is left of the time limit. */
  get timeoutMs(): number | undefined {
    return this.#deadline.remainingMs;
  }

  get isAbandoned(): boolean {
    return this.#error !== undefined;
  }

  get isTimedOut(): boolean {
    return isTensorweaveError(this.#error) && this.#error.code === 'DEADLINE_EXCEEDED';
  }

  /** Throws if the call must not go on. */
  check(): void {
    if (this.#error) throw this.#error;
    this.#deadline.check();
  }

  /** The user's promise. The work itself goes on until its worker has stopped, and so keeps its turn. */
  async race<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await this.#deadline.race(work);
    } catch (error) {
      this.#error = error;
      this.#onAbandon?.();
      // The worker may be the first to notice the time limit.
      if (this.isTimedOut) this.#deadline.check();
      throw error;
    }
  }

  /** Calls `onAbandon` if the call is abandoned before `step` ends. */
  async during<Result>(step: Promise<Result>, onAbandon: () => void): Promise<Result> {
    this.#onAbandon = onAbandon;
    if (this.#error) onAbandon();
    try {
      return await step;
    } finally {
      this.#onAbandon = undefined;
    }
  }
}
