// `model.object`, against what `tf.saved_model.load` gives for the same files.
import { readFileSync } from 'node:fs';
import * as tw from 'tensorweave';
import { describe, expect, test } from 'vitest';
import { edited, expectClose, expectError, fixture } from '../../packages/model-io/test/support.js';

const answers = JSON.parse(readFileSync(fixture('objects/answers.json'), 'utf8'));
const x = tw.tensor(answers.x);
const load = (name: string) => tw.loadModel(fixture(`objects/${name}`));
const objectOf = async (name: string) => (await load(name)).object;

/** Under a tape, in a trace, and both. */
function expectGradients(fn, variables, { y, gradients }) {
  const step = () => tw.valueAndGrad(() => tw.sum(tw.square(fn())), [...variables]).grads;
  for (const run of [fn, tw.function(fn)]) expectClose(run(), y);
  for (const run of [step, tw.function(step)])
    for (const [i, gradient] of run().entries()) expectClose(gradient, gradients[i], 1e-4);
}

describe('a reusable model', () => {
  test('has its members, which are the same values wherever they are reached', async () => {
    const model = await load('reusable');
    const root = model.object;
    expect(model.object).toBe(root);
    expect(root.encoder).toBe(root.blocks[0]);
    expect(root.encoder.owner).toBe(root);
    expect(Object.keys(root.named)).toEqual(['gain', 'a/b.c']);
    expect(new Set([root.steps, ...Object.values(root.named), ...root.blocks.map(({ w }) => w)])).toEqual(
      new Set(model.variables),
    );
  });

  test('finds a variable by path and by name', async () => {
    const model = await load('reusable');
    const { blocks, named } = model.object;
    expect(model.getVariable('blocks/1/w')).toBe(blocks[1].w);
    expect(model.getVariable('encoder/owner/named/a/b.c')).toBe(named['a/b.c']);
    expect(model.getVariable('w_1')).toBe(blocks[1].w);
    for (const path of ['blocks/1', 'blocks/2/w', ''])
      await expectError(() => model.getVariable(path), 'NOT_FOUND', 'no variable');
  });

  test('gives the results and gradients of TensorFlow, custom ones too', async () => {
    const root = await objectOf('reusable');
    const weights = [root.blocks[0].w, root.blocks[1].w, root.named.gain];
    expectGradients(() => root(x), weights, answers.inference);
    expectGradients(() => root.encoder(x), weights.slice(0, 1), answers.encoder);
    expectGradients(() => root.clipped(x), weights.slice(2), answers.clipped);
    expectGradients(() => root.regularization_losses[0](), weights.slice(0, 1), answers.regularization);
    expect(root.steps.item()).toBe(0);
    expectGradients(() => root(x, tw.kwargs({ training: true })), weights, answers.training);
    expect(root.steps.item()).toBe(4);
  });

  test('takes kwargs and itself through a traced function', async () => {
    const root = await objectOf('reusable');
    const call = tw.function((module: tw.LoadedObject, options: tw.Kwargs) => module(x, options));
    expectClose(call(root, tw.kwargs({ training: true })), answers.training.y);
    expectClose(call(root, tw.kwargs({ training: false })), answers.inference.y);
  });

  test('cannot be called once it is disposed', async () => {
    const model = await load('reusable');
    const root = model.object;
    root(x);
    model.dispose();
    await expectError(() => root(x), 'FAILED_PRECONDITION', 'disposed');
  });
});

