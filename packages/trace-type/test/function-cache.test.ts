// Keys, dispatch, eviction, and the explanations of misses.
import {
  FunctionCache,
  fromObject,
  makeCacheKey,
  PlaceholderContext,
  specialize,
  TRACE_TYPE,
} from '@tensorweave/trace-type';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { collect, keyOf, Money, mapOf, Opaque, Point, spec, variable } from './support.js';

function cacheOf(...calls: unknown[][]): FunctionCache<string> {
  const cache = new FunctionCache<string>();
  for (const args of calls) cache.add(keyOf(...args), String(keyOf(...args)));
  return cache;
}

describe('makeCacheKey', () => {
  test('joins arguments and captures in one aliasing scope', () => {
    const [a, b] = [variable(1), variable(1)];
    const key = (argument, captured) => makeCacheKey([argument], { captured }).key;
    expect([key(a, a).equals(key(b, b)), key(a, a).equals(key(a, b))]).toEqual([true, false]);
  });

  test('takes a snapshot of the captures, where none is the same as empty', () => {
    const captures = mapOf(['rate', 1]);
    const { key } = makeCacheKey([], captures);
    captures.set('rate', 2);
    expect(key.equals(makeCacheKey([], captures).key)).toBe(false);
    expect(key.equals(makeCacheKey([], mapOf(['rate', 1])).key)).toBe(true);
    expect(makeCacheKey([1], {}).key.equals(keyOf(1))).toBe(true);
  });

  test('keys whose callContext differs never match', () => {
    const key = (context) => makeCacheKey([1], undefined, context).key;
    expect(key({ device: 'cpu' }).equals(key({ device: 'cpu' }))).toBe(true);
    for (const [a, b] of [
      ['cpu', 'gpu'],
      [undefined, 'cpu'],
      [spec(1), spec(null)],
    ]) {
      expect([key(a).equals(key(b)), key(a).isSubtypeOf(key(b))]).toEqual([false, false]);
      expect(key(a).mostSpecificCommonSupertype([key(b)])).toBeUndefined();
    }
  });

  test('lists the leaves of the arguments, then of the captures, in the order of their placeholders', () => {
    const [x, y, v, w] = [spec(1), spec(2), variable(3), variable(4)];
    const { key, leaves } = makeCacheKey([{ y, x }, v, v], [v, w], spec(5));
    expect(leaves).toEqual([x, y, v, w]);
    let next = 0;
    const context = new PlaceholderContext(() => next++);
    expect([key.placeholderValue(context), key.captures.placeholderValue(context)]).toEqual([
      [{ x: 0, y: 1 }, 2, 2],
      [2, 3],
    ]);
  });

  test('its deletion observer calls a listener once, when a weakly held object goes', async () => {
    const kept = new Opaque();
    const [gone, removed, alive, late] = [vi.fn(), vi.fn(), vi.fn(), vi.fn()];
    const { deletionObserver } = makeCacheKey([kept, new Opaque(), new Opaque()]);
    deletionObserver.addListener(gone);
    deletionObserver.addListener(removed)();
    makeCacheKey([kept]).deletionObserver.addListener(alive);
    await collect();
    deletionObserver.addListener(late);
    expect([gone, removed, alive, late].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 0, 1]);
    expect(kept).toBeInstanceOf(Opaque);
  });
});

describe('FunctionCache', () => {
  test('adds, replaces, deletes and clears', () => {
    const cache = cacheOf([1], [2], [spec(null)]);
    cache.add(keyOf(1), 'again');
    expect([cache.size, cache.lookup(keyOf(1)), cache.lookup(keyOf(3))]).toEqual([3, 'again', undefined]);
    expect([cache.delete(keyOf(2)), cache.delete(keyOf(2)), cache.delete(keyOf(spec(1)))]).toEqual([
      true,
      false,
      false,
    ]);
    expect(cache.values()).toEqual(['again', '[f32[?]]']);
    cache.clear();
    expect([cache.size, cache.lookup(keyOf(spec(1)))]).toEqual([0, undefined]);
  });

  test('the most specific compatible entry wins, in whatever order entries were added', () => {
    const entries = [
      spec(null, null, null),
      spec(1, null, null),
      spec(1, 2, null),
      spec(1, 2, 3),
      spec(null, 5, null),
    ];
    const calls = [spec(1, 2, 3), spec(1, 2, 4), spec(1, 3, 3), spec(2, 2, 3), spec(1, 5, 1), spec(1)];
    const winners = ['1,2,3', '1,2,?', '1,?,?', '?,?,?', '1,?,?'].map((dims) => `[f32[${dims}]]`);
    const check = (order) => {
      const cache = cacheOf(...order.map((entry) => [entry]));
      expect(calls.map((call) => cache.lookup(keyOf(call)))).toEqual([...winners, undefined]);
    };
    fc.assert(fc.property(fc.shuffledSubarray(entries, { minLength: 5 }), check), { seed: 1 });
  });

  test('drops the least recently used entry when it is full', () => {
    const cache = new FunctionCache({ maxSize: 3 });
    for (const argument of [spec(null), 1, 2]) cache.add(keyOf(argument), String(argument));
    cache.lookup(keyOf(spec(7)));
    cache.add(keyOf(3), '3');
    expect(cache.values()).toEqual(['3', 'f32[?]', '2']);
  });

  test('holds 10,000 entries by default', () => {
    const cache = cacheOf(...Array.from({ length: 10_001 }, (_, i) => [i]));
    expect([cache.size, cache.lookup(keyOf(0)), cache.lookup(keyOf(1))]).toEqual([10_000, undefined, '[1]']);
  });

  test('generalizes a key over what it holds', () => {
    const cache = cacheOf([spec(1, 2, 3), 'a'], [spec(1, 5, 3), 'a'], [spec(9, 9, 9), 'b'], [spec(9), 'a']);
    expect(String(cache.generalize(keyOf(spec(1, 2, 4), 'a')))).toBe('[f32[1,?,?], "a"]');
    expect(String(cache.generalize(keyOf(spec(1, 2, 4), 'c')))).toBe('[f32[1,2,4], "c"]');
  });

  test.each([
    ['an argument', (object) => keyOf({ object })],
    ['a capture', (object) => makeCacheKey([], [object]).key],
    ['the call context', (object) => makeCacheKey([], undefined, object).key],
    ['part of a custom type', (object) => keyOf({ [TRACE_TYPE]: () => fromObject([object]) })],
  ])('an entry goes when %s is collected, though its value closes over it', async (_, makeKey) => {
    const cache = cacheOf([1]);
    const addClosure = (object) => cache.add(makeKey(object), () => object);
    addClosure(new Opaque());
    addClosure(new Money(1));
    expect(cache.size).toBe(3);
    await collect();
    expect([cache.size, cache.values()]).toEqual([1, ['[1]']]);
  });

  test('a long-lived argument does not keep a dropped cache alive', async () => {
    const fill = (value) => {
      new FunctionCache().add(keyOf(Math.max), value);
      return new WeakRef(value);
    };
    const value = fill({});
    await collect();
    expect(value.deref()).toBeUndefined();
  });

  test('refuses a bad bound or key', () => {
    for (const maxSize of [0, 1.5, Number.NaN])
      expect(() => new FunctionCache({ maxSize })).toThrow('positive integer');
    expect(() => cacheOf().lookup(makeCacheKey([]))).toThrow('const { key } = makeCacheKey(args)');
  });
});

