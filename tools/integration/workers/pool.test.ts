import { readFileSync, rmSync } from 'node:fs';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import * as tw from 'tensorweave';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  answers,
  expectClose,
  expectError,
  filesIn,
  fixture,
  limit,
  scratch,
  serve,
  X,
} from '../../../packages/model-io/test/support.js';
import { DENSE_ANSWER, denseModel } from '../../../packages/model-io/test/tfjs-model.js';
import { ORDERS } from './orders.js';
import { usePools } from './pools.js';

const open = usePools();
let pool: tw.WorkerPool;
beforeAll(async () => {
  pool = await open({ size: 2, shared: true });
});
afterAll(() => pool.close());
/** In the shared pool, a worker may still be stopping a call of an earlier test. */
const twoIdleWorkers = () => open({ size: 2 });

const rint = (x) => tw.executeOp('Rint', [x])[0];
const traced = tw.traced(rint);
const order = (on, name, options?) => on.function(traced, options)(tw.tensor(ORDERS[name]));
const endless = (x) =>
  tw.whileLoop(
    (i) => tw.greaterEqual(i, 0),
    (i) => [tw.mul(i, 1)],
    [x],
  )[0];
const items = async (calls) => (await Promise.all(calls)).map((result) => result.item());
const expectAffine = async (model) =>
  expectClose((await model.signatures.serving_default(X)).y, answers.affine.outputs.y);
const count = async (model, by = 1n) => (await model.signatures.count({ by })).calls;
const FIRST_COUNT = (await tw.loadModel(fixture('affine'))).signatures
  .count({ by: 0n })
  .calls.item() as bigint;

/** Ends a call once its worker has had it for a while. */
function abortSoon(): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort('enough'), 60);
  return controller.signal;
}

describe('what crosses', () => {
  test.each([
    tw.tensor([
      [1.5, Number.NaN],
      [-0, Infinity],
    ]),
    tw.tensor(Float32Array.from({ length: 5000 }, (_, i) => i)),
    tw.tensor([2n ** 62n + 1n, -1n]),
    tw.tensor([2n ** 64n - 1n], { dtype: 'uint64' }),
    tw.tensor([0.1], { dtype: 'float16' }),
    tw.tensor([true, false]),
    tw.tensor([{ re: 1, im: -2 }], { dtype: 'complex128' }),
    tw.tensor([
      ['é', ''],
      ['a'.repeat(5000), 'b'],
    ]),
    tw.tensorFromBytes([Uint8Array.of(255, 0)], { dtype: 'string', shape: [] }),
    tw.zeros([0, 3]),
  ])('a tensor of $dtype $dims comes back as it is, and stays usable', async (x) => {
    const before = structuredClone(x.values);
    const y = await pool.function((value) => tw.identity(value))(x);
    expect([y instanceof tw.Tensor, y.dtype, y.dims, y.values, x.values]).toEqual([
      true,
      x.dtype,
      x.dims,
      before,
      before,
    ]);
  });

  test('sparse and ragged values do too', async () => {
    const model = await pool.loadModel(fixture('session'));
    const { ragged, sparse } = await model.signatures.double({
      ragged: tw.RaggedTensor.fromRowSplits([1, 2, 3], [0, 2, 3]),
      sparse: { indices: [[0, 1]], values: [4], denseShape: [2, 2] },
    });
    expect(ragged).toBeInstanceOf(tw.RaggedTensor);
    expect([ragged.array(), sparse.values.array(), sparse.indices.array()]).toEqual([
      [[2, 4], [6]],
      [8],
      [[0n, 1n]],
    ]);
  });

  test('plain data and variables are taken as they are at the call', async () => {
    const { scale } = (await pool.loadModel(fixture('affine'))).signatures;
    const [x, factor] = [new tw.Variable(2), { factor: 3 }];
    const call = scale(Object.assign(factor, { x }));
    x.assign(0);
    factor.factor = 0;
    expect((await call).y.item()).toBe(6);
  });

  test('an error keeps its class, code, message and cause', async () => {
    const [local, model] = await Promise.all([
      tw.loadModel(fixture('affine')),
      pool.loadModel(fixture('affine')),
    ]);
    const expected = await (async () => local.signatures.serving_default([1]))().catch((error) => error);
    const error = await model.signatures.serving_default([1]).catch((error) => error);
    expect(error).toBeInstanceOf(tw.TensorweaveError);
    expect(error).toMatchObject({
      code: expected.code,
      message: expected.message,
      cause: { code: 'INVALID_ARGUMENT' },
    });
    await expectError(model.run(['nowhere:0']), 'NOT_FOUND', 'nowhere');
    await expectError(model.signatures.serving_default({ x: () => 1 }), 'INVALID_ARGUMENT', 'plain data');
  });

  test('the limits are those of the caller', async () => {
    const fill = pool.function((dims) => tw.fill(dims, 1));
    const dims = tw.tensor([1000], { dtype: 'int32' });
    await fill(dims);
    limit({ maxTensorBytes: 100 });
    await expectError(fill(dims), 'RESOURCE_EXHAUSTED', 'maxTensorBytes');
  });

  test.each([
    [() => pool.loadModel(fixture('affine'), { kernels: tw.standardKernels }), /"kernels".*serveWorkerPool/],
    [() => pool.loadModel(fixture('affine'), { fetch }), /"fetch".*serveWorkerPool/],
    [() => open({ backend: () => undefined }), /"backend".*serveWorkerPool/],
    [() => open({ backend: 'gpu' }), 'backend must be'],
    [() => open({ size: 0 }), 'size must be'],
    [() => open({ maxQueued: -1 }), 'maxQueued must be'],
    [() => open({ sise: 2 }), 'sise'],
    [() => open({ worker: () => 'worker.js' }), 'must return a new Worker'],
    [() => pool.loadModel(3), 'expected a path'],
    [() => pool.session({}), 'needs a Graph'],
    [() => order(pool, 'identify', { timeoutMs: 0 }), 'timeoutMs must be'],
  ])('%s is refused', (action, message) => expectError(action, 'INVALID_ARGUMENT', message));
});

