// One worker, as its pool sees it: the requests that it has not answered, and what it holds.
import type { Progress } from '@tensorweave/model-io';
import { limits, TensorweaveError } from '@tensorweave/tensor';
import { onFailure, onMessage, type WorkerLike } from './port.js';
import type { FromWorker, Method, Reply, Request, Setup, ToWorker } from './protocol.js';
import { ADVICE_ON_SCRIPT } from './spawn.js';
import type { Ticket } from './ticket.js';

const START_TIMEOUT_MS = 60_000;
/** How long an abandoned call may go on before its worker is ended, by what that would cost. */
const GRACE_MS = { withoutState: 1000, withState: 5000 };

interface Pending {
  readonly method: Method;
  readonly onProgress: ((progress: Progress) => void) | undefined;
  resolve(reply: Reply): void;
  reject(error: Error): void;
}

export class Thread {
  /** The version of each model, session, function and variable that it has, by id. */
  readonly holds = new Map<number, number>();
  /** Those of them that calls have changed here, so that there is no other copy. */
  readonly owns = new Set<number>();
  readonly started: Promise<void>;
  /** A thread runs one call at a time. A load, which mostly waits, does not count. */
  status: 'starting' | 'idle' | 'busy' = 'starting';
  /** Why it has ended, once it has. */
  ending: TensorweaveError | undefined;
  readonly #worker: WorkerLike & { ref?(): void; unref?(): void };
  readonly #pending = new Map<number, Pending>();
  readonly #stopFlag = globalThis.SharedArrayBuffer ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  readonly #onEnd: () => void;
  #failToStart!: (error: Error) => void;
  #serial = 0;

  constructor(worker: WorkerLike, setup: Setup, onEnd: () => void) {
    this.#worker = worker;
    this.#onEnd = onEnd;
    const timer = setTimeout(
      () => this.#fail('it did not call serveWorkerPool() within a minute'),
      START_TIMEOUT_MS,
    );
    timer.unref?.();
    this.started = new Promise<void>((resolve, reject) => {
      this.#failToStart = reject;
      onMessage<FromWorker>(worker, (message) => {
        if (message?.type !== 'listening') return this.#receive(message);
        this.#post({ type: 'setup', stopFlag: this.#stopFlag, ...setup });
        this.status = 'idle';
        resolve();
      });
    }).finally(() => clearTimeout(timer));
    onFailure(worker, (reason, cause) => this.#fail(reason, cause));
  }

  /** Whether it keeps Node from exiting. */
  set keepsAlive(keepsAlive: boolean) {
    if (keepsAlive) this.#worker.ref?.();
    else this.#worker.unref?.();
  }

  /** It is rejected only if the thread ends. A request with a ticket is stopped if that is abandoned. */
  async send<Name extends Method>(
    { method, content, transfer }: Request<Name>,
    ticket?: Ticket,
    onProgress?: Pending['onProgress'],
  ): Promise<Reply<Name>> {
    if (this.ending) throw this.ending;
    ticket?.check();
    // The flag has 32 bits.
    this.#serial = (this.#serial % 2 ** 30) + 1;
    const serial = this.#serial;
    const { timeoutMs, mayBeAbandoned: mayStop = false } = ticket ?? {};
    this.#post({ type: 'request', serial, method, content, limits, timeoutMs, mayStop }, transfer);
    const reply = new Promise<Reply<Name>>((resolve, reject) =>
      this.#pending.set(serial, { method, onProgress, resolve: resolve as Pending['resolve'], reject }),
    );
    const stop = (): void =>
      method === 'loadModel' ? this.#post({ type: 'abort', serial }) : this.#stop(serial, ticket?.isTimedOut);
    return ticket ? ticket.during(reply, stop) : reply;
  }

  drop(id: number): void {
    this.owns.delete(id);
    if (this.holds.delete(id)) this.#post({ type: 'drop', id });
  }

  /** Fails its requests with `error`. It resolves once the worker is gone. */
  async end(error: TensorweaveError): Promise<void> {
    if (this.ending) return;
    this.ending = error;
    this.#failToStart(error);
    for (const { reject } of this.#pending.values()) reject(error);
    this.#pending.clear();
    const terminated = this.#worker.terminate();
    this.#onEnd();
    await terminated;
  }

  #post(message: ToWorker, transfer: ArrayBuffer[] = []): void {
    if (!this.ending) this.#worker.postMessage(message, transfer as never[]);
  }

  /** A script of the user's own may post messages that are not ours. */
  #receive(message: Exclude<FromWorker, { type: 'listening' }> | undefined): void {
    const pending = message && this.#pending.get(message.serial);
    if (!pending) return;
    if (message.type === 'progress') pending.onProgress?.(message.progress);
    if (message.type !== 'reply') return;
    this.#pending.delete(message.serial);
    pending.resolve(message);
  }

  #fail(reason: string, cause?: unknown): void {
    const message =
      this.status === 'starting'
        ? `a worker could not start: ${reason}\n${ADVICE_ON_SCRIPT}`
        : `the worker died: ${reason}`;
    this.end(new TensorweaveError('UNAVAILABLE', message, { cause }));
  }

  /** Asks the call to stop. Ending the worker is the last resort, and is left out if that would lose state needlessly. */
  #stop(serial: number, isTimedOut = false): void {
    if (this.#stopFlag) Atomics.store(this.#stopFlag, 0, serial);
    const hasState =
      this.owns.size > 0 || [...this.#pending.values()].some(({ method }) => method === 'loadModel');
    // With no shared memory, a worker still knows the call's time limit.
    if (hasState && (this.#stopFlag || isTimedOut)) return;
    const endIfRunning = (): void => {
      if (!this.#pending.has(serial)) return;
      this.end(new TensorweaveError('UNAVAILABLE', 'the worker was ended, to stop a call that was given up'));
    };
    setTimeout(endIfRunning, hasState ? GRACE_MS.withState : GRACE_MS.withoutState).unref?.();
  }
}
