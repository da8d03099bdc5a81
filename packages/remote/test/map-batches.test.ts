import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mapBatches } from '../src/index.js';
import { failure, never } from './mock-master.js';

async function collect<Item>(items: AsyncIterable<Item>, into: Item[] = []): Promise<Item[]> {
  for await (const item of items) into.push(item);
  return into;
}

async function after<Value>(turns: number, value: Value): Promise<Value> {
  for (let turn = 0; turn < turns; turn++) await nextTurn();
  return value;
}

/** Counts for ever, and notes when it is closed. */
function counter() {
  const state = { taken: 0, isClosed: false };
  function* count() {
    try {
      for (;;) yield state.taken++;
    } finally {
      state.isClosed = true;
    }
  }
  return { state, source: count() };
}

test('results come in order, with a bounded number in flight, however long each takes', async () => {
  const cases = [
    fc.array(fc.nat(5), { maxLength: 20 }),
    fc.integer({ min: 1, max: 3 }),
    fc.integer({ min: 1, max: 6 }),
  ];
  const property = fc.asyncProperty(...cases, async (delays, workerCount, maxInFlight) => {
    const results: number[] = [];
    let most = 0;
    const worker = (index: number) => {
      most = Math.max(most, index + 1 - results.length);
      return after(delays[index], index);
    };
    await collect(mapBatches(Array(workerCount).fill(worker), delays.keys(), { maxInFlight }), results);
    expect(results).toEqual([...delays.keys()]);
    expect(most).toBeLessThanOrEqual(maxInFlight);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('two batches for each worker start at once, and no more until a result is taken', async () => {
  const { state, source } = counter();
  const started = { a: [], b: [] };
  const workers = Object.values(started).map((log) => (batch) => after(2, log.push(batch)));
  const results = mapBatches(workers, source);
  await results.next();
  await after(5, undefined);
  expect([state.taken, started]).toEqual([4, { a: [0, 2], b: [1, 3] }]);
});

test('a faster worker gets more batches', async () => {
  const workers = [() => after(1, 'fast'), () => after(20, 'slow')];
  const paced = (async function* () {
    for (let i = 0; i < 12; i++) yield after(3, i);
  })();
  const results = await collect(mapBatches(workers, paced, { maxInFlight: 12 }));
  expect(results.filter((name) => name === 'fast').length).toBeGreaterThan(8);
});

test('a source that waits holds back no result, nor the end of the loop', async () => {
  const stalled = (async function* () {
    yield 1;
    await never();
  })();
  for await (const result of mapBatches([async (x) => x], stalled)) {
    expect(result).toBe(1);
    break;
  }
  expect.assertions(1);
});

test('a failure comes in its turn, is not tried again, aborts the rest and closes the source', async () => {
  const { state, source } = counter();
  const signals = new Map<number, AbortSignal[]>();
  const worker = (batch: number, { signal }) => {
    signals.set(batch, [...(signals.get(batch) ?? []), signal]);
    return batch < 2 ? after(3, batch) : batch === 2 ? Promise.reject(new Error('bad batch')) : never();
  };
  const results = [];
  await expect(collect(mapBatches([worker, worker], source), results)).rejects.toThrow('bad batch');
  expect([results, signals.get(2).length, signals.get(3)[0].aborted, state.isClosed]).toEqual([
    [0, 1],
    1,
    true,
    true,
  ]);
});

test("the source's own failure comes after the results before it", async () => {
  const failing = (function* () {
    yield 1;
    throw new Error('bad source');
  })();
  const results = [];
  await expect(collect(mapBatches([(x) => after(2, x)], failing), results)).rejects.toThrow('bad source');
  expect(results).toEqual([1]);
});

test('a signal ends it', async () => {
  const controller = new AbortController();
  const worker = () => controller.abort() ?? never();
  await expect(collect(mapBatches([worker], [1], { signal: controller.signal }))).rejects.toMatchObject(
    failure('CANCELLED'),
  );
});

test.each([
  [[], [], {}, 'workers'],
  [[never], 5, {}, 'iterable'],
  [[never], [], { maxInFlight: 0 }, 'maxInFlight'],
])('bad arguments are refused (%#)', async (workers, batches, options, message) => {
  await expect(collect(mapBatches(workers, batches, options))).rejects.toMatchObject(
    failure('INVALID_ARGUMENT', message),
  );
});
