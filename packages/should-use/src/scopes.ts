// Tracks which call of `checkUsage` a new value belongs to.
import type { Evidence } from './reporter.js';

/** One call of `checkUsage`. */
export interface Scope {
  readonly parent: Scope | undefined;
  readonly unused: Set<Evidence>;
  state: 'open' | 'returned' | 'threw';
}

/** Oldest first. */
const open: Scope[] = [];
let running: Scope | undefined;

/** The scope whose function is on the call stack, or else the latest that is still awaiting. */
export function currentScope(): Scope | undefined {
  return running ?? open.at(-1);
}

export function openScopes(): readonly Scope[] {
  return open;
}

export function openScope(): Scope {
  const scope: Scope = { parent: currentScope(), unused: new Set(), state: 'open' };
  open.push(scope);
  return scope;
}

export function runInScope<T>(scope: Scope, fn: () => T): T {
  const outer = running;
  running = scope;
  try {
    return fn();
  } finally {
    running = outer;
  }
}

/** Ends the scope, and hands over the records that were left in it. */
export function closeScope(scope: Scope, state: 'returned' | 'threw'): Evidence[] {
  open.splice(open.lastIndexOf(scope), 1);
  scope.state = state;
  const unused = [...scope.unused];
  scope.unused.clear();
  return unused;
}
