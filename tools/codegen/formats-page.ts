// Renews the lists of Keras's layers in docs/formats.md: `npm run generate:formats-page`.
import { readFileSync, writeFileSync } from 'node:fs';
import { FORMATS_PAGE, withKerasLayers } from './keras-layers.js';

writeFileSync(FORMATS_PAGE, withKerasLayers(readFileSync(FORMATS_PAGE, 'utf8')));
