// docs/formats.md must list the Keras layers that the table has.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS_PAGE, withKerasLayers } from '../codegen/keras-layers.js';

test('the lists of layers and functions are up to date', () => {
  const page = readFileSync(FORMATS_PAGE, 'utf8');
  expect(withKerasLayers(page.replace('`Dense`, ', '')), 'run `npm run generate:formats-page`').toBe(page);
});
