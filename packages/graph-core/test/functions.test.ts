import {
  createFunction,
  exportGraphDef,
  Graph,
  type GraphFunction,
  type GraphTensor,
  importGraphDef,
  toGraphDef,
} from '@tensorweave/graph-core';
import { formatHandleData } from '@tensorweave/handle-data';
import { describe, expect, test } from 'vitest';
import {
  apply,
  constant,
  define,
  expectError,
  FLOAT,
  loggedShapes,
  node,
  placeholder,
  shapeText,
  variable,
} from './support.js';

const call = (f: GraphFunction | string, inputs: GraphTensor[], Tout = ['float32']) =>
  apply('PartitionedCall', inputs, { f, Tout });
const twice = (x: GraphTensor) => apply('ConcatV2', [x, x, constant(x.graph, 0)]);
const doubling = () => define('doubling', ['float32'], (x) => [twice(x)]);
const identity = (dtype) => define('identity', [dtype], (x) => [apply('Identity', [x])]);
const never = (dtypes) => define('never', dtypes, (x) => [constant(x.graph, false, 'bool')]);

describe('function calls', () => {
  test("get shapes from the function's body, for each call's own arguments", () => {
    const graph = new Graph();
    const fn = doubling();
    graph.addFunction(fn);
    expect(apply('doubling', [placeholder(graph, [2, 3])]).shape.dims).toEqual([4, 3]);
    expect(call('doubling', [placeholder(graph, [5])]).shape.dims).toEqual([10]);
    expect(fn.outputs[0].shape.dims).toBeNull();
  });

  test('have unknown shapes where the body is absent, until it is added', () => {
    const y = call('doubling', [placeholder(new Graph(), [2])]);
    expect(y.shape.dims).toBeNull();
    y.graph.addFunction(doubling());
    expect(y.shape.dims).toEqual([4]);
  });

  test('pass known values into the body', () => {
    const graph = new Graph();
    const fill = define('fill', ['int32'], (dims) => [
      apply('Fill', [dims, constant(dims.graph, 0, 'float32')]),
    ]);
    const args = [
      constant(graph, [2, 3]),
      constant(graph, [4, 5]),
      apply('Shape', [placeholder(graph, [null, 7])]),
    ];
    expect(args.map((dims) => call(fill, [dims]).shape.dims)).toEqual([
      [2, 3],
      [4, 5],
      [null, 7],
    ]);
  });

  test('infer a body once for equal arguments', () => {
    const { shapes, log } = loggedShapes();
    const graph = new Graph({ shapes });
    const fn = doubling();
    for (const size of [2, 3, 2, 3, 2])
      expect(call(fn, [placeholder(graph, [size])]).shape.dims).toEqual([2 * size]);
    expect(log.filter((op) => op === 'ConcatV2')).toHaveLength(2);
  });

  test('report an error in the body with the call, the function and the node', () => {
    const graph = new Graph();
    const add = define('add', ['float32', 'float32'], (a, b) => [apply('AddV2', [a, b])]);
    const y = call(add, [placeholder(graph, [2]), placeholder(graph, [3])]);
    expectError(
      () => y.shape,
      'INVALID_ARGUMENT',
      'PartitionedCall "PartitionedCall": in function "add": AddV2 "AddV2"',
      '[2], [3]',
    );
    expectError(() => call(add, [y.op.inputs[0]]).shape, 'INVALID_ARGUMENT', 'takes 2 arguments, got 1');
  });

  test('survive recursion', () => {
    const fn = define('pair', ['float32'], (x) => [
      twice(x),
      x.graph.createOp('PartitionedCall', [twice(x)], { attrs: { f: 'pair', Tout: ['float32', 'float32'] } })
        .outputs[0],
    ]);
    const { outputs } = call(fn, [placeholder(new Graph(), [2])], ['float32', 'float32']).op;
    expect(outputs.map(({ shape }) => shape.dims)).toEqual([[4], null]);
  });

  test('survive very deep nesting, and calls that multiply', () => {
    let deep = doubling();
    for (let i = 0; i < 300; i++) deep = define(`deep${i}`, ['float32'], (x) => [call(deep, [x])]);
    expect(call(deep, [placeholder(new Graph(), [1])]).shape.dims).toBeNull();

    let wide = identity('float32');
    for (let i = 0; i < 24; i++) {
      wide = define(`wide${i}`, ['float32'], (x) => {
        call(wide, [apply('ConcatV2', [x, placeholder(x.graph, [2 ** i]), constant(x.graph, 0)])]);
        return [call(wide, [x])];
      });
    }
    expect(call(wide, [placeholder(new Graph(), [1])]).shape.isCompatibleWith([1])).toBe(true);
  });

  test('see an edit to the body, which raises the version and is exported', () => {
    const original = new Graph();
    const { name } = call(doubling(), [placeholder(original, [2])]);
    const graph = importGraphDef(exportGraphDef(original));
    const { version } = graph;
    expect([graph.getTensor(name).shape.dims, graph.version]).toEqual([[4], version]);
    const { inputs, outputs } = graph.getFunction('doubling');
    outputs[0].op.updateInput(1, twice(inputs[0]));
    expect(graph.version).toBeGreaterThan(version);
    for (const each of [graph, importGraphDef(exportGraphDef(graph))])
      expect(each.getTensor(name).shape.dims).toEqual([6]);
  });
});