describe('a model', () => {
  const files = filesIn(fixture('affine'));

  test.each([
    ['a relative path', () => relative('.', fixture('affine'))],
    ['a file URL', () => pathToFileURL(fixture('affine'))],
    ['a URL', async () => (await serve(files)).url],
    ['a Map of bytes', () => new Map(Object.entries(files))],
    ['Files', () => Object.entries(files).map(([path, bytes]) => new File([bytes], path))],
  ])('loads from %s', async (_, source) => expectAffine(await pool.loadModel(await source())));

  test.each([
    ['a Buffer', (bytes) => bytes],
    ['a Blob', (bytes) => new Blob([bytes])],
  ])('loads from %s, which it leaves as it is', async (_, wrap) => {
    const bytes = readFileSync(fixture('frozen/graph.pb'));
    const model = await pool.loadModel(wrap(bytes));
    expect([model.format, bytes]).toEqual([
      (await tw.loadModel(bytes)).format,
      readFileSync(fixture('frozen/graph.pb')),
    ]);
  });

  test('describes itself, and knows its aliases', async () => {
    const source = denseModel();
    const userDefinedMetadata = { structuredOutputKeys: ['best'] };
    source['model.json'] = JSON.stringify({ ...JSON.parse(source['model.json']), userDefinedMetadata });
    const [local, model] = await Promise.all([tw.loadModel(source), pool.loadModel(source)]);
    expect(JSON.stringify(model.signatureSpecs)).toBe(JSON.stringify(local.signatureSpecs));
    const { spec } = model.signatures.serving_default;
    expect(spec.inputs.features.shape).toBeInstanceOf(tw.TensorShape);
    const outputs = await model.signatures.serving_default(DENSE_ANSWER.inputs);
    expect([Object.keys(outputs), outputs.scores.array()]).toEqual([['best'], DENSE_ANSWER.scores]);
    expect((await model.run(['scores'], { feeds: DENSE_ANSWER.inputs }))[0].array()).toEqual(
      DENSE_ANSWER.scores,
    );
  });

  test('reports its progress, and fails if that throws', async () => {
    const onProgress = vi.fn();
    await pool.loadModel(files, { onProgress });
    const [{ loaded, total }] = onProgress.mock.lastCall;
    expect([loaded > 0, loaded]).toEqual([true, total]);
    onProgress.mockImplementation(() => JSON.parse('{'));
    await expect(pool.loadModel(files, { onProgress })).rejects.toThrow(SyntaxError);
  });

  test('stops its download when told to, and holds up no call meanwhile', async () => {
    const [asked, hungUp] = [vi.fn(), vi.fn()];
    const { url } = await serve(files, (_, response) => asked() ?? response.on('close', hungUp));
    const controller = new AbortController();
    const loads = [0, 1].map(() =>
      expectError(pool.loadModel(url, { signal: controller.signal }), 'CANCELLED', 'aborted'),
    );
    await vi.waitFor(() => expect(asked).toHaveBeenCalledTimes(2), 20_000);
    await order(pool, 'identify');
    controller.abort();
    await Promise.all(loads);
    await vi.waitFor(() => expect(hungUp).toHaveBeenCalledTimes(2), 20_000);
    await expectError(
      pool.loadModel(url, { signal: AbortSignal.timeout(1) }),
      'DEADLINE_EXCEEDED',
      'aborted',
    );
  });

  test('is loaded by a second worker when the first is busy', async () => {
    const model = await pool.loadModel(fixture('loop'));
    const controller = new AbortController();
    const call = (steps, options?) => model.signatures.serving_default({ x: X, steps }, options);
    const long = expectError(call(2 ** 31 - 1, { signal: controller.signal }), 'CANCELLED', 'aborted');
    await call(1);
    controller.abort();
    await long;
  });

  test('with state keeps the order of its calls, and one copy of that state', async () => {
    const model = await pool.loadModel(files);
    const calls = Array.from(
      { length: 20 },
      async (_, i) => (await Promise.all([count(model, BigInt(i)), expectAffine(model)]))[0],
    );
    expect(await items(calls)).toEqual(calls.map((_, i) => FIRST_COUNT + BigInt((i * (i + 1)) / 2)));
  });

  test('shows what one signature wrote to the next that reads it', async () => {
    const { note, serving_default } = (await pool.loadModel(fixture('vocabulary'))).signatures;
    const notes = [1n, 2n, 3n].map(async (value) => {
      note({ word: 'new', value });
      return (await serving_default(['new'])).notes;
    });
    expect(await items(notes)).toEqual([1n, 2n, 3n]);
  });

  test('finishes the calls that were made before it was disposed', async () => {
    const model = await pool.loadModel(files);
    const earlier = [expectAffine(model), expectAffine(model)];
    model.dispose();
    await expectError(expectAffine(model), 'FAILED_PRECONDITION', 'disposed');
    await Promise.all(earlier);
  });
});

