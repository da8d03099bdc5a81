// The time limit and call depth of the run in progress. Runs are synchronous, so one record serves them all.
import { invalidArgument, limits, TensorweaveError } from '@tensorweave/tensor';
import { callDepthError } from '../errors.js';

export interface RunOptions {
  /** Ends the run with `DEADLINE_EXCEEDED` after this long. It is checked between steps, and in long kernels. */
  readonly timeoutMs?: number | undefined;
}

let deadline: { readonly at: number; readonly timeoutMs: number } | undefined;
let callDepth = 0;

export function checkDeadline(): void {
  if (deadline && performance.now() > deadline.at) {
    throw new TensorweaveError(
      'DEADLINE_EXCEEDED',
      `the run passed its time limit of ${deadline.timeoutMs} ms`,
    );
  }
}

export function withTimeout<Result>(timeoutMs: number, run: () => Result): Result {
  if (!(typeof timeoutMs === 'number' && timeoutMs > 0))
    throw invalidArgument(`timeoutMs must be a positive number, got ${String(timeoutMs)}`);
  const outer = deadline;
  const at = performance.now() + timeoutMs;
  if (!outer || at < outer.at) deadline = { at, timeoutMs };
  try {
    return run();
  } finally {
    deadline = outer;
  }
}

export function asNestedCall<Result>(run: () => Result): Result {
  if (callDepth >= limits.maxCallDepth) throw callDepthError();
  callDepth++;
  try {
    return run();
  } finally {
    callDepth--;
  }
}
