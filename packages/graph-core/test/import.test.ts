import {
  exportGraphDef,
  exportGraphDefText,
  exportMetaGraph,
  Graph,
  importGraphDef,
  importMetaGraph,
  toGraphDef,
  topologicalOrder,
} from '@tensorweave/graph-core';
import { decodeMessage, encodeMessage, VariableDef } from '@tensorweave/protos';
import { describe, expect, test } from 'vitest';
import {
  apply,
  constant,
  define,
  expectError,
  FLOAT,
  node,
  placeholder,
  shapeText,
  VERSIONS,
} from './support.js';

const T = { T: FLOAT };
const X = node('x', 'Placeholder', [], { dtype: FLOAT, shape: shapeText(-1, 8) });
const CHAIN = X + node('y', 'Neg', ['x'], T) + node('z', 'Exp', ['y:0', '^x'], T) + VERSIONS;
const LOOP = [
  node('merge', 'Merge', ['enter', 'next'], { ...T, N: 'i: 2' }),
  node('next', 'NextIteration', ['body'], T),
  node('body', 'Neg', ['switch:1'], T),
  node('exit', 'Exit', ['switch'], T),
  node('switch', 'Switch', ['merge', 'cond'], T),
  node('cond', 'LoopCond', ['no']),
  node('no', 'Const', ['^merge'], { dtype: 'type: DT_BOOL', value: 'tensor { dtype: DT_BOOL }' }),
  node('enter', 'Enter', ['x'], { ...T, frame_name: 's: "loop"' }),
  node('after', 'Neg', ['exit'], T),
  X,
].join('');

const names = (items: readonly { name: string }[]) => items.map(({ name }) => name);

test('a GraphDef may be bytes, an ArrayBuffer, text, a decoded message or a plain object', () => {
  const graph = importGraphDef(CHAIN);
  const bytes = exportGraphDef(graph);
  const mixed = toGraphDef(graph);
  mixed.node[1] = { name: 'y', op: 'Neg', input: ['x'] };
  for (const source of [
    bytes,
    Buffer.from(bytes),
    bytes.buffer,
    exportGraphDefText(graph),
    toGraphDef(graph),
    { ...mixed },
    mixed,
  ]) {
    expect(exportGraphDef(importGraphDef(source))).toEqual(bytes);
  }
  expectError(() => importGraphDef(Buffer.from(CHAIN)), 'INVALID_ARGUMENT', 'pass it as a string');
  expectError(() => importGraphDef('node {\n name: 1 }'), 'INVALID_ARGUMENT', 'line 2');
  expectError(() => importGraphDef(undefined), 'INVALID_ARGUMENT', 'expected a GraphDef');
});

test('nodes may come in any order, and keep it', () => {
  const graph = importGraphDef(node('z', 'Exp', ['y'], T) + node('y', 'Neg', ['x'], T) + X);
  expect([names(graph.operations), names(topologicalOrder(graph.operations))]).toEqual([
    ['z', 'y', 'x'],
    ['x', 'y', 'z'],
  ]);
  expect(graph.getTensor('z:0').shape.dims).toEqual([null, 8]);
});

describe('into an existing graph', () => {
  test('a prefix is made unique, and goes inside the name scope', () => {
    const graph = new Graph();
    graph.createOp('NoOp', [], { name: 'a_1/y' });
    const load = () => importGraphDef(CHAIN, { graph, prefix: 'a', returnElements: ['z'] })[0];
    const loaded = [load(), load(), graph.nameScope('outer', load)];
    expect(names(loaded)).toEqual(['a/z', 'a_2/z', 'outer/a/z']);
    expect(names([...loaded[1].inputs, ...loaded[1].controlInputs])).toEqual(['a_2/y:0', 'a_2/x']);
  });

  test('a prefix also goes on colocations and loop frames', () => {
    const graph = importGraphDef(
      LOOP + node('w', 'NoOp', [], { _class: 'list { s: ["loc:@x", "loc:@elsewhere"] }' }),
      { prefix: 'p' },
    );
    expect(graph.getOperation('p/w').getAttr('_class')).toEqual(['loc:@p/x', 'loc:@elsewhere']);
    expect(graph.getOperation('p/enter').attrs.frame_name).toBe('p/loop');
  });

  test('inputMap replaces tensors and control inputs, and returnElements gives tensors and ops', () => {
    const graph = new Graph();
    const input = placeholder(graph, [2, 8], 'float32', 'input');
    const ready = graph.createOp('NoOp');
    const inputMap = { 'x:0': input, '^x': ready };
    const [z, y, x] = importGraphDef(CHAIN, { graph, inputMap, returnElements: ['z:0', 'y', 'x:0'] });
    expect([z.shape.dims, y.type, x.name, names(z.op.controlInputs)]).toEqual([
      [2, 8],
      'Neg',
      'input:0',
      ['NoOp'],
    ]);
  });

  test('inputMap may supply an input that the file lacks', () => {
    const x = placeholder(new Graph(), [3]);
    importGraphDef(node('y', 'Neg', ['gone'], T), { graph: x.graph, inputMap: new Map([['gone:0', x]]) });
    expect(names(x.consumers)).toEqual(['y']);
  });

  test('controlDependencies and device scopes apply to imported ops, but no control edge enters a loop', () => {
    const graph = new Graph();
    const first = graph.createOp('NoOp');
    graph.controlDependencies([first], () => graph.device('/cpu:0', () => importGraphDef(LOOP, { graph })));
    expect(names(graph.operations.filter((op) => op.controlInputs.includes(first)))).toEqual([
      'enter',
      'after',
      'x',
    ]);
    expect(graph.getOperation('body').device).toBe('/cpu:0');
  });
});

