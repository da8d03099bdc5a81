import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Cluster } from '../src/index.js';
import { failure, MockMaster, never } from './mock-master.js';

async function open() {
  const mock = await MockMaster.start();
  const cluster = await Cluster.connect(mock.target);
  onTestFinished(() => cluster.close());
  const devicesOf = (type: string) =>
    mock.graph.operations.filter((op) => op.type === type).map((op) => op.device);
  const uploads = () =>
    mock.requests('RunStep').filter(({ feed }) => feed[0]?.name.startsWith('content')).length;
  return { mock, cluster, devicesOf, uploads };
}

async function items(results: AsyncIterable<Tensor>): Promise<unknown[]> {
  const all = [];
  for await (const result of results) all.push(result.item());
  return all;
}

describe('a function on a cluster', () => {
  test('may be plain, traced or concrete, and keeps the structure of its arguments and result', async () => {
    const { cluster } = await open();
    const plain = ({ a, b }) => ({ sum: tw.add(a, b), rest: [tw.neg(a), 'label'] });
    const args = { a: tensor(1), b: tensor(2) };
    for (const fn of [plain, tw.traced(plain), tw.traced(plain).getConcreteFunction(args)]) {
      const { sum, rest } = await cluster.function(fn)(args);
      expect([sum.item(), rest[0].item(), rest[1]]).toEqual([3, -1, 'label']);
    }
  });

  test('costs one request for each call after the first', async () => {
    const { mock, cluster } = await open();
    const w = new tw.Variable(2);
    const scale = tw.traced((x) => tw.mul(x, w), { inputSignature: [tensorSpec([null])] });
    await cluster.function(scale)([1]);
    const before = mock.methods.length;
    expect((await cluster.function(scale)([1, 2, 3])).array()).toEqual([2, 4, 6]);
    expect(mock.methods.slice(before)).toEqual(['RunStep']);
  });

  test('does once what its first trace does once', async () => {
    const { cluster } = await open();
    let count: tw.Variable;
    const next = cluster.function(() => {
      if (!count) {
        count = new tw.Variable(0);
        count.assign(10);
      }
      return count.assignAdd(1);
    });
    expect([(await next()).item(), (await next()).item()]).toEqual([11, 12]);
  });

  test('puts its variables on their own devices, or else on its own', async () => {
    const { cluster, devicesOf } = await open();
    const [placed, free] = [tw.device('/job:ps/task:0', () => new tw.Variable(1)), new tw.Variable(2)];
    await cluster.function(() => tw.add(placed, free), { device: '/job:worker/task:1' })();
    expect(devicesOf('VarHandleOp')).toEqual(['/job:ps/task:0', '/job:worker/task:1']);
    expect(devicesOf('StatefulPartitionedCall')).toEqual(['/job:worker/task:1']);
  });

  test('has its arguments on its device, where a loop over them then runs', async () => {
    const { cluster, devicesOf } = await open();
    await cluster.function(tw.neg, { device: '/job:worker/task:1' })(tensor(1));
    expect(devicesOf('Placeholder')).toEqual(['/job:worker/task:1']);
  });

  test('has one deadline for sending its variables and running', async () => {
    const { mock, cluster } = await open();
    const w = new tw.Variable(2);
    mock.overrides.RunStep = never;
    const late = failure('DEADLINE_EXCEEDED', 'limit of 50 ms');
    await expect(cluster.function(() => w.read(), { timeoutMs: 50 })()).rejects.toMatchObject(late);
    await expect(cluster.function(tw.neg, { timeoutMs: 50 })(tensor(1))).rejects.toMatchObject(late);
  });

  test('cannot be something else, nor take an iterator', async () => {
    const { cluster } = await open();
    expect(() => cluster.function(undefined)).toThrow('expected a function');
    const iterator = tw.Dataset.fromTensorSlices(tensor([1]))[Symbol.iterator]();
    await expect(cluster.function((_) => tensor(1))(iterator)).rejects.toMatchObject(
      failure('UNIMPLEMENTED', 'iterator'),
    );
  });
});

