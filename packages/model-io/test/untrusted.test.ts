import { mkdirSync, readdirSync, renameSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportGraphDef, Graph } from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { loadModel } from '../src/index.js';
import {
  answers,
  edited,
  expectAnswers,
  expectClose,
  expectError,
  filesIn,
  fixture,
  limit,
  scratch,
  serve,
  X,
} from './support.js';
import { denseModel } from './tfjs-model.js';

const OUTSIDE = [
  '../secret.txt',
  'a/../../secret.txt',
  '/secret.txt',
  '..\\secret.txt',
  'C:\\secret.txt',
  'file:///secret.txt',
];

/** A graph of one op named `op`, on constant strings. */
function graphOf(type: string, ...inputs: string[]): Uint8Array {
  const graph = new Graph();
  const constants = inputs.map(
    (value) => graph.createOp('Const', [], { attrs: { value: tensor(value), dtype: 'string' } }).outputs[0],
  );
  graph.createOp(type, constants, { name: 'op' });
  return exportGraphDef(graph);
}

describe('a model reads nothing outside its folder', () => {
  test.each(OUTSIDE)('so %s is refused as an asset, as a shard and in an op', async (path) => {
    const withAsset = edited('vocabulary', ({ assetFileDef }) =>
      Object.assign(assetFileDef[0], { filename: path }),
    );
    await expectError(loadModel(withAsset), 'PERMISSION_DENIED', 'outside its folder');
    await expectError(loadModel(denseModel(['a.bin', path])), 'PERMISSION_DENIED', 'outside its folder');
    const model = await loadModel(graphOf('ReadFile', path));
    await expectError(() => model.run(['op:0']), 'PERMISSION_DENIED', 'outside its folder');
  });

  test('nor a file beside it that is not one of its assets', async () => {
    const folder = scratch();
    writeFileSync(join(folder, 'notes.txt'), 'private');
    writeFileSync(join(folder, 'graph.pb'), graphOf('ReadFile', 'notes.txt'));
    const model = await loadModel(join(folder, 'graph.pb'));
    await expectError(() => model.run(['op:0']), 'NOT_FOUND', 'no asset "notes.txt"');
  });

  test('nor outside its base URL, however a path is escaped', async () => {
    const { url, requests } = await serve({
      'model.json': denseModel(['%2e%2e/x.bin', 'b.bin'])['model.json'],
    });
    await expectError(loadModel(`${url}/model.json`), 'NOT_FOUND', 'x.bin');
    expect(requests).toEqual(['/model/model.json', '/model/%252e%252e/x.bin']);
  });

  test('but follows links among its standard files, and an asset that links out needs an option', async () => {
    const folder = scratch('vocabulary');
    const blobs = join(folder, '../blobs');
    mkdirSync(blobs);
    const link = (path: string, i: number): void => {
      renameSync(join(folder, path), join(blobs, `${i}`));
      symlinkSync(join(blobs, `${i}`), join(folder, path));
    };
    ['saved_model.pb', 'variables/variables.index', 'variables/variables.data-00000-of-00001'].forEach(link);
    expectAnswers(await loadModel(folder), 'vocabulary');
    link('assets/colours.txt', 9);
    await expectError(loadModel(folder), 'PERMISSION_DENIED', 'followAssetLinks');
    expectAnswers(await loadModel(folder, { followAssetLinks: true }), 'vocabulary');
  });

  test('and an asset that redirects out needs the same option', async () => {
    const files = filesIn(fixture('vocabulary'));
    const { url, requests } = await serve(
      { ...files, '/elsewhere': files['assets/colours.txt'] },
      (request, response) =>
        request.url?.includes('assets') && response.writeHead(302, { location: '/elsewhere' }).end(),
    );
    await expectError(loadModel(url), 'PERMISSION_DENIED', 'followAssetLinks');
    expect(requests).not.toContain('/elsewhere');
    expectAnswers(await loadModel(url, { followAssetLinks: true }), 'vocabulary');
  });
});

