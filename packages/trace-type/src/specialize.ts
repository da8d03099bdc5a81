// The whole package in one call: a function that is specialized (monomorphized) once for each type of arguments.
import { makeCacheKey } from './cache-key.js';
import { FunctionCache, type FunctionCacheOptions } from './function-cache.js';

/** What {@link specialize} returns. */
export interface Specialized<Args extends unknown[], Result> {
  (...args: Args): Result;
  /** The specializations so far. */
  readonly cache: FunctionCache<(...args: Args) => Result>;
}

/**
 * Returns a function that calls `build` with placeholders the first time it sees a type of arguments, and on
 * every call runs what `build` returned, with the real arguments and `this`.
 */
export function specialize<Args extends unknown[] = unknown[], Result = unknown>(
  build: (...placeholders: Args) => (...args: NoInfer<Args>) => Result,
  options?: FunctionCacheOptions,
): Specialized<Args, Result>;
/** For placeholders that are not of the arguments' own classes, as a tensor's spec is not a tensor. */
export function specialize<Args extends unknown[], Result>(
  build: (...placeholders: never[]) => (...args: Args) => Result,
  options?: FunctionCacheOptions,
): Specialized<Args, Result>;
export function specialize<Args extends unknown[], Result>(
  build: (...placeholders: never[]) => (...args: Args) => Result,
  options?: FunctionCacheOptions,
): Specialized<Args, Result> {
  if (typeof build !== 'function') throw new TypeError(`specialize takes a function; got ${typeof build}`);
  const cache = new FunctionCache<(...args: Args) => Result>({ name: build.name, ...options });

  function specialized(this: unknown, ...args: Args): Result {
    const { key } = makeCacheKey(args);
    let run = cache.lookup(key);
    if (!run) {
      run = build(...(key.placeholderValue() as never[]));
      if (typeof run !== 'function') {
        throw new TypeError(`The function given to specialize must return a function; got ${typeof run}`);
      }
      cache.add(key, run);
    }
    return run.apply(this, args);
  }
  return Object.assign(specialized, { cache });
}
