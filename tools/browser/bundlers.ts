// Builds a page as each bundler does when told nothing.
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import webpack, { type Configuration, type Stats } from 'webpack';
import { root } from '../build/workspace.js';
import { run, runTool } from '../install/project.js';
import { readSite, type Site } from './server.js';

const copyPage = (project: string): void =>
  cpSync(join(project, 'index.html'), join(project, 'dist/index.html'));

/** Each writes dist/. */
const BUNDLERS = {
  Vite: (project) => runTool(project, 'tools/node_modules/vite/bin/vite.js', 'build'),
  async esbuild(project) {
    const entries = ['page.js', 'worker.js', 'tensorweave-worker.js'].filter((file) =>
      existsSync(join(project, file)),
    );
    await run(
      project,
      join(root, 'tools/node_modules/.bin/esbuild'),
      ...entries,
      '--bundle',
      '--format=esm',
      '--outdir=dist',
    );
    copyPage(project);
  },
  async webpack(project) {
    const stats = await promisify<Configuration, Stats | undefined>(webpack)({
      mode: 'production',
      context: project,
      entry: './page.js',
      output: { path: join(project, 'dist'), filename: 'page.js', publicPath: '/' },
      performance: false,
    });
    if (stats?.hasErrors() || stats?.hasWarnings()) throw new Error(stats.toString('errors-warnings'));
    copyPage(project);
  },
} satisfies Record<string, (project: string) => Promise<unknown>>;

/** Bundles a folder of this one in an empty project. */
export async function bundleApp(app: string, bundler: keyof typeof BUNDLERS, project: string): Promise<Site> {
  cpSync(join(import.meta.dirname, app), project, { recursive: true });
  symlinkSync(join(root, 'examples/node_modules'), join(project, 'node_modules'));
  await BUNDLERS[bundler](project);
  return readSite(join(project, 'dist'));
}
