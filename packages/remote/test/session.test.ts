import { createFunction, Graph } from '@tensorweave/graph-core';
import { int64ToBigInt, int64ToNumber } from '@tensorweave/protos';
import { ERROR_CODES, Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, onTestFinished, test } from 'vitest';
import { type ConnectOptions, RemoteSession } from '../src/index.js';
import { failure, MockMaster, never } from './mock-master.js';
import { EVERY_DTYPE, sampleOf } from './samples.js';

/** A session on `y = -x`. */
async function open(options?: ConnectOptions) {
  const mock = await MockMaster.start();
  const graph = new Graph();
  const x = tw.withGraph(graph, () => tw.placeholder('float32', null, 'x'));
  const [y] = graph.createOp('Neg', [x], { name: 'y' }).outputs;
  const session = await RemoteSession.connect(mock.target, graph, options);
  onTestFinished(() => session.close());
  const negate = (options = {}) => session.run([y], { feeds: { x: 1 }, ...options });
  return { mock, graph, session, x, y, negate };
}

const namesSent = (mock: MockMaster): string[][] =>
  mock.requests('ExtendSession').map(({ graphDef }) => graphDef.node.map(({ name }) => name));

describe('run', () => {
  test('takes feeds, fetches and targets, as names or as objects', async () => {
    const { graph, session, x, y } = await open();
    const counter = tw.withGraph(graph, () => new tw.Variable(5));
    expect(await session.run([], { targets: [counter.initializer] })).toEqual([]);
    const count = tw.withGraph(graph, () => counter.read());
    const values = await session.run(['y:0', count, y, 'x'], { feeds: new Map([[x, [1, 2]]]) });
    expect(values.map((value) => value.array())).toEqual([[-1, -2], 5, [-1, -2], [1, 2]]);
  });

  test('asks for no tensor twice, for none that is fed, and not at all for nothing', async () => {
    const { mock, session } = await open();
    await session.run(['y', 'y:0', 'x'], { feeds: { x: 1 } });
    await session.run(['x'], { feeds: { x: 1 } });
    await session.run([]);
    expect(mock.requests('RunStep').map(({ fetch }) => fetch)).toEqual([['y:0']]);
  });

  test.each(EVERY_DTYPE)('carries %s', async (dtype) => {
    const { graph, session } = await open();
    const x = tw.withGraph(graph, () => tw.placeholder(dtype));
    const value = sampleOf(dtype, [2, 3]);
    const [result] = await session.run(graph.createOp('Identity', [x]).outputs, {
      feeds: { [x.name]: value },
    });
    expect([result.dtype, result.dims, result.bytes()]).toEqual([dtype, [2, 3], value.bytes()]);
  });

  test("carries tensors beyond gRPC's default of 4 MiB", async () => {
    const { negate } = await open();
    const [{ values }] = await negate({ feeds: { x: tensor(new Float32Array(3e6).fill(2)) } });
    expect([values.length, values.at(-1)]).toEqual([3e6, -2]);
  });

  test('carries large and small feeds together, and refuses 2 GiB before it sends or copies them', async () => {
    const { mock, graph, session } = await open();
    const inputs = tw.withGraph(graph, () => Array.from({ length: 32 }, () => tw.placeholder('uint8')));
    const values = [2 ** 16, 3, 2 ** 21 - 1].map((size) => sampleOf('uint8', [size]));
    const copies = graph.createOp('IdentityN', inputs.slice(0, values.length)).outputs;
    const results = await session.run(copies, {
      feeds: new Map(values.map((value, i) => [inputs[i], value])),
    });
    expect(results.map((result, i) => Buffer.compare(result.bytes(), values[i].bytes()))).toEqual([0, 0, 0]);

    const part = new Tensor('uint8', [2 ** 26], new Uint8Array(2 ** 26));
    const feeds = new Map(inputs.map((input) => [input, part]));
    await expect(session.run(copies, { feeds })).rejects.toMatchObject(
      failure('RESOURCE_EXHAUSTED', '2 GiB'),
    );
    expect(mock.requests('RunStep')).toHaveLength(1);
  });

  test('refuses bad requests before it sends them', async () => {
    const { mock, graph, session, negate } = await open();
    const { handle } = tw.withGraph(graph, () => new tw.Variable(1));
    await expect(session.run(['z:0'])).rejects.toMatchObject(failure('NOT_FOUND', 'z:0'));
    await expect(session.run('y:0')).rejects.toMatchObject(failure('INVALID_ARGUMENT', 'must be an array'));
    await expect(session.run([handle])).rejects.toMatchObject(failure('UNIMPLEMENTED', 'resource tensor'));
    await expect(negate({ feeds: { x: tensor(1n) } })).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', 'got int64'),
    );
    await expect(negate({ timeoutMs: 0 })).rejects.toMatchObject(failure('INVALID_ARGUMENT', 'timeoutMs'));
    await expect(negate({ signal: {} })).rejects.toMatchObject(failure('INVALID_ARGUMENT', 'AbortSignal'));
    expect(mock.methods).toEqual(['CreateSession']);
  });

  test('reports a response that is damaged or lacks a fetch', async () => {
    const { mock, negate } = await open();
    mock.overrides.RunStep = () => Buffer.from([0x0a, 0x7f]);
    await expect(negate()).rejects.toMatchObject(failure('DATA_LOSS', 'cannot read the response'));
    mock.overrides.RunStep = () => ({});
    await expect(negate()).rejects.toMatchObject(failure('INTERNAL', 'lacks "y:0"'));
  });
});

