// Updating a few rows of a large variable costs what the rows cost, and no tensor that anyone holds ever changes.
import fc from 'fast-check';
import * as tw from 'tensorweave';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { SparseRows } from '../../packages/kernels/src/support/sparse-rows.js';

const [ROWS, WIDTH] = [4096, 8];
const SIZE = ROWS * WIDTH;
const int = (value) => tw.tensor(value, { dtype: 'int32' });
const op = (...args) => tw.executeOp(...args)[0];
const start = Float32Array.from({ length: SIZE }, (_, i) => (i % 61) - 30);
const newTable = (dtype = 'float32') =>
  new tw.Variable(tw.cast(tw.tensor(start, { shape: [ROWS, WIDTH] }), dtype));
const [ids, pairs, rows] = [int([1, 5, 1]), int([[1], [5], [1]]), tw.ones([3, WIDTH])];

const expectSame = (x, values) =>
  expect(Buffer.from(x.values.buffer).equals(Buffer.from(values.buffer))).toBe(true);

afterEach(() => vi.restoreAllMocks());

/** How often 4 steps copy a whole table or make a dense gradient, after the 2 that plan. */
function wholeCopies(step) {
  step();
  step();
  const slice = vi.spyOn(Object.getPrototypeOf(Float32Array.prototype), 'slice');
  const densify = vi.spyOn(SparseRows.prototype, 'resolve');
  for (let i = 0; i < 4; i++) step();
  // Reading a table's storage, as an engine does to copy it in, makes the next update slice it.
  return slice.mock.contexts.filter(({ length }) => length >= SIZE).length + densify.mock.calls.length;
}

const loss = (picked) => tw.sum(tw.square(picked));
const descend = (lossOf) => (table) => {
  const sgd = new tw.SGD();
  return () => sgd.minimize(() => lossOf(table), [table]);
};
const raw = (op, operands, attrs?) => (table) => () =>
  void tw.executeOp(op, [table.handle, ...operands], attrs);

const STEPS = {
  scatterAdd: (table) => () => table.scatterAdd(ids, rows),
  scatterUpdate: (table) => () => table.scatterUpdate(ids, rows),
  ResourceScatterMax: raw('ResourceScatterMax', [ids, rows]),
  ResourceScatterNdSub: raw('ResourceScatterNdSub', [pairs, rows]),
  ResourceStridedSliceAssign: raw('ResourceStridedSliceAssign', [[3], [9], [2]].map(int).concat(rows)),
  'assigning a scattered tensor': (table) => () => table.assign(op('TensorScatterAdd', [table, pairs, rows])),
  ResourceSparseApplyAdagrad: (table) =>
    raw('ResourceSparseApplyAdagrad', [
      new tw.Variable(tw.ones(table.shape)).handle,
      tw.tensor(0.1),
      rows,
      ids,
    ])(table),
  'SGD on a gather from the variable': descend((table) => loss(table.gather(ids))),
  'SGD on a gather from its value': descend((table) => loss(tw.gather(table, ids))),
  'SGD on GatherNd': descend((table) => loss(op('GatherNd', [table, pairs]))),
  'SGD on two gathers': descend((table) => loss(tw.mul(table.gather(ids), table.gather([7, 5, 2])))),
  'SGD through a call': (table) =>
    descend(
      (
        (f) => () =>
          loss(f(ids))
      )(tw.function((at) => tw.gather(table, at))),
    )(table),
  'SGD on indices that depend on data': descend((table) =>
    loss(table.gather(tw.unique(tw.add(ids, tw.cast(tw.randomUniform([]), 'int32'))).values)),
  ),
  'a gradient clipped by its norm': (table) => () => {
    const { grads } = tw.valueAndGrad(() => loss(table.gather(ids)), table);
    const clipped = tw.div(tw.clipByValue(grads, -9, 9), tw.sqrt(loss(grads)));
    tw.executeOp('ResourceApplyGradientDescent', [table.handle, tw.tensor(0.1), clipped]);
  },
};

describe.each([
  ['eagerly', (step) => step],
  ['traced', (step) => tw.function(step)],
])('%s, no whole table is copied by', (_, wrap) => {
  test.each(Object.keys(STEPS))('%s', (name) => expect(wholeCopies(wrap(STEPS[name](newTable())))).toBe(0));
});

test('a reader of the whole table costs each update one copy', () => {
  const table = newTable();
  expect(wholeCopies(() => tw.sum(table.scatterAdd(ids, rows)))).toBe(4);
});

test('a loaded model trains without a copy, by its own step and under a tape', async () => {
  const table = newTable();
  const inputSignature = [tw.tensorSpec([null], 'int32')];
  const sgd = new tw.SGD();
  const forward = tw.function((at) => loss(tw.gather(table, at)), { inputSignature });
  const train = tw.function((at) => sgd.minimize(() => forward(at), [table]), { inputSignature });
  const model = await tw.loadModel(tw.encodeModel({ signatures: { forward, train } }));
  expect(wholeCopies(() => model.signatures.train(ids))).toBe(0);
  vi.restoreAllMocks();
  expect(wholeCopies(() => sgd.minimize(() => Object.values(model.signatures.forward(ids))[0]))).toBe(0);
});

test.each(['float64', 'float16', 'int64', 'complex64'])('rows of %s are updated in place too', (dtype) => {
  const table = newTable(dtype);
  const versions = [1, 2, 3].map(() => table.scatterAdd(ids, tw.cast(rows, dtype)));
  expect(versions.map((version) => tw.cast(version, 'float32').data()[WIDTH] - start[WIDTH])).toEqual([
    2, 4, 6,
  ]);
});

