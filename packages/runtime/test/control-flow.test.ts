import { importGraphDef } from '@tensorweave/graph-core';
import { handleTo, VariableResource } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { FunctionRunner, Session } from '../src/index.js';
import { builder, int, tf1Loop, withCode } from './build.js';

describe.each(['wasm', 'reference'])('on %s', (backend) => {
  const runner = (graph, fetch) => {
    const session = new Session(graph, { backend });
    return (feeds, options) => session.run([fetch], { feeds, ...options })[0].array();
  };

  test('one plan holds steps whose sizes are known only as they run', () => {
    const { graph, op, input, define } = builder();
    const x = input('x');
    const positives = op('GatherNd', [x, op('Where', [op('Greater', [x, 0])])]);
    const cond = define('short', ['float32'], ({ op }, v) => [op('Less', [op('Size', [v]), int(1000)])]);
    const body = define('twice', ['float32'], ({ op }, v) => [op('ConcatV2', [v, v, int(0)])]);
    const grown = op('While', [positives], { cond, body, output_shapes: [[null]] });
    const run = runner(graph, op('Sum', [op('Square', [grown]), int(0)]));
    expect(run({ 'x:0': [2, -1, -1] })).toBe(4 * 1024);
    expect(run({ 'x:0': [1, 1, 2] })).toBe(6 * 512);
  });

  test('a time limit ends an endless loop, and the session still works', () => {
    const { graph, op, input, define } = builder();
    const cond = define('isPositive', ['float32'], ({ op }, v) => [op('Greater', [v, 0])]);
    const run = runner(
      graph,
      op('While', [input('x')], { cond, body: define('same', ['float32'], (_, v) => [v]) }),
    );
    expect(() => run({ 'x:0': 1 }, { timeoutMs: 20 })).toThrow(withCode('DEADLINE_EXCEEDED'));
    expect(run({ 'x:0': -1 })).toBe(-1);
  });

  test('a read after a loop sees what the loop wrote', () => {
    const { graph, op, all, variable, read, define } = builder();
    const handle = variable('v');
    const cond = define('isSmall', ['resource'], ({ op, read }, v) => [op('Less', [read(v), 5])]);
    const body = define('increment', ['resource'], ({ op }, v) => {
      op('AssignAddVariableOp', [v, 2]);
      return [v];
    });
    const loop = all(
      'While',
      [handle],
      { cond, body },
      { controlInputs: [op('AssignVariableOp', [handle, 0])] },
    );
    expect(runner(graph, read(handle, [loop]))({})).toBe(6);
  });

  test('endless recursion is an error', () => {
    const graph = importGraphDef(`
      node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
      node { name: "y" op: "forever" input: "x" }
      library { function {
        signature { name: "forever" input_arg { name: "x" type: DT_FLOAT } output_arg { name: "y" type: DT_FLOAT } }
        node_def { name: "again" op: "forever" input: "x" }
        ret { key: "y" value: "again:y:0" }
      } }`);
    expect(() => runner(graph, 'y:0')({ 'x:0': 1 })).toThrow(withCode('RESOURCE_EXHAUSTED', 'maxCallDepth'));
  });

  test('a function tells one variable passed twice from two variables', () => {
    const { graph, define } = builder();
    define('f', ['resource', 'resource'], ({ op, read }, a, b) => [
      read(b, [op('AssignAddVariableOp', [a, 1])]),
    ]);
    const f = new FunctionRunner(graph.getFunction('f'), { backend });
    const [a, b] = [10, 20].map((value) =>
      handleTo(Object.assign(new VariableResource('v', 'float32'), { value: tensor(value) })),
    );
    const results = [
      [a, b],
      [a, a],
      [a, b],
      [b, b],
      [b, a],
    ].map((args) => f.run(args)[0].item());
    expect(results).toEqual([20, 12, 20, 21, 13]);
  });

  test('a TF1 conditional runs only the branch taken, with its constants and effects', () => {
    const { graph, op, all, input } = builder();
    const x = input('x');
    const [ifFalse, ifTrue] = all('Switch', [x, op('Greater', [op('Sum', [x, int(0)]), 0])]).outputs;
    const pivot = op('Identity', [ifFalse]);
    const check = op(
      'Assert',
      [op('Less', [op('Size', [x]), int(3)]), 'too long'],
      {},
      { controlInputs: [pivot] },
    );
    const fallback = op('Const', [], { value: tensor([-1]) }, { controlInputs: [check] });
    const run = runner(graph, op('Merge', [fallback, op('Square', [ifTrue])]));
    expect([[2], [-2], [1, 2, 3]].map((value) => run({ 'x:0': value }))).toEqual([[4], [-1], [1, 4, 9]]);
    expect(() => run({ 'x:0': [0, 0, 0] })).toThrow('too long');
    expect(() => runner(graph, ifTrue)({ 'x:0': [0] })).toThrow('on a branch that was not taken');
  });

  test('a time limit ends an endless TF1 loop', () => {
    const b = builder();
    const isPositive = (x, enter) => b.op('Greater', [x, enter(0)]);
    const run = runner(
      b.graph,
      tf1Loop(b, 'loop', b.input('x'), isPositive, (x) => x),
    );
    expect(() => run({ 'x:0': 1 }, { timeoutMs: 20 })).toThrow(withCode('DEADLINE_EXCEEDED'));
    expect(run({ 'x:0': -1 })).toBe(-1);
  });

  test('TF1 loops nest, may run no iteration, and may be on a dead branch', () => {
    const b = builder();
    const { graph, op, all, input } = b;
    const [skipped, limit] = all('Switch', [input('limit'), input('go', 'bool')]).outputs;
    const one = op('OnesLike', [limit]);
    // Each outer step counts up to twice its value.
    const result = tf1Loop(
      b,
      'outer',
      one,
      (x, enter) => op('Less', [x, enter(limit)]),
      (x, outer) => {
        const step = outer(one);
        return tf1Loop(
          b,
          'inner',
          x,
          (y, enter) => op('Less', [y, enter(op('AddV2', [x, x]))]),
          (y, enter) => op('AddV2', [y, enter(step)]),
        );
      },
    );
    const run = runner(graph, op('Merge', [skipped, result]));
    expect([0, 5, 100].map((value) => run({ 'limit:0': value, 'go:0': true }))).toEqual([1, 8, 128]);
    expect(run({ 'limit:0': 5, 'go:0': false })).toBe(5);
  });
});