describe('variables', () => {
  test('are sent once, stay on the cluster between calls, and can be read back', async () => {
    const { cluster, uploads } = await open();
    const [a, b] = [new tw.Variable(0, { name: 'same name' }), new tw.Variable(10, { name: 'same name' })];
    const bump = cluster.function(() => void [a.assignAdd(1), b.assignAdd(1)]);
    await Promise.all([bump(), bump(), bump()]);
    expect([a.item(), b.item()]).toEqual([0, 10]);
    await cluster.pull([a, new tw.Variable(0)]);
    expect([a.item(), b.item()]).toEqual([3, 10]);
    await bump();
    await cluster.pull();
    expect([a.item(), b.item(), uploads()]).toEqual([4, 14, 1]);
  });

  test('are sent again after a local assignment, which a pull does not undo', async () => {
    const { mock, cluster } = await open();
    const w = new tw.Variable(0);
    const bump = cluster.function(() => w.assignAdd(1));
    await bump();
    w.assign(5);
    expect((await bump()).item()).toBe(6);
    mock.overrides.RunStep = () => void w.assign(20);
    await cluster.pull();
    expect(w.item()).toBe(20);
  });

  test('are sent again when they are assigned the very tensor that was sent', async () => {
    const { cluster } = await open();
    const zero = tensor(0);
    const total = new tw.Variable(zero);
    const bump = cluster.function(() => total.assignAdd(1));
    await bump();
    total.assign(zero);
    expect((await bump()).item()).toBe(1);
  });

  test('keep their values on the cluster when local calls only read them', async () => {
    const { cluster } = await open();
    const total = new tw.Variable(0);
    const bump = cluster.function(() => total.assignAdd(1));
    await bump();
    const value = tw.traced(() => tw.add(total, total))();
    expect([value.item(), (await bump()).item()]).toEqual([0, 2]);
  });

  test('that could not be sent stop the call, and go with the next', async () => {
    const { mock, cluster } = await open();
    const w = new tw.Variable(1);
    const bump = cluster.function(() => w.assignAdd(1));
    mock.overrides.RunStep = () => Promise.reject({ code: 8, details: 'out of memory' });
    await expect(bump()).rejects.toMatchObject(failure('RESOURCE_EXHAUSTED', 'did not start.*out of memory'));
    mock.overrides.RunStep = undefined;
    expect((await bump()).item()).toBe(2);
  });

  test('are pulled from an array only', async () => {
    const { cluster } = await open();
    await expect(cluster.pull(new tw.Variable(1))).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', 'array of variables'),
    );
  });
});

describe('map', () => {
  const batches = [1, 2, 3, 4].map((x) => tensor(x));
  const WORKERS = [0, 1].map((task) => `/job:worker/replica:0/task:${task}`);

  test('spreads batches over the job named worker, or over the devices given', async () => {
    const { mock, cluster, devicesOf } = await open();
    mock.tasks.push('/job:ps/replica:0/task:0');
    expect(await items(cluster.map(tw.neg, batches))).toEqual([-1, -2, -3, -4]);
    await items(cluster.map(tw.neg, batches, { devices: ['/job:ps'] }));
    expect(devicesOf('StatefulPartitionedCall')).toEqual([...WORKERS, '/job:ps']);
    await expect(items(cluster.map(tw.neg, batches, { devices: [] }))).rejects.toMatchObject(
      failure('INVALID_ARGUMENT', 'devices'),
    );
  });

  test('gives each worker a replica of what is only read, and keeps it up to date', async () => {
    const { cluster, devicesOf, uploads } = await open();
    const w = new tw.Variable(2);
    const scale = (x) => tw.mul(x, w);
    expect(await items(cluster.map(scale, batches))).toEqual([2, 4, 6, 8]);
    await cluster.function(() => w.assignAdd(1))();
    expect(await items(cluster.map(scale, batches))).toEqual([3, 6, 9, 12]);
    w.assign(1);
    expect(await items(cluster.map(scale, batches))).toEqual([1, 2, 3, 4]);
    expect([devicesOf('VarHandleOp'), uploads()]).toEqual([WORKERS, 2]);
  });

  test('has one copy of a variable that is written, however deep in the function', async () => {
    const { cluster, devicesOf } = await open();
    const total = new tw.Variable(0);
    const add = tw.traced((x) =>
      tw.cond(
        tw.greater(x, 0),
        () => total.assignAdd(x),
        () => x,
      ),
    );
    await items(cluster.map((x) => add(x), batches));
    await cluster.pull();
    expect([total.item(), devicesOf('VarHandleOp').length]).toEqual([10, 1]);
  });
});