test('an update that fails leaves the variable as it was', () => {
  const [table, accum] = [newTable(), newTable()];
  const before = table.scatterUpdate(ids, rows);
  const [lr, l1, l2] = [-1, 0, 0].map((x) => tw.tensor(x));
  expect(() =>
    tw.executeOp('ResourceSparseApplyProximalAdagrad', [table.handle, accum.handle, lr, l1, l2, rows, ids]),
  ).toThrow('lr must be positive');
  expect(() => table.scatterAdd([0, ROWS, 1], rows)).toThrow('is not in');
  expectSame(table.read(), before.values);
});

test('an old tensor keeps no more than a table of undo logs alive', () => {
  const table = newTable();
  const copies = wholeCopies(() => {
    for (let i = 0; i < 20; i++) table.scatterAdd(ids, rows);
  });
  expect(copies).toBeGreaterThan(0);
  expect(copies).toBeLessThan(8);
});

test('a sparse gradient is the dense one to whoever reads it', () => {
  const table = newTable();
  const { grads } = tw.valueAndGrad(() => tw.sum(table.gather(ids)), table);
  const dense = new Float32Array(SIZE).fill(2, WIDTH, 2 * WIDTH).fill(1, 5 * WIDTH, 6 * WIDTH);
  const ordinary = tw.tensor(dense, { shape: [ROWS, WIDTH] });
  const uses = [
    (g) => tw.mul(g, -2),
    (g) => tw.mul(g, Number.POSITIVE_INFINITY),
    (g) => tw.sum(tw.add(g, 1)),
    (g) => tw.sum(g, 0),
    (g) => tw.cast(g, 'int32'),
    (g) => tw.add(g, table),
    (g) => newTable().assignSub(tw.sub(g, 1)),
  ];
  for (const use of uses) expectSame(use(grads), use(ordinary).values);
  expectSame(structuredClone(grads), dense);
});

test('whatever holds a value, and whenever it is read, it is what the variable held then', () => {
  const action = fc.record({
    kind: fc.constantFrom(
      'add',
      'add',
      'traced',
      'sgd',
      'fail',
      'hold',
      'hold',
      'read',
      'restore',
      'fork',
      'sum',
      'gather',
      'tape',
    ),
    table: fc.nat(1),
    at: fc.array(fc.nat(5), { minLength: 3, maxLength: 3 }),
    pick: fc.nat(),
  });
  const sgd = new tw.SGD({ learningRate: 1 });
  const traced = tw.function((table, at) => [
    table.read(),
    table.scatterAdd(at, rows),
    table.scatterAdd(at, rows),
  ]);
  // The engine keeps a table that this takes for a constant, or that it is passed repeatedly.
  const columnSums = tw.function((table) => tw.matMul(tw.ones([1, ROWS]), table));
  const added = (values, at, amount) => {
    const next = values.slice();
    for (const row of at) for (let i = 0; i < WIDTH; i++) next[row * WIDTH + i] += amount;
    return next;
  };

  const property = fc.property(fc.array(action, { minLength: 30, maxLength: 60 }), (actions) => {
    const tables = [newTable(), newTable()];
    const expected = [start, start];
    const first = tables[0].read();
    const held = [[() => first, start]];
    const hold = (x, values) => held.push([() => x, values]);
    for (const { kind, table: t, at, pick } of actions) {
      const [table, before] = [tables[t], expected[t]];
      const [other, otherValues] = held[pick % held.length];
      if (kind === 'add') {
        expected[t] = added(before, at, 1);
        hold(table.scatterAdd(at, rows), expected[t]);
      } else if (kind === 'traced') {
        for (const [i, x] of traced(table, int(at)).entries()) hold(x, added(before, at, i));
        expected[t] = added(before, at, 2);
      } else if (kind === 'sgd') {
        sgd.minimize(() => tw.sum(tw.gather(table, at)), [table]);
        expected[t] = added(before, at, -1);
      } else if (kind === 'fail') expect(() => table.scatterAdd([...at.slice(1), -1], rows)).toThrow();
      else if (kind === 'hold') hold(table.read(), before);
      else if (kind === 'read') expectSame(other(), otherValues);
      else if (kind === 'restore') {
        table.assign(other());
        expected[t] = otherValues;
      } else if (kind === 'fork')
        hold(op('TensorScatterAdd', [other(), int(at.map((row) => [row])), rows]), added(otherValues, at, 1));
      else if (kind === 'gather')
        expect(tw.gather(other(), at[0]).data()).toEqual(
          otherValues.slice(at[0] * WIDTH, (at[0] + 1) * WIDTH),
        );
      else if (kind === 'sum') {
        const sum = before.reduce((total, x, i) => (i % WIDTH ? total : total + x), 0);
        for (let i = 0; i < 3; i++) expect(columnSums(table).data()[0]).toBe(sum);
      } else {
        // The gradient of this product is the value that the tape saw.
        const x = tw.ones([ROWS, WIDTH]);
        const tape = new tw.GradientTape().watch(x);
        const y = tape.record(() => tw.mul(x, table));
        held.push([() => tape.gradient(y, x), before]);
      }
    }
    for (const [read, values] of held) expectSame(read(), values);
    for (const [t, table] of tables.entries()) expectSame(table.read(), expected[t]);
  });
  fc.assert(property, { seed: 18, numRuns: 25 });
});
