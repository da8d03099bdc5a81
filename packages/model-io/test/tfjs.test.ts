// TensorFlow.js graph models, as its converter writes them and as TensorFlow.js 4.22 takes them.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { valueAndGrad } from '@tensorweave/autodiff';
import { toGraphDef } from '@tensorweave/graph-core';
import { sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import { add, conv2d, matMul, relu, sum } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { encodeModel, loadGraph, loadModel } from '../src/index.js';
import { expectClose, expectError, serve } from './support.js';
import {
  constant,
  DENSE_ANSWER,
  denseModel,
  fusedModel,
  graphModel,
  oddlyNamedModel,
  placeholder,
  tableModel,
  unary,
} from './tfjs-model.js';

const sample = (...shape: number[]): Tensor =>
  tensor(
    Float32Array.from({ length: sizeOf(shape) }, (_, i) => Math.sin(i * 1.7 + shape.length)),
    { shape },
  );

describe('a fused bias broadcasts', () => {
  const cases: [x: number[], w: number[], bias: number[]][] = [
    ...[[], [1], [2, 1], [2, 3], [4, 2, 3]].map((bias): [number[], number[], number[]] => [
      [2, 2],
      [2, 3],
      bias,
    ]),
    [
      [1, 2],
      [2, 1],
      [3, 4],
    ],
    [
      [64, 32],
      [32, 32],
      [64, 32],
    ],
    ...[[], [3, 3, 1], [1, 3, 3, 2], [2, 3, 3, 2]].map((bias): [number[], number[], number[]] => [
      [1, 3, 3, 2],
      [1, 1, 2, 2],
      bias,
    ]),
  ];
  test.each(cases)('%j by %j plus %j, on each back end, saved back and differentiated', async (...shapes) => {
    const [x, w, bias] = shapes.map((shape) => sample(...shape));
    const unfused = () => relu(add(x.rank === 2 ? matMul(x, w) : conv2d(x, w), bias));
    const files = fusedModel(x.rank === 2 ? '_FusedMatMul' : '_FusedConv2D', shapes);
    const model = await loadModel(files, { backend: 'reference' });
    const others = [
      await loadModel(files),
      await loadModel(files, { compile: 'always' }),
      await loadModel(encodeModel(model)),
    ];
    for (const { signatures, graph } of [model, ...others]) {
      const { y } = signatures.serving_default({ x, w, bias });
      expect([y.dims, graph.getTensor('y').shape.dims]).toEqual([unfused().dims, unfused().dims]);
      expectClose(y, unfused().array(), 1e-4);
    }
    const { grads } = valueAndGrad(() => sum(model.signatures.serving_default({ x, w, bias }).y), [x, bias]);
    const expected = valueAndGrad(() => sum(unfused()), [x, bias]).grads;
    for (const i of [0, 1]) expectClose(grads[i], expected[i].array(), 1e-4);
  });

  test.each([
    [[], [6, 7, 8, 9]],
    [[2], [6, 7, 9, 10]],
    [
      [1, 1, 1, 2],
      [6, 8, 8, 10],
    ],
  ])('under NCHW, where only a vector is per channel: %j', async (shape, expected) => {
    const shapes = [[1, 2, 1, 2], [1, 1, 2, 2], shape];
    const values = [[1, 2, 3, 4], [1, 0, 0, 1], [5, 6].slice(0, sizeOf(shape))];
    const [x, w, bias] = values.map((flat, i) => tensor(flat, { shape: shapes[i] }));
    const model = await loadModel(fusedModel('_FusedConv2D', shapes, 'NCHW'));
    for (const { signatures } of [model, await loadModel(encodeModel(model))])
      expectClose(signatures.serving_default({ x, w, bias }).y, expected);
  });
});

describe('the names of inputs and outputs', () => {
  const nodes = [
    placeholder('x', 'DT_FLOAT', []),
    placeholder('spare', 'DT_FLOAT', []),
    unary('Identity', 'Neg', 'x'),
  ];
  const load = (json: object) => loadModel(graphModel(nodes, json));
  const [features, flipped] = [{ features: { name: 'x:0' } }, { flipped: { name: 'Identity:0' } }];

  test.each([
    ['only outputs', { signature: { outputs: flipped } }, ['spare', 'x'], 'flipped'],
    ['no inputs', { signature: { inputs: {}, outputs: flipped } }, ['spare', 'x'], 'flipped'],
    ['only inputs', { signature: { inputs: features } }, ['features'], 'Identity'],
    ['nothing', { signature: { inputs: {}, outputs: {} } }, ['x'], 'Identity'],
    [
      'a pruned input',
      { signature: { inputs: { ...features, gone: { name: 'gone:0' } }, outputs: flipped } },
      ['features'],
      'flipped',
    ],
    [
      'a twin in the metadata',
      { signature: {}, userDefinedMetadata: { signature: { inputs: features, outputs: flipped } } },
      ['features'],
      'flipped',
    ],
  ])('are completed where the signature has %s', async (_, json, inputs, output) => {
    const call = (await load(json)).signatures.serving_default;
    expect([Object.keys(call.spec.inputs), Object.keys(call.spec.outputs)]).toEqual([inputs, [output]]);
    expect(call({ x: 2 })[output].item()).toBe(-2);
  });

  test.each(['features', 'x', 'x:0'])('may be those of the signature or of the nodes: %s', async (name) => {
    const model = await load({ signature: { inputs: features, outputs: flipped } });
    expect(model.signatures.serving_default({ [name]: 2 }).flipped.item()).toBe(-2);
    const outputs = model.run(['flipped', 'Identity', 'Identity:0'], { feeds: { [name]: 2 } });
    expect(outputs.map((y) => y.item())).toEqual([-2, -2, -2]);
  });

  test('may not name one input twice', async () => {
    const model = await load({ signature: { inputs: features, outputs: flipped } });
    const feeds = { features: 1, x: 2 };
    await expectError(() => model.signatures.serving_default(feeds), 'INVALID_ARGUMENT', 'two of its names');
    await expectError(() => model.run(['flipped'], { feeds }), 'INVALID_ARGUMENT', 'two of its names');
  });

  test('are the structured keys, in the order of the results and not of the signature', async () => {
    const outputs = { 'Identity_1:0': { name: 'Identity_1:0' }, 'Identity:0': { name: 'Identity:0' } };
    const json = {
      signature: { outputs },
      userDefinedMetadata: { structuredOutputKeys: ['negated', 'squared'] },
    };
    const model = await loadModel(graphModel([...nodes, unary('Identity_1', 'Square', 'x')], json));
    const results = model.signatures.serving_default({ x: 3 });
    expect(Object.entries(results).map(([key, y]) => [key, y.item()])).toEqual([
      ['negated', -3],
      ['squared', 9],
    ]);
    expect(results['Identity_1:0']).toBe(results.squared);
    expect(model.run(['squared'], { feeds: { x: 3 } })[0].item()).toBe(9);
  });

  test('may be any text, and are valid for TensorFlow once saved', async () => {
    const model = await loadModel(oddlyNamedModel());
    expect(model.signatures.serving_default({ '_my input': 2 })['/dense;é'].item()).toBe(-6);
    expect(model.run(['/dense;é:0'], { feeds: { '_my input:0': 2 } })[0].item()).toBe(-6);
    const saved = await loadModel(encodeModel(model));
    expect(saved.signatures.serving_default(2)['/dense;é'].item()).toBe(-6);
    const { node, library } = toGraphDef(saved.graph);
    for (const { name } of [...node, ...(library?.function[0].nodeDef ?? [])])
      expect(name).toMatch(/^[a-z][\w/]*$/i);
  });
});

describe('the shards', () => {
  test('hold quantized weights, and may be cut anywhere', async () => {
    const model = await loadModel(denseModel());
    expect(model.signatures.serving_default(DENSE_ANSWER.inputs).scores.array()).toEqual(DENSE_ANSWER.scores);
    expect((await loadGraph(denseModel())).getTensor('y:0').shape.dims).toEqual([null, 2]);
  });

  test.each([false, true])(
    'hold the strings that an initializer fills a table with (as a resource: %s)',
    async (asResource) => {
      const { serving_default } = (await loadModel(tableModel(asResource))).signatures;
      expect(serving_default({ words: ['bc', 'z', 'a'] }).Identity.array()).toEqual([20n, -1n, 10n]);
    },
  );

  const chunked = async (files: Record<string, Uint8Array | string>) => {
    const { url } = await serve(
      files,
      (_, response) => void response.setHeader('transfer-encoding', 'chunked'),
    );
    return `${url}/model.json`;
  };
  describe.each([
    ['in memory', async (files: Record<string, Uint8Array | string>) => files],
    ['of unknown size', chunked],
  ])('are refused, %s,', (_, sourceOf) => {
    test.each([
      ['if one is short', denseModel(), { 'sub/b.bin': new Uint8Array(3) }, /sub\/b.bin.*end within "b"/],
      [
        'if the first is long',
        denseModel(),
        { 'a.bin': new Uint8Array(4) },
        'longer than "weightsManifest" says',
      ],
      ['if the last is long', denseModel(), { 'sub/b.bin': new Uint8Array(10) }, 'longer than'],
      [
        'if bytes follow strings',
        tableModel(false),
        { 'w.bin': Uint8Array.of(...(tableModel(false)['w.bin'] as Uint8Array), 0) },
        'longer than',
      ],
      [
        'if one is a web page',
        denseModel(),
        { 'a.bin': '<!doctype html><html></html>' },
        'a.bin is a web page',
      ],
    ])('%s', async (_, files, changed, message) => {
      await expectError(loadModel(await sourceOf({ ...files, ...changed })), 'DATA_LOSS', message);
    });

    test('if one is missing', async () => {
      const { 'a.bin': _, ...others } = denseModel();
      await expectError(loadModel(await sourceOf(others)), 'NOT_FOUND', 'a.bin');
    });
  });

  /** Two weights of ten floats, each a group of ten shards. `answer` gives the body of a shard. */
  function download(answer: (index: number) => Promise<Response>) {
    const weightsManifest = ['a', 'b'].map((name, group) => ({
      paths: Array.from({ length: 10 }, (_, i) => `${10 * group + i}.bin`),
      weights: [{ name, shape: [10], dtype: 'float32' }],
    }));
    const json = graphModel([constant('a', 'DT_FLOAT', [10]), constant('b', 'DT_FLOAT', [10])], {
      weightsManifest,
    });
    const fetch = async (url: unknown) => {
      const index = /(\d+)\.bin$/.exec(String(url))?.[1];
      return index ? answer(Number(index)) : new Response(json['model.json']);
    };
    return loadModel('http://127.0.0.1/model.json', { fetch });
  }

  test.each([true, false])(
    'download six at a time, and may arrive in any order (sizes known: %s)',
    async (isSized) => {
      let [open, most] = [0, 0];
      const model = await download(async (index) => {
        most = Math.max(most, ++open);
        for (let turn = index; turn < 20; turn++) await nextTurn();
        open--;
        return new Response(Float32Array.of(index), { headers: isSized ? { 'content-length': '4' } : {} });
      });
      expect(most).toBe(6);
      expect(model.run(['a', 'b']).flatMap((y) => y.array())).toEqual([...Array(20).keys()]);
    },
  );

  test('stop downloading when one fails', async () => {
    const cancelled: number[] = [];
    let requests = 0;
    const loading = download(async (index) => {
      requests++;
      if (index === 3) return nextTurn(new Response('', { status: 503 }));
      const start = (stream: ReadableStreamDefaultController) => stream.enqueue(Uint8Array.of(0));
      return new Response(new ReadableStream({ start, cancel: () => void cancelled.push(index) }));
    });
    await expectError(loading, 'UNAVAILABLE', '3.bin: the server answered 503');
    await nextTurn();
    expect([requests, cancelled.sort()]).toEqual([6, [0, 1, 2, 4, 5]]);
  });
});

describe('ModelArtifacts', () => {
  const files = denseModel(['a', 'b']);
  const { weightsManifest, ...json } = JSON.parse(files['model.json']);
  const artifacts = { ...json, weightSpecs: weightsManifest[0].weights };

  test.each([
    ['one buffer', Uint8Array.of(...files.a, ...files.b).buffer],
    ['several', [files.a.slice().buffer, files.b]],
  ])('load with their weights in %s', async (_, weightData) => {
    const model = await loadModel({ ...artifacts, weightData });
    expect(model.signatures.serving_default(DENSE_ANSWER.inputs).scores.array()).toEqual(DENSE_ANSWER.scores);
  });

  test('say so when their weights are cut or missing', async () => {
    await expect(loadModel({ ...artifacts, weightData: files.a })).rejects.toThrow(/weightData.* truncated/);
    await expect(loadModel(artifacts)).rejects.toThrow('have weightSpecs but no weightData');
  });
});
