// The steps of a release, tried away from the checkout.
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { packages, readManifest, root } from '../build/workspace.js';
import { INSTALL_TIMEOUT, run, runTool, scratchFolder } from './project.js';

const pending = readdirSync(join(root, '.changeset')).filter((file) => file.endsWith('.md'));

describe.each([
  { changes: 'a patch to one package', changesets: [] },
  { changes: 'the pending changesets', changesets: pending },
])('with $changes', ({ changesets }) => {
  const copy = scratchFolder();

  test('`changeset version` moves all packages together', async () => {
    for (const file of [
      ...['package.json', 'pnpm-workspace.yaml'],
      ...['config.json', ...changesets].map((name) => `.changeset/${name}`),
      ...packages.map(({ id }) => `packages/${id}/package.json`),
    ]) {
      cpSync(join(root, file), join(copy, file));
    }
    symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'));
    writeFileSync(
      join(copy, '.changeset/trial.md'),
      "---\n'@tensorweave/should-use': patch\n---\n\nA trial.\n",
    );
    await run(copy, 'git', 'init', '--quiet');
    await runTool(copy, 'node_modules/@changesets/cli/bin.js', 'version');

    const versions = new Set(packages.map(({ id }) => readManifest(join(copy, 'packages', id)).version));
    expect(versions.size).toBe(1);
    const [before, after] = [packages[0].manifest.version, ...versions];
    expect(after).not.toBe(before);
    // Changesets takes a peer that leaves its range for a breaking change, which would move everything to the next major.
    const isBreaking = changesets.some((file) =>
      /: major$/m.test(readFileSync(join(root, '.changeset', file), 'utf8')),
    );
    expect(after.split('.')[0] !== before.split('.')[0]).toBe(isBreaking);
  });
});

describe('the API reference', () => {
  const folder = scratchFolder();

  test('builds from the doc comments', { timeout: INSTALL_TIMEOUT }, async () => {
    await runTool(root, 'node_modules/tsx/dist/cli.mjs', 'tools/api/reference.ts', folder);
    const page = readFileSync(join(folder, 'functions/_tensorweave_model-io.loadModel.html'), 'utf8');
    expect(page).toContain('Loads a SavedModel');
  });
});