test('a model writes nothing', async () => {
  const folder = scratch();
  const writer = await loadModel(graphOf('WriteFile', join(folder, 'out'), 'text'));
  await expectError(() => writer.run([], { targets: ['op'] }), 'PERMISSION_DENIED', 'may not write');
  const model = await loadModel(fixture('session'));
  const save = () =>
    model.run([], { targets: ['save/SaveV2'], feeds: { 'save/Const:0': join(folder, 'out') } });
  await expectError(save, 'PERMISSION_DENIED', 'may not write');
  expect(readdirSync(folder)).toEqual([]);
});

test('names such as __proto__ are only names', async () => {
  const rekeyed = <Value>(value: Value): Record<string, Value> => Object.fromEntries([['__proto__', value]]);
  const files = edited('affine', (metaGraph) => {
    const def = metaGraph.signatureDef.serving_default;
    metaGraph.signatureDef = rekeyed(
      Object.assign(def, { inputs: rekeyed(def.inputs.x), outputs: rekeyed(def.outputs.y) }),
    );
  });
  const { signatures } = await loadModel(files);
  expect([Object.keys(signatures), signatures.constructor]).toEqual([['__proto__'], undefined]);
  const outputs = Object.values(signatures)[0](rekeyed(X));
  expect(Object.keys(outputs)).toEqual(['__proto__']);
  expectClose(Object.values(outputs)[0], answers.affine.outputs.y);
});

describe('RESOURCE_EXHAUSTED comes past the limit on', () => {
  test('file size, before the file is read', async () => {
    const folder = scratch('affine');
    truncateSync(join(folder, 'saved_model.pb'), 2 ** 31 + 1);
    await expectError(
      loadModel(folder, { onProgress: () => expect.unreachable() }),
      'RESOURCE_EXHAUSTED',
      'maxFileBytes',
    );
  });

  test('file size, for a download that never ends', async () => {
    limit({ maxFileBytes: 1 << 20 });
    const { url } = await serve({}, (_, response) => {
      const more = (): unknown => response.write(new Uint8Array(1 << 16), (error) => error || more());
      more();
      return true;
    });
    await expectError(loadModel(url), 'RESOURCE_EXHAUSTED', 'maxFileBytes');
  });

  test.each(['maxTensorBytes', 'maxWeightBytes'])('%s', async (name) => {
    limit({ [name]: 10 });
    await expectError(loadModel(fixture('affine')), 'RESOURCE_EXHAUSTED', name);
    await expectError(loadModel(denseModel()), 'RESOURCE_EXHAUSTED', name);
  });

  test('nesting, which can be raised', async () => {
    const nested = `node { name: "n" op: "NoOp" ${'attr { key: "_f" value { func { '.repeat(60)}${'} } } '.repeat(60)} }`;
    await expectError(loadModel({ 'graph.pbtxt': nested }), 'RESOURCE_EXHAUSTED', 'maxNesting');
    limit({ maxNesting: 200 });
    expect((await loadModel({ 'graph.pbtxt': nested })).graph.operationCount).toBe(1);
    limit({ maxNesting: 3 });
    await expectError(loadModel(fixture('affine')), 'RESOURCE_EXHAUSTED', 'maxNesting');
  });

  test('call depth', async () => {
    const model = await loadModel(fixture('loop'));
    limit({ maxCallDepth: 1 });
    await expectError(() => expectAnswers(model, 'loop'), 'RESOURCE_EXHAUSTED', 'maxCallDepth');
  });
});

test('a time limit ends a loop that would run for hours, and the model still works', async () => {
  const model = await loadModel(fixture('loop'));
  await expectError(
    () => model.signatures.serving_default({ x: X, steps: 2 ** 31 - 1 }, { timeoutMs: 20 }),
    'DEADLINE_EXCEEDED',
    '20',
  );
  expectAnswers(model, 'loop');
});

test('a flipped byte in a checkpoint is DATA_LOSS naming the tensor', async () => {
  const files = filesIn(fixture('affine'));
  files['variables/variables.data-00000-of-00001'][1] ^= 1;
  await expectError(loadModel(files), 'DATA_LOSS', 'tensor "w/.ATTRIBUTES/VARIABLE_VALUE"');
});
