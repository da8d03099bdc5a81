import { expect, test } from 'vitest';
import { standardOps, traitsOf } from '../src/index.js';
import { TRAIT_ROWS } from '../src/traits.js';

test('each op in the table exists, and has one row', () => {
  const names = TRAIT_ROWS.flatMap(([, ops]) => ops.split(/\s+/));
  expect(names.filter((name) => !standardOps.has(name))).toEqual([]);
  expect(new Set(names).size).toBe(names.length);
});

test('a name that resembles one in the table has no traits', () => {
  expect(['StackedWrite', 'RandomFile', 'constructor'].map(traitsOf)).toEqual([{}, {}, {}]);
});
