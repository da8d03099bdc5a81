// Writes every package's tarball: `npm run pack`. The one argument is the folder, by default artifacts/.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { OPT_IN, packages, readManifest, root, tarballPath } from './workspace.js';

const folder = resolve(process.argv[2] ?? join(root, 'artifacts'));

for (const each of [folder, join(folder, OPT_IN.folder)]) {
  mkdirSync(each, { recursive: true });
  // Those of an earlier version would be installed too by `npm install artifacts/*.tgz`.
  for (const file of readdirSync(each)) if (/^tensorweave-.*\.tgz$/.test(file)) rmSync(join(each, file));
}

// pnpm puts versions in place of `workspace:*`, and adds the repository's LICENSE to each package.
const pnpm = String(readManifest(root).packageManager);
execFileSync('npx', ['-y', pnpm, '--filter', './packages/*', 'pack', '--pack-destination', folder], {
  cwd: root,
  stdio: ['ignore', 'ignore', 'inherit'],
});
for (const path of packages.map(tarballPath)) {
  renameSync(join(folder, basename(path)), join(folder, path));
  console.log(join(folder, path));
}
