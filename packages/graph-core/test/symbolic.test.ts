import { Graph, type GraphTensor, inferSymbolic, standardFlops } from '@tensorweave/graph-core';
import { describe, expect, test } from 'vitest';
import { apply, constant, define, expectError, placeholder } from './support.js';

const ints = (x: GraphTensor, value) => constant(x.graph, value);
const dim = (x, axis) => apply('GatherV2', [apply('Shape', [x]), ints(x, axis), ints(x, 0)]);
const vector = (x, ...items) =>
  apply(
    'Pack',
    items.map((item) => (typeof item === 'number' ? ints(x, item) : item)),
  );
const reshape = (x, ...sizes) => apply('Reshape', [x, vector(x, ...sizes)]);
const concat = (axis, ...parts) => apply('ConcatV2', [...parts, ints(parts[0], axis)]);
const slice = (x, from, to, step = 1) =>
  apply('StridedSlice', [x, vector(x, from ?? 0), vector(x, to ?? 0), vector(x, step)], {
    begin_mask: Number(from === null),
    end_mask: Number(to === null),
  });
const pool = (x, size, stride, padding) =>
  apply('MaxPool', [x], { ksize: [1, size, 1, 1], strides: [1, stride, 1, 1], padding });
const zeros = (x, ...sizes) => apply('Fill', [vector(x, ...sizes), constant(x.graph, 0, 'float32')]);

function analyze(named, build) {
  const graph = new Graph();
  const inputs = named.map((dims) =>
    placeholder(
      graph,
      dims.map((size) => (typeof size === 'string' ? null : size)),
    ),
  );
  const output = build(...inputs);
  return {
    output,
    shapes: inferSymbolic(graph, Object.fromEntries(inputs.map(({ name }, i) => [name, named[i]]))),
  };
}

/** `for (i = 0; i < limit; i++) y = step(y, x)`, from `y = x`. */
function loop(x, limit, step) {
  const dtypes = ['int32', 'int32', 'float32', 'float32'] as const;
  const cond = define('cond', [...dtypes], (i, n) => [apply('Less', [i, n])]);
  const body = define('body', [...dtypes], (i, n, y, first) => [
    apply('AddV2', [i, ints(i, 1)]),
    n,
    step(y, first),
    first,
  ]);
  return x.graph.createOp('While', [ints(x, 0), limit, x, x], { attrs: { cond, body } }).outputs[2];
}

/** The same in TF1's dataflow ops. */
function dataflowLoop(x, limit, step) {
  const enter = (value, is_constant = false) => apply('Enter', [value], { frame_name: 'loop', is_constant });
  const merges = [ints(x, 0), x].map((value) => apply('Merge', new Array(2).fill(enter(value))));
  const goesOn = apply('LoopCond', [apply('Less', [merges[0], enter(limit, true)])]);
  const [[, i], [last, y]] = merges.map((merge) => apply('Switch', [merge, goesOn]).op.outputs);
  const next = [apply('AddV2', [i, enter(ints(x, 1), true)]), step(y, enter(x, true))];
  // A constant joins a loop by a control edge.
  for (const { op } of next[1].op.inputs) if (op.type === 'Const') op.addControlInput(y);
  for (const [k, merge] of merges.entries()) merge.op.updateInput(1, apply('NextIteration', [next[k]]));
  return apply('Exit', [last]);
}

const IMAGE = [1, 'h', 1, 1];
const appendRows = (y, first) => concat(0, y, first);

test.each([
  [[['batch', 'seq', 32]], (x) => reshape(x, dim(x, 0), dim(x, 1), 4, -1), ['batch', 'seq', 4, 8]],
  [[['batch', 'h', 'w']], (x) => reshape(x, dim(x, 0), -1), ['batch', 'h*w']],
  [[['n', 6]], (x) => reshape(x, -1, 4), ['floor(n/2) + n', 4]],
  [[[null, 'seq', 4]], (x) => reshape(x, dim(x, 0), dim(x, 1), -1, 2), [null, 'seq', 2, 2]],
  [[['seq']], (x) => concat(0, x, x), ['2*seq']],
  [[['n']], (x) => slice(x, 1, null), ['max(n - 1, 0)']],
  [[['n']], (x) => slice(x, -3, null), ['min(n, 3)']],
  [[['n']], (x) => slice(x, null, null, -2), ['ceil(n/2)']],
  [[['n']], (x) => slice(x, 0, 2 ** 31 - 1), ['n']],
  [[['n']], (x) => slice(x, 0, apply('FloorDiv', [dim(x, 0), ints(x, 2)])), ['floor(n/2)']],
  [[['n'], ['m']], (x, y) => apply('AddV2', [apply('AddV2', [x, y]), x]), ['broadcast(m, n)']],
  [[['n'], [512]], (x, table) => apply('AddV2', [x, slice(table, 0, dim(x, 0))]), ['n']],
  [[['n'], ['m']], (x, y) => apply('Equal', [x, y], { incompatible_shape_error: false }), null],
  [
    [['n'], ['m']],
    (x, y) => apply('AddV2', [slice(concat(0, x, zeros(x, 1)), 0, 5), y]),
    ['broadcast(m, min(n + 1, 5))'],
  ],
  [[['n', 1]], (x) => apply('Squeeze', [x]), null],
  [[IMAGE], (x) => pool(pool(x, 3, 2, 'SAME'), 3, 2, 'SAME'), [1, 'ceil(h/4)', 1, 1]],
  [[IMAGE], (x) => pool(pool(x, 3, 1, 'VALID'), 2, 2, 'VALID'), [1, 'floor(h/2) - 1', 1, 1]],
  [
    [['n']],
    (x) => zeros(x, apply('AddV2', [dim(x, 0), apply('FloorMod', [apply('Neg', [dim(x, 0)]), ints(x, 8)])])),
    ['8*ceil(n/8)'],
  ],
  [[['n', 'k']], (x) => apply('Where', [x]), [null, 2]],
  [[['n', 'k']], (x) => loop(x, dim(x, 1), appendRows), ['k*n + n', 'k']],
  [[['n', 'k']], (x) => dataflowLoop(x, dim(x, 1), appendRows), ['k*n + n', 'k']],
  [[['n', 'k']], (x) => loop(x, dim(x, 1), (y) => concat(0, y, y)), [null, 'k']],
])('%j, case %#', (named, build, expected) => {
  const { shapes, output } = analyze(named, build);
  expect([shapes.shapeOf(output), shapes.conflicts]).toEqual([expected, []]);
});

