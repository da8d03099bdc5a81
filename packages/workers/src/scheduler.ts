// Keeps a pool's workers running, and gives each, when it is idle, to the first waiting call that can use it.
import { checkNotNull, errorAt, invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { type CallOptions, CallOrder } from '@tensorweave/unified-api';
import type { WorkerLike } from './port.js';
import type { Setup } from './protocol.js';
import { ADVICE_ON_SCRIPT } from './spawn.js';
import { Thread } from './thread.js';
import { Ticket } from './ticket.js';

/** Picks among the idle threads, of which there is at least one. Undefined is to wait, and an error fails the call. */
export type Choose = (idle: readonly Thread[]) => Thread | undefined;

interface Waiter {
  readonly choose: Choose;
  resolve(thread: Thread): void;
  reject(error: unknown): void;
}

export interface SchedulerOptions {
  readonly size: number;
  readonly maxQueued: number;
  readonly spawn: () => WorkerLike;
  readonly setup: Setup;
}

export class Scheduler {
  readonly threads = new Set<Thread>();
  readonly order = new CallOrder();
  readonly #waiters = new Set<Waiter>();
  readonly #dropped = new FinalizationRegistry<number>((id) => this.drop(id));
  /** The calls whose promises have not settled. */
  #callCount = 0;
  #lastId = 0;
  #closing: Promise<unknown> | undefined;

  constructor(private readonly options: SchedulerOptions) {}

  start(): Promise<unknown> {
    return this.accept({}, () => Promise.all([...this.threads].map(({ started }) => started)));
  }

  /** An id for what workers will hold on behalf of `resident`. They let go of that when it is collected. */
  register(resident: object): number {
    this.#dropped.register(resident, ++this.#lastId);
    return this.#lastId;
  }

  drop(id: number, except?: Thread): void {
    for (const thread of this.threads) if (thread !== except) thread.drop(id);
  }

  checkOpen(): void {
    if (this.#closing) throw new TensorweaveError('FAILED_PRECONDITION', 'the pool has been closed');
  }

  /** Takes a call of the user's, if there is room, and starts `work` before it returns. */
  async accept<Result>(options: CallOptions, work: (ticket: Ticket) => Promise<Result>): Promise<Result> {
    const ticket = new Ticket(checkNotNull(options));
    ticket.check();
    this.checkOpen();
    const { size, maxQueued } = this.options;
    if (this.#callCount >= size + maxQueued)
      throw new TensorweaveError(
        'RESOURCE_EXHAUSTED',
        `the pool's queue is full, at ${maxQueued} calls; await some before making more, or raise maxQueued`,
      );
    this.#count(1);
    try {
      this.#fill();
      return await ticket.race(work(ticket));
    } finally {
      this.#count(-1);
    }
  }

  /** Waits for a thread, and has it alone until `use` ends. */
  async withThread<Result>(
    choose: Choose,
    ticket: Ticket,
    use: (thread: Thread) => Promise<Result>,
  ): Promise<Result> {
    const thread = await this.#acquire(choose, ticket);
    try {
      return await use(thread);
    } finally {
      thread.status = 'idle';
      // The thread that has waited longest is then the first choice.
      if (this.threads.delete(thread)) this.threads.add(thread);
      this.dispatch();
    }
  }

  /** To be called whenever a waiting call may choose differently. */
  dispatch(): void {
    let idle = [...this.threads].filter(({ status }) => status === 'idle');
    for (const waiter of this.#waiters) {
      if (idle.length === 0) return;
      try {
        const thread = waiter.choose(idle);
        if (!thread) continue;
        thread.status = 'busy';
        idle = idle.filter((other) => other !== thread);
        waiter.resolve(thread);
      } catch (error) {
        waiter.reject(error);
      }
      this.#waiters.delete(waiter);
    }
  }

  async close(): Promise<void> {
    if (!this.#closing) {
      this.#closing = Promise.resolve();
      const error = cancelledByClose();
      this.#failWaiters(error);
      this.#closing = Promise.all([...this.threads].map((thread) => thread.end(error)));
    }
    await this.#closing;
  }

  #acquire(choose: Choose, ticket: Ticket): Promise<Thread> {
    if (this.#closing) throw cancelledByClose();
    ticket.check();
    this.#fill();
    let waiter!: Waiter;
    const thread = new Promise<Thread>((resolve, reject) => {
      waiter = { choose, resolve, reject };
    });
    this.#waiters.add(waiter);
    this.dispatch();
    return ticket.during(thread, () => {
      if (this.#waiters.delete(waiter))
        waiter.reject(new TensorweaveError('CANCELLED', 'the call was given up'));
    });
  }

  #count(change: 1 | -1): void {
    this.#callCount += change;
    if (this.#callCount <= 1) for (const thread of this.threads) thread.keepsAlive = this.#callCount > 0;
  }

  #fill(): void {
    while (this.threads.size < this.options.size) {
      const thread: Thread = new Thread(this.#spawn(), this.options.setup, () => this.#replace(thread));
      thread.keepsAlive = this.#callCount > 0;
      thread.started.then(
        () => this.dispatch(),
        () => {},
      );
      this.threads.add(thread);
    }
  }

  #spawn(): WorkerLike {
    try {
      const worker = this.options.spawn();
      if (typeof worker?.postMessage === 'function') return worker;
    } catch (cause) {
      throw errorAt('a worker could not start', cause, {
        details: `\n${ADVICE_ON_SCRIPT}`,
        fallback: 'UNAVAILABLE',
      });
    }
    throw invalidArgument('`worker` must return a new Worker');
  }

  /** One that never started is left for the next call to try again, so that a broken script is not run in a loop. */
  #replace(thread: Thread): void {
    this.threads.delete(thread);
    if (this.#closing) return;
    let failure: unknown = thread.ending;
    try {
      if (thread.status !== 'starting') this.#fill();
    } catch (error) {
      failure = error;
    }
    if (this.threads.size === 0) this.#failWaiters(failure);
    this.dispatch();
  }

  #failWaiters(error: unknown): void {
    for (const { reject } of this.#waiters) reject(error);
    this.#waiters.clear();
  }
}

const cancelledByClose = (): TensorweaveError => new TensorweaveError('CANCELLED', 'the pool was closed');