describe('a graph that grows between runs', () => {
  test('sends each op once, when a run first needs it', async () => {
    const { mock, graph, session, y, negate } = await open();
    const [z] = graph.createOp('Square', [y], { name: 'z' }).outputs;
    graph.createOp('Abs', [y], { name: 'unused' });
    await negate();
    for (const _ of [1, 2]) expect((await session.run([z], { feeds: { x: 3 } }))[0].item()).toBe(9);
    expect(namesSent(mock)).toEqual([['z']]);
  });

  test('is extended in turn by runs that overlap', async () => {
    const { mock, graph, session, y } = await open();
    const runs = ['Square', 'Abs', 'Sign'].map((type) =>
      session.run(graph.createOp(type, [y]).outputs, { feeds: { x: 3 } }),
    );
    expect((await Promise.all(runs)).map(([value]) => value.item())).toEqual([9, 3, -1]);
    expect(namesSent(mock)).toEqual([['Square'], ['Abs'], ['Sign']]);
  });

  test('sends the ops that an op is colocated with', async () => {
    const { mock, graph, session, y } = await open();
    graph.createOp('NoOp', [], { name: 'anchor' });
    await session.run(graph.createOp('Abs', [y], { attrs: { _class: ['loc:@anchor'] } }).outputs, {
      feeds: { x: 3 },
    });
    expect(namesSent(mock)).toEqual([['anchor', 'Abs']]);
  });

  test('sends each function once, with the devices of its ops', async () => {
    const { mock, graph, session, y } = await open();
    const double = tw.traced((value) => tw.device('/job:worker/task:1', () => tw.add(value, value)));
    for (const _ of [1, 2]) await session.run([tw.withGraph(graph, () => double(y))], { feeds: { x: 1 } });
    const [first, second] = mock.requests('ExtendSession').map(({ graphDef }) => graphDef.library.function);
    expect([first.length, second.length]).toEqual([1, 0]);
    expect(first[0].nodeDef.find(({ op }) => op === 'AddV2').device).toBe('/job:worker/task:1');
  });

  test('keeps its version when the caller gives up on an extension', async () => {
    const { mock, graph, session, y } = await open();
    const controller = new AbortController();
    mock.overrides.ExtendSession = () => void controller.abort();
    const run = (type: string, options = {}) =>
      session.run(graph.createOp(type, [y]).outputs, { feeds: { x: 3 }, ...options });
    await expect(run('Abs', { signal: controller.signal })).rejects.toMatchObject(
      failure('CANCELLED', /aborted$/),
    );
    expect((await run('Square'))[0].item()).toBe(9);
  });

  test('refuses an edit to an op or a function that was sent, and not a declared shape', async () => {
    const { graph, y, negate } = await open();
    y.setShape([]);
    await negate();
    y.op.setDevice('/job:worker/task:1');
    await expect(negate()).rejects.toMatchObject(failure('FAILED_PRECONDITION', 'Neg "y" was edited'));
    y.op.setDevice('');

    const body = new Graph();
    const constant = body.createOp('Const', [], { attrs: { value: tensor(1) } });
    graph.addFunction(createFunction('one', body, { outputs: constant.outputs }));
    await negate({ targets: [graph.createOp('one')] });
    constant.setAttr('value', tensor(2));
    await expect(negate()).rejects.toMatchObject(failure('FAILED_PRECONDITION', 'function "one" was edited'));
  });
});

test('listDevices gives the devices of every task, by name', async () => {
  const { session } = await open();
  expect(await session.listDevices()).toEqual(
    [0, 1].map((task) => ({
      name: `/job:worker/replica:0/task:${task}/device:CPU:0`,
      type: 'CPU',
      memoryLimit: 2 ** 33,
      description: '',
    })),
  );
});

