// Wraps functions and methods so that their results are watched.
import { currentScope } from './scopes.js';
import { captureStack } from './stack.js';
import { isWatchable, type Origin, watch } from './watch.js';
import { isUnwatchedPromise } from './wrapper.js';

type AnyFunction = (...args: never[]) => unknown;

/**
 * Wraps a function, or decorates a method, so that a result nobody uses gives a warning.
 * When the result is a promise, the value it resolves to is watched.
 */
export function shouldUseResult<F extends AnyFunction>(fn: F, context?: ClassMethodDecoratorContext): F;
/** The form that TypeScript's `experimentalDecorators` calls. */
export function shouldUseResult<D extends PropertyDescriptor>(
  target: object,
  key: string | symbol,
  method: D,
): D;
export function shouldUseResult(target: unknown, key?: unknown, method?: PropertyDescriptor): unknown {
  return decorate(target, key, method, false);
}

/** As {@link shouldUseResult}, but a result nobody uses ends the process. */
export function mustUseResultOrFatal<F extends AnyFunction>(fn: F, context?: ClassMethodDecoratorContext): F;
/** The form that TypeScript's `experimentalDecorators` calls. */
export function mustUseResultOrFatal<D extends PropertyDescriptor>(
  target: object,
  key: string | symbol,
  method: D,
): D;
export function mustUseResultOrFatal(target: unknown, key?: unknown, method?: PropertyDescriptor): unknown {
  return decorate(target, key, method, true);
}

function decorate(
  target: unknown,
  key: unknown,
  method: PropertyDescriptor | undefined,
  fatal: boolean,
): unknown {
  const isLegacyDecorator = typeof key === 'string' || typeof key === 'symbol';
  return isLegacyDecorator
    ? { ...method, value: watchResults(method?.value, fatal) }
    : watchResults(target, fatal);
}

function watchResults(fn: unknown, fatal: boolean): AnyFunction {
  if (typeof fn !== 'function') {
    const name = fatal ? 'mustUseResultOrFatal' : 'shouldUseResult';
    throw new TypeError(`${name} takes a function or decorates a method; got ${typeof fn}`);
  }
  const { name, length } = fn;
  const watching = function (this: unknown, ...args: unknown[]): unknown {
    const result: unknown = Reflect.apply(fn, this, args);
    if (!isWatchable(result)) return result;
    const origin = { stack: captureStack(watching), producer: name, fatal, scope: currentScope() };
    return isUnwatchedPromise(result) ? watchResolved(result, origin) : watch(result, origin);
  };
  return Object.defineProperties(watching, { name: { value: name }, length: { value: length } });
}

// A function of its own, so that the callback shares no scope with the call's receiver and arguments.
function watchResolved(promise: Promise<unknown>, origin: Origin): Promise<unknown> {
  return promise.then((value) => (isWatchable(value) ? watch(value, origin) : value));
}
