// Empty projects outside the checkout, and programs run in them as a user would run them.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findPackage, root } from '../build/workspace.js';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from './digits.js';

export const INSTALL_TIMEOUT = 600_000;

/** Gives what the program printed, and fails with all that it printed. */
export function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  // pnpm's launchers set NODE_PATH, through which `require` would find the checkout's packages.
  const { NODE_PATH: _, ...env } = process.env;
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env, timeout: INSTALL_TIMEOUT }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

/** Runs a program that the checkout has installed, at its root or in tools/. */
export const runTool = (cwd: string, path: string, ...args: string[]): Promise<string> =>
  run(cwd, process.execPath, join(root, path), ...args);

/** A folder that is removed after the enclosing suite. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }), INSTALL_TIMEOUT);
  return folder;
}

export function emptyProject(): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'package.json'), '{ "name": "empty", "private": true }');
  return folder;
}

export const npmInstall = (project: string, ...args: string[]): Promise<string> =>
  run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args);

function node24(): string {
  if (process.env.NODE_24) return process.env.NODE_24;
  throw new Error('Set NODE_24 to Node 24, or run `source .ci/install-tools`.');
}

const NODES = [
  { version: process.versions.node.split('.')[0], node: () => process.execPath },
  { version: '24', node: node24 },
];
const FORMATS = [
  { format: 'ESM', load: 'await import', flags: ['--input-type=module'] },
  { format: 'require', load: 'require', flags: [] },
  // Node gives `require` the ES modules where it can; this is what other loaders get.
  { format: 'the CommonJS files', load: 'require', flags: ['--no-experimental-require-module'] },
];
const WAYS = NODES.flatMap((node) => FORMATS.map((format) => ({ ...node, ...format })));

/** A test for each Node and module format: the async function body `code`, with the package as `lib`, gives `expected`. */
export function testEveryWay(
  project: string,
  name: string,
  title: string,
  code: string,
  expected: unknown,
): void {
  test.each(WAYS)(`${title}, by $format on Node $version`, async ({ node, load, flags }) => {
    const program = `const lib = ${load}('${name}');
      (async () => { ${code} })().then((result) => console.log(JSON.stringify(result)));`;
    expect(JSON.parse(await run(project, node(), ...flags, '--eval', program))).toEqual(expected);
  });
}

const argMax = (row: number[]): number => row.indexOf(Math.max(...row));

/** The tests that any install of `tensorweave` in `project` must pass. */
export function testUmbrella(project: string): void {
  cpSync(DIGITS_MODEL, join(project, 'model'), { recursive: true });
  writeFileSync(join(project, 'images.json'), JSON.stringify(IMAGES));

  const classify = `const model = await lib.loadModel('model');
    const image = lib.tensor(JSON.parse(process.getBuiltinModule('fs').readFileSync('images.json', 'utf8')));
    const words = lib.string.staticRegexReplace('a1b22', '[0-9]+', '#').array();
    return [lib.argMax(model.signatures.serving_default({ image }).output_0, 1).array().join(''), words];`;
  testEveryWay(project, 'tensorweave', 'the library runs the digits model', classify, [PREDICTIONS, 'a#b#']);

  const slim = `const model = await lib.loadModel('model');
    return model.signatures.serving_default({ image: lib.tensor(new Float32Array(64), { shape: [1, 8, 8, 1] }) }).output_0.dims;`;
  testEveryWay(project, 'tensorweave/slim', 'the slim entry runs it too', slim, [1, 10]);

  // The pool is left open: only while a call is in flight does it keep Node from exiting.
  const pooled = `const model = await (await lib.WorkerPool.open({ size: 2 })).loadModel('model');
    const images = JSON.parse(process.getBuiltinModule('fs').readFileSync('images.json', 'utf8'));
    const outputs = await Promise.all(images.map((image) => model.signatures.serving_default([image])));
    return outputs.map(({ output_0 }) => lib.argMax(output_0, 1).item()).join('');`;
  testEveryWay(project, 'tensorweave', 'a pool of workers runs it too', pooled, PREDICTIONS);

  const renamed = `return Object.entries(lib)
    .filter(([name, value]) => typeof value === 'function' && /^class/.test(value) && value.name !== name)
    .map(([name, value]) => name + ' is called ' + value.name);`;
  testEveryWay(project, 'tensorweave', 'classes keep their names', renamed, []);

  test.each(NODES)('the command runs the digits model on Node $version', async ({ node }) => {
    const args = ['run', 'model', '--input', 'image=images.json', '--json'];
    const outputs = JSON.parse(await run(project, node(), 'node_modules/tensorweave/dist/bin.js', ...args));
    expect(outputs.output_0.map(argMax).join('')).toBe(PREDICTIONS);
  });

  test('the command is on the path, and knows its version', async () => {
    const version = await run(project, join(project, 'node_modules/.bin/tensorweave'), '--version');
    expect(version).toContain(findPackage('tensorweave')?.manifest.version);
  });

  test('import and require give one copy', async () => {
    const program =
      "import('tensorweave').then((tw) => console.log(tw.Graph === require('tensorweave').Graph))";
    expect(await run(project, process.execPath, '--eval', program)).toBe('true\n');
  });

  test('a strict TypeScript program compiles, as ESM and as CommonJS', async () => {
    const files = ['consumer.mts', 'consumer.cts'];
    for (const file of files) cpSync(join(import.meta.dirname, 'fixtures/consumer.ts'), join(project, file));
    expect(await compile(project, files)).toBe('');
  });
}

/** Checks the packages' own types too, and has none of Node's. */
export const compile = (project: string, files: string[]): Promise<string> =>
  runTool(
    project,
    'node_modules/typescript/bin/tsc',
    ...'--noEmit --strict --exactOptionalPropertyTypes --skipDefaultLibCheck --module node16 --target es2022'.split(
      ' ',
    ),
    ...files,
  );
