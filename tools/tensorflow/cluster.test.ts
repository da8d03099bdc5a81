// @tensorweave/remote against two real TensorFlow servers.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Cluster, type ConnectOptions, RemoteSession } from '@tensorweave/remote';
import * as tw from 'tensorweave';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadDigits } from '../../examples/digits/data.js';
import { answers, edited, expectClose, expectError, fixture } from '../../packages/model-io/test/support.js';
import { DENSE_ANSWER, denseModel } from '../../packages/model-io/test/tfjs-model.js';
import { EVERY_DTYPE, sampleOf } from '../../packages/remote/test/samples.js';
import { LocalCluster } from '../cluster/cluster.js';

const TASKS = ['/job:worker/task:0', '/job:worker/task:1'];
const inRepo = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const runNode = (...args: string[]) => promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 26 });

let servers: LocalCluster;
let scratch: string;
beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  servers = await LocalCluster.start(2);
}, 200_000);
afterAll(async () => {
  await servers?.stop();
  rmSync(scratch, { recursive: true });
});

/** Builds a graph and connects to it. */
async function open<Built>(build: () => Built, options?: ConnectOptions) {
  const graph = new tw.Graph();
  const built = tw.withGraph(graph, build);
  const session = await RemoteSession.connect(servers.targets[0], graph, options);
  onTestFinished(() => session.close());
  return { graph, built, session };
}

async function openCluster(): Promise<Cluster> {
  const cluster = await Cluster.connect(servers.targets[0]);
  onTestFinished(() => cluster.close());
  return cluster;
}

/** Fed, so that TensorFlow cannot work it out ahead of the step. */
const THREADS = tw.tensor('/proc/self/task/*');
/** The threads of the process in which this op runs. */
const threads = (pattern: tw.Tensor): tw.Tensor => tw.executeOp('MatchingFiles', [pattern])[0];
const taskOf = (paths: tw.Tensor): number =>
  [0, 1].findIndex((task) => (paths.array() as string[]).includes(`/proc/self/task/${servers.pidOf(task)}`));

/** A step that sets `started` on a task, and then waits for ever. */
function endlessStep(device: string) {
  return tw.device(device, () => {
    const started = new tw.Variable(false);
    const [queue] = tw.executeOp('FIFOQueueV2', [], { component_types: ['float32'] });
    const announce = started.assign(true);
    const [item] = announce.graph.controlDependencies([announce], () =>
      tw.executeOp('QueueDequeueV2', [queue], { component_types: ['float32'] }),
    );
    return { item, hasStarted: started.read(), init: tw.variablesInitializer([started]) };
  });
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}

