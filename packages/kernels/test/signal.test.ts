import { Tensor, tensor } from '@tensorweave/tensor';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { node } from './run-node.js';

const largestError = (actual, expected) =>
  actual.reduce((largest, value, i) => Math.max(largest, Math.abs(value - expected(i))), 0);

test('IRFFT undoes RFFT at any length', () => {
  const signals = fc.float64Array({ min: -1, max: 1, noNaN: true, minLength: 1, maxLength: 70, size: 'max' });
  fc.assert(
    fc.property(signals, (signal) => {
      const length = tensor([signal.length], { dtype: 'int32' });
      const spectrum = node('RFFT', { Tcomplex: 'complex128' })(tensor(signal), length);
      const restored = node('IRFFT', { Treal: 'float64' })(spectrum, length);
      expect(largestError(restored.values, (i) => signal[i])).toBeLessThan(1e-14);
    }),
    { seed: 1 },
  );
});

test.each([
  [3e200, 4e200, 5e200],
  [3e-200, 4e-200, 5e-200],
  [Number.NaN, -Infinity, Infinity],
])('ComplexAbs of %d and %d, whose squares are of no use, is %d', (re, im, expected) => {
  const z = tensor({ re, im }, { dtype: 'complex128' });
  const result = node('ComplexAbs', { Tout: 'float64' })(z).item();
  expect(result === expected ? 1 : result / expected).toBeCloseTo(1, 14);
});

test('an FFT of a large prime length turns a delayed impulse into the roots of unity', () => {
  const n = 100_003;
  const impulse = new Float64Array(2 * n).fill(1, 2, 3);
  const spectrum = node('FFT')(new Tensor('complex128', [n], impulse));
  const root = (i) => (i % 2 ? Math.sin : Math.cos)((-2 * Math.PI * (i >> 1)) / n);
  expect(largestError(spectrum.values, root)).toBeLessThan(1e-13);
});
