// What belongs to one run: its time limit, its call depth and its profiler. Every computation is handed its run.
import { invalidArgument, limits, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { callDepthError } from '../errors.js';

export interface RunOptions {
  /** Ends the run with `DEADLINE_EXCEEDED` after this long. It is checked between steps, and in long kernels. */
  readonly timeoutMs?: number | undefined;
}

/** Hears how long some nodes took, and on which backend. */
export type Recorder = (
  nodes: readonly { readonly op: string; readonly name?: string }[],
  backend: string,
  milliseconds: number,
) => void;

/** Immutable, so that all runs with no time limit and no profiler share one, and starting one allocates nothing. */
export interface Run {
  /** Throws once the time limit has passed. Undefined if there is none. */
  readonly checkDeadline: (() => void) | undefined;
  readonly callDepth: number;
  readonly recorder: Recorder | undefined;
}

/** Anything that turns input tensors into output tensors. */
export type Computation = (inputs: readonly Tensor[], run: Run) => readonly Tensor[];

/** What a new run inherits. Only `startRun` reads it, and it differs from this only inside `within`. */
let enclosing: Run = { checkDeadline: undefined, callDepth: 0, recorder: undefined };

export function startRun(options?: RunOptions): Run {
  const timeoutMs = options?.timeoutMs;
  return timeoutMs === undefined ? enclosing : withTimeout(enclosing, timeoutMs);
}

/** Calls a user's synchronous function, a kernel or what is profiled. The runs that it starts inherit from `run`. */
export function within<Result>(run: Run, callback: () => Result): Result {
  const outer = enclosing;
  enclosing = run;
  try {
    return callback();
  } finally {
    enclosing = outer;
  }
}

function withTimeout(run: Run, timeoutMs: number): Run {
  if (!(typeof timeoutMs === 'number' && timeoutMs > 0))
    throw invalidArgument(`timeoutMs must be a positive number, got ${String(timeoutMs)}`);
  const deadline = performance.now() + timeoutMs;
  const checkDeadline = (): void => {
    run.checkDeadline?.();
    if (performance.now() > deadline)
      throw new TensorweaveError('DEADLINE_EXCEEDED', `the run passed its time limit of ${timeoutMs} ms`);
  };
  return { ...run, checkDeadline };
}

/** The run as a function that it calls sees it. */
export function oneCallDeeper({ checkDeadline, callDepth, recorder }: Run): Run {
  if (callDepth >= limits.maxCallDepth) throw callDepthError();
  return { checkDeadline, callDepth: callDepth + 1, recorder };
}
