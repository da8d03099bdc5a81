import {
  createHandleData,
  decodeHandleData,
  encodeHandleData,
  formatHandleData,
  type HandleData,
  handleDataEquals,
  mergeHandleData as merge,
  NO_HANDLE_DATA,
  relaxHandleData as relax,
  tensorListType,
} from '@tensorweave/handle-data';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const entries = fc.record({
  dtype: fc.constantFrom('float32', 'float32', 'int64', 'unknown'),
  shape: fc.option(fc.array(fc.constantFrom(0, 2, null), { minLength: 1, maxLength: 2 }), { freq: 2 }),
  type: fc.constantFrom(undefined, undefined, tensorListType('float32'), tensorListType('int64')),
});
const handleData = fc.option(fc.array(entries, { minLength: 1, maxLength: 2 }).map(createHandleData), {
  nil: NO_HANDLE_DATA,
});

/** Both sides give the same handle data, or both refuse. */
function agree(left: () => HandleData, right: () => HandleData): boolean {
  const [a, b] = [left, right].map((side) => {
    try {
      return side();
    } catch (error) {
      expect(error.code).toBe('INVALID_ARGUMENT');
      return null;
    }
  });
  return a && b ? handleDataEquals(a, b) : a === b;
}

const LAWS: Record<string, (a: HandleData, b: HandleData, c: HandleData) => boolean> = {
  'merge is idempotent': (a) => handleDataEquals(merge(a, a), a),
  'merge commutes': (a, b) =>
    agree(
      () => merge(a, b),
      () => merge(b, a),
    ),
  'merge associates': (a, b, c) =>
    agree(
      () => merge(merge(a, b), c),
      () => merge(a, merge(b, c)),
    ),
  'merging with nothing changes nothing': (a) => handleDataEquals(merge(a, undefined), a),
  'relax is idempotent': (a) => handleDataEquals(relax(a, a), a),
  'relax commutes': (a, b) => handleDataEquals(relax(a, b), relax(b, a)),
  'relax associates': (a, b, c) => handleDataEquals(relax(relax(a, b), c), relax(a, relax(b, c))),
  'relaxing with nothing gives nothing': (a) => !relax(a, undefined).isSet,
  'merge absorbs relax': (a, b) => handleDataEquals(merge(a, relax(a, b)), a),
  'relax absorbs merge': (a, b) =>
    agree(
      () => relax(a, merge(a, b)),
      () => merge(a, b) && a,
    ),
  'decoding undoes encoding': (a) => handleDataEquals(decodeHandleData(encodeHandleData(a)), a),
};

test.each(Object.keys(LAWS))('%s', (law) => {
  fc.assert(fc.property(handleData, handleData, handleData, LAWS[law]), { seed: 1, numRuns: 500 });
});

const floats = (shape, rest = {}) => createHandleData([{ dtype: 'float32', shape, ...rest }]);

test('merge keeps what either says, and relax what both say', () => {
  expect(formatHandleData(merge(floats([2, null]), floats([null, 3])))).toBe('{float32[2,3]}');
  expect(formatHandleData(relax(floats([2, 3]), floats([2, 4])))).toBe('{float32[2,?]}');
});

test.each([
  ['shapes', floats([3])],
  ['dtypes', floats([2], { dtype: 'int32' })],
  ['lengths', createHandleData([])],
  ['full types', floats([2], { type: tensorListType('int64') })],
])('merge refuses a conflict of %s', (what, other) => {
  expect(() => merge(floats([2], { type: tensorListType('float32') }), other)).toThrow(
    `incompatible ${what}`,
  );
});