describe('a miss explains itself', () => {
  const [v, w] = [variable(1), variable(1)];
  test.each([
    [[1, { rate: 0.5 }], [1, { rate: 0.1 }], 'args[1].rate changed from 0.5 to 0.1'],
    [[spec(null), spec(2)], [spec(7), spec(3)], 'args[1] changed from f32[2] to f32[3]'],
    [[1, 2], ['1', 3], 'args[0] changed from 1 to "1"\nargs[1] changed from 2 to 3'],
    [[[1]], [[1, 2]], 'args[0] changed from [1] to [1, 2]'],
    [
      [mapOf(['k', new Point(1, 2)])],
      [mapOf(['k', new Point(1, 3)])],
      'args[0].get("k").y changed from 2 to 3',
    ],
    [[mapOf(['k', 1])], [mapOf(['j', 1])], 'args[0] changed from Map {"k" => 1} to Map {"j" => 1}'],
    [[v, w], [v, v], 'args[1] changed from Variable#1<f32[1]> to Variable#0<f32[1]>'],
  ])('with the path and the old and new type (%#)', (before, after, text) => {
    expect(cacheOf(before).explainMiss(keyOf(...after))).toBe(text);
  });

  test('against the nearest entry', () => {
    const cache = cacheOf([1, 2, 3], [1, 5, 6], [7], [8, 8, 8]);
    expect(cache.explainMiss(keyOf(1, 2, 4))).toBe('args[2] changed from 3 to 4');
    expect(cache.explainMiss(makeCacheKey([7], [], 'gpu').key)).toBe(
      'callContext changed from undefined to "gpu"',
    );
    expect(cache.explainMiss(keyOf(7))).toBeUndefined();
    expect(cacheOf().explainMiss(keyOf(7))).toBe('nothing is cached yet for [7]');
  });

  test('repeated retracing warns once, on stderr, with that text', () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const step = specialize(function step() {
      return () => 0;
    });
    for (let i = 0; i < 30; i++) step({ i });
    const { calls } = warn.mock;
    warn.mockRestore();
    expect(calls).toEqual([
      [expect.stringMatching(/^step keeps retracing.*\n {2}args\[0\]\.i changed from 3 to 4\n/)],
    ]);
  });

  test('occasional retracing does not warn', () => {
    const onRetracing = vi.fn();
    const step = specialize(() => () => 0, { onRetracing });
    for (let i = 0; i < 100; i++) step(Math.floor(i / 3));
    expect([step.cache.size, onRetracing.mock.calls]).toEqual([34, []]);
  });
});

describe('specialize', () => {
  test("builds once per type, from placeholders in the first call's order, and runs on the real arguments", () => {
    const build = vi.fn((options) => {
      const keys = Object.keys(options).join('');
      return function (this: unknown, actual) {
        return [keys, this, actual];
      };
    });
    const run = specialize(build);
    run({ b: 1, a: 2 });
    const second = { a: 2, b: 1 };
    expect(run.call('self', second)).toEqual(['ba', 'self', second]);
    expect(run({ a: 3 })[0]).toBe('a');
    expect(build).toHaveBeenCalledTimes(2);
  });

  test('a specialization that closes over its arguments lives as long as they all do, and no longer', async () => {
    const run = specialize((a, b) => () => [a, b].length);
    const kept = [new Opaque(), new Opaque()];
    run(...kept);
    run(kept[0], new Opaque());
    run(new Opaque(), kept[1]);
    await collect();
    expect([run.cache.size, run.cache.lookup(keyOf(...kept))?.()]).toEqual([1, 2]);
  });

  test('caches nothing from a build that fails', () => {
    const run = specialize(() => 3);
    expect(() => run()).toThrow('must return a function; got number');
    expect(run.cache.size).toBe(0);
  });
});
