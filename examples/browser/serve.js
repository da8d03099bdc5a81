// Bundles the example and serves it, on this machine only. The one argument is the port.
import { fileURLToPath } from 'node:url';
import { context } from 'esbuild';

const examples = fileURLToPath(new URL('..', import.meta.url));
const bundler = await context({
  absWorkingDir: examples,
  entryPoints: ['browser/main.js', 'browser/tensorweave-worker.js'],
  outdir: 'browser/dist',
  bundle: true,
  format: 'esm',
  write: false,
  // Only for this repository, whose tsconfig.json would lead to the packages' sources.
  tsconfigRaw: {},
});
const wanted = process.argv[2] === undefined ? {} : { port: Number(process.argv[2]) };
const { port } = await bundler.serve({ host: '127.0.0.1', servedir: examples, ...wanted });
console.log(`Open http://127.0.0.1:${port}/browser/`);
