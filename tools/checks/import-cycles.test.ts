// No module of a package imports itself at run time, through any chain, so each can be read and bundled without its users.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { packages } from '../build/workspace.js';

/** The relative specifiers that are evaluated before the module. `import type` is erased, and `import()` runs later. */
function runTimeImports(text) {
  return ts
    .createSourceFile('module.ts', text, ts.ScriptTarget.Latest)
    .statements.filter((node) => node.moduleSpecifier && !(node.importClause ?? node).isTypeOnly)
    .map((node) => node.moduleSpecifier.text)
    .filter((specifier) => specifier.startsWith('.'));
}

/** One cycle for each back edge of a depth-first search. `sources` maps paths to their text. */
function importCycles(sources) {
  const cycles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) cycles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (sources.has(file) && !done.has(file)) {
      for (const specifier of new Set(runTimeImports(sources.get(file))))
        visit(posix.join(posix.dirname(file), specifier).replace(/\.js$/, '.ts'), [...path, file]);
      done.add(file);
    }
  };
  for (const file of sources.keys()) visit(file, []);
  return cycles;
}

test.each([
  ["import { a } from '../a.js'", ['a.ts > in/b.ts > a.ts']],
  ["export * from '../a.js'", ['a.ts > in/b.ts > a.ts']],
  ["import type { A } from '../a.js'", []],
  ["export type { A } from '../a.js'", []],
  ["export const load = () => import('../a.js')", []],
])('%s closes the cycles %j', (text, cycles) => {
  const sources = { 'a.ts': "import './in/b.js'", 'in/b.ts': text };
  expect(importCycles(new Map(Object.entries(sources)))).toEqual(cycles);
});

test.each(packages)('$id has no import cycle', ({ folder }) => {
  const source = join(folder, 'src');
  const sources = readdirSync(source, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file.replaceAll(sep, '/'), readFileSync(join(source, file), 'utf8')]);
  expect(importCycles(new Map(sources))).toEqual([]);
});
