import { Graph, OpStats, standardFlops } from '@tensorweave/graph-core';
import { expect, test } from 'vitest';
import { apply, define, expectError, placeholder } from './support.js';

const WINDOW = { strides: [1, 2, 2, 1], padding: 'SAME' };

// The counts are those of TensorFlow's get_stats_for_node_def.
test.each([
  [
    'MatMul',
    [
      [25, 20],
      [25, 9],
    ],
    { transpose_a: true },
    9000,
  ],
  [
    'BatchMatMulV2',
    [
      [3, 4, 5],
      [5, 6],
    ],
    {},
    720,
  ],
  [
    'Conv2D',
    [
      [2, 8, 8, 3],
      [3, 3, 3, 5],
    ],
    WINDOW,
    8640,
  ],
  [
    'DepthwiseConv2dNative',
    [
      [2, 8, 8, 3],
      [3, 3, 3, 2],
    ],
    WINDOW,
    3456,
  ],
  ['MaxPool', [[2, 8, 8, 3]], { ...WINDOW, ksize: [1, 2, 2, 1] }, 384],
  ['AddV2', [[4, 1], [3]], {}, 12],
  ['Rsqrt', [[7]], {}, 14],
  ['AddN', [[5], [5], [5]], {}, 10],
])('OpStats counts the flops of %s', (type, shapes, attrs, flops) => {
  const graph = new Graph();
  const inputs = shapes.map((shape) => placeholder(graph, shape));
  expect(standardFlops.of(apply(type, inputs, attrs).op)).toBe(flops);
});

test('OpStats add up over a graph and through its calls, and list what they could not count', () => {
  const graph = new Graph();
  const square = define('square', ['float32'], (x) => [apply('MatMul', [x, x])]);
  graph.addFunction(square);
  apply('Neg', [apply('square', [apply('square', [placeholder(graph, [2, 2])])])]);
  apply('PartitionedCall', [placeholder(graph, [3, 3])], { f: square, Tout: ['float32'] });
  const open = apply('Exp', [placeholder(graph, [null])]);
  const { total, byType, uncounted } = standardFlops.total(graph);
  expect([total, Object.fromEntries(byType)]).toEqual([90, { MatMul: 16 + 16 + 54, Neg: 4 }]);
  expect([...uncounted].map(String)).toEqual(['Exp "Exp"']);
  expect([standardFlops.of(open.op), standardFlops.of(open.op.inputs[0].op)]).toEqual([null, undefined]);
});

test('OpStats is a registry, for flops or any other statistic', () => {
  const x = placeholder(new Graph(), [2, 3]);
  const elements = new OpStats('elements').register('Placeholder', (c) => c.outputs[0].size);
  expect(elements.total(x.graph).total).toBe(6);
  expectError(() => standardFlops.extend().register('Neg', () => 0), 'ALREADY_EXISTS', 'flops statistic');
  const free = standardFlops.extend().register('Neg', () => 0, { replace: true });
  const { op } = apply('Neg', [x]);
  expect([free.of(op), standardFlops.of(op)]).toEqual([0, 6]);
});
