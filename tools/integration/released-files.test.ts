// What each release saved still opens, with the values that the release itself found in it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';
import { readValues } from '../released/saved-files.js';

const fixtures = join(import.meta.dirname, '../released/fixtures');

test.each(readdirSync(fixtures))('the files that %s saved', async (release) => {
  const folder = join(fixtures, release);
  const text = readFileSync(join(folder, 'values.json'), 'utf8');
  const { stored, computed } = await readValues(tw, folder);
  expect(stored).toEqual(JSON.parse(text).stored);
  // A kernel may round another way than it did.
  const close = (_, value) => (typeof value === 'number' ? expect.closeTo(value, 6) : value);
  expect(computed).toEqual(JSON.parse(text, close).computed);
});
