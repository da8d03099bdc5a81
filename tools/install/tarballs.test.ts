// Empty projects install the tarballs of `npm run pack`, with install scripts off.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { nativeInstructionSets } from '@tensorweave/native';
import { publint } from 'publint';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  BUILDING_BLOCKS,
  findPackage,
  installedWith,
  packages,
  readManifest,
  root,
  tarballPath,
} from '../build/workspace.js';
import { DIGITS_MODEL } from './digits.js';
import {
  compile,
  emptyProject,
  INSTALL_TIMEOUT,
  npmInstall,
  run,
  runTool,
  scratchFolder,
  testEveryWay,
  testUmbrella,
} from './project.js';

const artifacts = scratchFolder();
const tarballOf = (each) => join(artifacts, tarballPath(each));

beforeAll(
  () => runTool(root, 'node_modules/tsx/dist/cli.mjs', 'tools/build/pack.ts', artifacts),
  INSTALL_TIMEOUT,
);

describe.concurrent.each(packages)('the tarball of $id', { timeout: INSTALL_TIMEOUT }, (each) => {
  test('has the licence and a README, and neither sources nor tests', async () => {
    const files = (await run(root, 'tar', '-tzf', tarballOf(each))).split('\n');
    expect(files).toEqual(expect.arrayContaining(['package/LICENSE', 'package/README.md']));
    expect(files.filter((file) => /^package\/(src|test)\//.test(file))).toEqual([]);
  });

  test('is clean by publint', async () => {
    const tarball = new Uint8Array(readFileSync(tarballOf(each))).buffer;
    expect((await publint({ pack: { tarball }, level: 'warning' })).messages).toEqual([]);
  });

  test('is clean by arethetypeswrong', async () => {
    const attw = 'tools/node_modules/@arethetypeswrong/cli/dist/index.js';
    expect(await runTool(artifacts, attw, tarballOf(each), '--no-definitely-typed')).toContain(
      'No problems found',
    );
  });
});

const benchNatively = (project) =>
  run(
    project,
    'node_modules/.bin/tensorweave',
    'bench',
    DIGITS_MODEL,
    '--backend=native',
    '--runs=1',
    '--json',
  );

describe('all tarballs, by npm', () => {
  const project = emptyProject();
  beforeAll(() => npmInstall(project, '--ignore-scripts', ...packages.map(tarballOf)), INSTALL_TIMEOUT);

  testUmbrella(project);

  describe.skipIf(nativeInstructionSets().length === 0)('native code', () => {
    const multiply = `const tw = process.getBuiltinModule('module').createRequire(process.cwd() + '/')('tensorweave');
      tw.configure({ backend: lib.native, threads: 2 });
      const x = tw.ones([300, 300]);
      // Long enough for a worker to start and take part.
      for (const end = Date.now() + 500; Date.now() < end; ) tw.matMul(x, x);
      const { result, ops } = tw.profile(() => tw.matMul(x, x));
      return [ops[0].backend, result.data().every((item) => item === 300)];`;
    testEveryWay(project, '@tensorweave/native', 'multiplies on two threads', multiply, ['native', true]);

    test('runs the digits model in the command', async () => {
      const { profile } = JSON.parse(await benchNatively(project));
      expect(profile.map(({ backend }) => backend)).toContain('native');
    });
  });

  const names = packages.map(({ manifest }) => manifest.name);

  test('every package loads by import and by require, with the same names', async () => {
    const program = `for (const name of ${JSON.stringify(names)})
      import(name).then((esm) => {
        const cjs = require(require('node:path').resolve('node_modules', name, 'dist/index.cjs'));
        require('node:assert').deepEqual(Object.keys(cjs).sort(), Object.keys(esm).sort());
        console.log(name);
      })`;
    const loaded = await run(project, process.execPath, '--eval', program);
    expect(loaded.trim().split('\n').sort()).toEqual(names.toSorted());
  });

  test("every package's types compile", async () => {
    writeFileSync(
      join(project, 'all.mts'),
      names.map((name, i) => `export * as p${i} from '${name}';`).join('\n'),
    );
    expect(await compile(project, ['all.mts'])).toBe('');
  });
});

describe('the default install', () => {
  const project = emptyProject();
  const tarballs = () =>
    readdirSync(artifacts).flatMap((file) => (file.endsWith('.tgz') ? join(artifacts, file) : []));
  beforeAll(() => npmInstall(project, '--ignore-scripts', ...tarballs()), INSTALL_TIMEOUT);

  test('has no addon, and the command says what --backend native needs', async () => {
    const files = readdirSync(join(project, 'node_modules'), { recursive: true });
    expect(files.filter((file) => /^koffi$|^@tensorweave.native$|\.node$/.test(file))).toEqual([]);
    await expect(benchNatively(project)).rejects.toThrow(
      '--backend native needs the package @tensorweave/native',
    );
  });
});

describe('all tarballs, under Jest', () => {
  const project = emptyProject();
  beforeAll(
    () => npmInstall(project, '--ignore-scripts', 'jest@30.5.2', ...packages.map(tarballOf)),
    INSTALL_TIMEOUT,
  );

  test('what loads on demand works in CommonJS mode, which has no import()', async () => {
    cpSync(join(import.meta.dirname, 'fixtures/on-demand.cjs'), join(project, 'on-demand.test.js'));
    cpSync(join(root, 'packages/model-io/test/fixtures'), join(project, 'fixtures'), { recursive: true });
    const report = await run(
      project,
      process.execPath,
      'node_modules/jest/bin/jest.js',
      '--json',
      '--transform={}',
    );
    expect(JSON.parse(report)).toMatchObject({ numPassedTests: 7, numFailedTests: 0 });
  });
});

describe("the umbrella's tarball, by pnpm with overrides", () => {
  const project = emptyProject();
  beforeAll(() => {
    const overrides = packages.map((each) => `  '${each.manifest.name}': file:${tarballOf(each)}\n`);
    writeFileSync(join(project, 'pnpm-workspace.yaml'), `overrides:\n${overrides.join('')}`);
    const pnpm = readManifest(root).packageManager;
    const umbrella = tarballOf(findPackage('tensorweave'));
    return run(project, 'npx', '-y', pnpm, 'add', '--prefer-offline', '--ignore-scripts', umbrella);
  }, INSTALL_TIMEOUT);

  testUmbrella(project);
});

/** For each building block, the body of a function of `lib`, and what it gives. */
const USES = {
  'graph-core': [
    `const graph = new lib.Graph();
     const input = (shape) => graph.createOp('Placeholder', [], { attrs: { dtype: 'float32', shape } }).outputs[0];
     graph.createOp('MatMul', [input([null, 8]), input([8, 3])], { name: 'y' });
     return lib.importGraphDef(lib.exportGraphDef(graph)).getTensor('y:0').shape.dims;`,
    [null, 3],
  ],
  'shape-registry': [
    "return lib.standardShapes.infer('MatMul', [[null, 8], [8, 3]])[0].shape.dims;",
    [null, 3],
  ],
  'handle-data': [
    `const bytes = lib.encodeHandleData([{ dtype: 'float32', shape: [null, 3] }]);
     return lib.decodeHandleData(bytes).shapeAndType[0].shape.dims;`,
    [null, 3],
  ],
  'should-use': [
    'try { lib.checkUsage(() => void lib.addShouldUseWarning({})); } catch (error) { return error.message; }',
    expect.stringContaining('never used'),
  ],
  'trace-type': [
    'return [[1], [2]].map((other) => lib.fromObject([1]).equals(lib.fromObject(other)));',
    [true, false],
  ],
  'unified-api-testutil': [
    `const model = (ctx, inputs) => ctx.execute('AddV2', inputs);
     const [sum] = lib.runModel(model, lib.buildImmediateExecutionContext(), [2, 3], { useFunction: true });
     return lib.getValue(sum).item();`,
    5,
  ],
};

describe.each(BUILDING_BLOCKS)('the building block %s, alone', (id) => {
  const project = emptyProject();
  const needed = installedWith(id, { peers: true });
  const tarballs = needed.map(findPackage).filter(Boolean).map(tarballOf);
  beforeAll(() => npmInstall(project, '--ignore-scripts', ...tarballs), INSTALL_TIMEOUT);

  test('installs only its own dependencies and peers', () => {
    const within = (folder) => readdirSync(join(project, 'node_modules', folder));
    const installed = within('')
      .filter((name) => !name.startsWith('.'))
      .flatMap((name) => (name.startsWith('@') ? within(name).map((inner) => `${name}/${inner}`) : name));
    expect(installed.sort()).toEqual(needed);
  });

  testEveryWay(project, `@tensorweave/${id}`, 'works', ...USES[id]);
});
