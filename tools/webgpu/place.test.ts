// What a `WebGpu` promises beyond its kernels: where values stay, how memory is bounded, and how it fails.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tensorMatchers } from '@tensorweave/unified-api-testutil';
import * as tw from 'tensorweave';
import { describe, expect, onTestFinished, test } from 'vitest';
import { root } from '../build/workspace.js';
import { DIGITS_MODEL, IMAGES, PREDICTIONS } from '../install/digits.js';
import { openWatched } from './dawn.js';

expect.extend(tensorMatchers);

async function open(conditions) {
  const watched = await openWatched(conditions);
  onTestFinished(() => watched.gpu.close());
  return watched;
}

const waves = (...shape) =>
  tw.tensor(
    new Float32Array(shape.reduce((a, b) => a * b, 1)).map((_, i) => Math.sin(i * 1.7) / 4),
    { shape },
  );

/** A two-layer classifier, and its training step. */
function classifier() {
  const variables = [waves(48, 64), waves(64), waves(64, 10)].map((value) => new tw.Variable(value));
  const [hidden, bias, output] = variables;
  const adam = new tw.Adam({ learningRate: 0.01 });
  const predict = (x) => tw.matMul(tw.tanh(tw.add(tw.matMul(x, hidden), bias)), output);
  const loss = (x, labels) =>
    tw.mean(tw.executeOp('SparseSoftmaxCrossEntropyWithLogits', [predict(x), labels])[0]);
  const step = tw.function((x, labels) => adam.minimize(() => loss(x, labels), variables));
  return { variables, predict, step };
}

const [x, labels] = [waves(32, 48), tw.tensor(new Int32Array(32).map((_, i) => i % 10))];
const CLOSE = { rtol: 1e-3, atol: 1e-4 };

describe('a warm call', () => {
  test('of a model is one submission, which sends its input and reads back its output', async () => {
    const { gpu, count } = await open();
    const { serving_default } = (await gpu.loadModel(DIGITS_MODEL)).signatures;
    const classify = () => serving_default({ image: IMAGES });
    const { output_0 } = await classify();
    expect(tw.argMax(output_0, 1).array().join('')).toBe(PREDICTIONS);
    const [bytesWritten, bytesRead] = [4 * IMAGES.flat(3).length, 4 * output_0.size];
    expect(await count(classify)).toEqual({ submissions: 1, reads: 1, bytesWritten, bytesRead, buffers: 0 });
  });

  test('of a training step keeps the variables on the device, until they are pulled', async () => {
    const { gpu, count } = await open();
    const [local, placed] = [classifier(), classifier()];
    const step = () => gpu.function(placed.step)(x, labels);
    for (let i = 0; i < 3; i++) expect(await step()).toBeCloseToTensor(local.step(x, labels), CLOSE);
    local.step(x, labels);
    const counts = await count(step);
    // The loss and the check of the labels come back. The batch and the step's number go.
    expect(counts).toMatchObject({ submissions: 1, reads: 1, bytesRead: 8, buffers: 0 });
    expect(counts.bytesWritten).toBeLessThan(4 * (x.size + labels.size + 4));

    const predict = () => gpu.function(placed.predict)(x);
    expect(await predict()).toBeCloseToTensor(local.predict(x), CLOSE);
    expect(await count(predict)).toMatchObject({ bytesWritten: 4 * x.size, bytesRead: 4 * 32 * 10 });
    expect(placed.variables[0].read()).toBeCloseToTensor(waves(48, 64));
    expect(await count(() => gpu.pull())).toMatchObject({ reads: 1 });
    for (const [i, variable] of placed.variables.entries())
      expect(variable.read()).toBeCloseToTensor(local.variables[i].read(), CLOSE);
  });

  test('of a loop waits only at its end, and reuses its buffers', async () => {
    const { gpu, count, liveBytes } = await open();
    const weights = waves(48, 48);
    const iterate = (x, turns) =>
      tw.whileLoop(
        (i) => tw.less(i, turns),
        (i, state) => [tw.add(i, 1), tw.tanh(tw.add(tw.matMul(state, weights), x))],
        [tw.tensor(0, { dtype: 'int32' }), x],
      )[1];
    const run = (turns) => gpu.function(iterate)(x, tw.tensor(turns, { dtype: 'int32' }));
    expect(await count(() => run(20))).toMatchObject({ reads: 1 });
    expect(await run(600)).toBeCloseToTensor(iterate(x, tw.tensor(600, { dtype: 'int32' })), CLOSE);
    expect(liveBytes()).toBeLessThan(300 * 4 * x.size);
  });
});

test('what has no GPU code runs on the host in between, and the profile says where', async () => {
  const { gpu } = await open();
  const fn = (x) => {
    const scores = tw.matMul(x, x, false, true);
    const rows = tw.booleanMask(scores, tw.greater(tw.sum(scores, 1), 0));
    return tw.cond(
      tw.greater(tw.max(rows), 0),
      () => tw.softmax(tw.cumsum(tw.matMul(rows, scores))),
      () => rows,
    );
  };
  const input = waves(64, 48);
  const { result, ops } = await gpu.profile(() => gpu.function(fn)(input));
  expect(result).toBeCloseToTensor(fn(input), CLOSE);
  const placesOf = (name) => ops.filter(({ op }) => op.includes(name)).map(({ backend }) => backend);
  expect(new Set(placesOf('MatMul'))).toEqual(new Set(['webgpu']));
  expect([placesOf('Where'), placesOf('Cumsum')]).toEqual([['reference'], ['reference']]);
});

