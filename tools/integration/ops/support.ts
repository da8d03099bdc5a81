// What the tests over recorded cases share.
import { existsSync, readFileSync } from 'node:fs';
import type { DType, Tensor } from '@tensorweave/tensor';
import { expect } from 'vitest';
import { type Recorded, recordedFile } from '../../oracle/recorded.js';

/** TensorFlow's answers to a family's cases, by label. */
export function answersOf(family: string): Record<string, Recorded> {
  return existsSync(recordedFile(family)) ? JSON.parse(readFileSync(recordedFile(family), 'utf8')) : {};
}

/** Both relative and absolute. Other dtypes must match exactly. */
const TOLERANCE: Partial<Record<DType, number>> = {
  bfloat16: 4e-2,
  float16: 5e-3,
  float32: 1e-5,
  complex64: 1e-5,
  float64: 1e-11,
  complex128: 1e-11,
};

export function expectValue(actual: Tensor, expected: Tensor): void {
  expect([actual.dtype, actual.dims]).toEqual([expected.dtype, expected.dims]);
  const tolerance = TOLERANCE[expected.dtype];
  if (!tolerance) {
    expect(actual.bytes()).toEqual(expected.bytes());
    return;
  }
  const wanted = [...expected.values] as number[];
  const isClose = (value: number, i: number): boolean =>
    value === wanted[i] ||
    (Number.isFinite(wanted[i]) && Math.abs(value - wanted[i]) <= tolerance * (1 + Math.abs(wanted[i])));
  expect(([...actual.values] as number[]).map((value, i) => (isClose(value, i) ? wanted[i] : value))).toEqual(
    wanted,
  );
}
