// Scopes end when their callback returns, so the callback must not go on running afterwards.
import { invalidArgument } from '@tensorweave/tensor';
import { withUserLine } from './call-site.js';
import { describe } from './values.js';

function asyncError(what: string): Error {
  return withUserLine(
    invalidArgument(
      `${what} takes a synchronous function, got an async one: what follows an await would run outside it. ` +
        'Await first, and pass the results in',
    ),
  );
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
}

/** Throws unless `fn` is a function that is not declared `async`. `what` names the API that was given it. */
export function checkSynchronous(what: string, fn: unknown): void {
  if (typeof fn !== 'function') throw invalidArgument(`${what} takes a function, got ${describe(fn)}`);
  if (Object.prototype.toString.call(fn).startsWith('[object Async')) throw asyncError(what);
}

/** Calls `fn`, and refuses it if it is async or returns a promise. */
export function callSynchronous<Result>(what: string, fn: () => Result): Result {
  checkSynchronous(what, fn);
  const result = fn();
  if (!isPromiseLike(result)) return result;
  // It is likely to fail, now that its scope has ended, and the error below says why.
  Promise.resolve(result).catch(() => {});
  throw asyncError(what);
}
