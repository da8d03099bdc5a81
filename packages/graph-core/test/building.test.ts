import { inspect } from 'node:util';
import {
  exportGraphDef,
  Graph,
  importGraphDef,
  isGraphTensor,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { apply, constant, define, expectError, placeholder } from './support.js';

const names = (items: readonly { name: string }[]) => items.map(({ name }) => name);

test('names are unique', () => {
  const graph = new Graph();
  for (const name of [undefined, undefined, 'a_1', 'a', 'a', '__proto__', '__proto__'])
    graph.createOp('NoOp', [], { name });
  expect(names(graph.operations)).toEqual(['NoOp', 'NoOp_1', 'a_1', 'a', 'a_2', '__proto__', '__proto___1']);
  expectError(() => graph.createOp('NoOp', [], { name: 'a:0' }), 'INVALID_ARGUMENT', 'got "a:0"');
});

test('name scopes nest, are unique, and can be entered again or left', () => {
  const graph = new Graph();
  const add = (name = 'op') => graph.createOp('NoOp', [], { name }).name;
  const inner = graph.nameScope('a', () => graph.nameScope('b', (scope) => [scope, add(), add(scope)]));
  expect(inner).toEqual(['a/b/', 'a/b/op', 'a/b']);
  expect(
    graph.nameScope('a', () => [
      add(),
      graph.nameScope('a/b/', () => add()),
      graph.nameScope(null, () => add()),
    ]),
  ).toEqual(['a_1/op', 'a/b/op_1', 'op']);
  expect(() => graph.nameScope('c', () => graph.createOp('Neg'))).toThrow('Neg "c/Neg"');
  expect(add()).toBe('op_1');
});

test('ops and tensors are found by name', () => {
  const x = placeholder(new Graph(), []);
  const { graph } = x;
  expect(graph.getTensor('x:0')).toBe(x);
  expect(graph.getTensor('x')).toBe(x);
  expect(graph.getOperation('x')).toBe(x.op);
  expect(graph.findOperation('constructor')).toBeUndefined();
  expectError(() => graph.getTensor('x:1'), 'NOT_FOUND', 'Placeholder "x" has 1 outputs');
  expectError(() => graph.getTensor('y:0'), 'NOT_FOUND', 'there is no op "y"');
  expectError(() => graph.getOperation('x:0'), 'NOT_FOUND', 'the name of a tensor');
});

test('control inputs are given to an op, and controlDependencies scopes add up', () => {
  const graph = new Graph();
  const [a, b, c] = ['a', 'b', 'c'].map((name) => placeholder(graph, [], 'float32', name));
  const controls = (controlInputs = []) => names(graph.createOp('NoOp', [], { controlInputs }).controlInputs);
  graph.controlDependencies([a], () =>
    graph.controlDependencies([b.op, a], () => {
      expect(controls([c])).toEqual(['a', 'b', 'c']);
      expect(graph.controlDependencies(null, controls)).toEqual([]);
    }),
  );
  expect(controls()).toEqual([]);
  a.op.addControlInput(c);
  a.op.addControlInput(b);
  a.op.removeControlInput(c);
  expect(names(topologicalOrder([a.op]))).toEqual(['b', 'a']);
});

test('devices come from the op or the innermost scope, and survive export', () => {
  const graph = new Graph();
  graph.device('/cpu:0', () => {
    graph.createOp('NoOp');
    graph.createOp('NoOp', [], { device: '/gpu:1' });
    graph.device(null, () => graph.createOp('NoOp'));
  });
  graph.createOp('NoOp').setDevice('/job:ps');
  expect(importGraphDef(exportGraphDef(graph)).operations.map((op) => op.device)).toEqual([
    '/cpu:0',
    '/gpu:1',
    '',
    '/job:ps',
  ]);
});

describe("attrs are checked against the op's signature", () => {
  const x = placeholder(new Graph(), [2, 2]);

  test('types come from the inputs, and defaults are filled', () => {
    expect(apply('Pack', [x, x]).op.attrs).toEqual({ N: 2, T: 'float32', axis: 0 });
    expect(apply('Pack', [x, x], { axis: 1 }).op.attrs.axis).toBe(1);
    expect(apply('Pack', [x, x]).op.attrs.axis).toBe(0);
  });

  test.each([
    ['an unknown attr', () => apply('Neg', [x], { axis: 1 }), 'no attr "axis"'],
    ['a missing attr', () => apply('Cast', [x]), '"DstT" is required'],
    ['a value of the wrong kind', () => apply('Pack', [x], { axis: 'last' }), 'attr "axis"'],
    ['too few inputs', () => apply('MatMul', [x]), 'expected 2 inputs'],
    ['inputs of two dtypes', () => apply('AddV2', [x, constant(x.graph, 1)]), 'must be float32'],
    ['a value as an input', () => x.graph.createOp('Neg', [tensor(1)]), 'the value of a Const op'],
    ['an op as an input', () => x.graph.createOp('Neg', [x.op]), 'use its outputs'],
    [
      'a Const of two dtypes',
      () => x.graph.createOp('Const', [], { attrs: { dtype: 'int32', value: tensor(1) } }),
      'int32',
    ],
  ])('%s is refused', (_, action, reason) => expectError(action, 'INVALID_ARGUMENT', reason));

  test('an unknown op type is NOT_FOUND', () =>
    expectError(() => apply('Negate', [x]), 'NOT_FOUND', 'no op or function'));

  test('setAttr checks too, and shapes follow', () => {
    const y = apply('Pack', [x]);
    expect(y.shape.dims).toEqual([1, 2, 2]);
    y.op.setAttr('axis', 2);
    expect(y.shape.dims).toEqual([2, 2, 1]);
    expectError(() => x.op.setAttr('dtype', 'int32'), 'INVALID_ARGUMENT', 'from (float32) to (int32)');
  });
});

test('a ref dtype fits where its base dtype is wanted, but not the other way round', () => {
  const graph = new Graph();
  const [ref] = graph.createOp('VariableV2', [], { attrs: { dtype: 'float32', shape: [] } }).outputs;
  const value = apply('Neg', [ref]);
  expect([ref.dtype, value.dtype, apply('Assign', [ref, value]).dtype]).toEqual([
    'float32_ref',
    'float32',
    'float32_ref',
  ]);
  expectError(() => apply('Assign', [value, value]), 'INVALID_ARGUMENT', 'float32_ref');
});

test('consumers follow the edges', () => {
  const x = placeholder(new Graph(), []);
  const [square, negated] = [apply('Mul', [x, x]), apply('Neg', [x])];
  square.op.updateInput(0, negated);
  expect([names(x.consumers), names(negated.consumers)]).toEqual([['Mul', 'Neg'], ['Mul']]);
  square.op.updateInput(1, negated);
  expect([names(x.consumers), names(negated.consumers)]).toEqual([['Neg'], ['Mul']]);
});

test('collections are named lists, which can be filtered by scope', () => {
  const graph = new Graph();
  const x = graph.nameScope('layer', () => placeholder(graph, []));
  for (const value of [1, x]) graph.addToCollection('things', value);
  graph.getCollection('things').pop();
  expect([graph.getCollection('things').length, graph.getCollection('none'), graph.collectionNames]).toEqual([
    2,
    [],
    ['things'],
  ]);
  expect(names(graph.getCollection('things', 'layer/'))).toEqual(['layer/x:0']);
  graph.clearCollection('things');
  expect(graph.collectionNames).toEqual([]);
});

describe.each([
  ['createOp', (y) => apply('Neg', [y])],
  ['updateInput', (y) => y.op.updateInput(0, y.op.inputs[0])],
  ['setShape', (y) => y.setShape([2])],
  ['setHandleData', (y) => y.setHandleData([])],
  ['setAttr', (y) => y.op.setAttr('_note', 'a')],
  ['addControlInput', (y) => y.op.addControlInput(y.op.inputs[0])],
  ['addFunction', (y) => y.graph.addFunction(define('f', ['float32'], (x) => [x]))],
  ['importGraphDef', (y) => importGraphDef(exportGraphDef(y.graph), { graph: y.graph, prefix: 'copy' })],
])('%s', (_, edit) => {
  test("raises the graph's version", () => {
    const y = apply('Neg', [placeholder(new Graph(), [2])]);
    const { version } = y.graph;
    edit(y);
    expect(y.graph.version).toBeGreaterThan(version);
  });

  test('is refused after finalize', () => {
    const y = apply('Neg', [placeholder(new Graph(), [2])]);
    y.graph.finalize();
    expectError(() => edit(y), 'FAILED_PRECONDITION', 'finalized');
    expect([y.graph.finalized, y.shape.dims]).toEqual([true, [2]]);
  });
});

test('mixing two graphs is refused', () => {
  const [x, stranger] = [placeholder(new Graph(), []), placeholder(new Graph(), [], 'float32', 'stranger')];
  const { graph } = x;
  for (const action of [
    () => apply('AddV2', [x, stranger]),
    () => graph.createOp('NoOp', [], { controlInputs: [stranger.op] }),
    () => graph.controlDependencies([stranger], () => {}),
    () => graph.addToCollection('things', stranger),
    () => importGraphDef(exportGraphDef(graph), { graph, prefix: 'p', inputMap: { x: stranger } }),
  ]) {
    expectError(action, 'INVALID_ARGUMENT', '"stranger" belongs to another graph');
  }
});

test('a graph tensor prints briefly, pipes, and is not a number', () => {
  const x = placeholder(new Graph(), [2]);
  expect([isGraphTensor(x), isGraphTensor(tensor(1)), x.pipe((y, n) => y.shape.rank + n, 1)]).toEqual([
    true,
    false,
    2,
  ]);
  expect(inspect([x, x.op])).toBe('[ GraphTensor "x:0" float32 [2], Operation Placeholder "x" ]');
  expectError(() => x + 1, 'INVALID_ARGUMENT', 'has no value until the graph runs');
});
