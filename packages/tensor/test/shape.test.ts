import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TensorShape } from '../src/index.js';

const shape = fc.option(fc.array(fc.constantFrom(null, 0, 2), { maxLength: 2 })).map(TensorShape.from);
const forAllPairs = (law) => fc.assert(fc.property(shape, shape, law), { seed: 1, numRuns: 500 });

test('merging gives a subtype of both shapes, or refuses incompatible ones', () => {
  forAllPairs((a, b) => {
    if (!a.isCompatibleWith(b)) return expect(() => a.merge(b)).toThrow('incompatible') && undefined;
    const merged = a.merge(b);
    return merged.isSubtypeOf(a) && merged.isSubtypeOf(b) && merged.equals(b.merge(a));
  });
});

test('relaxing gives a supertype of both shapes', () => {
  forAllPairs(
    (a, b) => a.isSubtypeOf(a.relax(b)) && b.isSubtypeOf(a.relax(b)) && a.relax(b).equals(b.relax(a)),
  );
});

test('-1 is an unknown dim, and other negative or fractional dims are refused', () => {
  expect(`${new TensorShape([-1, 2])}`).toBe('[?,2]');
  expect(() => new TensorShape([-2])).toThrow('got -2');
  expect(() => new TensorShape([1.5])).toThrow('got 1.5');
});
