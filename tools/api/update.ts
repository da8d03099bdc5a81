// Writes api/ from the built types: `npm run api:update`.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packages, root } from '../build/workspace.js';
import { reportOf, reportPath } from './report.js';

const reports = packages.map((each) => [reportPath(each), reportOf(each)]);
for (const name of readdirSync(join(root, 'api')))
  if (name.endsWith('.api.md')) rmSync(join(root, 'api', name));
for (const [path, report] of reports) writeFileSync(path, report);
