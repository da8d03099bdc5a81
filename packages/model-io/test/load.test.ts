import { exportGraphDef, Graph } from '@tensorweave/graph-core';
import { standardKernels } from '@tensorweave/kernels';
import { standardOps } from '@tensorweave/op-defs';
import { binaryToText, encodeMessage, MetaGraphDef, NodeDef } from '@tensorweave/protos';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { RaggedTensor, traced } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { encodeModel, inspectModel, loadGraph, loadModel, type SparseValue } from '../src/index.js';
import {
  answers,
  bytesAt,
  edited,
  expectAnswers,
  expectClose,
  expectError,
  filesIn,
  fixture,
  X,
} from './support.js';

describe.each(['wasm', 'reference'] as const)('on the %s backend', (backend) => {
  test.each(Object.keys(answers))("the SavedModel %s gives TensorFlow's answers", async (name) => {
    expectAnswers(await loadModel(fixture(name), { backend }), name);
  });
});

describe('a SavedModel', () => {
  test('loads from saved_model.pbtxt', async () => {
    const { 'saved_model.pb': binary, ...others } = filesIn(fixture('session'));
    expectAnswers(
      await loadModel({ ...others, 'saved_model.pbtxt': binaryToText('SavedModel', binary) }),
      'session',
    );
  });

  test("finds its assets in Python's text format, which expands an Any", async () => {
    expect(Buffer.from(bytesAt('legacy/text/saved_model.pbtxt')).toString()).toContain(
      '/tensorflow.AssetFileDef]',
    );
    const { lookup } = (await loadModel(fixture('legacy/text'))).signatures;
    expect(lookup(['blue', 'mauve']).ids.array()).toEqual([2n, -1n]);
  });

  test('is restored from a checkpoint of the first format', async () => {
    const model = await loadModel(fixture('legacy/first-format'));
    for (const { signatures } of [model, await loadModel(encodeModel(model))])
      expect(signatures.serving_default([1, 2]).y.array()).toEqual([3, 8]);
  });

  test('has every signature, and state that lasts across calls', async () => {
    const { signatures } = await loadModel(fixture('affine'));
    expect(Object.keys(signatures)).toEqual(['count', 'scale', 'serving_default']);
    expect([2, 3].map((by) => signatures.count({ by }).calls.item())).toEqual([2n, 5n]);
  });

  test('is chosen by its tag set, which is "serve" by default', async () => {
    expect((await loadModel(fixture('session'))).tags).toEqual(['serve']);
    expect(Object.keys((await loadModel(fixture('session'), { tags: ['train'] })).signatures)).toEqual([
      'train',
    ]);
    await expectError(loadModel(fixture('session'), { tags: ['gpu'] }), 'NOT_FOUND', '["serve"], ["train"]');
  });

  test('runs an output that names an op, on reference variables', async () => {
    const model = await loadModel(fixture('session'), { tags: 'train' });
    for (const _ of [1, 2]) expect(Object.keys(model.signatures.train({ x: X }))).toEqual(['y']);
    expect(model.run(['steps:0'])[0].item()).toBe(2);
  });

  test('fills its tables from its assets, with a legacy init op', async () => {
    const { lookup } = (await loadModel(fixture('session'))).signatures;
    expect(lookup({ words: ['blue', 'mauve'] }).ids.array()).toEqual([2n, -1n]);
  });

  test('runs a TensorFlow 1 loop', async () => {
    const { y } = (await loadModel(fixture('session'))).signatures.halve({ x: X });
    expectClose(
      y,
      answers.session.outputs.y.flat().map((value: number) => value / 8),
    );
  });

  test('with no saver, as in a Hub module, is restored by variable name', async () => {
    const files = edited('session', (metaGraph) => {
      Object.assign(metaGraph, { saverDef: null }).metaInfoDef?.tags.pop();
    });
    expectAnswers(await loadModel(files), 'session');
  });

  test('with no signatures can still be run', async () => {
    const model = await loadModel(
      edited('session', (metaGraph) => Object.assign(metaGraph, { signatureDef: {} })),
    );
    expect(Object.keys(model.signatures)).toEqual([]);
    expectClose(model.run(['y:0'], { feeds: { 'x:0': X } })[0], answers.session.outputs.y);
  });

  test('is refused without its checkpoint, which its graph does not need', async () => {
    await expectError(loadModel(bytesAt('affine/saved_model.pb')), 'NOT_FOUND', 'variables.index is missing');
    expect((await loadGraph(bytesAt('affine/saved_model.pb'))).getOperation('w').type).toBe('VarHandleOp');
  });

  test('is described for each tag set without its weights', async () => {
    const [serve, train] = await inspectModel(bytesAt('session/saved_model.pb'));
    expect([serve.format, serve.tags, train.tags, serve.tensorflowVersion]).toEqual([
      'saved-model',
      ['serve'],
      ['train'],
      '2.19.1',
    ]);
    const { inputs, methodName } = serve.signatureSpecs.serving_default;
    expect([methodName, inputs.x.tensorNames, inputs.x.dtype, inputs.x.shape.dims]).toEqual([
      'tensorflow/serving/predict',
      ['x:0'],
      'float32',
      [null, 3],
    ]);
    expect(serve.missingOps('lookup')).toEqual([]);
  });

  test('cannot run once disposed', async () => {
    const model = await loadModel(fixture('affine'));
    model.dispose();
    await expectError(() => model.signatures.serving_default(X), 'FAILED_PRECONDITION', 'disposed');
    await expectError(() => encodeModel(model), 'FAILED_PRECONDITION', 'disposed');
  });
});