describe('_output_shapes', () => {
  const recorded = (shapes: string) =>
    X + node('y', 'Neg', ['x'], { ...T, _output_shapes: `list { ${shapes} }` });

  test('is kept as declared, unless useOutputShapes is false, and is exported either way', () => {
    const [used, ignored] = [true, false].map((useOutputShapes) =>
      importGraphDef(recorded(shapeText(4, -1)), { useOutputShapes }),
    );
    expect([used, ignored].map((graph) => graph.getTensor('y').shape.dims)).toEqual([
      [4, 8],
      [null, 8],
    ]);
    expect(importGraphDef(exportGraphDef(ignored)).getTensor('y').shape.dims).toEqual([4, 8]);
  });

  test('is refused if it conflicts or is too short', () => {
    expectError(
      () => importGraphDef(recorded(shapeText(4))).getTensor('y').shape,
      'INVALID_ARGUMENT',
      'Neg "y"',
      'useOutputShapes',
    );
    expectError(() => importGraphDef(recorded('')), 'INVALID_ARGUMENT', '0 shapes for 1 outputs');
  });
});

test('default attrs are filled', () => {
  const { attrs } = importGraphDef(X + node('y', 'MatMul', ['x', 'x'], T)).getOperation('y');
  expect(attrs).toMatchObject({ transpose_a: false, transpose_b: false });
});

describe('old producer versions', () => {
  const scalar = (versions: string) =>
    importGraphDef(node('x', 'Placeholder', [], { dtype: FLOAT, shape: 'shape {}' }) + versions);

  test.each([
    ['', null],
    ['versions { producer: 21 }', null],
    ['versions { producer: 22 }', []],
  ])("a Placeholder's empty shape under '%s' is %j, also after export", (versions, dims) => {
    const graph = scalar(versions);
    for (const each of [graph, importGraphDef(exportGraphDef(graph))])
      expect(each.getTensor('x').shape.dims).toEqual(dims);
  });

  test('the oldest producer is exported, and a scalar Placeholder stays one', () => {
    const graph = new Graph();
    const { name } = placeholder(graph, [], 'float32', 'new');
    importGraphDef('versions { producer: 15 min_consumer: 3 }', { graph });
    expect([graph.producerVersion, toGraphDef(graph).versions.minConsumer]).toEqual([15, 3]);
    expect(importGraphDef(exportGraphDef(graph)).getTensor(name).shape.dims).toEqual([]);
  });

  test('a list attr with no value is empty', () => {
    expect(
      importGraphDef(X + node('y', 'Squeeze', ['x'], { ...T, squeeze_dims: '' })).getOperation('y').attrs
        .squeeze_dims,
    ).toEqual([]);
  });

  test('a graph that needs a newer reader is refused', () => {
    expectError(
      () => scalar('versions { producer: 9999 min_consumer: 9000 }'),
      'INVALID_ARGUMENT',
      'version 9000 or later',
    );
  });
});

test('TF1 while loops keep their back edges', () => {
  const graph = importGraphDef(exportGraphDef(importGraphDef(LOOP)));
  expect(names(graph.getOperation('merge').inputs)).toEqual(['enter:0', 'next:0']);
  expect(names(graph.getTensor('next').consumers)).toEqual(['merge']);
  expect([graph.getTensor('next').shape.dims, graph.getTensor('merge:1').shape.dims]).toEqual([null, []]);
  expect(names(topologicalOrder([graph.getOperation('exit')]))).toEqual([
    'x',
    'enter',
    'merge',
    'no',
    'cond',
    'switch',
    'exit',
    'body',
    'next',
  ]);
});