describe('a session', () => {
  test('lists the devices of both tasks, whichever it is connected to', async () => {
    for (const target of servers.targets) {
      await using session = await RemoteSession.connect(target, new tw.Graph());
      const cpus = (await session.listDevices()).filter(({ type }) => type === 'CPU');
      expect(cpus.map(({ name }) => name)).toEqual(
        [0, 1].map((i) => `/job:worker/replica:0/task:${i}/device:CPU:0`),
      );
    }
  });

  test('runs a graph split across both tasks', async () => {
    const { session, built } = await open(() => {
      const [x, pattern] = [tw.placeholder('float32', [2], 'x'), tw.placeholder('string', [], 'pattern')];
      const squares = tw.device(TASKS[0], () => tw.square(x));
      const total = tw.device(TASKS[1], () => tw.sum(squares));
      return [total, ...TASKS.map((task) => tw.device(task, () => threads(pattern)))];
    });
    const [total, ...places] = await session.run(built, { feeds: { x: [3, 4], pattern: THREADS } });
    expect(total.item()).toBe(25);
    expect(places.map(taskOf)).toEqual([0, 1]);
  });

  test('keeps variables while the graph grows, and what it reads of them can be saved', async () => {
    const { session, graph, built } = await open(() => tw.device(TASKS[1], () => new tw.Variable(1)), {
      isolate: true,
    });
    await session.run([], { targets: [built.initializer] });
    const bump = tw.withGraph(graph, () => built.assignAdd(2));
    await session.run([bump]);
    const tripled = tw.withGraph(graph, () => tw.function((x) => tw.mul(x, 3))(built.read()));
    const [value] = await session.run([tripled]);
    await tw.saveCheckpoint(join(scratch, 'tripled'), { value });
    const restored = new tw.Variable(0);
    await tw.restoreCheckpoint(join(scratch, 'tripled'), { value: restored });
    expect(restored.item()).toBe(9);
  });

  test('shares variables with other sessions by name, unless it is isolated', async () => {
    const build = () => {
      const variable = new tw.Variable(7, { name: 'shared' });
      return { value: variable.read(), init: variable.initializer };
    };
    const [first, second, isolated] = [
      await open(build),
      await open(build),
      await open(build, { isolate: true }),
    ];
    await first.session.run([], { targets: [first.built.init] });
    await first.session.close();
    expect((await second.session.run([second.built.value]))[0].item()).toBe(7);
    await expectError(isolated.session.run([isolated.built.value]), 'FAILED_PRECONDITION', 'shared');
  });

  test('keeps apart variables that have no shared name, as a local session does', async () => {
    const { session, graph } = await open(() => {}, { isolate: true });
    const attrs = { dtype: 'float32', shape: [] };
    const handles = [1, 2].map(() => graph.createOp('VarHandleOp', [], { attrs }).outputs[0]);
    const variables = handles.map((handle) => tw.Variable.fromHandle(handle));
    await session.run(tw.withGraph(graph, () => variables.map((variable, i) => variable.assign(i + 1))));
    const values = await session.run(tw.withGraph(graph, () => variables.map((variable) => variable.read())));
    expect(values.map((value) => value.item())).toEqual([1, 2]);
  });

  test('carries every dtype to the other task and back, as scalars, matrices and empty tensors', async () => {
    const { session, built } = await open(() =>
      EVERY_DTYPE.map((dtype) => {
        const x = tw.placeholder(dtype);
        return { x, y: tw.device(TASKS[1], () => tw.identity(x)) };
      }),
    );
    for (const shape of [[], [2, 3], [0, 2]]) {
      const sent = EVERY_DTYPE.map((dtype) => sampleOf(dtype, shape));
      const feeds = new Map(built.map(({ x }, i) => [x, sent[i]]));
      const received = await session.run(
        built.map(({ y }) => y),
        { feeds },
      );
      const describe = (value: tw.Tensor) => [value.dtype, value.dims, value.bytes()];
      expect(received.map(describe)).toEqual(sent.map(describe));
    }
  });

  test('takes a 200 MB tensor to the other task and back', async () => {
    const { session, built } = await open(() =>
      tw.device(TASKS[1], () => tw.neg(tw.placeholder('int32', [null], 'x'))),
    );
    const values = new Int32Array(50_000_000);
    const expected = new Int32Array(values.length);
    for (let i = 0; i < values.length; i++) {
      values[i] = i;
      expected[i] = -i;
    }
    const [result] = await session.run([built], { feeds: { x: tw.tensor(values) } });
    expect(result.dims).toEqual([values.length]);
    expect(Buffer.from(expected.buffer).equals(result.bytes() as Uint8Array)).toBe(true);
  }, 120_000);

  test("gives TensorFlow's status as the code of the error, and goes on working", async () => {
    const { session, graph, built } = await open(() => tw.reshape(tw.placeholder('float32', null, 'x'), [2]));
    await expectError(session.run([built], { feeds: { x: [1, 2, 3] } }), 'INVALID_ARGUMENT', /3 values/);
    await expectError(session.run([built]), 'INVALID_ARGUMENT', /must feed a value/);
    const lost = tw.withGraph(graph, () => tw.device('/job:worker/task:7', () => tw.neg(built)));
    await expectError(session.run([lost], { feeds: { x: [1, 2] } }), 'INVALID_ARGUMENT', /task:7/);
    const negated = tw.withGraph(graph, () => tw.neg(built));
    expect((await session.run([negated], { feeds: { x: [1, 2] } }))[0].array()).toEqual([-1, -2]);
  });

  test('moves an op off a device that is absent, with allowSoftPlacement', async () => {
    const { session, built } = await open(() => tw.device('/device:GPU:3', () => tw.neg(2)), {
      allowSoftPlacement: true,
    });
    expect((await session.run([built]))[0].item()).toBe(-2);
  });

  test('ends a step at its deadline or signal', async () => {
    const { session, built } = await open(() => endlessStep(TASKS[1]), { isolate: true });
    await session.run([], { targets: [built.init] });
    await expectError(session.run([built.item], { timeoutMs: 300 }), 'DEADLINE_EXCEEDED', /300 ms/);
    await expectError(
      session.run([built.item], { signal: AbortSignal.timeout(300) }),
      'CANCELLED',
      /aborted/,
    );
    expect((await session.run([built.hasStarted]))[0].dtype).toBe('bool');
  });
});