describe('a call', async () => {
  const root = await objectOf('calls');
  const one = tw.tensor(1);

  test.each([
    [tw.zeros([2]), 'float32 (2,)'],
    [tw.zeros([3]), 'float32 (None,)'],
    [tw.zeros([2, 2]), 'float32 <unknown>'],
    [[1, 2], 'float32 (2,)'],
    [new Int32Array(2), 'int32 (None,)'],
    [new tw.Variable([1, 2, 3]), 'float32 (None,)'],
    ['word', 'string ()'],
  ])('with %s runs the trace for %s', (value, trace) => expect(root.which(value).item()).toBe(trace));

  test('in a trace takes one that surely fits, and otherwise checks when it runs', async () => {
    const inputSignature = [tw.tensorSpec([null])];
    expect(
      tw
        .function((v) => root.which(v), { inputSignature })(tw.zeros([2]))
        .item(),
    ).toBe('float32 (None,)');
    const unknown = tw.function((v) => root.bound(v), { inputSignature: [tw.tensorSpec(null)] });
    expect(unknown(one).item()).toBe(2);
    await expectError(() => unknown(tw.zeros([2])), 'INVALID_ARGUMENT', 'EnsureShape');
  });

  test.each([
    ['bound', [one], 2],
    ['bound', [one, undefined], 2],
    ['bound', [1, 3], 3],
    ['bound', [one, 7], 7],
    ['bound', [tw.kwargs({ scale: 3n, x: one })], 3],
    ['bound', [one, tw.kwargs({ mode: 'negate' })], -1],
    ['bound', [one, tw.kwargs({ shift: 5 })], 7],
    ['variadic', [1], 1],
    ['variadic', [1, 2, 3, tw.kwargs({ b: 4, a: 5 })], 5451],
    ['bare', [1, 2], -7],
    ['bare', [1, tw.kwargs({ y: 2, power: 3 })], -7],
    ['cast', [2.5, 'int64'], 2n],
    ['cast', [2.5], 2],
  ])('of %s binds its arguments (%#)', (name, args, result) =>
    expect(root[name](...args).item()).toBe(result),
  );

  test.each([
    [[], 'argument "x" is missing'],
    [[1, 2, 3], 'at most 2 arguments'],
    [[1, tw.kwargs({ x: 1 })], 'both by position and by keyword'],
    [[1, tw.kwargs({ size: 1 })], 'no parameter "size"'],
    [[tw.kwargs({}), 1], 'must be the last'],
    [[true], 'no trace fits (x: true, scale: 2, mode: "sum", shift: null)'],
    [[tw.zeros([2])], '\n  (x: float32[], scale: 3, mode: "sum", shift: null) => float32[]\n'],
  ])('that fits nothing says why, and lists the traces (%#)', (args, message) =>
    expectError(() => root.bound(...args), 'INVALID_ARGUMENT', message),
  );

  test('of a function with no trace says so', () =>
    expectError(() => root.untraced(1), 'INVALID_ARGUMENT', 'no trace'));

  test('takes and gives nested values, with a named tuple as an array or by name', () => {
    for (const pair of [[1, [2]], { first: [2], second: 1 }]) {
      const { a, n, z } = root.nested<Record<string, tw.LoadedMember>>({ pair, list: [5, 3] });
      expect([a[0].item(), a[1], n.item()]).toEqual([2, null, 7]);
      expect([z[0].item(), z.first.array(), z.length]).toEqual([1, [4], 2]);
    }
    expect(root.nothing()).toBe(null);
  });

  test('takes and gives ragged and sparse values, and variables', async () => {
    const rows = tw.RaggedTensor.fromRowLengths(tw.tensor([1, 2, 3], { dtype: 'int32' }), [2, 1]);
    expect(root.narrow(rows).array()).toEqual([[2, 3], [4]]);
    const deep = tw.RaggedTensor.fromRowLengths(rows.withFlatValues([1, 2, 3]), [0, 2]);
    expect(
      tw
        .function((r: tw.RaggedTensor) => root.ragged(r))(deep)
        .array(),
    ).toEqual([[], [[2, 4], [6]]]);
    await expectError(() => root.ragged(rows), 'INVALID_ARGUMENT', 'r: ragged int32[2,?]');

    const sparse = { indices: [[0, 1]], values: [5], denseShape: [1, 3] };
    const [dense, doubled] = root.sparse<[tw.Tensor, tw.SparseValue]>(sparse);
    expect([dense.array(), doubled.values.array()]).toEqual([[[0, 5, 0]], [10]]);
    await expectError(
      () => root.sparse({ ...sparse, denseShape: [1, 4] }),
      'INVALID_ARGUMENT',
      'sparse float32[?,3]',
    );

    const counter = new tw.Variable(1);
    root.bump(counter, 2);
    expect(counter.item()).toBe(3);
  });

  test('leaves the names of members to them', () => {
    const names = ['__proto__', 'length', 'call', 'then', 'prototype', 'name'];
    expect(names.map((name) => root.odd[name].item())).toEqual(names.map(({ length }) => length));
    expect(root.odd(x).dims).toEqual([2, 2]);
    expect(root.tuple.map((item) => item?.item())).toEqual([3, undefined, 4]);
    expect(root.pair.first).toBe(root.pair[1]);
  });
});