describe('a session', () => {
  test('keeps its variables, tables and random streams while its graph grows and is edited', async () => {
    const results = [];
    for (const sessionOf of [(graph) => new tw.Session(graph), (graph) => pool.session(graph)]) {
      const graph = new tw.Graph();
      const { init, next, noise, size, insert } = tw.withGraph(graph, () => {
        const v = new tw.Variable(1);
        const [table] = tw.executeOp('MutableHashTableV2', [], {
          key_dtype: 'string',
          value_dtype: 'float32',
        });
        const insert = graph.createOp('LookupTableInsertV2', [
          table,
          tw.convertToTensor('a'),
          tw.convertToTensor(1),
        ]);
        const [size] = tw.executeOp('LookupTableSizeV2', [table]);
        const [noise] = tw.executeOp('RandomUniform', [tw.tensor([], { dtype: 'int32' })], {
          dtype: 'float32',
          seed: 1,
        });
        return { init: tw.variablesInitializer(), next: v.assignAdd(1), noise, size, insert };
      });
      const session = sessionOf(graph);
      const runs = [session.run([], { targets: [init, insert] }), session.run([next, noise])];
      const doubled = tw.withGraph(graph, () => tw.mul(next, 2));
      runs.push(session.run([doubled, noise, size]));
      doubled.op.rename('doubled');
      runs.push(session.run(['doubled:0', noise, size]));
      results.push(await items((await Promise.all(runs)).flat()));
    }
    expect(results[1]).toEqual(results[0]);
    expect(results[1].slice(-3)).toEqual([8, expect.any(Number), 1n]);
  });

  test('is spread over the workers while it only reads', async () => {
    const graph = new tw.Graph();
    const y = tw.withGraph(graph, () => rint(tw.placeholder('float32', [], 'x')));
    const session = (await twoIdleWorkers()).session(graph);
    const runs = [0, 1, 2, 3].map(async () => (await session.run([y], { feeds: { x: ORDERS.identify } }))[0]);
    expect(new Set(await items(runs)).size).toBe(2);
  });

  test("refuses a local variable, and another graph's tensor", async () => {
    const [graph, v] = [new tw.Graph(), new tw.Variable(1)];
    const y = tw.withGraph(graph, () => tw.neg(v));
    await expectError(pool.session(graph).run([y]), 'INVALID_ARGUMENT', 'pool.function');
    await expectError(pool.session(new tw.Graph()).run([y]), 'INVALID_ARGUMENT', 'another graph');
  });
});