describe('a traced function', () => {
  test('places its ops on both tasks, also within branches and loops', async () => {
    const remote = (await openCluster()).function((pattern: tw.Tensor, count: tw.Tensor) => {
      const on = (task: string) => () => tw.device(task, () => threads(pattern));
      const [, looped] = tw.whileLoop(
        (i) => tw.less(i, count),
        (i) => [tw.add(i, 1), on(TASKS[1])()],
        [tw.scalar(0, 'int32'), on(TASKS[0])()],
      );
      return [
        on(TASKS[0])(),
        on(TASKS[1])(),
        tw.cond(tw.greater(count, 0), on(TASKS[1]), on(TASKS[0])),
        looped,
      ];
    });
    expect((await remote(THREADS, tw.scalar(2, 'int32'))).map(taskOf)).toEqual([0, 1, 1, 1]);
    expect((await remote(THREADS, tw.scalar(0, 'int32'))).map(taskOf)).toEqual([0, 1, 0, 0]);
  });

  test('has its variables on their own tasks', async () => {
    const variables = TASKS.map((task) => tw.device(task, () => new tw.Variable(0)));
    // A handle prints the device that it belongs to.
    const where = (await openCluster()).function(() =>
      variables.map(({ handle }) => tw.executeOp('StringFormat', [handle], { template: '%s' })[0]),
    );
    expect((await where()).map((text) => /task:(\d)/.exec(text.item() as string)?.[1])).toEqual(['0', '1']);
  });

  test('keeps its variables on the cluster between calls, to be read back and saved', async () => {
    const cluster = await openCluster();
    const total = tw.device(TASKS[1], () => new tw.Variable([0, 0], { name: 'total' }));
    const add = cluster.function((x: tw.Tensor) => void total.assignAdd(x));
    await Promise.all([1, 2, 3].map((i) => add(tw.tensor([i, -i]))));
    expect(total.array()).toEqual([0, 0]);
    await cluster.pull();
    await tw.saveCheckpoint(join(scratch, 'total'), { total });
    const restored = new tw.Variable([0, 0]);
    await tw.restoreCheckpoint(join(scratch, 'total'), { total: restored });
    expect(restored.array()).toEqual([6, -6]);
  });

  test('takes variables as arguments, and sees a local assignment', async () => {
    const double = (await openCluster()).function((variable: tw.Variable) => variable.assignAdd(variable));
    const [a, b] = [new tw.Variable(1), new tw.Variable(10)];
    expect([await double(a), await double(b), await double(a)].map((x) => x.item())).toEqual([2, 20, 4]);
    a.assign(50);
    expect((await double(a)).item()).toBe(100);
  });

  test('that TensorFlow refuses does not stop the others', async () => {
    const cluster = await openCluster();
    await expectError(
      cluster.function(tw.neg, { device: '/job:absent' })(tw.scalar(1)),
      'INVALID_ARGUMENT',
      /absent/,
    );
    const unknownToTensorFlow = (x: tw.Tensor) => tw.executeOp('Prelu', [x, x])[0];
    await expectError(cluster.function(unknownToTensorFlow)(tw.scalar(1)), 'NOT_FOUND', /Prelu/);
    expect((await cluster.function(tw.neg)(tw.scalar(1))).item()).toBe(-1);
  });

  test('is spread over both workers by map, in order, with the weights as last trained', async () => {
    const cluster = await openCluster();
    const scale = tw.device(TASKS[0], () => new tw.Variable(1));
    const apply = ({ x, pattern }: Record<string, tw.Tensor>) => ({
      y: tw.mul(x, scale),
      place: threads(pattern),
    });
    const batches = [1, 2, 3, 4, 5, 6].map((x) => ({ x: tw.scalar(x), pattern: THREADS }));
    for (const factor of [2, 3]) {
      await cluster.function(() => scale.assignAdd(1))();
      const results = await collect(cluster.map(apply, batches));
      expect(results.map(({ y }) => y.item())).toEqual([1, 2, 3, 4, 5, 6].map((x) => x * factor));
      expect(new Set(results.map(({ place }) => taskOf(place)))).toEqual(new Set([0, 1]));
    }
  });

  test('that writes a variable has one copy of it under map', async () => {
    const cluster = await openCluster();
    const total = new tw.Variable(0);
    await collect(
      cluster.map(
        (x: tw.Tensor) => total.assignAdd(x),
        [1, 2, 3, 4].map((x) => tw.scalar(x)),
      ),
    );
    await cluster.pull([total]);
    expect(total.item()).toBe(10);
  });
});

