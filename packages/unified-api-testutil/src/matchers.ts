// The closeness check, in the form that jest's and vitest's `expect.extend` take.
import type { TensorHandle, Variable } from '@tensorweave/unified-api';
import { type Expected, findDifference, type Tolerance } from './closeness.js';

/** What `tensorMatchers` adds to `expect(...)`. In TypeScript, let the runner's `Matchers` interface extend it. */
export interface TensorMatchers<Result = unknown> {
  toBeCloseToTensor(expected: Expected, tolerance?: Tolerance): Result;
}

/** @example expect.extend(tensorMatchers); expect(y).toBeCloseToTensor([1, 4, 9]); */
export const tensorMatchers = {
  toBeCloseToTensor(
    actual: TensorHandle | Variable | null,
    expected: Expected,
    tolerance?: Tolerance,
  ): { pass: boolean; message: () => string } {
    const difference = findDifference(actual, expected, tolerance);
    return {
      pass: difference === undefined,
      // The runner asks for the message of a match only under `.not`.
      message: () => difference?.message ?? `expected a difference, but ${String(actual)} is close`,
    };
  },
};
