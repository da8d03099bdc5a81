// The cores of the joined build. A package's core is the part that `tensorweave/slim` needs for a dense model, in a file
// of its own that the main entry builds on. Node then parses half of the code, and starts a MobileNet a tenth sooner.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Plugin } from 'esbuild';
import { type Binding, definitionOf, IMPORT, importOf, pairsIn } from './barrels.js';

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
    ...within('', 'built-in registry resources support/sparsity'),
    ...within('families/', FAMILIES_WITH_KERNELS),
  ],
  runtime: within('', 'bare-session configuration constant-evaluator request'),
  'unified-api': within('context/', 'recording scope'),
  'model-io': ['model/load', 'images/decode-image', 'images/image-data'],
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

/** The chunk of a sibling's core that has one of the sibling's names, and what it is called there. */
function inCore(id: string, name: string): Binding | undefined {
  const source = definitionOf({ path: `${id}/dist/modules/index.js`, name });
  const isInCore = CORES[id].some((module) => source?.path === `${id}/dist/modules/${module}.js`);
  return source && isInCore ? definitionOf({ path: `${id}/dist/core.js`, name: source.name }) : undefined;
}

/** Points a joined file's imports of a sibling at that sibling's core, if it has them all. */
export function withCoreImports(code: string): string {
  const imports = [...code.matchAll(IMPORT)];
  const takesCore = (id: string): boolean =>
    !code.includes(`export * from "@tensorweave/${id}"`) &&
    imports.every(
      ([, list, from]) => from !== `@tensorweave/${id}` || pairsIn(list).every(([name]) => inCore(id, name)),
    );
  const ids = Object.keys(CORES).filter(takesCore);
  return code.replace(IMPORT, (statement, list: string, specifier: string) => {
    const id = ids.find((each) => specifier === `@tensorweave/${each}`);
    return id
      ? pairsIn(list)
          .map(([name, alias]) => importOf(inCore(id, name) as Binding, alias))
          .join('\n')
      : statement;
  });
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