test('a .meta file loads with its checkpoint', async () => {
  let meta = new Uint8Array() as Uint8Array;
  const files = edited('session', (metaGraph) => {
    meta = encodeMessage(MetaGraphDef, metaGraph);
  });
  const model = await loadModel({
    'step.meta': meta,
    'step.index': files['variables/variables.index'],
    'step.data-00000-of-00001': files['variables/variables.data-00000-of-00001'],
    'assets/colours.txt': files['assets/colours.txt'],
  });
  expect(model.format).toBe('meta-graph');
  expectAnswers(model, 'session');
});

describe('the inputs of a signature', async () => {
  const { serving_default: predict, scale } = (await loadModel(fixture('affine'))).signatures;
  const session = (await loadModel(fixture('session'))).signatures;

  test.each([
    [{}, 'input "x" is missing'],
    [{ x: X, z: 1 }, 'there is no input "z"'],
    [{ x: [[1, 2]] }, 'input "x": expected float32[?,3], got float32[1,2]'],
    [{ x: tensor(X, { dtype: 'float64' }) }, 'input "x": expected float32[?,3], got float64[2,3]'],
    [{ x: [['a', 'b', 'c']] }, 'input "x": cannot make a tensor of float32'],
  ])('are checked, and the error shows what was expected: %#', async (inputs, message) => {
    await expectError(() => predict(inputs), 'INVALID_ARGUMENT', `signature "serving_default": ${message}`);
    await expectError(() => predict(inputs), 'INVALID_ARGUMENT', 'It takes { x: float32[?,3] }');
  });

  test('may be plain arrays and numbers, and a lone one needs no name', () => {
    expectClose(predict(X).y, answers.affine.outputs.y);
    expect(scale({ x: 3, factor: 5 }).y.item()).toBe(15);
  });

  test('may be left out where there is a default', () => {
    expect(scale({ x: 3 }).y.item()).toBe(6);
    expectClose(session.serving_default({ x: X, gain: 0 }).y, [0, 0, 0, 0]);
  });

  test('may be sparse or ragged, as may its outputs', () => {
    const { sparse, ragged } = session.double<{ sparse: SparseValue; ragged: RaggedTensor }>({
      sparse: { indices: [[0, 1]], values: [3], denseShape: [2, 2] },
      ragged: RaggedTensor.fromRowSplits([1, 2, 3], [0, 1, 3]),
    });
    expect([sparse.indices.array(), sparse.values.array()]).toEqual([[[0n, 1n]], [6]]);
    expect([ragged.flatValues.array(), ragged.rowSplits.array()]).toEqual([
      [2, 4, 6],
      [0n, 1n, 3n],
    ]);
  });
});

