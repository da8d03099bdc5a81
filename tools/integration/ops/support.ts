// What the tests over recorded cases share.
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { recordedFile } from '../../oracle/recorded.js';

/** TensorFlow's answers to a family's cases, by label. */
export function answersOf(family) {
  return existsSync(recordedFile(family)) ? JSON.parse(readFileSync(recordedFile(family), 'utf8')) : {};
}

/** Both relative and absolute. Other dtypes must match exactly. */
const TOLERANCE = {
  bfloat16: 4e-2,
  float16: 5e-3,
  float32: 1e-5,
  complex64: 1e-5,
  float64: 1e-11,
  complex128: 1e-11,
};

export function expectValue(actual, expected) {
  expect([actual.dtype, actual.dims]).toEqual([expected.dtype, expected.dims]);
  const tolerance = TOLERANCE[expected.dtype];
  if (!tolerance) return expect(actual.bytes()).toEqual(expected.bytes());
  const wanted = [...expected.values];
  const isClose = (value, i) =>
    value === wanted[i] ||
    (Number.isFinite(wanted[i]) && Math.abs(value - wanted[i]) <= tolerance * (1 + Math.abs(wanted[i])));
  expect([...actual.values].map((value, i) => (isClose(value, i) ? wanted[i] : value))).toEqual(wanted);
}
