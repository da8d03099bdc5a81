// Keeps barrels, the modules that only re-export, from costing a page anything in the build for bundlers.
// When esbuild splits code, each `import()` that it sees makes a chunk, even an unused one. What such a chunk needs then
// goes into the first chunk too if a barrel in use leads to it: `tensor` from `tensorweave` would be 32 kB, not 6.
// The patterns here read esbuild's own output, whose form is regular.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';

export const IMPORT = /^import \{([^}]*)\} from "([^"]+)";$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const EXPORT_ALL = /^export \* from "([^"]+)";$/gm;
const SIBLING = /^@tensorweave\/([\w-]+)(?:\/(.+))?$/;

/** A name in a module, whose path is from the folder of the packages. */
export interface Binding {
  readonly path: string;
  readonly name: string;
}

/** `a, b as c` gives [[a, a], [b, c]]. */
export const pairsIn = (list: string): [from: string, to: string][] =>
  [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, from, to = from]) => [from, to]);

const spelled = ([from, to]: [string, string]): string => (from === to ? from : `${from} as ${to}`);

export const importOf = ({ path, name }: Binding, alias: string): string =>
  `import { ${spelled([name, alias])} } from "@tensorweave/${path}";`;

/** Undefined for a third party's module. */
function pathOf(specifier: string, importer = ''): string | undefined {
  if (specifier.startsWith('.')) return posix.join(posix.dirname(importer), specifier);
  const [, id, entry = 'index'] = SIBLING.exec(specifier) ?? [];
  return id && `${id}/dist/modules/${entry}.js`;
}

/** Follows re-exports. Undefined if the module does not export the name. */
export function definitionOf({ path, name }: Binding): Binding | undefined {
  const code = readFileSync(`../${path}`, 'utf8');
  const local = pairsIn(EXPORT.exec(code)?.[1] ?? '').find(([, exported]) => exported === name)?.[0];
  if (local === undefined) {
    const sources = [...code.matchAll(EXPORT_ALL)].flatMap(([, specifier]) => pathOf(specifier, path) ?? []);
    return sources.map((source) => definitionOf({ path: source, name })).find(Boolean);
  }
  for (const [, list, specifier] of code.matchAll(IMPORT)) {
    const imported = pairsIn(list).find(([, alias]) => alias === local)?.[0];
    const source = pathOf(specifier, path);
    if (imported && source) return definitionOf({ path: source, name: imported });
  }
  return { path, name };
}

/** Points a module's imports of siblings, which must be built, at the files that define the names. */
export function withDirectImports(code: string): string {
  return code.replace(IMPORT, (statement, list: string, specifier: string) => {
    if (!SIBLING.test(specifier)) return statement;
    const path = pathOf(specifier) as string;
    const statements = pairsIn(list).map(([name, alias]) => {
      const found = definitionOf({ path, name });
      if (!found) throw new Error(`${specifier} does not export ${name}`);
      // A name that the sibling only passes on stays with it, since its source may be no dependency of this package.
      const isOwn = found.path.split('/')[0] === path.split('/')[0];
      return isOwn ? importOf(found, alias) : `import { ${spelled([name, alias])} } from "${specifier}";`;
    });
    return statements.join('\n');
  });
}

/** Leaves only `export *` in the package's main entry, which unlike a named re-export does not put a barrel in use. */
export function splitMainEntry(): void {
  const folder = 'dist/modules';
  const code = readFileSync(`${folder}/index.js`, 'utf8');
  const exported = pairsIn(EXPORT.exec(code)?.[1] ?? '');
  mkdirSync(`${folder}/index`, { recursive: true });
  let count = 0;
  const stars = code.replace(EXPORT, '').replace(IMPORT, (_, list: string, specifier: string) => {
    const locals = pairsIn(list).map(([, local]) => local);
    const names = exported.filter(([local]) => locals.includes(local)).map(spelled);
    const source = specifier.startsWith('.') ? posix.join('..', specifier) : specifier;
    const part = `index/${count++}.js`;
    writeFileSync(
      `${folder}/${part}`,
      `import {${list}} from "${source}";\nexport { ${names.join(', ')} };\n`,
    );
    return `export * from "./${part}";`;
  });
  if (stars.replace(EXPORT_ALL, '').trim()) throw new Error('src/index.ts must only re-export');
  writeFileSync(`${folder}/index.js`, stars);
}
