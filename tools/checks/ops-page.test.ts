// docs/ops.md is generated, and must say what the registries hold.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { OPS_PAGE, renderOpsPage } from '../codegen/op-support.js';

const page = renderOpsPage();

test('the table of ops is up to date', () => {
  expect(readFileSync(OPS_PAGE, 'utf8'), 'run `npm run generate:ops-page`').toBe(page);
});

test.each([
  '| `MatMul` | matmul | yes | yes | yes | yes |',
  '| `While` | functions | yes | yes |  | yes |',
  '| `StringJoin` | strings | yes | yes |  | stops |',
  '| `DecodePng` | image | yes | model |  |  |',
  '| `EncodePng` | image | yes |  |  |  |',
])('it has the row %s', (row) => {
  expect(page.split('\n')).toContain(row);
});
