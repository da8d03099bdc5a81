import fs from 'node:fs';
import { join } from 'node:path';
import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import {
  add,
  matMul,
  mul,
  neg,
  RaggedTensor,
  raggedTensorSpec,
  traced,
  Variable,
} from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import {
  encodeModel,
  loadCheckpoint,
  loadModel,
  restoreCheckpoint,
  saveCheckpoint,
  saveModel,
} from '../src/index.js';
import { answers, expectAnswers, expectClose, expectError, fixture, scratch, X } from './support.js';
import { DENSE_ANSWER, denseModel, tableModel } from './tfjs-model.js';

describe('saveModel of a loaded model', () => {
  test.each(Object.keys(answers))('writes %s so that it loads with the same answers', async (name) => {
    const path = join(scratch(), 'new/model');
    await saveModel(path, await loadModel(fixture(name)));
    expectAnswers(await loadModel(path), name);
  });

  test('writes the variables and tables as they are now', async () => {
    const model = await loadModel(fixture('vocabulary'));
    model.getVariable('embeddings').assign(tensor(new Float32Array(8).fill(2), { shape: [4, 2] }));
    model.signatures.note({ word: 'teal', value: 4 });
    const { y, notes } = (await loadModel(encodeModel(model))).signatures.serving_default(['teal', 'red']);
    expect([y.array(), notes.array()]).toEqual([
      [
        [2, 2],
        [2, 2],
      ],
      [4n, 7n],
    ]);
  });

  test('keeps the weights of a model that has no saver', async () => {
    const model = await loadModel(fixture('no-saver'));
    expect(model.signatures.serving_default(3).y.item()).toBe(6);
    model.getVariable('gain').assign(5);
    expect((await loadModel(encodeModel(model))).signatures.serving_default(3).y.item()).toBe(15);
  });

  test('updates both copies of a Keras 3 weight', async () => {
    const model = await loadModel(fixture('keras'));
    model.getVariable('net/head/bias').assign([5, 6]);
    const stored = await (await loadCheckpoint(encodeModel(model))).readAll();
    expect(
      [...stored.values()].filter(({ dims }) => `${dims}` === '2').map((value) => value.array()),
    ).toEqual([
      [5, 6],
      [5, 6],
    ]);
  });

  test('makes a SavedModel of a frozen graph, and of a TensorFlow.js model in plain ops', async () => {
    const resaved = async (source: Parameters<typeof loadModel>[0]) =>
      loadModel(encodeModel(await loadModel(source)));
    expectAnswers(await resaved(fixture('frozen/graph.pb')), 'session');
    const dense = await resaved(denseModel());
    expect(dense.graph.operations.filter(({ type }) => /Fused|Prelu/.test(type))).toEqual([]);
    expect(dense.signatures.serving_default(DENSE_ANSWER.inputs).scores.array()).toEqual(DENSE_ANSWER.scores);
    expect((await resaved(tableModel(true))).signatures.serving_default(['a']).Identity.array()).toEqual([
      10n,
    ]);
  });
});

describe('saveModel of traced functions', () => {
  test('names inputs, outputs and variables, which signatures share', async () => {
    const w = new Variable([[1], [2]], { name: 'layer/w' });
    const count = new Variable(0, { trainable: false });
    const signatures = {
      serving_default: traced((x: Tensor) => add(matMul(x, w), count), {
        inputSignature: [tensorSpec([null, 2])],
      }),
      pair: traced(({ a }: { a: Tensor }) => [a, neg(a)]).getConcreteFunction({ a: tensorSpec([]) }),
      step: traced(() => ({ count: count.assignAdd(1) })),
    };
    const model = await loadModel(encodeModel({ signatures }));
    expect(model.variables.map(({ name, trainable }) => [name, trainable])).toEqual([
      ['layer/w', true],
      ['Variable', false],
    ]);
    expect(model.signatures.step().count.item()).toBe(1);
    expect(model.signatures.serving_default({ x: [[1, 1]] }).output_0.array()).toEqual([[4]]);
    expect(model.signatures.pair({ a: 2 }).output_1.item()).toBe(-2);
  });

  test('takes ragged inputs and outputs', async () => {
    const f = traced((rows: RaggedTensor) => rows.withFlatValues(neg(rows.flatValues)), {
      inputSignature: [raggedTensorSpec([null, null], 'float32')],
    });
    const { serving_default } = (await loadModel(encodeModel({ signatures: { serving_default: f } })))
      .signatures;
    const { output_0 } = serving_default<{ output_0: RaggedTensor }>({
      rows: RaggedTensor.fromRowLengths([1, 2], [2, 0]),
    });
    expect([output_0.flatValues.array(), output_0.rowSplits.array()]).toEqual([
      [-1, -2],
      [0n, 2n, 2n],
    ]);
  });

  test('brings the variables and tables of a loaded model that they call', async () => {
    const { serving_default } = (await loadModel(fixture('vocabulary'))).signatures;
    const twice = traced((words: Tensor) => mul(serving_default({ words }).y, 2), {
      inputSignature: [tensorSpec([null], 'string')],
    });
    const model = await loadModel(encodeModel({ signatures: { serving_default, twice } }));
    expectAnswers(model, 'vocabulary');
    expectClose(
      model.signatures.twice(answers.vocabulary.inputs).output_0,
      answers.vocabulary.outputs.y.flat().map((y: number) => 2 * y),
    );
  });

  test.each([
    [(x: Tensor) => x, 'wrap it with tw.function'],
    [traced((x: Tensor) => x), 'has 0 traces and no inputSignature'],
    [traced(() => undefined), 'at least one tensor'],
  ])('refuses what has no signature: %#', async (f, message) => {
    await expectError(
      saveModel(scratch(), { signatures: { f } }),
      'INVALID_ARGUMENT',
      new RegExp(`signature "f": .*${message}`),
    );
  });
});

