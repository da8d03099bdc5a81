import { createFunction, Graph } from '@tensorweave/graph-core';
import { tensor } from '@tensorweave/tensor';
import { f32, fed, program } from '../../oracle/cases.js';

/** Adds a function to the library, and gives its name. `op` gives an op's first output. */
function define(graph, name, dtypes, build) {
  const body = new Graph();
  const op = (type, inputs, attrs) => body.createOp(type, inputs, { attrs }).outputs[0];
  const inputs = dtypes.map((dtype) => op('Placeholder', [], { dtype }));
  graph.addFunction(createFunction(name, body, { inputs, outputs: build(op, ...inputs) }));
  return name;
}
const unary = (graph, type) => define(graph, `apply${type}`, ['float32'], (op, x) => [op(type, [x])]);
const int = (op, value) => op('Const', [], { value: tensor(value, { dtype: 'int32' }) });
const Tout = ['float32'];

export default [
  ...['PartitionedCall', 'StatefulPartitionedCall'].map((type) =>
    program(type, (add, graph) => add(type, [f32([2, 3])], { f: unary(graph, 'Sin'), Tout })),
  ),
  program('a call by name', (add, graph) => add(unary(graph, 'Sin'), [f32([2])])),
  ...[
    ['If', fed(true, 'bool')],
    ['StatelessIf', fed(0, 'int64')],
    ['If', fed('', 'string')],
    ['If', fed([false], 'bool')],
  ].map(([type, condition]) =>
    program(`${type} of ${condition.label}`, (add, graph) =>
      add(type, [condition, f32([2])], {
        then_branch: unary(graph, 'Sin'),
        else_branch: unary(graph, 'Neg'),
        Tout,
      }),
    ),
  ),
  ...[
    ['Case', 0],
    ['StatelessCase', -1],
    ['Case', 7],
  ].map(([type, index]) =>
    program(`${type} ${index}`, (add, graph) =>
      add(type, [fed(index, 'int32'), f32([2])], {
        branches: [unary(graph, 'Sin'), unary(graph, 'Neg')],
        Tout,
      }),
    ),
  ),
  ...[
    ['While', 3],
    ['StatelessWhile', 0],
  ].map(([type, count]) =>
    program(`${type} of ${count} iterations`, (add, graph) =>
      add(type, [fed(count, 'int32'), f32([2])], {
        cond: define(graph, 'isLeft', ['int32', 'float32'], (op, left) => [
          op('Greater', [left, int(op, 0)]),
        ]),
        body: define(graph, 'step', ['int32', 'float32'], (op, left, x) => [
          op('Sub', [left, int(op, 1)]),
          op('Sin', [x]),
        ]),
      }),
    ),
  ),
];
