import { createFunction, exportGraphDef, Graph, importGraphDef } from '@tensorweave/graph-core';
import {
  eliminateCommonSubexpressions,
  foldConstants,
  inlineFunctions,
  optimizeGraph,
  pattern,
  removeIdentities,
  rewrite,
  rule,
} from '@tensorweave/graph-passes';
import { tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import {
  apply,
  constant,
  define,
  expectError,
  placeholder,
  variable,
} from '../../graph-core/test/support.js';

const { any, oneOf, op } = pattern;
const names = (items) => items.map(({ name }) => name);
const types = (graph) => graph.operations.map(({ type }) => type).sort();
const call = (f, x) => apply('PartitionedCall', [x], { f, Tout: ['float32'] });
const assign = (graph) =>
  graph.createOp('AssignVariableOp', [variable(graph, []), constant(graph, 1, 'float32')]);
const doubleNegation = rule(op('Neg', [op('Neg', [any('x')])]), ({ x }) => x);
const input = (shape = [2]) => placeholder(new Graph(), shape);

describe('patterns', () => {
  /** The names of the captures at each match. */
  function matches(graph, wanted) {
    const found = [];
    const shown = (value) => value.name ?? value.array();
    rewrite(graph, [rule(wanted, (captures) => void found.push(Object.values(captures).map(shown)))]);
    return found;
  }

  test('capture tensors, values and ops, in either order where the op commutes', () => {
    const x = input();
    for (const type of ['Mul', 'Sub']) apply(type, [constant(x.graph, 2, 'float32'), x]);
    expect(matches(x.graph, op(['Mul', 'Sub'], [any('x'), pattern.constant('c')], { as: 'root' }))).toEqual([
      ['Mul', 'x:0', 2],
    ]);
  });

  test('a name that is used twice is one tensor, and joining strings does not commute', () => {
    const x = input();
    const text = placeholder(x.graph, [], 'string');
    apply('AddV2', [apply('Add', [x, apply('Neg', [x])]), apply('Neg', [x])]);
    apply('Add', [constant(x.graph, 'a', 'string'), text]);
    const wanted = oneOf(
      op(null, [op('Neg', [any('x')]), any('x')]),
      op('Add', [any('x'), pattern.constant('c')]),
    );
    expect(matches(x.graph, wanted)).toEqual([['x:0']]);
  });
});

describe('rewrite', () => {
  test('removes what it replaced, and a kept tensor keeps its name', () => {
    const x = input();
    const y = [1, 2, 3, 4].reduce((last) => apply('Neg', [last]), x);
    expect(rewrite(x.graph, [doubleNegation])).toBe(2);
    expect(x.graph.operations.map(String)).toEqual(['Placeholder "x"', `Identity "${y.op.name}"`]);
  });

  test('does not look through a kept tensor, or onto another device', () => {
    const x = input();
    const [kept, placed] = [apply('Neg', [x]), x.graph.device('/cpu:1', () => apply('Neg', [x]))];
    const ends = [kept, placed].map((inner) => apply('Neg', [inner]));
    expect(rewrite(x.graph, [doubleNegation], { keep: [kept, ...ends] })).toBe(0);
  });

  test('hands on control edges, in both directions, and collections', () => {
    const x = input();
    const { graph } = x;
    const inner = apply('Neg', [x]);
    inner.op.addControlInput(assign(graph));
    const outer = apply('Neg', [inner]);
    graph.addToCollection('kept', outer);
    const after = graph.createOp('NoOp', [], { controlInputs: [outer] });
    rewrite(graph, [doubleNegation]);
    expect(names(after.controlInputs[0].controlInputs)).toEqual(['AssignVariableOp']);
    expect(graph.getCollection('kept')).toEqual(after.controlInputs[0].outputs);
  });

  test('reaches into functions, and leaves those of other graphs as they are', () => {
    const fn = define('f', ['float32'], (x) => [apply('Neg', [apply('Neg', [x])])]);
    const { graph } = call(fn, input());
    rewrite(graph, [doubleNegation]);
    expect(types(importGraphDef(exportGraphDef(graph)).getFunction('f').graph)).toEqual(['Placeholder']);
    expect(types(fn.graph)).toEqual(['Neg', 'Neg', 'Placeholder']);
  });

  test.each([
    ['never finishes', ({ x }, site) => site.add('Neg', [x]), 'never finish'],
    [
      'changes a dtype',
      (_, site) => site.constant(tensor(1, { dtype: 'int32' })),
      'is float32, and the rule gave int32',
    ],
  ])('names the op at which a rule %s', (_, replace, message) => {
    const { graph } = apply('Neg', [input()]);
    expectError(
      () => rewrite(graph, [rule(op('Neg', [any('x')]), replace)]),
      'INVALID_ARGUMENT',
      'Neg "Neg"',
      message,
    );
    expect(types(graph)).toEqual(['Neg', 'Placeholder']);
  });
});

describe('inlineFunctions', () => {
  test('names ops after their calls, gives them its device, and keeps effects and control edges', () => {
    const body = new Graph();
    const [x, write] = [placeholder(body, null), assign(body)];
    const fn = createFunction('f', body, {
      inputs: [x],
      outputs: [apply('Neg', [x])],
      controlOutputs: [write],
    });
    const y = call(fn, input());
    const { graph } = y;
    y.op.setDevice('/cpu:1');
    y.op.addControlInput(assign(graph));
    expect(inlineFunctions(graph)).toBe(1);
    const negated = graph.getTensor(y.name).op.inputs[0].op;
    expect([negated.name, negated.device]).toEqual(['PartitionedCall/Neg', '/cpu:1']);
    expect(names(negated.controlInputs[0].controlInputs)).toEqual(['AssignVariableOp']);
    expect(names(graph.getTensor(y.name).op.controlInputs)).toContain('PartitionedCall/AssignVariableOp');
  });

  test('drops the shapes of a body that is called with others, and leaves a function that calls itself', () => {
    const traced = define('traced', ['float32'], (x) => {
      x.setShape([3]);
      const y = apply('Neg', [x]);
      y.setShape([3]);
      return [y];
    });
    const y = call(traced, input([2]));
    call(
      define('again', ['float32'], (x) => [call('again', x)]),
      y,
    );
    const graph = importGraphDef(exportGraphDef(y.graph));
    expect([
      inlineFunctions(graph),
      graph.getOperation('PartitionedCall_1').type,
      graph.getTensor(y.name).shape.dims,
    ]).toEqual([1, 'PartitionedCall', [2]]);
  });
});

test('removeIdentities keeps those that read a variable, change device, or stand for a branch', () => {
  const x = input();
  const { graph } = x;
  const ref = graph.createOp('VariableV2', [], { attrs: { dtype: 'float32', shape: [2] } }).outputs[0];
  const pivot = apply('Identity', [apply('Switch', [x, placeholder(graph, [], 'bool')])]);
  const moved = graph.device('/cpu:1', () => apply('Identity', [x]));
  const plain = apply('Identity', [x]);
  apply('AddN', [apply('Identity', [ref]), moved, plain]).op.addControlInput(pivot);
  expect([removeIdentities(graph), plain.op.isRemoved]).toEqual([1, true]);
});

test('foldConstants folds known shapes after their effects, and neither a kept constant nor a huge result', () => {
  const evaluator = (_, inputs) => inputs.slice(-1);
  const graph = new Graph({ evaluator });
  const checked = apply('Neg', [placeholder(graph, [2, 3])]);
  checked.op.addControlInput(assign(graph));
  const fed = constant(graph, 1);
  const ends = [
    apply('Shape', [checked]),
    apply('Abs', [fed]),
    apply('Fill', [constant(graph, [1000, 1000]), constant(graph, 0)]),
  ];
  expect(foldConstants(graph, { keep: [fed, ...ends] })).toBe(1);
  const folded = graph.getOperation('Shape');
  expect([folded.attrs.value.array(), names(folded.controlInputs)]).toEqual([[2, 3], ['Neg']]);
});

test('eliminateCommonSubexpressions merges only what is alike and has no state', () => {
  const graph = new Graph();
  const twice = (make) => [make(), make()];
  apply('AddN', [
    ...twice(() => apply('Neg', [constant(graph, 0, 'float32')])),
    constant(graph, -0, 'float32'),
    ...twice(() => placeholder(graph, [])),
    ...twice(() => apply('RandomUniform', [constant(graph, [])], { dtype: 'float32' })),
  ]);
  expect(eliminateCommonSubexpressions(graph)).toBe(3);
  expect(new Set(graph.getOperation('AddN').inputs).size).toBe(6);
});

test('optimizeGraph does not recurse on depth, and refuses an unknown name before any change', () => {
  let y = input();
  for (let i = 0; i < 12_000; i++) y = apply('Identity', [y]);
  expectError(() => optimizeGraph(y.graph, { keep: ['absent:0'] }), 'NOT_FOUND', 'absent');
  expect(optimizeGraph(y.graph, { keep: [y] }).removedIdentities).toBe(11_999);
});
