// The subpaths that a package exports. `./bare` is src/bare.ts, and `./families/*` is each file in src/families.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { readManifest } from './workspace.js';

/** Their names, such as `bare` and `families/nn`. */
export function subpathsOf(folder: string): string[] {
  const keys = Object.keys(readManifest(folder).exports ?? {});
  return keys
    .filter((key) => key !== '.' && key !== './package.json' && !key.startsWith('./dist/'))
    .map((key) => key.slice('./'.length))
    .flatMap((name) => {
      if (!name.endsWith('/*')) return [name];
      const files = readdirSync(join(folder, 'src', dirname(name))).filter((file) => file.endsWith('.ts'));
      return files.map((file) => name.replace('*', file.slice(0, -'.ts'.length)));
    });
}

/**
 * Whether the package's subpaths are facades, which re-export those names of their source file that the main entry has
 * too. Node then has one copy of each class, and one file to load. The umbrella's entries share no code, and each is
 * built by itself.
 */
export const hasFacades = (folder: string): boolean => readManifest(folder).name !== 'tensorweave';

const reExport = (names: readonly string[], main: string): string =>
  `export { ${names.join(', ')} } from '${main}';\n`;

const FACADES = {
  '.js': (names, main) => reExport(names, `${main}.js`),
  '.d.ts': (names, main) => reExport(names, `${main}.js`),
  '.d.cts': (names, main) => reExport(names, `${main}.cjs`),
  '.cjs': (names, main) =>
    `const main = require('${main}.cjs');\n${names.map((name) => `exports.${name} = main.${name};\n`).join('')}`,
} satisfies Record<string, (names: readonly string[], main: string) => string>;

export function writeFacade(
  folder: string,
  subpath: string,
  extension: keyof typeof FACADES,
  names: readonly string[],
): void {
  const path = join(folder, 'dist', subpath + extension);
  const main = `./${posix.relative(posix.dirname(subpath), 'index')}`.replace('./../', '../');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, FACADES[extension](names, main));
}
