// The time limit and the signal of one call, across all the requests that it takes.
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';

export interface CallOptions {
  /** Ends the call with `DEADLINE_EXCEEDED` after this long. `Infinity` is no limit. */
  readonly timeoutMs?: number | undefined;
  /** Ends the call with `CANCELLED`, and the signal's reason as the `cause`. */
  readonly signal?: AbortSignal | undefined;
}

const ENDS_AT = Symbol('endsAt');
type PartOptions = CallOptions & { readonly [ENDS_AT]?: number };

/** A timer cannot wait longer than this, which is 24 days. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function checkTimeout(timeoutMs: number, name: string): number {
  if (typeof timeoutMs === 'number' && timeoutMs > 0) return timeoutMs;
  throw invalidArgument(`${name} must be a positive number, got ${String(timeoutMs)}`);
}

const listeners = new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const listener of listeners.get(this) ?? []) listener();
}

/** Gives the way to stop listening. The calls that share a signal share one listener, since Node warns of more than ten. */
function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const all = listeners.get(signal) ?? new Set();
  listeners.set(signal, all.add(listener));
  signal.addEventListener('abort', notify);
  return () => {
    if (all.delete(listener) && all.size === 0) signal.removeEventListener('abort', notify);
  };
}

export class Deadline {
  readonly #timeoutMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #at: number;

  /** Starts the clock. */
  constructor({ timeoutMs, signal, [ENDS_AT]: endsAt }: PartOptions, defaultTimeoutMs = Infinity) {
    if (signal !== undefined && typeof signal?.addEventListener !== 'function')
      throw invalidArgument(`signal must be an AbortSignal, got ${String(signal)}`);
    this.#timeoutMs = checkTimeout(timeoutMs ?? defaultTimeoutMs, 'timeoutMs');
    this.#signal = signal;
    this.#at = endsAt ?? performance.now() + this.#timeoutMs;
  }

  /** Undefined if there is no limit. */
  get remainingMs(): number | undefined {
    const remaining = Math.ceil(this.#at - performance.now());
    return remaining > MAX_TIMER_MS ? undefined : remaining;
  }

  /** The options of a call that is part of this one. */
  get rest(): PartOptions {
    return { timeoutMs: this.#timeoutMs, signal: this.#signal, [ENDS_AT]: this.#at };
  }

  /** Throws if the call must not go on. */
  check(): void {
    if (this.#signal?.aborted || performance.now() >= this.#at) throw this.#error();
  }

  /** Settles as `work` does, unless the deadline comes first. The work itself goes on. */
  race<Result>(work: Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const [signal, { remainingMs }] = [this.#signal, this];
      const release = (): void => {
        clearTimeout(timer);
        stopListening?.();
      };
      const expire = (): void => {
        release();
        reject(this.#error());
      };
      const timer = remainingMs === undefined ? undefined : setTimeout(expire, Math.max(remainingMs, 0));
      const stopListening = signal && onAbort(signal, expire);
      work.then(resolve, reject).finally(release);
      if (signal?.aborted) expire();
    });
  }

  #error(): TensorweaveError {
    return this.#signal?.aborted
      ? new TensorweaveError('CANCELLED', 'the call was aborted', { cause: this.#signal.reason })
      : new TensorweaveError('DEADLINE_EXCEEDED', `the call passed its time limit of ${this.#timeoutMs} ms`);
  }
}