describe('handle data survives', () => {
  test.each([
    ['a function call', (handle) => call(identity('resource'), [handle], ['resource'])],
    [
      'If',
      (handle) => {
        const fn = identity('resource');
        return apply('If', [placeholder(handle.graph, [], 'bool'), handle], {
          Tout: ['resource'],
          then_branch: fn,
          else_branch: fn,
        });
      },
    ],
    [
      'Case',
      (handle) =>
        apply('Case', [constant(handle.graph, 0), handle], {
          Tout: ['resource'],
          branches: [identity('resource')],
        }),
    ],
    [
      'While',
      (handle) => apply('While', [handle], { cond: never(['resource']), body: identity('resource') }),
    ],
  ])('%s', (_, through) => {
    const { graph, name } = through(variable(new Graph(), [2, null]));
    for (const each of [graph, importGraphDef(exportGraphDef(graph))]) {
      expect(formatHandleData(each.getTensor(name).handleData)).toBe('{float32[2,?]}');
    }
  });
});

describe('If and While', () => {
  const branch = (x, else_branch, output_shapes = []) =>
    apply('If', [placeholder(x.graph, [], 'bool'), x], {
      Tout: ['float32'],
      then_branch: identity('float32'),
      else_branch,
      output_shapes,
    });
  const loop = (x, body, output_shapes = []) =>
    apply('While', [x], { cond: never([x.dtype]), body, output_shapes });
  const matrix = () => placeholder(new Graph(), [2, 3]);

  test('If gives what both branches agree on', () =>
    expect(branch(matrix(), doubling()).shape.dims).toEqual([null, 3]));

  test('a branch that is invalid for its arguments is no error, as it may never run', () => {
    const invalid = define('invalid', ['float32'], (x) => [apply('MatMul', [x, x])]);
    expect(branch(matrix(), invalid, [[2, null]]).shape.dims).toEqual([2, null]);
  });

  test('While relaxes the dims that its body changes', () => {
    expect(loop(matrix(), doubling()).shape.dims).toEqual([null, 3]);
    expect(loop(matrix(), doubling(), [null]).shape.dims).toEqual([null, 3]);
  });

  test('While relaxes the element shape of a list that its body replaces', () => {
    const listOf = (x, dims) =>
      apply('EmptyTensorList', [constant(x.graph, dims), constant(x.graph, -1)], {
        element_dtype: 'float32',
      });
    const body = define('replace', ['variant'], (list) => [listOf(list, [2, 4])]);
    expect(formatHandleData(loop(listOf(matrix(), [2, 3]), body).handleData)).toBe('{float32[2,?]}');
  });

  test('output_shapes must have a shape for each output', () => {
    expectError(
      () => loop(matrix(), doubling(), [[], []]).shape,
      'INVALID_ARGUMENT',
      'each of the 1 outputs, got 2',
    );
  });
});

