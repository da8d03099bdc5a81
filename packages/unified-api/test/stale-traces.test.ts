// A trace must not bake in what can differ on the next call.
import { tensor } from '@tensorweave/tensor';
import { TRACE_FIELDS } from '@tensorweave/trace-type';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test, vi } from 'vitest';
import { isLibraryFile } from '../src/call-site.js';

describe('a variable', () => {
  const train = (v) => (v.trainable ? v.assignAdd(1) : v.read());

  test('that is frozen does not share the trace of a trainable one', () => {
    const step = tw.traced(train);
    const results = [true, false, true].map((trainable) => step(new tw.Variable(0, { trainable })).item());
    expect([results, step.traceCount]).toEqual([[1, 0, 1], 2]);
  });

  test.each([
    ['closed over', (v) => tw.traced(() => train(v))],
    ['passed to an inner function', (v) => tw.traced(() => tw.traced(train)(v))],
    [
      'used in a branch',
      (v) =>
        tw.traced(() =>
          tw.cond(
            tensor(1),
            () => train(v),
            () => v.read(),
          ),
        ),
    ],
    [
      'closed over by an inner function that is traced already',
      (v) => {
        const inner = tw.traced(() => train(v));
        inner.getConcreteFunction();
        return tw.traced(() => inner());
      },
    ],
  ])('can be frozen after the trace, when %s', (_, stepFor) => {
    const v = new tw.Variable(0);
    const step = stepFor(v);
    step();
    v.trainable = false;
    expect([step().item(), step().item(), step.traceCount]).toEqual([1, 1, 2]);
  });

  test("has the caller's name, and is the caller's as the key of a result", () => {
    const inner = tw.traced((v) => ({ [v.name]: v.read() }));
    const outer = tw.traced((v) => new Map([[v, inner(v)]]));
    for (const name of ['a', 'b']) {
      const v = new tw.Variable(1, { name });
      expect(Object.keys(outer(v).get(v))).toEqual([name]);
    }
  });

  test('is refused by a concrete function that depends on another', () => {
    const [a, b] = [new tw.Variable(1), new tw.Variable(2)];
    const concrete = tw.traced((v) => v.original.read()).getConcreteFunction(a);
    expect(concrete(a).item()).toBe(1);
    expect(() => concrete(b)).toThrow('depends on which variables it was passed');
  });
});

class Frame {
  static [TRACE_FIELDS] = ['pixels'];
  constructor(readonly pixels) {}
}

test.each([
  ['an object', (pixels) => ({ frame: { pixels } }), (arg) => arg.frame.pixels],
  ['an array', (pixels) => [[pixels]], (arg) => arg[0][0]],
  ['a tuple', (pixels) => Object.freeze([pixels]), (arg) => arg[0]],
  ['a Map', (pixels) => new Map([['pixels', pixels]]), (arg) => arg.get('pixels')],
  ['a Set', (pixels) => new Set([pixels]), (arg) => [...arg][0]],
  ['a record', (pixels) => new Frame(pixels), (arg) => arg.pixels],
])('a typed array in %s is read on each call', (_, wrap, unwrap) => {
  const pixels = new Float32Array([1, 2]);
  const [f, arg] = [tw.traced((given) => tw.sum(unwrap(given))), wrap(pixels)];
  const concrete = f.getConcreteFunction(arg);
  pixels.fill(9);
  expect([f(arg).item(), concrete(arg).item(), f.traceCount]).toEqual([18, 18, 1]);
  expect(unwrap(arg)).toBe(pixels);
});

describe.each([
  ['objects', {}, {}],
  ['objects with no prototype', Object.create(null), Object.create(null)],
  ['a number and its text', 1, '1'],
  ['variables that look alike', new tw.Variable(0), new tw.Variable(0)],
])('a Map keyed by %s', (_, left, right) => {
  const inOrder = (a, b) =>
    new Map([
      [left, a],
      [right, b],
    ]);
  const reversed = (a, b) =>
    new Map([
      [right, b],
      [left, a],
    ]);

  test('keeps its values through cond', () => {
    const pick = tw.traced((flag) =>
      tw
        .cond(
          flag,
          () => inOrder(1, 2),
          () => reversed(-1, -2),
        )
        .get(left),
    );
    expect([true, false].map((flag) => pick(tensor(flag)).item())).toEqual([1, -1]);
  });

  test('keeps its values through whileLoop', () => {
    const body = (i, map) => [tw.add(i, 1), reversed(tw.add(map.get(left), 1), map.get(right))];
    const loop = tw.traced(() => tw.whileLoop((i) => tw.less(i, 3), body, [0, inOrder(0, 100)])[1].get(left));
    expect(loop().item()).toBe(3);
  });

  test('needs the same keys in both branches', () => {
    const pick = tw.traced((flag) =>
      tw.cond(
        flag,
        () => new Map([[left, 1]]),
        () => new Map([[right, 2]]),
      ),
    );
    expect(() => pick(tensor(true))).toThrow('must return the same structure');
  });
});

test.each([
  [(x) => new Map([[x, 1]]), 'one of its tensors as a key'],
  [(x) => new Set([x]), 'its tensors would escape'],
])('the result of %s is refused', (fn, message) => {
  expect(() => tw.traced(fn)(tensor(1))).toThrow(message);
});

test('clearTraces drops the traces of a function, or those of one object', () => {
  let gain = 1;
  const method = tw.traced(function (x) {
    return tw.mul(x, gain * (this?.scale ?? 1));
  });
  const all = [method, method.bind({ scale: 10 }), method.bind({ scale: 100 })];
  const run = () => all.map((f) => f(tensor(1)).item());
  run();
  gain = 2;
  all[1].clearTraces();
  expect(run()).toEqual([1, 20, 100]);
  method.clearTraces();
  expect(all.flatMap((f) => f.concreteFunctions)).toEqual([]);
  expect(run()).toEqual([2, 20, 200]);
});

test('the retracing warning names the line of the call', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const shift = tw.traced((x, by) => tw.add(x, by));
  for (let by = 0; by < 6; by++) shift(tensor(1), by);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/called at .*stale-traces\.test\.ts:\d+/)]]);
  warn.mockRestore();
});

const INSTALLED = 'file:///app/node_modules/@tensorweave/unified-api/dist/index.js';

test.each([
  ['file:///app/runtime/src/main.js', INSTALLED, false],
  ['file:///app/tensorweave/dist/main.js', INSTALLED, false],
  ['file:///app/node_modules/@tensorweave/runtime/dist/modules/eager.js', INSTALLED, true],
  ['C:\\app\\node_modules\\tensorweave\\dist\\chunk-A.js', INSTALLED, true],
  ['node:internal/process', INSTALLED, true],
  ['/repo/packages/runtime/dist/index.cjs', 'file:///repo/packages/unified-api/dist/chunk-A.js', true],
  ['/repo/examples/runtime/src/main.js', '/repo/packages/unified-api/src/call-site.ts', false],
  ['https://site.example/app.js', 'https://site.example/library.js', false],
])('%s, seen from %s, is in the library: %s', (file, own, expected) => {
  expect(isLibraryFile(file, own)).toBe(expected);
});

test("a tensor's dims cannot be changed, through it or through the array that it was made with", () => {
  const shape = [2, 3];
  const x = tensor(new Float32Array(6), { shape });
  shape.reverse();
  for (const y of [x, tw.relu(x), tw.traced(tw.neg)(x), tw.transpose(tw.transpose(x))]) {
    expect(() => y.dims.reverse()).toThrow(TypeError);
    expect(y.dims).toEqual([2, 3]);
  }
});
