// The public API changes only together with its report in api/.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportOf, reportPath, summarize } from '../api/report.js';
import { packages } from '../build/workspace.js';

test.each(packages)('the public API of $id is as reported', (each) => {
  const advice = 'If the change is meant, run `npm run api:update` and add a changeset';
  expect(reportOf(each), advice).toBe(readFileSync(reportPath(each), 'utf8'));
});

test.each(packages)('the types of $id hold no internal member', ({ folder }) => {
  expect(readFileSync(join(folder, 'dist/index.d.ts'), 'utf8')).not.toContain('@internal');
});

const TYPES = 'declare class A { f(x: number): void; } declare const b: A; export { A, b };';

test.each([
  ['a parameter', 'x: number', 'x?: number'],
  ['a member', 'void;', 'void; g: 1;'],
  ['an export', '{ A, b }', '{ b }'],
  ['the name of an export', '{ A, b }', '{ A, b as c }'],
])('a report changes with %s', (_, from, to) => {
  expect(summarize(TYPES.replace(from, to))).not.toBe(summarize(TYPES));
});

test('a report does not change with comments, private members or order', () => {
  const same =
    'declare const b: A; /** Doc. */ declare class A { private p; f(x: number): void; } export { b, A };';
  expect(summarize(same)).toBe(summarize(TYPES));
});
