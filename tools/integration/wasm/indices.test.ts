// Generated code for ops whose indices are data, and for integers at the ends of their range.
import { EagerExecutor } from '@tensorweave/runtime';
import { WasmEngine } from '@tensorweave/wasm';
import * as tw from 'tensorweave';
import { describe, expect, test, vi } from 'vitest';
import { BACKENDS } from './backends.js';

const int = (value, dtype = 'int32') => tw.tensor(value, { dtype });
const counting = (...shape) =>
  tw.tensor(
    new Float32Array(shape.reduce((a, b) => a * b)).map((_, i) => i),
    { shape },
  );
const backendsOf = (run) => [...new Set(tw.profile(run).ops.map(({ backend }) => backend))].sort();

/** Gives a function that runs one op on fed inputs and then constant ones, for each backend. */
function runnersOf(op, fed, constants = [], backend = 'wasm') {
  const graph = new tw.Graph();
  const feeds = fed.map(
    ({ dtype, dims }) => graph.createOp('Placeholder', [], { attrs: { dtype, shape: dims } }).outputs[0],
  );
  const fixed = constants.map(
    (value) => graph.createOp('Const', [], { attrs: { dtype: value.dtype, value } }).outputs[0],
  );
  const { outputs } = graph.createOp(op, [...feeds, ...fixed]);
  return [{ backend, compile: 'always' }, { backend: 'reference' }].map((options) => {
    const session = new tw.Session(graph, options);
    return (...inputs) =>
      session.run(outputs, { feeds: Object.fromEntries(inputs.map((x, i) => [feeds[i].name, x])) })[0];
  });
}

describe.each([
  ['GatherV2', (items, dtype) => int(items, dtype), [int(0)]],
  ['GatherNd', (items, dtype) => tw.reshape(int(items, dtype), [3, 1]), []],
  ['SparseSoftmaxCrossEntropyWithLogits', (items, dtype) => int(items, dtype), []],
])('%s', (op, indicesOf, constants) => {
  test.each([
    [3, 'int32'],
    [-1, 'int32'],
    [2 ** 30, 'int32'],
    [2 ** 32, 'int64'],
    [-(2 ** 32) + 1, 'int64'],
  ])("gives the plain kernel's error for %i as %s, and is compiled again afterwards", (index, dtype) => {
    const [table, good, bad] = [counting(3, 3), indicesOf([2, 0, 1], dtype), indicesOf([2, index, 1], dtype)];
    const [compiled, plain] = runnersOf(op, [table, good], constants);
    const [error, expected] = [compiled, plain].map((run) => {
      try {
        return run(table, bad);
      } catch ({ code, message }) {
        return { code, message };
      }
    });
    expect([error, error.code]).toEqual([expected, 'INVALID_ARGUMENT']);
    expect(backendsOf(() => compiled(table, good))).toEqual(['wasm']);
    expect([...compiled(table, good).values]).toEqual(
      [...plain(table, good).values].map((x) => expect.closeTo(x, 5)),
    );
  });

  for (const { label, name, backend, isAbsent } of BACKENDS.slice(1)) {
    test.skipIf(isAbsent)(`with ${label}, an index that is far out of range is an error too`, () => {
      const [table, good] = [counting(3, 3), indicesOf([2, 0, 1], 'int32')];
      const [compiled] = runnersOf(op, [table, good], constants, backend);
      for (const index of [3, -1, 2 ** 28])
        expect(() => compiled(table, indicesOf([2, index, 1], 'int32'))).toThrow(
          expect.objectContaining({ code: 'INVALID_ARGUMENT' }),
        );
      expect(backendsOf(() => compiled(table, good))).toEqual([name]);
    });
  }
});

test('an int64 whose low bits are a position is not hot', () => {
  const indices = int([2 ** 32 + 1, 1], 'int64');
  const [compiled] = runnersOf('OneHot', [indices], [int(2), int(7), int(0)]);
  expect(compiled(indices).array()).toEqual([
    [0, 0],
    [0, 7],
  ]);
});

test('a few rows of a large table are read where it lies, and many are compiled', () => {
  const table = counting(1000, 64);
  const backends = [3, 500].map((rows) => {
    const indices = int(new Int32Array(rows));
    const [compiled] = runnersOf('GatherV2', [table, indices], [int(0)]);
    return backendsOf(() => compiled(table, indices));
  });
  expect(backends).toEqual([['reference'], ['wasm']]);
});

test('an embedding variable is gathered in the region that reads the rows', () => {
  const table = new tw.Variable(counting(1000, 64));
  const embed = tw.function((ids) => tw.tanh(tw.gather(table, tw.add(ids, int(1)))));
  const ids = int(new Int32Array(64));
  embed(ids);
  expect(backendsOf(() => embed(ids))).toEqual(['wasm']);
});

test('an eager cross-entropy is compiled once for all labels', () => {
  const engine = new WasmEngine();
  const compile = vi.spyOn(engine, 'compile');
  const executor = new EagerExecutor({ backend: () => engine });
  const losses = [0, 1, 2].map((label) =>
    executor.execute('SparseSoftmaxCrossEntropyWithLogits', [counting(1, 1000), int([label])], {})[0].array(),
  );
  expect(losses[0][0] - losses[2][0]).toBeCloseTo(2, 3);
  expect(compile).toHaveBeenCalledTimes(1);
});

test('an assertion before a gather gives its own error', () => {
  const graph = new tw.Graph();
  const add = (op, inputs, options) => graph.createOp(op, inputs, options);
  const constant = (value) => add('Const', [], { attrs: { dtype: value.dtype, value } }).outputs[0];
  const [index] = add('Placeholder', [], { attrs: { dtype: 'int32', shape: [] } }).outputs;
  const [isValid] = add('Less', [index, constant(int(3))]).outputs;
  const assertion = add('Assert', [isValid, constant(tw.tensor('no such word'))]);
  const { outputs } = add('Gather', [constant(counting(3)), index], { controlInputs: [assertion] });
  const session = new tw.Session(graph, { compile: 'always' });
  expect(() => session.run(outputs, { feeds: { [index.name]: int(5) } })).toThrow('no such word');
});

test("an integer divisor of 0 gives the plain kernel's error", () => {
  const inputs = [int([4, 5]), int([2, 0])];
  expect(() => runnersOf('FloorMod', inputs)[0](...inputs)).toThrow('integer division by zero');
});

const EDGES = [0, 1, 2, 3, 7, 46341, 2 ** 24 + 1, 2 ** 30 - 1, 2 ** 30, 2 ** 31 - 129, 2 ** 31 - 1];
const INTEGERS = [...EDGES, ...EDGES.map((x) => -x - 1)];
const DIVISORS = INTEGERS.filter((x) => x !== 0);

test.each([
  ...['Abs', 'Neg', 'Sign', 'Square'].map((op) => [op, []]),
  ...['AddV2', 'Sub', 'Mul', 'Maximum', 'Minimum', 'SquaredDifference', 'Less', 'Equal'].map((op) => [
    op,
    [INTEGERS],
  ]),
  ...['Div', 'FloorDiv', 'Mod', 'FloorMod'].map((op) => [op, [DIVISORS]]),
])('%s is exact over the whole range of int32', (op, operands) => {
  const x = tw.reshape(int(INTEGERS), [-1, 1]);
  const [compiled, plain] = runnersOf(
    op,
    [x],
    operands.map((items) => int(items)),
  );
  expect(backendsOf(() => compiled(x))).toEqual(['wasm']);
  expect(compiled(x).array()).toEqual(plain(x).array());
});
