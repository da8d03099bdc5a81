// Writes the JavaScript of the facades of the package in the current folder. types.ts writes their types.
import { build } from 'esbuild';
import { subpathsOf, writeFacade } from './subpaths.js';

const folder = process.cwd();
const subpaths = subpathsOf(folder);
const { metafile } = await build({
  entryPoints: ['index', ...subpaths].map((name) => ({ in: `src/${name}.ts`, out: name })),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  packages: 'external',
  metafile: true,
  write: false,
});
const exportsOf = (name: string): string[] => metafile.outputs[`dist/${name}.js`].exports;

for (const subpath of subpaths) {
  const names = exportsOf(subpath).filter((name) => exportsOf('index').includes(name));
  for (const extension of ['.js', '.cjs'] as const) writeFacade(folder, subpath, extension, names);
}
