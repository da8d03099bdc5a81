// The place itself, with work so small that it stays on the host. The device here can do nothing.
import { Graph } from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import { add, cond, greater, less, mul, Variable, whileLoop, withGraph } from '@tensorweave/unified-api';
import { expect, test } from 'vitest';
import { WebGpu } from '../src/index.js';

function openIdle() {
  const limits = new Proxy({}, { get: () => 2 ** 20 });
  const device = { limits, features: new Set(), lost: new Promise(() => {}), destroy() {} };
  return WebGpu.open({
    gpu: { requestAdapter: async () => ({ ...device, requestDevice: async () => device }) },
  });
}

const refusing = async () => {
  throw new Error('out of handles');
};

test.each([
  [{ gpu: { requestAdapter: async () => null } }, 'UNAVAILABLE', 'there is no adapter'],
  [{ gpu: { requestAdapter: refusing } }, 'UNAVAILABLE', 'out of handles'],
  [{ gpu: {} }, 'INVALID_ARGUMENT', 'gpu must be a navigator.gpu'],
  [{ gpus: [] }, 'INVALID_ARGUMENT', 'are { gpu, compile, kernels }'],
  [{ compile: 'never' }, 'INVALID_ARGUMENT', "compile must be 'auto' or 'always'"],
])('open(%j) fails', async (options, code, text) => {
  await expect(WebGpu.open(options)).rejects.toMatchObject({ code, message: expect.stringContaining(text) });
});

test('calls and local assignments keep their order, and only pull changes a local variable', async () => {
  const gpu = await openIdle();
  const total = new Variable(1);
  const double = gpu.function(() => total.assign(mul(total, 2)));
  const calls = [double(), double()];
  total.assign(10);
  calls.push(double());
  expect((await Promise.all(calls)).map((result) => result.item())).toEqual([2, 4, 20]);
  expect(total.read().item()).toBe(10);
  await gpu.pull();
  expect(total.read().item()).toBe(20);

  await double();
  total.assign(7);
  await gpu.pull([total]);
  expect([total.read().item(), (await double()).item()]).toEqual([7, 14]);
});

test('loops and branches run', async () => {
  const grow = (await openIdle()).function((start) =>
    whileLoop(
      (x) => less(x, 50),
      (x) => [
        cond(
          greater(x, 4),
          () => mul(x, 3),
          () => add(x, 1),
        ),
      ],
      [start],
    ),
  );
  expect((await grow(tensor(1)))[0].item()).toBe(135);
});

test('a call that is ended changes no variable, and a closed place takes no more', async () => {
  const gpu = await openIdle();
  const count = new Variable(0);
  const endless = () =>
    whileLoop(
      (x) => greater(x, -1),
      () => [count.assignAdd(1)],
      [tensor(0)],
    );
  await expect(gpu.function(endless, { timeoutMs: 20 })()).rejects.toMatchObject({
    code: 'DEADLINE_EXCEEDED',
  });
  await expect(gpu.function(endless, { signal: AbortSignal.timeout(20) })()).rejects.toMatchObject({
    code: 'CANCELLED',
  });
  expect((await gpu.function(() => count.read())()).item()).toBe(0);

  const inFlight = expect(gpu.function(endless)()).rejects.toMatchObject({ code: 'CANCELLED' });
  await gpu.close();
  await inFlight;
  await expect(gpu.function(endless)()).rejects.toMatchObject({ code: 'FAILED_PRECONDITION' });
});

test('a session takes its feeds at the call, shares no variable, and cannot run once disposed', async () => {
  const graph = new Graph();
  const [x] = graph.createOp('Placeholder', [], { name: 'x', attrs: { dtype: 'float32' } }).outputs;
  const [y, own] = withGraph(graph, () => [add(x, 1), new Variable(1)]);
  const session = (await openIdle()).session(graph);
  const data = Float32Array.of(1);
  const runs = [1, 2].map(() => session.run([y], { feeds: { 'x:0': data } }));
  data[0] = 100;
  expect((await Promise.all(runs)).map(([result]) => result.item())).toEqual([2, 2]);
  await expect(session.run([own.handle])).rejects.toThrow('cannot enter or leave a session on a GPU');
  session.dispose();
  await expect(session.run([y])).rejects.toMatchObject({ code: 'FAILED_PRECONDITION' });
});
