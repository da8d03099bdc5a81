import fs from 'node:fs';
import { dirname, join } from 'node:path';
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
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  encodeModel,
  loadCheckpoint,
  loadModel,
  restoreCheckpoint,
  saveCheckpoint,
  saveModel,
} from '../src/index.js';
import { answers, expectAnswers, expectClose, expectError, filesIn, fixture, scratch, X } from './support.js';
import { DENSE_ANSWER, denseModel, tableModel } from './tfjs-model.js';

afterEach(() => void vi.restoreAllMocks());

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

/**
 * Calls `check` on what a kill would leave before each change that `save` makes to the folder's names, and after the
 * last. Then fails each such change, and each write, as a full disk would.
 */
async function atEveryStep(
  root: string,
  save: () => Promise<void>,
  check: (root: string) => Promise<number>,
): Promise<void> {
  const copyOfRoot = (): string => {
    const copy = scratch();
    fs.cpSync(root, copy, { recursive: true });
    return copy;
  };
  const start = copyOfRoot();
  const states: string[] = [];
  let [steps, failAt, isBusy] = [0, -1, false];
  const step = (): void => {
    if (isBusy) return;
    if (steps++ === failAt) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
    isBusy = true;
    if (failAt < 0) states.push(copyOfRoot());
    isBusy = false;
  };
  const watch = <Target extends object>(target: Target, method: keyof Target): void => {
    const original = target[method] as (...args: unknown[]) => unknown;
    vi.spyOn(target as Record<string, typeof original>, method as string).mockImplementation((...args) => {
      step();
      return original(...args);
    });
  };
  for (const method of ['renameSync', 'mkdirSync', 'fsyncSync'] as const) watch(fs, method);
  watch(fs.promises, 'open');
  await save();
  const count = steps;
  isBusy = true;
  const versions = [];
  for (const state of [...states, root]) versions.push(await check(state));
  expect(versions.join('')).toMatch(/^1+2+$/);
  for (failAt = 0; failAt < count; failAt++) {
    fs.rmSync(root, { recursive: true });
    fs.cpSync(start, root, { recursive: true });
    [steps, isBusy] = [0, false];
    await expectError(save(), 'RESOURCE_EXHAUSTED', 'no space left');
    isBusy = true;
    expect([1, 2]).toContain(await check(root));
  }
}

describe('saving never loses the old model', () => {
  const withCalls = async (calls: number) => {
    const model = await loadModel(fixture('affine'));
    model.getVariable('calls').assign(calls);
    return model;
  };

  test('after a kill or a full disk at any point, the path gives the old model or the new one, and saves again', async () => {
    const root = scratch();
    await saveModel(join(root, 'model'), await withCalls(1));
    const next = await withCalls(2);
    await atEveryStep(
      root,
      () => saveModel(join(root, 'model'), next),
      async (state) => {
        const model = await loadModel(join(state, 'model'));
        expectAnswers(model, 'affine');
        await saveModel(join(state, 'model'), model);
        // What this process left half written stays, as the process still runs.
        expect(fs.readdirSync(state).filter((name) => !name.includes(`-${process.pid}-`))).toEqual(['model']);
        return Number(model.getVariable('calls').item());
      },
    );
  });

  test('nor the old checkpoint', async () => {
    const root = scratch();
    await saveCheckpoint(join(root, 'c'), { v: tensor(1) });
    await atEveryStep(
      root,
      () => saveCheckpoint(join(root, 'c'), { extra: tensor(0), v: tensor(2) }),
      async (state) => {
        const value = await (await loadCheckpoint(join(state, 'c'))).read('v');
        await saveCheckpoint(join(state, 'c'), { v: value });
        expect(fs.readdirSync(state).filter((name) => name[0] !== '.')).toEqual([
          'c.data-00000-of-00001',
          'c.index',
          'checkpoint',
        ]);
        return Number(value.item());
      },
    );
  });

  test('with saves to one path at once, or through a link', async () => {
    const path = scratch('affine');
    fs.symlinkSync(path, `${path}-link`);
    const models = await Promise.all([1, 2, 3].map(withCalls));
    await Promise.all(models.map((model) => saveModel(`${path}-link`, model)));
    expect([1n, 2n, 3n]).toContain((await loadModel(path)).getVariable('calls').item());
    expect(fs.readdirSync(dirname(path))).toEqual(['model', 'model-link']);
  });

  test('and a load that a save overtakes starts again', async () => {
    const [path, next] = [scratch('affine'), scratch('loop')];
    const onProgress = (): void => {
      if (!fs.existsSync(next)) return;
      fs.rmSync(path, { recursive: true });
      fs.renameSync(next, path);
    };
    expectAnswers(await loadModel(path, { onProgress }), 'loop');
  });

  test('and never replaces a folder that is not a model, or is more than one', async () => {
    const [model, other, crowded] = [await withCalls(1), scratch('numpy'), scratch('affine')];
    fs.writeFileSync(join(crowded, 'notes.txt'), 'mine');
    const before = [other, crowded].map(filesIn);
    await expectError(saveModel(other, model), 'FAILED_PRECONDITION', 'not a SavedModel');
    await expectError(saveModel(crowded, model), 'FAILED_PRECONDITION', 'more than a model ("notes.txt")');
    await expectError(saveModel(join(other, 'odd.npz'), model), 'FAILED_PRECONDITION', 'it is a file');
    expect([other, crowded].map(filesIn)).toEqual(before);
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

  test('refuses a plain number, which it could not restore', async () => {
    await expectError(
      saveCheckpoint(join(scratch(), 'c'), { epoch: 3 }),
      'INVALID_ARGUMENT',
      '"epoch" must be a variable',
    );
  });
});