describe('a checkpoint of training state', () => {
  class Layer {
    readonly units = 2;
    constructor(readonly kernel: Variable) {}
  }
  const stateOf = async (value: number) => ({
    model: await loadModel(fixture('affine')),
    layers: [new Layer(new Variable([value, value]))],
  });

  test('names variables by their paths, and restores them', async () => {
    const [prefix, saved, restored] = [join(scratch(), 'step'), await stateOf(1), await stateOf(0)];
    saved.model.getVariable('b').assign([7, 8]);
    await saveCheckpoint(prefix, saved);
    expect((await loadCheckpoint(prefix)).tensors.map(({ name }) => name)).toEqual([
      'layers/0/kernel',
      'model/b',
      'model/calls',
      'model/w',
    ]);
    await restoreCheckpoint(prefix, restored);
    expect(restored.layers[0].kernel.array()).toEqual([1, 1]);
    expect(restored.model.signatures.serving_default(X).y.array()).toEqual(
      saved.model.signatures.serving_default(X).y.array(),
    );
  });

  test('is the one that its folder stands for, until a later one is saved', async () => {
    const folder = scratch('checkpoints/objects');
    fs.writeFileSync(join(folder, 'other.index'), '');
    expect((await loadCheckpoint(folder)).tensors).toHaveLength(4);
    for (const step of [9, 10]) await saveCheckpoint(join(folder, `step-${step}`), { step: tensor(step) });
    expect((await (await loadCheckpoint(folder)).read('step')).item()).toBe(10);
  });

  test("restores from TensorFlow's object checkpoints", async () => {
    const state = { layer: { 'a/b': new Variable([0, 0]) }, step: new Variable(0, { dtype: 'int32' }) };
    await restoreCheckpoint(fixture('checkpoints/objects'), state);
    expect([state.layer['a/b'].array(), state.step.item()]).toEqual([[1, 2], 5]);
  });

  test('changes nothing if it does not fit', async () => {
    const [prefix, a] = [join(scratch(), 'step'), new Variable(0)];
    await saveCheckpoint(prefix, { a: tensor(1), b: tensor([1, 2]) });
    await expectError(
      restoreCheckpoint(prefix, { a, b: new Variable(0) }),
      'INVALID_ARGUMENT',
      '"b" must be float32[], and the checkpoint has float32[2]',
    );
    await expectError(restoreCheckpoint(prefix, { a, c: new Variable(0) }), 'NOT_FOUND', 'has no "c"');
    expect(a.item()).toBe(0);
    await restoreCheckpoint(prefix, { a, c: new Variable(0) }, { allowMissing: true });
    expect(a.item()).toBe(1);
  });

  class Private {
    #v: Variable;
    constructor(v: Variable) {
      this.#v = v;
    }
    get weights() {
      return [this.#v];
    }
    get twin() {
      return new Private(new Variable(0));
    }
    get unbuilt() {
      throw new Error('not built');
    }
  }
  const iterable = (v: Variable) =>
    new (class {
      *[Symbol.iterator]() {
        for (;;) yield v;
      }
    })();

  test.each([
    ['held/1', (v) => new Set([new Layer(null), v])],
    ['held/set/0/kernel', (v) => Object.assign(new Layer(null), { set: new Set([new Layer(v)]) })],
    ['held/keys/0', (v) => new Map([[v, null]])],
    ['held/extra', (v) => Object.assign(new Map(), { extra: v })],
    ['held/kernel', (v) => Object.assign(() => v, { kernel: v })],
    ['held/Symbol(v)', (v) => ({ [Symbol('v')]: v })],
    ['held/quiet', (v) => Object.defineProperty({}, 'quiet', { value: v })],
    ['held/inherited', (v) => Object.create({ inherited: v })],
    ['held/weights/0', (v) => new Private(v)],
    ['held/0', iterable],
  ])('finds the variable at %s', async (name, hold) => {
    const [prefix, restored] = [join(scratch(), 'c'), new Variable(0)];
    await saveCheckpoint(prefix, { held: hold(new Variable(7)) });
    expect((await loadCheckpoint(prefix)).tensors.map((entry) => entry.name)).toEqual([name]);
    await restoreCheckpoint(prefix, { held: hold(restored) });
    expect(restored.item()).toBe(7);
  });

  test('prefers plain keys as a name, and takes nothing from a traced function', async () => {
    const [prefix, w, other] = [join(scratch(), 'c'), new Variable(1), new Variable(2)];
    const step = traced(() => add(w, other));
    step();
    await saveCheckpoint(prefix, { all: new Set([w]), net: new Private(w), step, w });
    expect((await loadCheckpoint(prefix)).tensors.map(({ name }) => name)).toEqual(['w']);
  });

  test.each([
    ['a Promise', Promise.resolve()],
    ['a WeakMap', new WeakMap()],
    ['an iterator', new Set().values()],
    ['an iterator', iterable(null)[Symbol.iterator]()],
  ])('refuses %s, which it cannot search', async (kind, held) => {
    const state = { w: new Variable(1), parts: [held] };
    await expectError(
      saveCheckpoint(join(scratch(), 'c'), state),
      'INVALID_ARGUMENT',
      RegExp(`"parts/0" .* got ${kind}`),
    );
  });

  test('refuses a plain number, which it could not restore', async () => {
    await expectError(
      saveCheckpoint(join(scratch(), 'c'), { epoch: 3 }),
      'INVALID_ARGUMENT',
      '"epoch" must be a variable',
    );
  });
});