test("small work stays on the host, unless compile is 'always'", async () => {
  for (const [compile, submissions] of [
    ['auto', 0],
    ['always', 1],
  ]) {
    const { gpu, count } = await open({ compile });
    expect(await count(() => gpu.function((x) => tw.tanh(x))(waves(5)))).toMatchObject({ submissions });
  }
});

describe('memory', () => {
  test('stays level over a thousand calls with changing shapes, which compile little', async () => {
    const { gpu, liveBytes, shaders } = await open({ compile: 'always' });
    const weights = new tw.Variable(waves(8, 128));
    const layer = tw.function((x) => tw.tanh(tw.add(tw.reshape(x, [-1, 8, 1]), weights)), {
      inputSignature: [tw.tensorSpec([null, 8])],
    });
    const peaks = [0, 0, 0, 0];
    for (let call = 0; call < 1000; call++) {
      await gpu.function(layer)(tw.zeros([2 + ((call * 37) % 101), 8]));
      peaks[Math.floor(call / 250)] = Math.max(peaks[Math.floor(call / 250)], liveBytes());
    }
    expect(Math.max(...peaks)).toBeLessThan(1.1 * peaks[0]);
    expect(peaks[0]).toBeLessThan(2 ** 24);
    expect(shaders.length).toBeLessThan(6);
    await gpu.close();
    expect(liveBytes()).toBe(0);
  });

  test("holds a model's weights once for all its shapes, and not after it is disposed or collected", async () => {
    const { gpu, count, liveBytes } = await open({ compile: 'always' });
    const bytes = 4 * 512 * 512;
    async function load() {
      const graph = new tw.Graph();
      const [input] = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs;
      const output = tw.withGraph(graph, () => tw.matMul(input, waves(512, 512)));
      const session = gpu.session(graph);
      const run = (rows) => session.run([output], { feeds: { 'x:0': waves(rows, 512) } });
      await run(1);
      expect(await count(() => run(2))).toMatchObject({
        bytesWritten: expect.toSatisfy((n) => n < bytes / 10),
      });
      expect(liveBytes()).toBeGreaterThan(bytes);
      return session;
    }
    const callAnother = () => gpu.function((x) => tw.neg(x))(x);
    (await load()).dispose();
    await callAnother();
    expect(liveBytes()).toBeLessThan(bytes / 4);
    await load();
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc();
    await callAnother();
    expect(liveBytes()).toBeLessThan(bytes / 4);
  });
});

describe('a call that fails', () => {
  /** Trains one step, does `fail`, and trains another. The failed step must have left no trace. */
  async function expectUndone(watched, fail) {
    const [local, placed] = [classifier(), classifier()];
    const step = watched.gpu.function(placed.step);
    await step(x, labels);
    await fail(placed.step);
    await step(x, labels);
    await watched.gpu.pull();
    for (let i = 0; i < 2; i++) local.step(x, labels);
    for (const [i, variable] of placed.variables.entries())
      expect(variable.read()).toBeCloseToTensor(local.variables[i].read(), CLOSE);
  }

  test('for want of memory says so, and changes nothing', async () => {
    const watched = await open();
    await expectUndone(watched, async (step) => {
      watched.exhaustAbove = 2 ** 16;
      const call = watched.gpu.function(step)(tw.tile(x, [8, 1]), tw.tile(labels, [8]));
      await expect(call).rejects.toMatchObject({
        code: 'RESOURCE_EXHAUSTED',
        message: expect.stringContaining('the GPU is out of memory'),
      });
      watched.exhaustAbove = Number.POSITIVE_INFINITY;
    });
  });

  test("for a bad index has the plain kernel's error, and changes nothing", async () => {
    const watched = await open();
    await expectUndone(watched, (step) =>
      expect(watched.gpu.function(step)(x, tw.add(labels, 1))).rejects.toMatchObject({
        code: 'INVALID_ARGUMENT',
        message: expect.stringMatching(/^SparseSoftmaxCrossEntropyWithLogits .*10/),
      }),
    );
  });

  test('because it is aborted while the GPU works changes nothing', async () => {
    const watched = await open();
    await expectUndone(watched, async (step) => {
      const controller = new AbortController();
      const { queue } = watched.device;
      const submit = queue.submit;
      Object.defineProperty(queue, 'submit', {
        value(buffers) {
          controller.abort();
          return submit(buffers);
        },
      });
      const call = watched.gpu.function(step, { signal: controller.signal })(x, labels);
      await expect(call).rejects.toMatchObject({ code: 'CANCELLED' });
    });
  });

  test('because the device is lost says so, as do all later calls, and pulls nothing', async () => {
    const { gpu, device } = await open();
    const { step, variables } = classifier();
    await gpu.function(step)(x, labels);
    const inFlight = gpu.function(step)(x, labels);
    device.destroy();
    for (const call of [inFlight, gpu.function(step)(x, labels), gpu.pull()])
      await expect(call).rejects.toMatchObject({
        code: 'UNAVAILABLE',
        message: expect.stringContaining('was lost'),
      });
    expect(variables[0].read()).toBeCloseToTensor(waves(48, 64));
  });
});

test.each(['', 'await gpu.close();'])(
  'the built package finds Dawn, and Node exits after %j',
  async (ending) => {
    const program = `
    import * as tw from 'tensorweave';
    import { WebGpu } from '@tensorweave/webgpu';
    const gpu = await WebGpu.open({ compile: 'always' });
    console.log((await gpu.function((x) => tw.add(x, x))(tw.tensor([1, 2]))).array().join());
    ${ending}`;
    const output = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program], {
      cwd: join(root, 'examples'),
      timeout: 50_000,
    });
    expect(output.stdout).toBe('2,4\n');
  },
);