describe('a failed import names the fault and changes nothing', () => {
  const LIBRARY = 'library { function { signature { name: "g" } } }';
  const INT = node('n', 'Placeholder', [], { dtype: 'type: DT_INT32' });

  test.each([
    ['a missing input', node('y', 'Neg', ['gone:0'], T), {}, 'Neg "y": missing input "gone:0"'],
    ['a missing control input', node('y', 'NoOp', ['^gone']), {}, 'missing input "^gone"'],
    ['a duplicate name', X, {}, 'duplicate node name "x"'],
    ['a name that the graph has', node('mine', 'NoOp'), { prefix: '' }, 'duplicate node name "mine"'],
    ['an invalid name', node('a:b', 'NoOp'), {}, 'invalid name "a:b"'],
    ['a bad output index', node('y', 'Neg', ['x:1'], T), {}, 'bad output index in "x:1"'],
    ['an output index that is no number', node('y', 'Neg', ['x:-1'], T), {}, 'bad output index in "x:-1"'],
    [
      'a dtype mismatch',
      INT + node('y', 'Neg', ['n'], T),
      {},
      'Neg "y": input "x" must be float32 (attr "T"), got int32',
    ],
    [
      'a dtype mismatch on a back edge',
      INT + node('next', 'NextIteration', ['n']) + node('m', 'Merge', ['x', 'next']),
      {},
      'Merge "m": input "inputs" must be float32',
    ],
    [
      'an illegal cycle',
      node('a', 'Neg', ['b'], T) + node('b', 'Neg', ['a'], T),
      {},
      'illegal cycle: "a" needs "b" needs "a"',
    ],
    ['a cycle of control inputs', node('a', 'NoOp', ['^a']), {}, 'illegal cycle: "a" needs "a"'],
    ['a bad attr', node('y', 'Pack', ['x'], { axis: 's: "last"' }), {}, 'Pack "y": attr "axis"'],
    [
      'a different function of one name',
      'library { function { signature { name: "f" } } }',
      {},
      'different function named "f"',
    ],
    ['a return element that is absent', '', { returnElements: ['x:0', 'gone'] }, 'returnElements: "gone"'],
    ['an inputMap key that is absent', '', { key: 'gone:0' }, 'inputMap: "gone:0": there is no node'],
    [
      'an inputMap value of another dtype',
      INT,
      { key: 'n:0' },
      'inputMap: "n:0": the tensor must be int32, got float32',
    ],
  ])('%s', (_, text, { key = 'x:0', ...options }, message) => {
    const mine = placeholder(new Graph(), [2, 8], 'float32', 'mine');
    const { graph } = mine;
    graph.addFunction(define('f', ['float32'], (x) => [x]));
    const before = [exportGraphDef(graph), graph.version];
    const source = X + node('reader', 'Neg', ['x'], T) + text + LIBRARY;
    expectError(
      () => importGraphDef(source, { graph, prefix: 'p', inputMap: { [key]: mine }, ...options }),
      'INVALID_ARGUMENT',
      message,
    );
    expect([exportGraphDef(graph), graph.version]).toEqual(before);
    expect([mine.consumers, graph.nameScope('p', (scope) => scope)]).toEqual([[], 'p/']);
  });
});

describe('a MetaGraph', () => {
  test('brings its collections, with the prefix on the names in them', () => {
    const graph = new Graph();
    const y = apply('Neg', [constant(graph, 1)]);
    const collections = {
      nodes: [y, y.op],
      ints: [1, 2n ** 60n],
      floats: [0.5],
      variables: [encodeMessage(VariableDef, { variableName: 'Neg:0' })],
    };
    for (const [name, items] of Object.entries(collections))
      for (const item of items) graph.addToCollection(name, item);
    const copy = importMetaGraph(exportMetaGraph(graph), { prefix: 'p' });
    expect(names(copy.getCollection('nodes'))).toEqual(['p/Neg:0', 'p/Neg']);
    expect([copy.getCollection('ints'), copy.getCollection('floats')]).toEqual([
      collections.ints,
      collections.floats,
    ]);
    expect(decodeMessage(VariableDef, copy.getCollection('variables')[0]).variableName).toBe('p/Neg:0');
    graph.addToCollection('odd', {});
    expectError(() => exportMetaGraph(graph), 'INVALID_ARGUMENT', 'collection "odd"');
  });

  test('gets back the attrs that were stripped for having their default value', () => {
    const graph =
      importMetaGraph(`meta_info_def { stripped_default_attrs: true } graph_def { ${X} ${node('dims', 'Shape', ['x'], T)} }
      collection_def { key: "train_op" value { node_list { value: ["dims", "pruned"] } } }`);
    expect([graph.getTensor('dims').dtype, names(graph.getCollection('train_op'))]).toEqual([
      'int32',
      ['dims'],
    ]);
  });
});