test('evaluate gives what TensorFlow does for a -1 beside a 0, and null for a name that is left out', () => {
  const { shapes, output } = analyze([['a', 'b', 6]], (x) =>
    reshape(reshape(x, -1, 6), dim(x, 0), dim(x, 1), -1),
  );
  expect(shapes.shapeOf(output)).toEqual(['a', 'b', 6]);
  expect(shapes.evaluate(output, { a: 0, b: 2 })).toEqual([0, 2, 3]);
  expect(shapes.evaluate(output.name, { a: 2 })).toEqual([2, null, 6]);
});

test.each([
  [
    'MatMul',
    (x) => apply('MatMul', [x, concat(0, x, zeros(x, 1, dim(x, 1)))]),
    'must be equal, got n and n + 1',
  ],
  ['Reshape', (x) => reshape(concat(0, reshape(concat(0, x, x), -1), zeros(x, 1)), -1, 2), 'multiple of 2'],
])('dims that can never agree are one conflict, at their %s', (type, build, message) => {
  const { shapes } = analyze([['n', 'n']], (x) => apply('Neg', [build(x)]));
  expect(shapes.conflicts.map(({ op }) => op.type)).toEqual([type]);
  expect(shapes.conflicts[0].message).toContain(message);
});

test("a body's tensors have the dims that all its calls give them, or within one call its own", () => {
  const double = define('double', ['float32'], (x) => [concat(0, x, x)]);
  const { shapes, output } = analyze([['n', 'k']], (x) => {
    x.graph.addFunction(double);
    return apply('double', [apply('double', [x])]);
  });
  expect(shapes.shapeOf(double.outputs[0])).toEqual([null, 'k']);
  expect(shapes.within(output.op).shapeOf(double.outputs[0])).toEqual(['4*n', 'k']);
});

test('a long chain needs no deep stack', () => {
  const { shapes, output } = analyze([['n']], (x) =>
    Array.from({ length: 20_000 }).reduce((y) => apply('Neg', [y]), x),
  );
  expect(shapes.shapeOf(output)).toEqual(['n']);
});

test('bad arguments are refused', () => {
  const x = placeholder(new Graph(), [null, 3]);
  const refused = (action, message) => expectError(action, 'INVALID_ARGUMENT', message);
  refused(() => inferSymbolic(x.graph, { x: ['n', 4] }), 'has shape [?,3], so it cannot be [n,4]');
  refused(() => inferSymbolic(x.graph, { x: ['2*n', 3] }), "names such as 'batch'");
  refused(() => inferSymbolic(x.graph).evaluate(x, { n: -1 }), 'the size of "n"');
  refused(() => inferSymbolic(x.graph).shapeOf(placeholder(new Graph(), [])), 'neither in the graph');
  expectError(() => inferSymbolic(x.graph, { y: [] }), 'NOT_FOUND');
});

describe('flops in named dims', () => {
  const flopsOf = (named, build) => {
    const { shapes, output } = analyze(named, build);
    const { total, byType, uncounted } = standardFlops.symbolicTotal(shapes, [output]);
    return { total, ...Object.fromEntries(byType), uncounted: [...uncounted].map(({ type }) => type) };
  };
  const square = (y, first) => apply('MatMul', [y, first]);

  test('an einsum is a batch of matrix products', () => {
    const attend = (q) => apply('Einsum', [q, q], { equation: 'bqhd,bkhd->bhqk' });
    expect(flopsOf([['b', 's', 4, 8]], attend).total).toBe('64*b*s*s');
  });

  test.each([
    [false, '6*n'],
    [true, '18*n'],
  ])('batch normalization, with is_training %s', (is_training, total) => {
    const normalize = (x, v) => apply('FusedBatchNormV3', [x, v, v, v, v], { is_training });
    expect(flopsOf([['n', 1, 1, 3], [3]], normalize).total).toBe(total);
  });

  test.each([loop, dataflowLoop])('a loop counts once for each iteration', (repeat) => {
    expect(flopsOf([[2, 2], ['t']], (x, t) => repeat(x, dim(t, 0), square))).toMatchObject({
      MatMul: '16*t',
      Less: 't + 1',
      uncounted: [],
    });
  });

  test('a loop that data ends, and an op that has no rule, are uncounted', () => {
    const endless = (x) => apply('Cholesky', [loop(x, placeholder(x.graph, [], 'int32'), square)]);
    expect(flopsOf([[2, 2]], endless)).toEqual({ total: 0, uncounted: ['Cholesky', 'While'] });
  });
});