describe('the library', () => {
  test('a function brings those that it calls, and no others', () => {
    const source = new Graph();
    source.addFunction(define('outer', ['float32'], (x) => [call(doubling(), [x])]));
    source.addFunction(identity('float32'));
    const graph = new Graph();
    graph.addFunction(importGraphDef(exportGraphDef(source)).getFunction('outer'));
    expect([graph.functionNames, graph.getFunction('identity')]).toEqual([['outer', 'doubling'], undefined]);
  });

  test('an equal function may be added again, but not a different one of its name', () => {
    const graph = new Graph();
    graph.addFunction(identity('float32'));
    graph.addFunction(identity('float32'));
    expectError(
      () => graph.addFunction(identity('int32')),
      'INVALID_ARGUMENT',
      'different function named "identity"',
    );
    expectError(
      () => graph.addFunction(define('Neg', ['int32'], (x) => [x])),
      'INVALID_ARGUMENT',
      'the name of an op',
    );
  });

  test('the inputs of a function must be Placeholders of its body', () => {
    const y = constant(new Graph(), 1);
    expectError(
      () => createFunction('f', y.graph, { inputs: [y] }),
      'INVALID_ARGUMENT',
      'output of a Placeholder',
    );
    expectError(
      () => createFunction('f', new Graph(), { outputs: [y] }),
      'INVALID_ARGUMENT',
      'another graph',
    );
  });

  test("a function is exported in TensorFlow's form, and imported with its parameters' facts", () => {
    const body = new Graph();
    const [handle, x] = [placeholder(body, [], 'resource', 'My/Var'), placeholder(body, [4])];
    handle.setHandleData([{ dtype: 'float32', shape: [2] }]);
    const halves = body.createOp('Split', [constant(body, 0), x], { attrs: { num_split: 2 } }).outputs;
    const assign = body.createOp('AssignVariableOp', [handle, halves[1]], { name: 'assign' });
    const graph = new Graph();
    graph.addFunction(
      createFunction('f', body, { inputs: [handle, x], outputs: [x, halves[0]], controlOutputs: [assign] }),
    );
    expect(toGraphDef(graph).library.function[0]).toMatchObject({
      signature: {
        inputArg: [{ name: 'my_var' }, { name: 'x' }],
        isStateful: true,
        controlOutput: ['assign'],
      },
      nodeDef: [{}, { input: ['Const:output:0', 'x'] }, { input: ['my_var', 'Split:output:1'] }],
      ret: { x_1: 'x', split: 'Split:output:0' },
      controlRet: { assign: 'assign' },
    });
    const { inputs, outputs, controlOutputs } = importGraphDef(exportGraphDef(graph)).getFunction('f');
    expect([formatHandleData(inputs[0].handleData), outputs[1].shape.dims, controlOutputs[0].name]).toEqual([
      '{float32[2]}',
      [2],
      'assign',
    ]);
  });

  test('a polymorphic function is instantiated by the attrs of its call', () => {
    const graph = importGraphDef(`${node('x', 'Placeholder', [], { dtype: FLOAT, shape: shapeText(5) })}
      ${node('y', 'stack', ['x', 'x', 'x'], { T: FLOAT, N: 'i: 3' })}
      library { function {
        signature { name: "stack" input_arg { name: "xs" type_attr: "T" number_attr: "N" } output_arg { name: "y" type_attr: "T" }
          attr { name: "T" type: "type" } attr { name: "N" type: "int" } }
        ${node('pack', 'Pack', ['xs'], { T: 'placeholder: "T"', N: 'placeholder: "N"' }, 'node_def')}
        ret { key: "y" value: "pack:output" } } }`);
    expect(graph.getTensor('y:0').shape.dims).toEqual([3, 5]);
    expect(graph.getFunction('stack', { T: 'int64', N: 2 }).inputs.map(({ dtype }) => dtype)).toEqual([
      'int64',
      'int64',
    ]);
    expectError(
      () => graph.getFunction('stack'),
      'INVALID_ARGUMENT',
      'function "stack": attr "T" is required',
    );
  });

  test('a damaged body is reported when it is needed, and still exported', () => {
    const graph =
      importGraphDef(`library { function { signature { name: "f" output_arg { name: "y" type: DT_FLOAT } }
      ret { key: "y" value: "gone:y:0" } } }`);
    expectError(() => graph.getFunction('f'), 'INVALID_ARGUMENT', 'function "f": there is no node "gone"');
    expect(toGraphDef(graph).library.function[0].ret).toEqual({ y: 'gone:y:0' });
  });
});

describe('rewriting', () => {
  test('a copy of an op keeps what was declared, and brings its functions', () => {
    const source = call(doubling(), [placeholder(new Graph(), [null])]);
    source.setShape([6]);
    const graph = new Graph();
    const copy = graph.copyOp(source.op, [placeholder(graph, null)]);
    expect([copy.name, copy.outputs[0].shape.dims, graph.functionNames]).toEqual([
      source.op.name,
      [6],
      ['doubling'],
    ]);
    expectError(
      () => graph.copyOp(source.op, [constant(graph, 1)]),
      'INVALID_ARGUMENT',
      '(float32), got (int32)',
    );
  });

  test('an extended op keeps its outputs and their readers, and gains more', () => {
    const y = call(doubling(), [placeholder(new Graph(), [2])]);
    const reader = apply('Neg', [y]);
    const f = define('both', ['float32', 'int32'], (x, n) => [twice(x), n]);
    const more = [constant(y.graph, 1)];
    expectError(
      () => y.op.extend('PartitionedCall', more, { f, Tout: ['int32'] }),
      'INVALID_ARGUMENT',
      'outputs',
    );
    y.op.extend('StatefulPartitionedCall', more, { f, Tout: ['float32', 'int32'] });
    expect(y.op.outputs[0]).toBe(y);
    const imported = importGraphDef(exportGraphDef(y.graph));
    expect([reader.name, `${y.op.name}:1`].map((name) => imported.getTensor(name).shape.dims)).toEqual([
      [4],
      [],
    ]);
  });
});
