// What applies to the ops that are called now. Scopes nest, and each ends when its callback returns.
import type { ExecutionContext } from './context.js';
import type { OpRecorder } from './recording.js';

export interface Scope {
  /** Undefined for the default immediate context. */
  readonly context: ExecutionContext | undefined;
  /** The innermost context that is no function being traced: where variables are made. */
  readonly root: ExecutionContext | undefined;
  readonly recorders: readonly OpRecorder[];
  readonly device: string;
}

export let scope: Scope = { context: undefined, root: undefined, recorders: [], device: '' };

export function within<Result>(changes: Partial<Scope>, fn: () => Result): Result {
  const outer = scope;
  scope = { ...outer, ...changes };
  try {
    return fn();
  } finally {
    scope = outer;
  }
}

/** The recorders that see ops now, outermost first. */
export function activeRecorders(): readonly OpRecorder[] {
  return scope.recorders;
}

/** Whether ops are being added to a graph, and so give graph tensors. */
export function isTracing(): boolean {
  return scope.context?.isTracing ?? false;
}
