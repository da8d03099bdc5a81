// Joins the script of a pool's workers, for pages, into one file that imports nothing. Vite bundles every worker that
// it meets, even in a module that nothing uses, and before version 8 it fails on one that has an `import()`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsup';

const THIRD_PARTY = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** Those of the libraries in these folders, as a comment that bundlers keep. */
function licences(folders: Iterable<string>): string {
  const texts = [...folders].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    const text = file && license !== 'Apache-2.0' ? readFileSync(join(folder, file), 'utf8') : '';
    return `${name} (${license})\n${text}`;
  });
  return `/*! This file holds these libraries.\n\n${texts.join('\n').replaceAll('*/', '* /')}*/\n`;
}

/** Replaces the script among the modules of the package in the current folder. */
export function joinWorkerScript(): Promise<void> {
  const libraries = new Set<string>();
  return build({
    entry: ['src/tensorweave-worker.ts'],
    outDir: 'dist/modules',
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    noExternal: [/./],
    splitting: false,
    minify: true,
    esbuildPlugins: [
      {
        name: 'libraries',
        setup: ({ onLoad }) =>
          onLoad(
            { filter: THIRD_PARTY },
            ({ path }) => void libraries.add(path.match(THIRD_PARTY)?.[0] as string),
          ),
      },
    ],
    plugins: [{ name: 'licences', renderChunk: (code) => ({ code: code + licences(libraries) }) }],
    config: false,
    silent: true,
  });
}
