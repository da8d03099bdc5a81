// Turns the values that a function left unused into an error, with no wait for the garbage collector.
import { Obligation } from './ledger.js';
import { type Evidence, messageFor } from './reporter.js';
import { closeScope, openScope, runInScope, type Scope } from './scopes.js';
import { isUnwatchedPromise, watcherOf } from './wrapper.js';

const MAX_LISTED = 100;

/**
 * Runs `fn` and throws one error for all the watched values that it created and left unused. An async `fn` is
 * checked when it resolves. Returns `fn`'s result, which stays watched. If `fn` throws, that error passes on
 * and its values are never reported.
 */
export function checkUsage<T>(fn: () => T): T {
  if (typeof fn !== 'function') throw new TypeError(`checkUsage takes a function; got ${typeof fn}`);
  const scope = openScope();
  let result: T;
  try {
    result = runInScope(scope, fn);
  } catch (error) {
    abandon(scope, error);
  }
  return isUnwatchedPromise(result) ? (finishLater(scope, result) as T) : finish(scope, result);
}

function finishLater(scope: Scope, promise: Promise<unknown>): Promise<unknown> {
  return promise.then(
    (result) => finish(scope, result),
    (error) => abandon(scope, error),
  );
}

function abandon(scope: Scope, error: unknown): never {
  closeScope(scope, 'threw');
  throw error;
}

function finish<T>(scope: Scope, result: T): T {
  const watcher = watcherOf(result);
  const returned = watcher?.obligation?.isOwedTo(scope) ? watcher.obligation.evidence : undefined;
  const unused = closeScope(scope, 'returned').filter((evidence) => evidence !== returned);
  // The caller never gets the result in this case, so it is not held to using it.
  if (unused.length > 0) throw new Error(listUnused(unused));
  if (watcher && returned) watcher.obligation = new Obligation(watcher.wrapper, returned, scope.parent);
  return result;
}

function listUnused(unused: readonly Evidence[]): string {
  const messages = unused.slice(0, MAX_LISTED).map(messageFor);
  if (unused.length > MAX_LISTED) messages.push(`… and ${unused.length - MAX_LISTED} more.`);
  return messages.join('\n\n');
}
