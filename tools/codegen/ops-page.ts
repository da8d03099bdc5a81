// Writes docs/ops.md from the registries: `npm run generate:ops-page`.
import { writeFileSync } from 'node:fs';
import { OPS_PAGE, renderOpsPage } from './op-support.js';

writeFileSync(OPS_PAGE, renderOpsPage());
