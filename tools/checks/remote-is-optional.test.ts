// Who does not use a cluster installs no gRPC, and bundles none of its messages.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';

const root = fileURLToPath(new URL('../../', import.meta.url));
const manifest = (name: string) => JSON.parse(readFileSync(`${root}packages/${name}/package.json`, 'utf8'));

/** What a package manager installs with a package: its dependencies, and the peers that are not optional. */
function installedWith(name: string): string[] {
  const { dependencies, peerDependencies, peerDependenciesMeta } = manifest(name);
  return Object.keys({ ...dependencies, ...peerDependencies })
    .filter((other) => !peerDependenciesMeta?.[other]?.optional)
    .flatMap((other) => (other.startsWith('@tensorweave/') ? installedWith(other.split('/')[1]) : other));
}

test('installing tensorweave brings no gRPC', () => {
  expect(installedWith('remote')).toContain('@grpc/grpc-js');
  expect(installedWith('tensorweave')).not.toContain('@grpc/grpc-js');
});

test("a bundle of tensorweave holds none of the master service's messages", () => {
  const { outputFiles } = buildSync({
    stdin: { contents: "export * from './packages/tensorweave/src/index.ts'", resolveDir: root },
    tsconfig: `${root}tsconfig.json`,
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
  });
  const has = (pattern: RegExp): boolean => pattern.test(outputFiles[0].text);
  expect([
    has(/meta_?graphs/i),
    has(/session_?handle\b.*graph_?version|RunStepRe|isolate_?session/i),
  ]).toEqual([true, false]);
});

test('without remote the command runs a model, and says what --target and a GPU need', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const part of ['dist', 'package.json'])
    cpSync(`${root}packages/cli/${part}`, join(folder, part), { recursive: true });
  for (const name of Object.keys(manifest('cli').dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(`${root}packages/cli/node_modules/${name}`, link, 'junction');
  }
  const run = (...options: string[]) => {
    const args = [
      'run',
      `${root}packages/model-io/test/fixtures/affine`,
      '--input',
      'x=[[1, 2, 3]]',
      ...options,
    ];
    const input = `import { main } from './dist/index.js'; process.exitCode = await main(${JSON.stringify(args)});`;
    return spawnSync(process.execPath, ['--input-type=module'], { cwd: folder, input, encoding: 'utf8' });
  };
  expect(run()).toMatchObject({ status: 0, stderr: '' });
  expect(run('--backend', 'webgpu')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--backend webgpu needs the package @tensorweave/webgpu'),
  });
  // The package is looked for before the target is read.
  expect(run('--target', 'grpc://')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--target needs the package @tensorweave/remote, which is not installed'),
  });
});
