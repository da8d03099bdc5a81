// The three tables of an op family hold the same ops, so that loading one family is enough for any of them.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import * as kernels from '@tensorweave/kernels';
import * as signatures from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import { describe, expect, test } from 'vitest';
import { subpathsOf } from '../build/subpaths.js';
import { findPackage } from '../build/workspace.js';
import { FAMILIES } from '../codegen/families.js';
import { SLIM_FOLDER, slimSources } from '../codegen/slim.js';

const tables = { ...signatures, ...kernels };
const ADVICE = 'An op goes in the same family of each package; then run `npm run generate:op-defs`';

test.each(FAMILIES)('$name has the signatures and kernels of its own shape functions', ({ prefix, ops }) => {
  expect(Object.keys(tables[`${prefix}Ops`]), ADVICE).toEqual(ops);
  expect(ops, ADVICE).toEqual(expect.arrayContaining(Object.keys(tables[`${prefix}Kernels`] ?? {})));
});

test('no op is in two families', () => {
  expect(FAMILIES.flatMap(({ ops }) => ops).sort()).toEqual(standardShapes.list());
  expect(standardShapes.list().filter((op) => op in signatures.otherOps)).toEqual([]);
});

test("slim's index of the families is up to date", () => {
  for (const [path, text] of slimSources())
    expect(readFileSync(new URL(path, SLIM_FOLDER), 'utf8'), ADVICE).toBe(text);
});

test('a kernel is built in only under its own name', () => {
  const { Add, Sub } = kernels.elementwiseKernels;
  expect([Add, Sub, undefined].map((kernel) => kernels.isBuiltInKernel('Add', kernel))).toEqual([
    true,
    false,
    false,
  ]);
});

describe.each([
  ['op-defs', 'Ops'],
  ['shape-registry', 'Shapes'],
  ['kernels', 'Kernels'],
])('the built %s', (id, suffix) => {
  const { folder } = findPackage(id);
  const require = createRequire(join(folder, 'package.json'));

  test.each(['js', 'cjs'])(
    "gives each family as a subpath, and it is the main entry's (.%s)",
    (extension) => {
      const main = require(`./dist/index.${extension}`);
      const subpaths = subpathsOf(folder);
      expect(subpaths.length).toBeGreaterThan(30);
      for (const subpath of subpaths) {
        const name =
          subpath.slice('families/'.length).replace(/-(\w)/g, (_, letter) => letter.toUpperCase()) + suffix;
        const family = require(`./dist/${subpath}.${extension}`);
        expect(Object.keys(family)).toEqual([name]);
        expect(family[name]).toBe(main[name]);
      }
    },
  );
});