describe('a loaded model', () => {
  test('of digits gives the local numbers, in one call and spread over the workers', async () => {
    const classify = (await tw.loadModel(inRepo('examples/digits/model'))).signatures.serving_default;
    const { images } = loadDigits('held-out');
    const expected = classify({ image: images }).output_0.array();
    const cluster = await openCluster();
    expectClose((await cluster.function(classify)({ image: images })).output_0, expected);
    const count = images.dims[0];
    const results = await collect(cluster.map(classify, tw.split(images, [100, 7, 50, count - 157])));
    expectClose(tw.concat(results.map(({ output_0 }) => output_0)), expected);
  });

  test.each(['affine', 'loop', 'vocabulary', 'keras', 'session'])(
    '%s gives its answers on each worker',
    async (name) => {
      const { signature, inputs, outputs } = answers[name];
      const { signatures } = await tw.loadModel(fixture(name));
      for await (const results of (await openCluster()).map(signatures[signature], [inputs, inputs])) {
        for (const [key, expected] of Object.entries(outputs)) expectClose(results[key], expected);
      }
      expect.assertions(2 * Object.keys(outputs).length);
    },
  );

  test('runs TensorFlow 1 loops, tables, and sparse and ragged values', async () => {
    const cluster = await openCluster();
    const { halve, lookup, double } = (await tw.loadModel(fixture('session'))).signatures;
    const { inputs } = answers.session;
    expectClose((await cluster.function(halve)(inputs)).y, halve(inputs).y.array());
    expect((await cluster.function(lookup)(['red', 'mauve'])).ids.array()).toEqual(
      lookup(['red', 'mauve']).ids.array(),
    );
    const ragged = tw.RaggedTensor.fromRowSplits([1, 2, 3], [0, 1, 3]);
    const doubled = await cluster.function(double)({
      ragged,
      sparse: { indices: [[1]], values: [4], denseShape: [3] },
    });
    expect([doubled.ragged.flatValues.array(), doubled.sparse.values.array()]).toEqual([[2, 4, 6], [8]]);
  });

  test('runs from a frozen graph and from TensorFlow.js files', async () => {
    const cluster = await openCluster();
    const frozen = await tw.loadModel(fixture('frozen/graph.pb'));
    const [y] = await cluster.function(frozen)(['y:0'], { feeds: { x: answers.session.inputs.x } });
    expectClose(y, answers.session.outputs.y);
    const { signatures } = await tw.loadModel(denseModel());
    expectClose(
      (await cluster.function(signatures.serving_default)(DENSE_ANSWER.inputs)).scores,
      DENSE_ANSWER.scores,
    );
  });

  test('runs whatever devices it was saved with', async () => {
    const { inputs, outputs } = answers.affine;
    const files = edited('affine', ({ graphDef }) => {
      const nodes = graphDef.node.concat(graphDef.library.function.flatMap(({ nodeDef }) => nodeDef));
      for (const node of nodes) node.device = '/job:localhost/replica:0/task:0/device:GPU:0';
    });
    const { signatures } = await tw.loadModel(files);
    expectClose((await (await openCluster()).function(signatures.serving_default)(inputs)).y, outputs.y);
  });

  test('is saved with the variables and tables that calls left on the cluster', async () => {
    const cluster = await openCluster();
    const [affine, vocabulary] = await Promise.all(
      ['affine', 'vocabulary'].map((name) => tw.loadModel(fixture(name))),
    );
    await cluster.function(affine.signatures.count)({ by: 5 });
    await cluster.function(vocabulary.signatures.note)({ word: 'blue', value: 9 });
    await cluster.pull();
    await tw.saveModel(join(scratch, 'affine'), affine);
    expect((await tw.loadModel(join(scratch, 'affine'))).signatures.count({ by: 1 }).calls.item()).toBe(6n);
    expect(vocabulary.signatures.serving_default(['blue', 'red']).notes.array()).toEqual([9n, 7n]);
  });
});