describe('a frozen graph', () => {
  test.each(['frozen/graph.pb', 'frozen/graph.pbtxt'])(
    'loads from %s, and gets a signature',
    async (path) => {
      const model = await loadModel(bytesAt(path));
      expectClose(model.run(['y:0'], { feeds: { 'x:0': X } })[0], answers.session.outputs.y);
      expectClose(model.signatures.serving_default({ x: X }).y, answers.session.outputs.y);
    },
  );

  test.each(['c', 'cc', 'ccc', 'cccc'])(
    'holds a large constant once, wherever in the file it starts: %s',
    async (name) => {
      const graph = new Graph();
      const value = tensor(Float32Array.from({ length: 5000 }, (_, i) => i));
      graph.createOp('Const', [], { name, attrs: { value } });
      const bytes = exportGraphDef(graph);
      const model = await loadModel(bytes);
      const held = model.graph.getOperation(name).attrs.value as Tensor;
      expect([held.data(), (held.values as Float32Array).buffer.byteLength]).toEqual([
        value.data(),
        bytes.length,
      ]);
      expect(exportGraphDef(model.graph)).toEqual(bytes);
    },
  );

  const text = new TextDecoder().decode(bytesAt('frozen/graph.pbtxt'));
  test.each([
    ['a byte-order mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['CRLF and a comment', Buffer.from(`\n# A graph\n${text}`.replaceAll('\n', '\r\n'))],
  ])('in text with %s reads the same', async (_, bytes) => {
    expectClose((await loadModel(bytes)).signatures.serving_default({ x: X }).y, answers.session.outputs.y);
  });
});

describe('an op with no kernel', () => {
  const ops = standardOps.extend();
  ops.register('Twice(x: float32) -> (y: float32)');
  const graph = `
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } attr { key: "shape" value { shape { unknown_rank: true } } } }
    node { name: "plain" op: "Neg" input: "x" attr { key: "T" value { type: DT_FLOAT } } }
    node { name: "twice" op: "Twice" input: "x" }
    node { name: "odd" op: "Unheard" input: "twice" }
    node { name: "last" op: "Neg" input: "odd" attr { key: "T" value { type: DT_FLOAT } } }`;

  test('fails only the calls that need it, with all such ops in one error, and can be registered', async () => {
    const kernels = standardKernels.extend();
    const model = await loadModel({ 'graph.pbtxt': graph }, { ops, kernels });
    const run = (name: string) => model.run([name], { feeds: { x: 2 } })[0].item();
    expect(run('plain')).toBe(-2);
    expect(model.missingOps('serving_default')).toEqual(['Twice', 'Unheard']);
    await expectError(() => run('last'), 'UNIMPLEMENTED', 'Twice, Unheard');
    kernels.register('Twice', ([x]) => tensor(2 * Number(x.item())));
    expect(run('twice')).toBe(4);
  });

  test('in the saver leaves the rest of the model restored, and fails only the calls that need its table', async () => {
    const files = edited('wrapper', ({ graphDef }) => {
      for (const node of graphDef?.node ?? [])
        if (node.op === 'MutableDenseHashTableV2') node.op = 'CustomTable';
    });
    const withTable = ops.extend();
    withTable.register('CustomTable(empty: int64, deleted: int64) -> (table: resource)');
    const { signatures } = await loadModel(files, { ops: withTable });
    const expected = answers.vocabulary.outputs.y.flat().map((y: number) => 2 * y);
    expectClose(signatures.serving_default(answers.vocabulary.inputs).y, expected);
    expectClose(traced(() => signatures.serving_default(answers.vocabulary.inputs).y)(), expected);
    await expectError(() => signatures.find(1), 'UNIMPLEMENTED', 'CustomTable');
  });

  test('in an initializer fails only the calls that need its table, until it is registered', async () => {
    const files = edited('session', ({ graphDef }) => {
      const fill = graphDef?.node.find(({ op }) => op === 'InitializeTableFromTextFileV2') as NodeDef;
      fill.input.push('^custom');
      graphDef?.node.push(new NodeDef({ name: 'custom', op: 'WarmUp' }));
    });
    const kernels = standardKernels.extend();
    const model = await loadModel(files, { kernels });
    expectAnswers(model, 'session');
    expect(model.missingOps('lookup')).toEqual(['WarmUp']);
    await expectError(() => model.signatures.lookup(['red']), 'UNIMPLEMENTED', 'WarmUp');
    kernels.register('WarmUp', () => []);
    expect(model.signatures.lookup(['red']).ids.array()).toEqual([0n]);
  });
});

test('a frozen graph that ends in unknown ops lists them when its signature is called', async () => {
  const text = `
    node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
    node { name: "a" op: "First" input: "x" }
    node { name: "b" op: "Last" input: "a" }`;
  const model = await loadModel(new TextEncoder().encode(text));
  expect(() => model.signatures.serving_default({ x: 1 })).toThrow('no kernel for 2 ops: First, Last');
});
