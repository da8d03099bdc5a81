import { setTimeout as sleep } from 'node:timers/promises';
import { Tensor } from '@tensorweave/tensor';
import { afterEach, expect, test, vi } from 'vitest';
import { WasmEngine } from '../src/index.js';
import { SLOTS } from '../src/threads/protocol.js';
import { missingFeature, threadSupport } from '../src/threads/spawn.js';
import { ints, run, sketch, weights } from './sketch.js';

const SAME = { strides: [1, 1, 1, 1], padding: 'SAME' };
const DIMS = [1, 61, 59, 19];

/** Has a step of each kind, on values whose sums depend on their order. */
const region = sketch((s) => {
  const y = s.op('Conv2D', [s.input(DIMS), weights(3, 3, 19, 19)], DIMS, SAME);
  const z = s.op('Softmax', [s.op('DepthwiseConv2dNative', [y, weights(3, 3, 19, 1)], DIMS, SAME)]);
  return [z, s.op('Sum', [y, ints([1])], [1, 59, 19])];
});
const inputs = [
  new Tensor(
    'float32',
    DIMS,
    new Float32Array(61 * 59 * 19).map((_, i) => Math.sin(i) / 9),
  ),
];
const bytesOf = (outputs) => Buffer.concat(outputs.map((output) => output.bytes()));

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test.each([2, 3])('workers take part, and %i threads give the same bits as one', async (threads) => {
  const expected = bytesOf(run(region, inputs, 1));
  const compiled = new WasmEngine({ threads }).compile(region);
  const notify = vi.spyOn(Atomics, 'notify');
  // The first runs finish before any worker has started.
  for (let helped = 0; helped < 5; await sleep(1)) {
    expect(bytesOf(compiled.run(inputs)).equals(expected)).toBe(true);
    const [control] = notify.mock.lastCall;
    if (control[SLOTS.done] > 0) helped++;
    expect(control[SLOTS.busy]).toBe(0);
  }
});

test.each([1, 2])('a deadline ends a run on %i thread(s) midway, and the next run is right', (threads) => {
  let checksLeft = 3;
  const checkDeadline = () => {
    if (checksLeft-- === 0) throw new Error('too late');
  };
  const compiled = new WasmEngine({ threads, checkDeadline }).compile(region);
  expect(() => compiled.run(inputs)).toThrow('too late');
  expect(bytesOf(compiled.run(inputs)).equals(bytesOf(run(region, inputs, 1)))).toBe(true);
});

test('the deadline is checked before each job, even one whose chunks all go to workers', async () => {
  const checkDeadline = vi.fn();
  const compiled = new WasmEngine({ threads: 2, checkDeadline }).compile(region);
  const notify = vi.spyOn(Atomics, 'notify');
  do {
    await sleep(1);
    compiled.run(inputs);
  } while (notify.mock.lastCall[0][SLOTS.done] === 0);

  // Stalls the calling thread after it has published a job, as a busy machine may.
  notify.mockRestore();
  const wake = Atomics.notify;
  vi.spyOn(Atomics, 'notify').mockImplementation((control, slot) => {
    wake(control, slot);
    for (let naps = 0; naps < 500 && Atomics.load(control, SLOTS.claim) & 0xff; naps++)
      Atomics.wait(control, SLOTS.failed, 0, 1);
  });
  checkDeadline.mockClear();
  compiled.run(inputs);
  expect(checkDeadline.mock.calls.length).toBeGreaterThanOrEqual(4);
});

test('an input that is a view at an odd offset reaches shared memory whole', () => {
  const [{ values }] = inputs;
  const shifted = new Float32Array(values.length + 1).subarray(1);
  shifted.set(values);
  expect(
    bytesOf(run(region, [new Tensor('float32', DIMS, shifted)], 2)).equals(bytesOf(run(region, inputs, 1))),
  ).toBe(true);
});

test('where threads cannot be had, it runs on one, and says why only if more were asked for', () => {
  const support = threadSupport();
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const expected = run(region, inputs, 1);
  support.obstacle = 'this is a test';
  try {
    expect(new WasmEngine().compile(region).run(inputs)).toEqual(expected);
    expect(warn).not.toHaveBeenCalled();
    expect([run(region, inputs, 2), run(region, inputs, 2)]).toEqual([expected, expected]);
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/one thread.*this is a test/)]]);
  } finally {
    support.obstacle = undefined;
  }
});

test('a page is told what threads need', () => {
  expect(missingFeature()).toBeUndefined();
  vi.spyOn(Atomics, 'wait').mockImplementation(() => {
    throw new TypeError('Atomics.wait cannot be called in this context');
  });
  expect(missingFeature()).toMatch('call from a worker');
  vi.stubGlobal('SharedArrayBuffer', undefined);
  expect(missingFeature()).toMatch('cross-origin isolated');
});

test.each([0, -1, 1.5, Number.NaN])('%d threads are refused', (threads) => {
  expect(() => new WasmEngine({ threads })).toThrow('threads must be a positive integer');
});
