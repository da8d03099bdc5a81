// Runs one test body eagerly and traced.
import { type ErrorCode, isTensor, isTensorweaveError, type Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect } from 'vitest';

/** Gives a function that does what `fn` does. */
export type Wrap = <F extends (...args: never[]) => unknown>(fn: F) => F;

export const MODES: [mode: string, wrap: Wrap][] = [
  ['eagerly', (fn) => fn],
  ['traced', (fn) => tw.function(fn)],
];

export const int = (value: number | number[]): Tensor => tensor(value, { dtype: 'int32' });

/** A result with nested arrays in place of its tensors. */
export function plain(value: unknown): unknown {
  if (isTensor(value) || value instanceof tw.RaggedTensor) return value.array();
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

export function errorOf(fn: () => unknown): Error {
  try {
    fn();
  } catch (error) {
    return error as Error;
  }
  return expect.unreachable('nothing was thrown');
}

export function expectError(fn: () => unknown, code: ErrorCode, message: string | RegExp): void {
  const error = errorOf(fn);
  if (!isTensorweaveError(error)) throw error;
  expect(error.message).toMatch(message);
  expect(error.code).toBe(code);
}

export const typesIn = ({ graph }: Pick<tw.ConcreteFunction, 'graph'>): string[] =>
  graph.operations.map(({ type }) => type);
