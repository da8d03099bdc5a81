// What the package.json files must say for an install to work.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPackage, installedWith, packages, readManifest, root } from '../build/workspace.js';

const manifestOf = (name) => findPackage(name).manifest;

test.each(packages)('$id has a README, the common version and no install script', ({ folder, manifest }) => {
  expect(existsSync(join(folder, 'README.md'))).toBe(true);
  expect(manifest.version).toBe(manifestOf('tensorweave').version);
  expect(Object.keys(manifest.scripts).filter((name) => /install|prepare/.test(name))).toEqual([]);
});

test.each(packages.filter(({ id }) => id !== 'tensorweave'))(
  "$id lets its siblings' bundles reach its modules",
  ({ manifest }) => {
    expect(manifest.exports['./dist/modules/*']).toEqual({ module: './dist/modules/*' });
  },
);

test('the root, which a git URL installs, offers and needs what the umbrella does', () => {
  const thirdParties = installedWith('tensorweave')
    .filter(findPackage)
    .flatMap((name) => Object.entries(manifestOf(name).dependencies ?? {}))
    .filter(([name]) => !findPackage(name));
  const { main, types, exports, bin } = manifestOf('tensorweave');
  const { dependencies, ...rest } = readManifest(root);
  expect(dependencies).toEqual(Object.fromEntries(thirdParties));
  expect(rest).toMatchObject({ main, types, bin });
  // It has no file per module, which is what the `module` condition leads to.
  expect(rest.exports).toEqual(
    JSON.parse(JSON.stringify(exports, (key, value) => (key === 'module' ? undefined : value))),
  );
});
