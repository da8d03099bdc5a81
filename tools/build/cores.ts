// The cores of the joined build. A package's core is the part that `tensorweave/slim` needs for a dense model, in a file
// of its own that the main entry builds on. Node then parses half of the code, and starts a MobileNet a tenth sooner.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';
import { definitionOf, IMPORT, pairsIn } from './barrels.js';

const FAMILIES_WITH_KERNELS =
  'array array-layout array-slice convolution elementwise fused matmul nn pooling reduction variables';
export const CORE_FAMILIES = `${FAMILIES_WITH_KERNELS} functions io`.split(' ');

const within = (folder: string, names: string): string[] => names.split(' ').map((name) => folder + name);

/** The modules whose exports other cores import. tools/checks/on-demand.test.ts fails if one is missing. */
const CORES: Readonly<Record<string, readonly string[]>> = {
  'op-defs': [
    ...within('', 'attr-bytes attr-value meaning op-def op-registry registry resolve-attrs traits'),
    ...within('geometry/', 'array axes convolution einsum indexing range resize strided-slice window'),
    ...within('families/', CORE_FAMILIES.join(' ')),
  ],
  'shape-registry': [
    ...within('', 'bare-registry common shape-function vocabulary'),
    ...within('families/', CORE_FAMILIES.join(' ')),
  ],
  'graph-core': within(
    '',
    'bare-graph callees edit/remove equivalences graph-tensor import/graph-def import/meta-graph lookup order proto/shape proto/tensor',
  ),
  kernels: [
    ...within('', 'built-in containers/lookup-table containers/vocabulary registry resources'),
    ...within('families/', FAMILIES_WITH_KERNELS),
  ],
  runtime: within('', 'bare-session configuration constant-evaluator request'),
  'unified-api': within('context/', 'recording scope'),
  'model-io': ['model/load'],
};

/** Writes the source of the core of the package in the current folder, if it has one, and gives it as an entry. */
export function coreEntry(): { core?: string } {
  const modules = CORES[basename(process.cwd())];
  if (!modules) return {};
  const core = 'node_modules/.cache/core.ts';
  mkdirSync('node_modules/.cache', { recursive: true });
  writeFileSync(core, modules.map((name) => `export * from '../../src/${name}.js';\n`).join(''));
  return { core };
}

/** Points a joined file's imports of a sibling at that sibling's core, if it has them all. */
export function withCoreImports(code: string): string {
  const imports = [...code.matchAll(IMPORT)];
  return Object.entries(CORES).reduce((result, [id, modules]) => {
    const specifier = `@tensorweave/${id}`;
    const names = imports.flatMap(([, list, from]) => (from === specifier ? pairsIn(list) : []));
    const isInCore = ([name]: readonly string[]): boolean => {
      const found = definitionOf({ path: `${id}/dist/modules/index.js`, name });
      return (
        found?.name === name && modules.some((module) => found.path === `${id}/dist/modules/${module}.js`)
      );
    };
    const isOnlyNamed = !code.includes(`export * from "${specifier}"`);
    return isOnlyNamed && names.length > 0 && names.every(isInCore)
      ? result.replaceAll(`from "${specifier}";`, `from "${specifier}/dist/core.js";`)
      : result;
  }, code);
}

/** Makes each relative `import()` static, but for the files that `staysLazy` names: a chunk costs Node more than its code. */
export function fewerChunks(staysLazy: (specifier: string) => boolean): Plugin {
  return {
    name: 'fewer-chunks',
    setup(build) {
      if (build.initialOptions.format !== 'esm') return;
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const hoisted: string[] = [];
        const code = readFileSync(path, 'utf8').replace(
          /(?<!typeof )import\('(\.[^']+)'\)/g,
          (call, specifier) => {
            if (staysLazy(specifier)) return call;
            hoisted.push(`import * as hoisted${hoisted.length} from '${specifier}';`);
            return `Promise.resolve(hoisted${hoisted.length - 1})`;
          },
        );
        return { contents: [code, ...hoisted].join('\n'), loader: 'ts' };
      });
    },
  };
}
