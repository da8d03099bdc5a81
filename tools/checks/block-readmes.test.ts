// Each building block can be tried from its README alone. docs.test.ts runs the examples.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findPackage, packages, root } from '../build/workspace.js';

const BLOCKS = [
  'graph-core',
  'shape-registry',
  'handle-data',
  'should-use',
  'trace-type',
  'unified-api-testutil',
];

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page: string): string[] =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(BLOCKS)("%s's README", (id) => {
  const { folder, manifest } = findPackage(id);
  const page = join(folder, 'README.md');
  const text = readFileSync(page, 'utf8');

  test('opens with an example that runs, checks a result, and imports that package alone', () => {
    const [, language, code] = /^```(\w*)\n(.*?)^```/ms.exec(text.split(/^## /m)[0]) ?? [];
    expect(language).toBe('js');
    expect(code).toContain('// => ');
    const imported = [...code.matchAll(/from '((?:@[\w-]+\/)?[^/']+)/g)].map(([, name]) => name);
    expect([...new Set(imported)]).toEqual([manifest.name]);
  });

  test('links only to files and headings that the repository has', () => {
    const links = [...text.replace(/^```.*?^```|`[^`]*`/gms, '').matchAll(/\]\(([^)]+)\)/g)].map(
      ([, link]) => link,
    );
    const isBroken = (link: string): boolean => {
      const [path, anchor] = link.split('#');
      const target = path ? join(dirname(page), path) : page;
      if (!existsSync(target) || /^\.\.|\b(dist|node_modules|artifacts)\b/.test(relative(root, target)))
        return true;
      return anchor !== undefined && !anchorsOf(target).includes(anchor);
    };
    expect(links.filter(isBroken)).toEqual([]);
    expect(links.join()).toContain('docs/installing.md');
  });
});

test('no page installs a package by name, as if it were in a registry', () => {
  const pages = [
    join(root, 'README.md'),
    ...packages.map(({ folder }) => join(folder, 'README.md')),
    ...readdirSync(join(root, 'docs')).flatMap((name) =>
      name.endsWith('.md') ? join(root, 'docs', name) : [],
    ),
  ];
  const byName = /(npm (install|i)|pnpm add|yarn add)( -\S+)* (@tensorweave\/|tensorweave(?![\w@-]))/;
  expect(pages.filter((page) => byName.test(readFileSync(page, 'utf8')))).toEqual([]);
});
