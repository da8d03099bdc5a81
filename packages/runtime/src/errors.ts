// The runtime's errors: the one form of a running node's, and those for arguments of the wrong kind.
import type { Operation } from '@tensorweave/graph-core';
import { errorAt, invalidArgument, limits, type Tensor, TensorweaveError } from '@tensorweave/tensor';

/** Where an error happened. An eager op has no name and no source. */
export interface Site {
  readonly op: string;
  readonly name?: string;
  readonly source?: Operation;
}

/** `MatMul "dense/mm": inner dimensions must match, got 3 and 4`, then the input shapes and the line that made the op. */
export function nodeError(
  { op, name, source }: Site,
  inputs: readonly Tensor[],
  cause: unknown,
): TensorweaveError {
  const shapes = inputs.length > 0 ? `\n  input shapes: ${inputs.map(({ shape }) => shape).join(', ')}` : '';
  const origin = source?.createdAt ? `\n  created at ${source.createdAt}` : '';
  // An engine reports an array that it cannot allocate, and a full stack, as a RangeError.
  const fallback = cause instanceof RangeError ? 'RESOURCE_EXHAUSTED' : 'INTERNAL';
  return errorAt(name ? `${source?.type ?? op} "${name}"` : op, cause, {
    details: shapes + origin,
    fallback,
  });
}

export function callDepthError(): TensorweaveError {
  return new TensorweaveError(
    'RESOURCE_EXHAUSTED',
    `functions call each other deeper than the limit of ${limits.maxCallDepth}; setLimits({ maxCallDepth }) raises it`,
  );
}

export function checkList(list: unknown, what: string): void {
  if (!Array.isArray(list)) throw invalidArgument(`${what} must be an array, got ${String(list)}`);
}

export function checkObject(value: unknown, what: string): void {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return;
  throw invalidArgument(
    `${what} must be an object, got ${Array.isArray(value) ? 'an array' : String(value)}`,
  );
}
