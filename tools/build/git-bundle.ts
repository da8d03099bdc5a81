// Joins the built umbrella and its siblings in the root's dist/, which is what installing from a git URL gives.
// A git URL can name only the root, so the root's package.json stands in for the umbrella's.
import { copyFileSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { build } from 'tsup';
import { JOINED } from '../../tsup.base.js';
import { joinTypes } from './join-types.js';
import { findPackage, installedWith, root } from './workspace.js';

const outDir = join(root, 'dist');
const inPackages = (path: string): string => join(root, 'packages', path);
const inlined = new Map(
  installedWith('tensorweave').flatMap((name) => {
    const sibling = findPackage(name);
    return sibling ? [[name, sibling.folder] as const] : [];
  }),
);

await build({
  ...JOINED,
  entry: {
    index: inPackages('tensorweave/dist/index.js'),
    slim: inPackages('tensorweave/dist/slim.js'),
    bin: inPackages('tensorweave/dist/bin.js'),
    // This only puts the pool in a chunk of its own, which a bundler can drop, and its worker with it.
    pool: inPackages('workers/dist/index.js'),
  },
  outDir,
  esbuildOptions(options, context) {
    JOINED.esbuildOptions?.(options, context);
    // Not `module`: the siblings' joined files, like the entries, so that there is one copy of each.
    options.conditions = [];
  },
  // The command's optional peers stay optional.
  external: ['#re2js', '@tensorweave/native', '@tensorweave/remote', '@tensorweave/webgpu'],
  config: false,
  tsconfig: join(root, 'tsconfig.base.json'),
  silent: true,
});
for (const file of ['pool.js', 'pool.cjs']) rmSync(join(outDir, file));
copyFileSync(inPackages('kernels/re2js-on-demand.js'), join(outDir, 're2js-on-demand.js'));
copyFileSync(inPackages('workers/dist/modules/tensorweave-worker.js'), join(outDir, 'tensorweave-worker.js'));

const typesOf = (name: string): string | undefined =>
  inlined.has(name) ? `${inlined.get(name)}/dist/index.d.ts` : undefined;
for (const entry of ['index', 'slim']) {
  await joinTypes(join(outDir, entry), {
    input: inPackages(`tensorweave/dist/${entry}.d.ts`),
    external: (specifier) => !inlined.has(specifier) && !isAbsolute(specifier),
    plugins: [{ name: 'siblings', resolveId: typesOf }],
  });
}
