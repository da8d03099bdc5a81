// The generated sources of `tensorweave/slim`: a module for each op family, and indexes from op to module.
import * as kernelTables from '../../packages/kernels/src/families.js';
import { CORE_FAMILIES } from '../build/cores.js';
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

/** Hundreds of names would double the index, so of a family by name it has those with kernels. The rest come with `other`. */
function namesOf({ prefix, ops, isByName }: Family): readonly string[] {
  const kernels: Record<string, object | undefined> = kernelTables;
  return isByName ? Object.keys(kernels[`${prefix}Kernels`] ?? {}) : ops;
}

const pathOf = (name: string): string => `families/${name}.generated`;
const loaderOf = (name: string): string => `() => import('./${pathOf(name)}.js')`;

const indexOf = (families: readonly Family[]): string[] => [
  "import type { FamilyLoader } from './tables.js';",
  '',
  "/** The names of each family's ops, and how to fetch it. */",
  'export const FAMILIES: readonly (readonly [ops: string, load: FamilyLoader])[] = [',
  ...families.map((family) => `  ['${namesOf(family).join(' ')}', ${loaderOf(family.name)}],`),
  '];',
];

/** The text of each file, by its path in `SLIM_FOLDER`. */
export function slimSources(): Map<string, string> {
  const indexed = FAMILIES.filter((family) => namesOf(family).length > 0);
  const rare = FAMILIES.filter(({ isByName }) => isByName);
  const tablesOf = (suffix: string): string[] => rare.map(({ prefix }) => prefix + suffix);
  const joined = (tables: string[]): string => `/* @__PURE__ */ Object.assign({}, ${tables.join(', ')})`;
  const other = [
    `import { ${[...tablesOf('Ops'), 'otherOps', 'type OpTable'].join(', ')} } from '@tensorweave/op-defs';`,
    `import { ${[...tablesOf('Shapes'), 'type ShapeTable'].join(', ')} } from '@tensorweave/shape-registry';`,
    '',
    `export const signatures: OpTable = ${joined([...tablesOf('Ops'), 'otherOps'])};`,
    `export const shapes: ShapeTable = ${joined(tablesOf('Shapes'))};`,
  ];
  const isCommon = ({ name }: Family): boolean => CORE_FAMILIES.includes(name);
  const files: [string, string[]][] = [
    ['common.generated', indexOf(indexed.filter(isCommon))],
    [
      'rest.generated',
      [
        ...indexOf(indexed.filter((family) => !isCommon(family))),
        '',
        `export const loadOtherOps: FamilyLoader = ${loaderOf('other')};`,
      ],
    ],
    ...indexed.map((family): [string, string[]] => [pathOf(family.name), moduleOf(family)]),
    [pathOf('other'), other],
  ];
  return new Map(files.map(([path, lines]) => [`${path}.ts`, [HEADER, ...lines, ''].join('\n')]));
}
