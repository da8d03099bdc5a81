// docs/ops.md is generated, and must say what the registries hold.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { OPS_PAGE, renderOpsPage } from '../codegen/op-support.js';

const page = renderOpsPage();

test('the table of ops is up to date', () => {
  expect(readFileSync(OPS_PAGE, 'utf8'), 'run `npm run generate:ops-page`').toBe(page);
});

test.each([
  '| `MatMul` | yes | yes | yes | yes |',
  '| `While` | yes | yes |  | yes |',
  '| `StringJoin` | yes | yes |  | stops |',
  '| `DecodePng` | yes | model |  |  |',
  '| `EncodePng` | yes |  |  |  |',
])('it has the row %s', (row) => {
  expect(page.split('\n')).toContain(row);
});
