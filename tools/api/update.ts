// Writes api/ from the built types: `npm run api:update`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packages, root } from '../build/workspace.js';
import { reportOf, reportPath } from './report.js';

const reports = packages.map((each) => [reportPath(each), reportOf(each)]);
rmSync(join(root, 'api'), { recursive: true, force: true });
mkdirSync(join(root, 'api'));
for (const [path, report] of reports) writeFileSync(path, report);
