// The asynchronous twin of a function: traced here, and run somewhere else.
import type { GraphFunction } from '@tensorweave/graph-core';
import { invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import type { PreparedCall } from '../function/concrete-function.js';
import { traced } from '../function/traced-function.js';

export interface Preparable<Args extends unknown[], Result> {
  prepareCall(...args: Args): PreparedCall<Result>;
}

/** A traced or concrete function, a model's signature, a model (for its `run`), or a plain function, which is traced. */
export type Runnable<Args extends unknown[], Result> = Preparable<Args, Result> | ((...args: Args) => Result);

/** A prepared call whose inputs are all values. A variable or table is its resource tensor. */
export interface ValueCall<Result> {
  readonly graphFunction: GraphFunction;
  readonly inputs: readonly Tensor[];
  pack(outputs: readonly Tensor[]): Result;
}

const tracedVersions = new WeakMap<object, object>();

function preparable<Args extends unknown[], Result>(fn: Runnable<Args, Result>): Preparable<Args, Result> {
  if ('prepareCall' in Object(fn)) return fn as Preparable<Args, Result>;
  if (typeof fn !== 'function')
    throw invalidArgument(
      `expected a function, or a signature such as model.signatures.serving_default, got ${String(fn)}`,
    );
  if (!tracedVersions.has(fn)) tracedVersions.set(fn, traced(fn));
  return tracedVersions.get(fn) as Preparable<Args, Result>;
}

/** `where` is the place, as messages call it: `on a cluster`. */
export function withValues<Result>(call: PreparedCall<Result>, where: string): ValueCall<Result> {
  for (const input of call.inputs)
    if (!isTensor(input))
      throw invalidArgument(`a call ${where} takes values, got the graph tensor "${input.name}"`);
  return call as ValueCall<Result>;
}

/** Refuses at once what is no function. The result traces a call, if it must, and does not run it. */
export function preparerOf<Args extends unknown[], Result>(
  fn: Runnable<Args, Result>,
  where: string,
): (...args: Args) => ValueCall<Result> {
  const callee = preparable(fn);
  return (...args) => withValues(callee.prepareCall(...args), where);
}

/** `run` is called before the twin returns, so it sees variables as they are at the call. Every error is a rejection. */
export function twinOf<Args extends unknown[], Result>(
  fn: Runnable<Args, Result>,
  where: string,
  run: (call: ValueCall<Result>) => Promise<readonly Tensor[]>,
): (...args: Args) => Promise<Result> {
  const prepare = preparerOf(fn, where);
  return async (...args) => {
    const call = prepare(...args);
    return call.pack(await run(call));
  };
}
