import {
  exportGraphDef,
  Graph,
  importGraphDef,
  resourceHandleShapeAndType,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { formatHandleData, tensorListType } from '@tensorweave/handle-data';
import { standardOps } from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { apply, constant, expectError, loggedShapes, placeholder, variable } from './support.js';

describe('shapes are lazy', () => {
  test('creating or importing ops runs no shape function', () => {
    const { shapes, log } = loggedShapes();
    const graph = new Graph({ shapes });
    graph.createOp('AssignVariableOp', [variable(graph, [2]), apply('Neg', [placeholder(graph, [2])])]);
    importGraphDef(exportGraphDef(graph), { shapes });
    expect(log).toEqual([]);
  });

  test('asking for a shape runs the uncomputed ancestors only, once each, in topological order', () => {
    const { shapes, log } = loggedShapes();
    const graph = new Graph({ shapes });
    const x = placeholder(graph, [2]);
    const unrelated = apply('Sin', [x]);
    const shared = apply('Neg', [x]);
    const [sum] = graph.createOp('AddV2', [apply('Exp', [shared]), shared], {
      controlInputs: [unrelated],
    }).outputs;
    const later = apply('Tanh', [sum]);
    expect(sum.shape.dims).toEqual([2]);
    expect(log.splice(0)).toEqual(['Placeholder', 'Neg', 'Exp', 'AddV2']);
    expect([sum.handleData, later.handleData, later.shape.dims]).toEqual([undefined, undefined, [2]]);
    expect(log).toEqual(['Tanh']);
  });

  test('inference, edits, export and import do not recurse', () => {
    const x = placeholder(new Graph(), [null]);
    let y = x;
    for (let i = 0; i < 30_000; i++) y = apply('Neg', [y]);
    expect(y.shape.dims).toEqual([null]);
    x.setShape([3]);
    expect(importGraphDef(exportGraphDef(x.graph)).getTensor(y.name).shape.dims).toEqual([3]);
    expect(topologicalOrder([y.op])).toHaveLength(30_001);
  });

  test('a failure names the node, op and input shapes, and leaves the graph usable', () => {
    const graph = new Graph();
    const [a, b] = [placeholder(graph, [8, 3]), placeholder(graph, [4, 2])];
    const bad = graph.createOp('MatMul', [a, b], { name: 'dense/mm', createdAt: () => 'model.js:7' });
    const after = apply('Neg', [bad.outputs[0]]);
    expectError(
      () => after.shape,
      'INVALID_ARGUMENT',
      'MatMul "dense/mm"',
      '[8,3], [4,2]',
      'created at model.js:7',
    );
    expect(apply('Neg', [a]).shape.dims).toEqual([8, 3]);
    bad.updateInput(1, placeholder(graph, [3, 5]));
    expect(after.shape.dims).toEqual([8, 5]);
  });

  test('an op with no outputs is checked when it is asked for them', () => {
    const graph = new Graph();
    const assign = graph.createOp('AssignVariableOp', [variable(graph, [2]), placeholder(graph, [3])]);
    expect(assign.outputCount).toBe(0);
    expectError(() => assign.outputs, 'INVALID_ARGUMENT', 'AssignVariableOp', '[], [3]');
  });

  test('checkShapes keeps an invalid op out of the graph', () => {
    const graph = new Graph();
    const inputs = [placeholder(graph, [2]), placeholder(graph, [3])];
    expectError(() => graph.createOp('AddV2', inputs, { checkShapes: true }), 'INVALID_ARGUMENT', '[2], [3]');
    expect([graph.operationCount, inputs[0].consumers]).toEqual([2, []]);
  });

  test('a shape function that is registered later applies to ops already computed', () => {
    const shapes = standardShapes.extend();
    const y = apply('Neg', [placeholder(new Graph({ shapes }), [2])]);
    expect(y.shape.dims).toEqual([2]);
    shapes.register('Neg', () => [null], { replace: true });
    expect(y.shape.dims).toBeNull();
  });
});

describe('setShape', () => {
  test('merges with what is known, and tightens shapes downstream', () => {
    const x = placeholder(new Graph(), [2, null]);
    const y = apply('Neg', [x]);
    expect(y.shape.dims).toEqual([2, null]);
    x.setShape([null, 3]);
    expect([x.shape.dims, y.shape.dims]).toEqual([
      [2, 3],
      [2, 3],
    ]);
  });

  test('refuses a conflict and changes nothing', () => {
    const x = placeholder(new Graph(), [2, null]);
    const { version } = x.graph;
    expectError(() => x.setShape([3, 3]), 'INVALID_ARGUMENT', '"x:0"', '[2,?] and [3,3]');
    expect([x.shape.dims, x.graph.version]).toEqual([[2, null], version]);
  });

  test('survives an edit upstream, and export and import', () => {
    const graph = new Graph();
    const y = apply('Neg', [placeholder(graph, [2, null])]);
    y.setShape([null, 3]);
    y.op.updateInput(0, placeholder(graph, [5, null]));
    expect(importGraphDef(exportGraphDef(graph)).getTensor(y.name).shape.dims).toEqual([5, 3]);
    y.op.updateInput(0, placeholder(graph, [5, 4]));
    expectError(() => y.shape, 'INVALID_ARGUMENT', 'has shape [5,4]', 'declared [?,3]');
  });
});

describe('handle data', () => {
  test('set by hand is never overwritten by inference', () => {
    const graph = new Graph();
    const handle = apply('Identity', [variable(graph, [2])]);
    const read = apply('ReadVariableOp', [handle], { dtype: 'float32' });
    expect(read.shape.dims).toEqual([2]);
    handle.setHandleData([{ dtype: 'float32', shape: [7] }]);
    handle.op.updateInput(0, variable(graph, [3]));
    expect([formatHandleData(handle.handleData), read.shape.dims]).toEqual(['{float32[7]}', [7]]);
    handle.setHandleData(undefined);
    expect(read.shape.dims).toEqual([3]);
  });

  test("resourceHandleShapeAndType gives TensorFlow's bytes, or none", () => {
    const graph = new Graph();
    const bytes = resourceHandleShapeAndType(variable(graph, []));
    expect(Buffer.from(bytes).toString('hex')).toBe('080112060a0010012200');
    const copy = placeholder(graph, [], 'resource');
    expect(resourceHandleShapeAndType(copy)).toEqual(new Uint8Array(0));
    copy.setHandleData(bytes);
    expect(resourceHandleShapeAndType(copy)).toEqual(bytes);
  });

  test('survives Identity and TensorLists', () => {
    const graph = new Graph();
    const list = apply('TensorListFromTensor', [placeholder(graph, [4, 2]), constant(graph, [2])]);
    const pushed = apply('Identity', [apply('TensorListPushBack', [list, placeholder(graph, [2])])]);
    expect(formatHandleData(pushed.handleData)).toBe('{float32[2]}');
  });

  test('survives export and import, inferred or set by hand', () => {
    const graph = new Graph();
    const inferred = variable(graph, [2, null]);
    const byHand = graph.createOp('IdentityN', [inferred, placeholder(graph, [], 'variant')]).outputs[1];
    byHand.setHandleData([{ dtype: 'int64', shape: [3], type: tensorListType('int64') }]);
    const copy = importGraphDef(exportGraphDef(graph), { useOutputShapes: false });
    for (const original of [inferred, byHand])
      expect(copy.getTensor(original.name).handleData).toEqual(original.handleData);
  });
});

test('clone computes the shape and handle data first, and stands for the same output', () => {
  const { shapes, log } = loggedShapes();
  const handle = variable(new Graph({ shapes }), [2]);
  const clone = handle.clone();
  expect(log).toEqual(['VarHandleOp']);
  expect(clone).not.toBe(handle);
  expect([clone.name, formatHandleData(clone.handleData)]).toEqual([handle.name, '{float32[2]}']);
  expect(apply('Identity', [clone]).op.inputs[0]).toBe(handle);
  expect(clone.consumers).toHaveLength(1);
});

describe('updateInput', () => {
  test("computes the op's shapes before rewiring, so closing a cycle works", () => {
    const first = apply('Neg', [placeholder(new Graph(), [2, 3])]);
    const second = apply('Exp', [first]);
    first.op.updateInput(0, second);
    expect([second.shape.dims, first.shape.dims]).toEqual([
      [2, 3],
      [2, 3],
    ]);
    expectError(() => topologicalOrder([first.op]), 'INVALID_ARGUMENT', '"Neg" needs "Exp" needs "Neg"');
    second.op.updateInput(0, placeholder(first.graph, [9]));
    expect(first.shape.dims).toEqual([9]);
  });

  test.each(['NextIteration', 'Identity'])(
    'a Merge whose loop is closed through %s is of unknown shape unless declared',
    (closer) => {
      const graph = new Graph();
      const enter = apply('Enter', [placeholder(graph, [1, 3])], { frame_name: 'loop' });
      const merged = apply('Merge', [enter, enter]);
      const grown = apply('ConcatV2', [merged, merged, constant(graph, 0)]);
      expect(grown.shape.dims).toEqual([2, 3]);
      merged.op.updateInput(1, apply(closer, [grown]));
      expect([grown.shape.dims, merged.shape.dims, merged.op.outputs[1].shape.dims]).toEqual([
        null,
        null,
        [],
      ]);
      merged.setShape([null, 3]);
      expect(grown.shape.dims).toEqual([null, 3]);
    },
  );

  test('refuses another dtype, another graph and an index out of range', () => {
    const { op, graph } = apply('Neg', [placeholder(new Graph(), [])]);
    expectError(
      () => op.updateInput(0, constant(graph, 1)),
      'INVALID_ARGUMENT',
      'Neg "Neg"',
      'must be float32',
      'got int32',
    );
    expectError(() => op.updateInput(0, placeholder(new Graph(), [])), 'INVALID_ARGUMENT', 'another graph');
    expectError(() => op.updateInput(1, op.inputs[0]), 'INVALID_ARGUMENT', 'it has 1 inputs');
  });

  test('reaches shapes that were computed from values', () => {
    const graph = new Graph();
    const dims = apply('Shape', [placeholder(graph, [2, 3])]);
    const filled = apply('Fill', [apply('Identity', [dims]), constant(graph, 0)]);
    expect(filled.shape.dims).toEqual([2, 3]);
    dims.op.updateInput(0, placeholder(graph, [4, 5]));
    expect(filled.shape.dims).toEqual([4, 5]);
  });

  test('after any edits, every shape is what a fresh copy of the graph infers', () => {
    const steps = fc.array(fc.tuple(fc.constantFrom('add', 'ask', 'rewire', 'declare'), fc.nat(), fc.nat()), {
      minLength: 20,
      maxLength: 60,
    });
    const property = fc.property(steps, (actions) => {
      const graph = new Graph();
      const sources = [[1], [2], [null], [null]].map((shape) => placeholder(graph, shape));
      const all = [...sources];
      const axis = constant(graph, 0);
      for (const [action, a, b] of actions) {
        const position = a % all.length;
        const [target, other] = [all[position], all[b % all.length]];
        if (action === 'add') all.push(apply('ConcatV2', [target, other, axis]));
        else if (action === 'ask') void target.shape;
        else if (action === 'declare') sources[2 + (a % 2)].setShape([3]);
        else if (position >= sources.length) target.op.updateInput(b % 2, all[b % position]);
      }
      const fresh = importGraphDef(exportGraphDef(graph));
      expect(all.map(({ shape }) => shape.dims)).toEqual(
        all.map(({ name }) => fresh.getTensor(name).shape.dims),
      );
    });
    fc.assert(property, { seed: 1 });
  });
});

test("requireShapeInferenceFns chooses between the registry's error and unknown shapes", () => {
  const ops = standardOps.extend().register('Cube(x: T) -> (y: T); T: type');
  const graph = new Graph({ ops });
  const y = apply('Cube', [placeholder(graph, [2])]);
  expect([graph.requireShapeInferenceFns, y.shape.dims]).toEqual([false, null]);
  graph.requireShapeInferenceFns = true;
  expectError(() => y.shape, 'NOT_FOUND', 'no shape function is registered for op "Cube"');
  const shapes = standardShapes.extend().setDefault((c) => [c.input(0)]);
  expect(apply('Cube', [placeholder(new Graph({ ops, shapes }), [2])]).shape.dims).toEqual([2]);
});
