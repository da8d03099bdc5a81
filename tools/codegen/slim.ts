// The generated sources of `tensorweave/slim`: a module for each op family, and an index from op to module.
import * as kernelTables from '../../packages/kernels/src/families.js';
import { FAMILIES, type Family } from './families.js';

export const SLIM_FOLDER = new URL('../../packages/tensorweave/src/slim/', import.meta.url);

const HEADER = '// Generated from the op families by `npm run generate:op-defs`. Do not edit.';

function moduleOf({ prefix }: Family): string[] {
  return [
    `export { ${prefix}Ops as signatures } from '@tensorweave/op-defs';`,
    `export { ${prefix}Shapes as shapes } from '@tensorweave/shape-registry';`,
    ...(`${prefix}Kernels` in kernelTables
      ? [`export { ${prefix}Kernels as kernels } from '@tensorweave/kernels';`]
      : []),
  ];
}

const pathOf = (name: string): string => `families/${name}.generated`;
const loaderOf = (name: string): string => `() => import('./${pathOf(name)}.js')`;

/** The text of each file, by its path in `SLIM_FOLDER`. */
export function slimSources(): Map<string, string> {
  const index = [
    "import type { OpTables } from './families.js';",
    '',
    "/** The names of each family's ops, and how to fetch it. */",
    'export const FAMILIES: readonly (readonly [ops: string, load: () => Promise<OpTables>])[] = [',
    ...FAMILIES.map(({ name, ops }) => `  ['${ops.join(' ')}', ${loaderOf(name)}],`),
    '];',
    '',
    `export const loadOtherOps = (): Promise<OpTables> => import('./${pathOf('other')}.js');`,
  ];
  const files: [string, string[]][] = [
    ['index.generated', index],
    ...FAMILIES.map((family): [string, string[]] => [pathOf(family.name), moduleOf(family)]),
    [pathOf('other'), ["export { otherOps as signatures } from '@tensorweave/op-defs';"]],
  ];
  return new Map(files.map(([path, lines]) => [`${path}.ts`, [HEADER, ...lines, ''].join('\n')]));
}
