// Runs a test's program eagerly and traced, on both backends.
import { isTensor, tensor } from '@tensorweave/tensor';
import { add, ImmediateContext, less, traced, whileLoop, withContext } from '@tensorweave/unified-api';
import { describe, expect } from 'vitest';

export const eagerly = (fn) => fn;

/** Declares the tests in `define` once per mode. It is given the mode's wrapper, which traces a function or does not. */
export function bothWays(title: string, define: (mode: typeof eagerly) => void): void {
  for (const backend of ['reference', 'wasm'] as const) {
    for (const [name, wrap] of Object.entries({ eager: eagerly, traced })) {
      const context = new ImmediateContext({ backend });
      describe(`${title}, ${name} on ${backend}`, () =>
        define((fn) => {
          const wrapped = wrap(fn);
          return (...args) => withContext(context, () => wrapped(...args));
        }));
    }
  }
}

export const f64 = (value) => tensor(value, { dtype: 'float64' });

/** Tensors and variables as nested arrays, in the same structure. */
export function plain(value) {
  if (typeof value !== 'object' || value === null) return value;
  if (isTensor(value) || 'handle' in value) return value.array();
  if (Array.isArray(value)) return value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

/** Compares structures of numbers, to a tolerance that is both relative and absolute. */
export function expectClose(actual, expected, tolerance = 1e-5): void {
  const snapped = (ours, theirs) => {
    if (typeof ours === 'number')
      return Math.abs(ours - theirs) <= tolerance * (1 + Math.abs(theirs)) ? theirs : ours;
    if (typeof ours !== 'object' || ours === null) return ours;
    if (Array.isArray(ours)) return ours.map((item, i) => snapped(item, theirs?.[i]));
    return Object.fromEntries(Object.entries(ours).map(([key, item]) => [key, snapped(item, theirs?.[key])]));
  };
  expect(snapped(plain(actual), plain(expected))).toEqual(plain(expected));
}

/** Central differences of a scalar function of one float64 tensor. */
export function numericGradient(fn, x) {
  const step = 1e-6;
  const at = (index, offset) =>
    fn(
      tensor(
        x.data().map((value, i) => (i === index ? value + offset : value)),
        { shape: x.dims },
      ),
    ).item();
  const slopes = Array.from({ length: x.size }, (_, i) => (at(i, step) - at(i, -step)) / (2 * step));
  return tensor(slopes, { dtype: 'float64', shape: x.dims });
}

/** The state after `count` steps. */
export function repeat(count, step, start, options?) {
  const body = (i, ...state) => [add(i, 1), ...step(i, ...state)];
  return whileLoop((i) => less(i, count), body, [tensor(0, { dtype: 'int32' }), ...start], options).slice(1);
}