describe.each(['tables', 'tables-no-saver'])('the model %s', (name) => {
  const words = ['red', 'blue', 'pink'];
  const lists = (outputs) =>
    Object.values<tw.Tensor>(outputs).map((value) => Array.from(value.data() as BigInt64Array, Number));
  const RESTORED = [
    [10, 0, 0],
    [7, 0, 0],
    [0, 20, 0],
    [0, 4, -2],
  ];

  test('has its tables restored, for functions, traces and signatures alike', async () => {
    const { object: root, signatures } = await load(name);
    const traced = tw.function(() => root.lookup(words));
    for (const outputs of [root.lookup(words), traced(), root.signatures.serving_default({ word: words })])
      expect(lists(outputs)).toEqual(RESTORED);
    expect(lists(signatures.serving_default(words))).toEqual(RESTORED);
    root.count(['pink']);
    const { count, hidden } = signatures.serving_default(words);
    expect(lists({ count, hidden })).toEqual([
      [10, 0, 1],
      [0, 20, 1],
    ]);
    const table = root.words as unknown as tw.Table;
    expect([table.size().item(), table.lookup('green', -5).item()]).toEqual([3n, 1n]);
  });

  test('reads its asset, in a trace too', async () => {
    const root = await objectOf(name);
    const file = root.file as unknown as tw.Asset;
    expect([file.path, file.bytes().length]).toEqual(['assets/words.txt', 15]);
    for (const read of [root.read, tw.function(() => root.read())])
      expect(read().item()).toBe('red\ngreen\nblue\n');
  });

  test('is saved back whole', async () => {
    const model = await load(name);
    model.object.count(['red']);
    model.getVariable('scale').assign(3n);
    const { object } = await tw.loadModel(tw.encodeModel(model));
    expect(lists(object.lookup(words))).toEqual([
      [11, 0, 0],
      [7, 0, 0],
      [1, 20, 0],
      [0, 6, -3],
    ]);
  });
});

test('a Keras 2 model trains, and has the slots of its optimizer', async () => {
  const root = await objectOf('keras2');
  expectGradients(() => root(x), root.trainable_variables, answers.keras2);
  const grads = tw.valueAndGrad(() => tw.sum(tw.square(root(x, true))), [...root.trainable_variables]).grads;
  for (const [i, gradient] of grads.entries())
    expectClose(gradient, answers.keras2Training.gradients[i], 1e-4);
  for (const [i, variable] of root.variables.entries())
    expectClose(variable.read(), answers.keras2Variables[i]);
  expectClose(root.optimizer.get_slot<tw.Variable>(root.variables[0], 'm').read(), answers.keras2Slot);
});

test('a Keras 3 export has each weight once', async () => {
  const { object: root, variables } = await load('keras3');
  expectClose(root.serve(x), answers.keras3);
  for (const list of [root.variables, root._all_variables])
    expect(list.map((one) => variables.indexOf(one))).toEqual([0, 1]);
});

test('a model with no object graph has its signatures and variables', async () => {
  const model = await tw.loadModel(fixture('session'));
  expect(model.object.signatures).toBe(model.signatures);
  expect(model.object.trainable_variables).toEqual(model.trainableVariables);
});