test('tensorweave run MODEL --target gives the outputs of the model', async () => {
  const { inputs, outputs } = answers.vocabulary;
  const command = [inRepo('packages/tensorweave/dist/bin.js'), 'run', fixture('vocabulary'), '--json'];
  const input = ['--input', `words=${JSON.stringify(inputs.words)}`];
  const { stdout } = await runNode(...command, ...input, '--target', servers.targets[1]);
  expectClose(tw.tensor(JSON.parse(stdout).y), outputs.y);
  await expect(runNode(...command, ...input, '--target', servers.addresses[1])).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('grpc://host:port'),
  });
});

test('examples/cluster trains on both tasks, and its losses match local training', async () => {
  const { stdout } = await runNode(
    inRepo('examples/cluster/train.js'),
    servers.targets[0],
    join(scratch, 'digits'),
  );
  expect(Number(/difference in loss: (\S+)/.exec(stdout)?.[1])).toBeLessThan(1e-4);
  expect(Number(/accuracy: ([\d.]+)/.exec(stdout)?.[1])).toBeGreaterThan(85);
}, 120_000);

test('a worker that falls silent is an error at the deadline, and the session works once it answers', async () => {
  const { session, built } = await open(() =>
    tw.device(TASKS[1], () => tw.neg(tw.placeholder('float32', [], 'x'))),
  );
  const run = (timeoutMs?: number) => session.run([built], { feeds: { x: 1 }, timeoutMs });
  await run();
  process.kill(servers.pidOf(1), 'SIGSTOP');
  try {
    await expectError(run(500), 'DEADLINE_EXCEEDED', /not sent again/);
  } finally {
    process.kill(servers.pidOf(1), 'SIGCONT');
  }
  expect((await run())[0].item()).toBe(-1);
});

describe.each([
  ['another worker', 1],
  ['the task that the session is connected to', 0],
])('killing %s', (_, task) => {
  test('mid-step gives a clear error, and a new session works once it is back', async () => {
    const { session, built } = await open(() => endlessStep(TASKS[task]), { isolate: true });
    await session.run([], { targets: [built.init] });
    const step = session.run([built.item], { timeoutMs: 60_000 });
    const failure = expectError(
      step,
      'UNAVAILABLE',
      task === 1 ? /task:1.*not sent again/s : /127\.0\.0\.1.*not sent again/s,
    );
    await expect
      .poll(async () => (await session.run([built.hasStarted]))[0].item(), { timeout: 30_000 })
      .toBe(true);
    await servers.kill(task);
    await failure;

    const whileDown = RemoteSession.connect(servers.targets[0], new tw.Graph(), { timeoutMs: 1000 });
    if (task === 1) await expectError(whileDown, 'DEADLINE_EXCEEDED', /every task of the cluster is up/);
    else await expectError(whileDown, 'UNAVAILABLE', /ECONNREFUSED/);

    await servers.restart(task);
    await expect(session.run([built.hasStarted])).rejects.toThrow(/connect a new session/);
    const again = await open(() =>
      tw.addN(
        TASKS.map((device) =>
          tw.device(device, () => tw.neg(tw.placeholder('float32', [], `x${device.at(-1)}`))),
        ),
      ),
    );
    expect((await again.session.run([again.built], { feeds: { x0: 1, x1: 2 } }))[0].item()).toBe(-3);
  }, 240_000);
});