describe('close', () => {
  test('cancels the calls in flight, frees the session once, and refuses later calls', async () => {
    const { mock, session, negate } = await open();
    mock.overrides.RunStep = () => session.close().then(never);
    await expect(negate()).rejects.toMatchObject(failure('CANCELLED'));
    await session[Symbol.asyncDispose]();
    await expect(negate()).rejects.toMatchObject(failure('FAILED_PRECONDITION', 'closed'));
    await expect(session.listDevices()).rejects.toMatchObject(failure('FAILED_PRECONDITION', 'closed'));
    expect(mock.requests('CloseSession').map(({ sessionHandle }) => sessionHandle)).toEqual(['mock']);
  });

  test('resolves when the cluster is gone', async () => {
    const { mock, session } = await open();
    mock.kill();
    await expect(session.close()).resolves.toBeUndefined();
  });
});

describe("TensorFlow's status", () => {
  test('comes back as our error with its code, from the body or from gRPC', async () => {
    const { mock, negate } = await open();
    for (const [index, code] of ERROR_CODES.entries()) {
      mock.overrides.RunStep = () => ({ statusCode: index + 1, statusErrorMessage: 'in the body' });
      await expect(negate()).rejects.toMatchObject(failure(code, 'in the body'));
      mock.overrides.RunStep = () => Promise.reject({ code: index + 1, details: 'in the trailers' });
      await expect(negate()).rejects.toMatchObject(failure(code, 'in the trailers'));
    }
  });
});

describe('deadlines and signals', () => {
  test('end a step that gets no answer, and cancel it on the server', async () => {
    const { mock, negate } = await open();
    const controller = new AbortController();
    const cancelled = new Promise((resolve) => {
      mock.overrides.RunStep = (_, __, call) => {
        call.on('cancelled', resolve);
        controller.abort('enough');
        return never();
      };
    });
    const error = await negate({ signal: controller.signal }).catch((thrown) => thrown);
    expect(error).toMatchObject({ ...failure('CANCELLED', 'not sent again'), cause: 'enough' });
    await cancelled;
    await expect(negate({ timeoutMs: 50 })).rejects.toMatchObject(
      failure('DEADLINE_EXCEEDED', 'limit of 50 ms'),
    );
  });

  test('send nothing if the signal is aborted already', async () => {
    const { mock, negate } = await open();
    await expect(negate({ signal: AbortSignal.abort() })).rejects.toMatchObject(failure('CANCELLED'));
    expect(mock.methods).toEqual(['CreateSession']);
  });

  test('give the cluster the time that is left, which by default is limited', async () => {
    const { mock, negate } = await open();
    for (const timeoutMs of [undefined, 30_000, Infinity]) await negate({ timeoutMs });
    const [usual, given, none] = mock
      .requests('RunStep')
      .map(({ options }) => int64ToNumber(options.timeoutInMs));
    expect([usual > 30_000 && usual <= 600_000, given > 0 && given <= 30_000, none]).toEqual([true, true, 0]);
  });

  test('hold for connecting, extending and listing too', async () => {
    const { mock, graph, session } = await open({ defaultTimeoutMs: 50 });
    Object.assign(mock.overrides, { CreateSession: never, ExtendSession: never, ListDevices: never });
    const late = failure('DEADLINE_EXCEEDED', '50 ms');
    await expect(RemoteSession.connect(mock.target, graph, { timeoutMs: 50 })).rejects.toMatchObject(late);
    await expect(session.run([], { targets: [graph.createOp('NoOp')] })).rejects.toMatchObject(late);
    await expect(session.listDevices()).rejects.toMatchObject(late);
  });
});

describe('a step that changes state is never silently sent twice', () => {
  test('even if the channel is told to retry', async () => {
    const retryPolicy = {
      maxAttempts: 3,
      initialBackoff: '0.001s',
      maxBackoff: '0.001s',
      backoffMultiplier: 1,
      retryableStatusCodes: ['UNAVAILABLE'],
    };
    const config = { loadBalancingConfig: [], methodConfig: [{ name: [{}], retryPolicy }] };
    const { mock, negate } = await open({
      channelOptions: { 'grpc.enable_retries': 1, 'grpc.service_config': JSON.stringify(config) },
    });
    mock.overrides.RunStep = () => Promise.reject({ code: 14, details: 'lost' });
    await expect(negate()).rejects.toMatchObject(failure('UNAVAILABLE', 'may have run.*not sent again'));
    expect(mock.requests('RunStep')).toHaveLength(1);
  });

  test('when the server dies mid-step', async () => {
    const { mock, negate } = await open();
    mock.overrides.RunStep = () => mock.kill() ?? never();
    await expect(negate()).rejects.toMatchObject(failure('UNAVAILABLE', 'not sent again'));
    expect(mock.requests('RunStep')).toHaveLength(1);
  });

  test('and each has an id by which TensorFlow would know a repeat', async () => {
    const { mock, negate } = await open();
    await Promise.all([negate(), negate(), negate()]);
    expect(
      new Set([0n, ...mock.requests('RunStep').map(({ requestId }) => int64ToBigInt(requestId))]).size,
    ).toBe(4);
  });
});
