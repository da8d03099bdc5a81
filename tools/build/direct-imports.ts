// Points a built module's imports of sibling packages at the files that define the names, past the siblings' barrels.
// When esbuild splits code, all that a used barrel leads to goes into the first chunk, even if only lazy chunks need it.
// These patterns read esbuild's own output, whose form is regular.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

const IMPORT = /^import \{([^}]*)\} from "([^"]+)";$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;
const EXPORT_ALL = /^export \* from "([^"]+)";$/gm;
const SIBLING = /^@tensorweave\/([\w-]+)(?:\/(.+))?$/;

/** A name in a module, whose path is from the folder of the packages. */
interface Binding {
  readonly path: string;
  readonly name: string;
}

/** `a, b as c` gives [[a, a], [b, c]]. */
const pairsIn = (list: string): [from: string, to: string][] =>
  [...list.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(([, from, to = from]) => [from, to]);

/** Undefined for a third party's module. */
function pathOf(specifier: string, importer = ''): string | undefined {
  if (specifier.startsWith('.')) return posix.join(posix.dirname(importer), specifier);
  const [, id, entry = 'index'] = SIBLING.exec(specifier) ?? [];
  return id && `${id}/dist/modules/${entry}.js`;
}

/** Follows re-exports. Undefined if the module does not export the name. */
function definitionOf({ path, name }: Binding): Binding | undefined {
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

/** Runs in a package's folder, once its siblings are built. */
export function withDirectImports(code: string): string {
  return code.replace(IMPORT, (statement, list: string, specifier: string) => {
    if (!SIBLING.test(specifier)) return statement;
    const path = pathOf(specifier) as string;
    const statements = pairsIn(list).map(([name, alias]) => {
      const found = definitionOf({ path, name });
      if (!found) throw new Error(`${specifier} does not export ${name}`);
      // A name that the sibling only passes on stays with it, since its source may be no dependency of this package.
      const isOwn = found.path.split('/')[0] === path.split('/')[0];
      const [from, source] = isOwn ? [found.name, `@tensorweave/${found.path}`] : [name, specifier];
      return `import { ${from === alias ? from : `${from} as ${alias}`} } from "${source}";`;
    });
    return statements.join('\n');
  });
}
