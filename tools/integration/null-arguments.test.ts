// `null` skips a parameter's default, and must still give our own error, which says what was expected.
import { BareGraph, tensorToProto } from '@tensorweave/graph-core';
import { tensorListType } from '@tensorweave/handle-data';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';

const graph = new tw.Graph();
const op = graph.createOp('NoOp');
const OPTIONS = 'the options must be an object, got null';

test.each([
  [() => new tw.Graph(null), OPTIONS],
  [() => new BareGraph(null), '"ops" must be an OpRegistry'],
  [() => new tw.Graph({ evaluator: 'kernels' }), 'a constant evaluator must be a function, got kernels'],
  [() => graph.createOp('NoOp', [], null), OPTIONS],
  [() => graph.copyOp(null, []), 'expected an op, got null'],
  [() => graph.copyOp(op, null), 'the inputs must be an array'],
  [() => tw.createFunction('f', graph, null), OPTIONS],
  [() => tw.createFunction('f', graph, { inputs: null }), '"inputs" must be an array, got null'],
  [() => tw.importGraphDef({}, null), OPTIONS],
  [() => tw.importGraphDef({}, { graph: null }), '"graph" must be a Graph, got null'],
  [() => tw.importGraphDef({}, { inputMap: null }), 'inputMap must be an object or a Map'],
  [() => tw.importMetaGraph({ graphDef: {} }, null), OPTIONS],
  [() => tw.exportGraphDef(graph, null), OPTIONS],
  [() => tw.topologicalOrder(null), 'expected a list of ops'],
  [() => tw.standardFlops.of(null), 'expected an op, got null'],
  [() => tw.standardFlops.total(null), 'expected a Graph, got null'],
  [() => tensorToProto(null), 'expected a tensor, got null'],
  [() => tensorListType(null), 'expected a dtype'],
  [() => new tw.OpRegistry().register(null), 'expected a signature'],
  [() => new tw.OpRegistry().register('A() -> ()', null), OPTIONS],
  [() => new tw.ShapeRegistry(null), 'a table of shape functions must be an object'],
  [() => new tw.ShapeRegistry({}, {}), 'can extend only another registry'],
  [() => new tw.KernelRegistry(null), 'a table of kernels must be an object'],
  [() => new tw.GradientRegistry(null), 'must be an object, got null'],
  [() => tw.standardShapes.infer('Neg', [[1]], null), OPTIONS],
  [() => new tw.GradientTape(null), OPTIONS],
  [() => new tw.ImmediateContext(null), OPTIONS],
  [() => tw.setLimits(null), 'the limits must be an object, got null'],
])('%s', (action, message) => {
  expect(action).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
  expect(action).toThrow(message);
});