test.each([
  [
    'a member that is not there',
    (nodes) => Object.assign(nodes[0].children[0], { nodeId: 999 }),
    'no object 999',
  ],
  [
    'a list without end',
    (nodes) => nodes[1].children.push({ nodeId: 0, localName: '4000000000' }),
    'an item at',
  ],
])('an object graph with %s is refused', async (_, damage, message) => {
  const files = edited('objects/keras3', ({ objectGraphDef }) => damage(objectGraphDef?.nodes));
  await expectError(async () => (await tw.loadModel(files)).object, 'DATA_LOSS', message);
});

describe('a saved object', () => {
  const reloaded = (model: tw.Model | tw.TracedModel) => tw.loadModel(tw.encodeModel(model));
  const rows = tw.tensorSpec([null, 2]);

  test('has a loaded part and a new one, with their traces, defaults and gradients', async () => {
    const base = await objectOf('reusable');
    const head = new tw.Variable([1, -1], { name: 'head' });
    const call = tw.function((input: tw.Tensor, training = false) => tw.mul(base(input, training), head));
    for (const training of [false, true]) call.getConcreteFunction(rows, training);
    const model = await reloaded({
      object: { __call__: call, head, base },
      signatures: { encode: base.encoder },
    });
    const root = model.object;
    expect(root.__call__.traces).toContain('(input: float32[?,2], training: true) => float32[?,2]');
    expectClose(root(x), call(x).array());
    expectClose(root(x, tw.kwargs({ training: true })), call(x, true).array());
    expectClose(model.signatures.encode({ x }).output_0, answers.encoder.y);
    expectGradients(() => root.base.clipped(x), [model.getVariable('base/named/gain')], answers.clipped);
    expect(root.base.encoder.owner).toBe(root.base);
    expect([...root.variables]).toEqual(model.variables);
    expect(root.trainable_variables).toHaveLength(4);
  });

  test('has each variable under its name and its path, once, and keeps both up to date', async () => {
    const w = new tw.Variable(tw.zeros([1000]), { name: 'kernel' });
    const model = await reloaded({ object: { layers: [{ w }] } });
    model.getVariable('kernel').assign(tw.ones([1000]));
    const files = tw.encodeModel(model);
    const stored = await (await tw.loadCheckpoint(files)).readAll();
    for (const key of ['kernel', 'variables/0/.ATTRIBUTES/VARIABLE_VALUE'])
      expect(stored.get(key)?.data()[0]).toBe(1);
    expect(files.get('variables/variables.data-00000-of-00001')?.length).toBeLessThan(8000);
  });

  test('keeps what is put in its tables after it is loaded', async () => {
    const first = await reloaded({ object: await objectOf('tables') });
    first.object.count(['pink']);
    const { signatures, object } = await reloaded(first);
    expect(signatures.serving_default(['red', 'pink']).count.array()).toEqual([10n, 1n]);
    expect(object.read().item()).toBe('red\ngreen\nblue\n');
  });

  test('may be an instance of a class, with traced methods and keywords', async () => {
    class Scaler {
      label = 'passed over';
      gain = new tw.Variable(2);
      declare apply: tw.TracedFunction;
    }
    Scaler.prototype.apply = tw.function(function (this: Scaler, value: tw.Tensor, options: tw.Kwargs) {
      return tw.add(tw.mul(value, this.gain), options.values.shift as tw.Tensor);
    }) as never;
    const scaler = new Scaler();
    scaler.apply.bind(scaler).getConcreteFunction(tw.tensorSpec([]), tw.kwargs({ shift: tw.tensorSpec([]) }));
    const { object } = await reloaded({ object: scaler });
    expect((object.apply as tw.LoadedFunction)(3, tw.kwargs({ shift: 1 })).item()).toBe(7);
  });

  test.each([
    [{ f: (value) => value }, '"f" of the object: a function must be traced'],
    [{ list: [tw.function((value) => value)] }, '"list/0" of the object: the function has no trace'],
    [{ rate: 0.5 }, '"rate" of the object: expected a variable'],
    [[new tw.Variable(1)], 'members by name'],
  ])('refuses what would be lost (%#)', (object, message) =>
    expectError(() => tw.encodeModel({ object }), 'INVALID_ARGUMENT', message),
  );
});
