import { exportGraphDef, Graph, importGraphDef, importGraphDefInto } from '@tensorweave/graph-core';
import { BareGraph, createFunction } from '@tensorweave/graph-core/bare';
import { encodeHandleData } from '@tensorweave/handle-data';
import { OpRegistry } from '@tensorweave/op-defs';
import { ShapeRegistry } from '@tensorweave/shape-registry';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { apply, define, expectError, FLOAT, node, placeholder } from './support.js';

const TWICE = 'Twice(x: float32) -> (y: float32)';

function ownGraph() {
  const ops = new OpRegistry()
    .register('Placeholder() -> (output: dtype); dtype: type; shape: shape')
    .register(TWICE);
  const shapes = new ShapeRegistry({ Placeholder: (c) => [c.attrs.shape] });
  shapes.register('Twice', (c) => [c.input(0)]);
  return new BareGraph({ ops, shapes });
}

function twice(body = ownGraph()) {
  const x = placeholder(body, null);
  return createFunction('twice', body, { inputs: [x], outputs: [apply('Twice', [x])] });
}

describe('a BareGraph', () => {
  test('knows only the ops of its registries', () => {
    const x = placeholder(ownGraph(), [3]);
    expect(apply('Twice', [x]).shape.dims).toEqual([3]);
    expectError(() => apply('Neg', [x]), 'NOT_FOUND', 'no op or function');
    expectError(() => new BareGraph({}), 'INVALID_ARGUMENT', '"ops" must be an OpRegistry');
  });

  test('is exported and imported, and the bodies of its functions get its registries', () => {
    const graph = ownGraph();
    graph.addFunction(twice());
    apply('twice', [placeholder(graph, [3])]);
    const copy = importGraphDefInto(ownGraph(), exportGraphDef(graph));
    expect(copy.getTensor('twice:0').shape.dims).toEqual([3]);
    expect(copy.getFunction('twice').graph.ops).toBe(copy.ops);
    expect(exportGraphDef(copy)).toEqual(exportGraphDef(graph));
  });

  test('imports a function without a signature for Placeholder', () => {
    const source = ownGraph();
    source.addFunction(twice());
    const graph = new BareGraph({ ops: new OpRegistry().register(TWICE), shapes: new ShapeRegistry() });
    const { inputs, outputs } = importGraphDefInto(graph, exportGraphDef(source)).getFunction('twice');
    expect(outputs[0].op.inputs).toEqual(inputs);
  });

  test('takes a function again if its definition is the same, and only then', () => {
    const constant = (value, shape = null) => {
      const body = new Graph();
      const inputs = body.createOp('Placeholder', [], { attrs: { dtype: 'float32', shape } }).outputs;
      const { outputs } = body.createOp('Const', [], { attrs: { value, dtype: value.dtype } });
      return createFunction('f', body, { inputs, outputs });
    };
    const [graph, first] = [ownGraph(), constant(tensor([0, Number.NaN]))];
    for (const fn of [first, constant(tensor([0, Number.NaN]))]) graph.addFunction(fn);
    expect(graph.getFunction('f')).toBe(first);
    const others = [[-0, Number.NaN], [0, Infinity], [[0, Number.NaN]], [0n, 1n], ['a', 'b']].map((value) =>
      constant(tensor(value)),
    );
    for (const fn of [...others, constant(tensor([0, Number.NaN]), [2])])
      expectError(() => graph.addFunction(fn), 'INVALID_ARGUMENT', 'a different function named "f"');
  });

  test('takes handle data as bytes only once it has had an import', () => {
    const handle = placeholder(ownGraph(), [], 'resource');
    const bytes = encodeHandleData([{ dtype: 'float32', shape: [2] }]);
    expectError(() => handle.setHandleData(bytes), 'INVALID_ARGUMENT', 'pass decodeHandleData(bytes)');
    importGraphDefInto(handle.graph, {});
    handle.setHandleData(bytes);
    expect(handle.handleData.shapeAndType[0].shape.dims).toEqual([2]);
  });

  test('reads the undeclared attrs of an op that was copied from an imported graph', () => {
    const source = importGraphDef(node('x', 'Placeholder', [], { dtype: FLOAT, _note: 's: "kept"' }));
    expect(ownGraph().copyOp(source.getOperation('x'), []).getAttr('_note')).toBe('kept');
  });
});

test('every graph is an instance of Graph, and only its own of a subclass', () => {
  class Mine extends Graph {}
  const graph = new Mine();
  graph.addFunction(define('same', ['float32'], (x) => [x]));
  const body = importGraphDef(exportGraphDef(graph)).getFunction('same').graph;
  expect([graph, body, {}, null].map((value) => value instanceof Graph)).toEqual([true, true, false, false]);
  expect([graph, body, new Graph()].map((value) => value instanceof Mine)).toEqual([true, false, false]);
});
