// Writes every package's tarball: `npm run pack`. The one argument is the folder, by default artifacts/.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readManifest, root } from './workspace.js';

const folder = resolve(process.argv[2] ?? join(root, 'artifacts'));
const tarballs = (): string[] => readdirSync(folder).filter((file) => /^tensorweave-.*\.tgz$/.test(file));

mkdirSync(folder, { recursive: true });
// Those of an earlier version would be installed too by `npm install artifacts/*.tgz`.
for (const file of tarballs()) rmSync(join(folder, file));

// pnpm puts versions in place of `workspace:*`, and adds the repository's LICENSE to each package.
const pnpm = String(readManifest(root).packageManager);
execFileSync('npx', ['-y', pnpm, '--filter', './packages/*', 'pack', '--pack-destination', folder], {
  cwd: root,
  stdio: ['ignore', 'ignore', 'inherit'],
});
for (const file of tarballs()) console.log(join(folder, file));