describe('a function', () => {
  test('is spread over the workers, and each call sees the assignments made before it', async () => {
    const v = new tw.Variable(0);
    const read = (await twoIdleWorkers()).function((x) => ({ thread: rint(x), value: v.read() }));
    const results = await Promise.all(
      [1, 1, 2, 3, 3].map((value, i, all) => {
        if (value !== all[i - 1]) v.assign(value);
        return read(tw.tensor(ORDERS.identify));
      }),
    );
    expect(await items(results.map(({ value }) => value))).toEqual([1, 1, 2, 3, 3]);
    expect(new Set(await items(results.map(({ thread }) => thread))).size).toBe(2);
  });

  test('trains as it would locally, and changes its variables only when they are pulled', async () => {
    const weights = [];
    for (const place of [tw.traced, (fn) => pool.function(fn)]) {
      const [w, optimizer] = [new tw.Variable([1, 2]), new tw.Adam({ learningRate: 0.1 })];
      const step = place(() => optimizer.minimize(() => tw.sum(tw.square(w)), [w]));
      const steps = [step(), step(), step()];
      const before = w.read().array();
      await Promise.all([pool.pull(), ...steps]);
      weights.push([before, w.read().array()]);
    }
    expect(weights[1]).toEqual([[1, 2], weights[0][1]]);
  });

  test('finds its variables when different workers have changed them', async () => {
    const pool = await twoIdleWorkers();
    const [a, b] = [new tw.Variable(1), new tw.Variable(10)];
    const bump = pool.function((v, x) => [rint(x), v.assignAdd(1)]);
    const bumps = await Promise.all([a, b].map((v) => bump(v, tw.tensor(ORDERS.identify))));
    expect(new Set(await items(bumps.map(([thread]) => thread))).size).toBe(2);
    const sum = pool.function(() => tw.add(a, b));
    expect(await items([sum(), sum(), pool.function(() => a.assignAdd(b))(), sum()])).toEqual([
      13, 13, 13, 24,
    ]);
    await pool.pull([b]);
    expect([a.read().item(), b.read().item()]).toEqual([1, 11]);
  });

  test('lets a local assignment win over a pull that is under way', async () => {
    const v = new tw.Variable(1);
    await pool.function(() => v.assignAdd(1))();
    const pulled = pool.pull();
    v.assign(7);
    await pulled;
    expect([v.read().item(), (await pool.function(() => v.read())()).item()]).toEqual([7, 7]);
  });

  test("may be a local model's signature, whose tables go with it", async () => {
    const { note, serving_default } = (await tw.loadModel(fixture('vocabulary'))).signatures;
    await pool.function(note)({ word: 'far', value: 5n });
    await pool.pull();
    note({ word: 'near', value: 6n });
    expect((await pool.function(serving_default)(['far', 'near'])).notes.array()).toEqual([5n, 6n]);
  });

  test('has one stream of seeded random numbers', async () => {
    const draw = () =>
      tw.executeOp('RandomUniform', [tw.tensor([], { dtype: 'int32' })], { dtype: 'float32', seed: 1 })[0];
    const [local, twin] = [tw.traced(draw), pool.function(draw)];
    expect(await items([twin(), twin(), twin()])).toEqual(await items([local(), local(), local()]));
  });
});

describe('a call that is given up', () => {
  test.each([
    ['CANCELLED', () => ({ signal: abortSoon() })],
    ['DEADLINE_EXCEEDED', () => ({ timeoutMs: 60 })],
  ])('ends with %s, and the state stays as far as it got', async (code, options) => {
    const v = new tw.Variable(0);
    const addAndLoop = tw.traced((x) => endless(tw.mul(x, v.assignAdd(1))));
    await pool.function(addAndLoop)(tw.tensor(-1));
    // On a busy machine, a call may be given up before it has started.
    while (v.read().item() < 2) {
      await expectError(pool.function(addAndLoop, options())(tw.tensor(1)), code, 'the call');
      await pool.pull();
      expect(v.read().item()).toBeOneOf([1, 2]);
    }
  });

  test('never starts if it is still waiting, which frees its place in a full queue', async () => {
    const small = await open({ maxQueued: 1 });
    const [v, running, waiting] = [new tw.Variable(0), new AbortController(), new AbortController()];
    const first = small
      .function(
        endless,
        running,
      )(tw.tensor(1))
      .catch((error) => error);
    const second = small.function(() => v.assignAdd(1), waiting)();
    await expectError(order(small, 'identify'), 'RESOURCE_EXHAUSTED', 'maxQueued');
    waiting.abort();
    await expectError(second, 'CANCELLED', 'aborted');
    const third = small.function(() => v.assignAdd(10))();
    running.abort('enough');
    expect([(await first).cause, (await third).item()]).toEqual(['enough', 10]);

    const cut = expectError(small.function(endless)(tw.tensor(1)), 'CANCELLED', 'closed');
    await small.close();
    await cut;
    await expectError(order(small, 'identify'), 'FAILED_PRECONDITION', 'closed');
  });

  test('shares one listener with the other calls of its signal', async () => {
    const { signal } = new AbortController();
    const warn = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warn.mockRestore());
    await Promise.all(Array.from({ length: 20 }, () => order(pool, 'identify', { signal })));
    expect(warn).not.toHaveBeenCalled();
  });
});

describe('a worker', () => {
  test('that dies fails its own call, is replaced, and never resets state silently', async () => {
    const single = await open();
    const [gone, changed] = [scratch('affine'), scratch('affine')];
    const [reader, counter, ...stranded] = await Promise.all(
      [fixture('affine'), fixture('affine'), gone, changed].map((path) => single.loadModel(path)),
    );
    const [lost, pulled] = [new tw.Variable(0), new tw.Variable(0)];
    const bump = single.function((v) => v.assignAdd(1));
    await Promise.all([count(counter), bump(lost), bump(pulled), single.pull([pulled])]);
    rmSync(gone, { recursive: true });
    const other = await tw.loadModel(changed);
    other.trainableVariables[0].assign(tw.zerosLike(other.trainableVariables[0]));
    await tw.saveModel(changed, other);

    const dying = expectError(
      order(single, 'die'),
      'UNAVAILABLE',
      'the worker died: it exited with status 3',
    );
    await Promise.all([dying, expectAffine(reader)]);
    await expectError(count(counter), 'ABORTED', /model is lost.*Load it again/);
    await expectError(bump(lost), 'ABORTED', 'is lost');
    await expectError(single.pull(), 'ABORTED', 'is lost');
    await expectError(expectAffine(stranded[0]), 'NOT_FOUND', 'cannot load the model again');
    await expectError(expectAffine(stranded[1]), 'FAILED_PRECONDITION', 'no longer give the same model');
    lost.assign(5);
    expect(await items([bump(lost), bump(pulled)])).toEqual([6, 2]);

    // Nothing but ending the worker stops a kernel that never looks up.
    await single.pull();
    const before = await order(single, 'identify');
    await expectError(order(single, 'hang', { signal: abortSoon() }), 'CANCELLED', 'aborted');
    expect((await order(single, 'identify')).item()).not.toBe(before.item());
    expect((await bump(pulled)).item()).toBe(3);
  });

  test('that cannot start says how to mend that', async () => {
    const worker = () => new Worker(fixture('no-such-script.js'));
    await expectError(
      open({ worker }),
      'UNAVAILABLE',
      /could not start: Cannot find module.*serveWorkerPool/s,
    );
    await expectError(() => tw.serveWorkerPool(), 'FAILED_PRECONDITION', 'script of a worker');
  });

  test('lets go of the models, sessions, functions and variables that are dropped', async () => {
    const single = await open();
    const megabytes = async () => ((await order(single, 'measure')).item() as number) / 2 ** 20;
    const weights = () => tw.fill([2 ** 20], 1);
    const base = await megabytes();

    async function use() {
      const [graph, v, constant] = [new tw.Graph(), new tw.Variable(weights()), weights()];
      tw.withGraph(graph, () => tw.identity(tw.add(tw.placeholder('float32', [], 'x'), constant)));
      const held = [
        await single.loadModel(tw.exportGraphDef(graph)),
        single.session(graph),
        v,
        (x) => [tw.add(x, constant), tw.sum(v)],
      ];
      await held[1].run(['x:0'], { feeds: { x: 1 } });
      await single.function(held[3])(tw.tensor(1));
      expect([(await megabytes()) - base > 15, held.length]).toEqual([true, 4]);
    }
    await use();
    await vi.waitFor(async () => {
      globalThis.gc();
      await sleep(1);
      expect((await megabytes()) - base).toBeLessThan(3);
    }, 20_000);
  });
});
