import {
  exportGraphDef,
  exportGraphDefText,
  Graph,
  importGraphDef,
  tensorFromProto,
  tensorToProto,
  toGraphDef,
} from '@tensorweave/graph-core';
import { decodeMessage, encodeMessage, GraphDef, textToBinary } from '@tensorweave/protos';
import { isTensorweaveError, TensorShape, tensor } from '@tensorweave/tensor';
import fc from 'fast-check';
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
  variable,
} from './support.js';

const X = node('x', 'Placeholder', [], { dtype: FLOAT, shape: shapeText(2) });
const canonical = (text: string) =>
  encodeMessage(GraphDef, decodeMessage(GraphDef, textToBinary('GraphDef', text)));
const constOf = (fields: string, dtype = 'DT_FLOAT') =>
  node('c', 'Const', [], { dtype: `type: ${dtype}`, value: `tensor { dtype: ${dtype} ${fields} }` });

function sample(attrs = { transpose_a: true, transpose_b: false }): Graph {
  const graph = new Graph();
  const x = apply('MatMul', [placeholder(graph, [2, null]), constant(graph, [[1.5], [2]], 'float32')], attrs);
  const body = define('body', ['float32', 'resource'], (y, handle) => [
    apply('Pack', [y, apply('ReadVariableOp', [handle], { dtype: 'float32' })]),
  ]);
  const y = apply('PartitionedCall', [x, variable(graph, [3, 1])], { f: body, Tout: ['float32'] });
  apply('Reshape', [y, apply('Shape', [y])]).setShape([2, null, 1]);
  return graph;
}

test('export has stable bytes, whatever the order of attrs and whichever shapes were asked for', () => {
  const bytes = exportGraphDef(sample());
  const other = sample({ transpose_b: false, transpose_a: true });
  for (const op of other.operations) for (const output of op.outputs) void output.shape;
  expect(exportGraphDef(other)).toEqual(bytes);
  expect(exportGraphDef(importGraphDef(bytes))).toEqual(bytes);
});

test('export as text holds the same graph as binary', () => {
  const text = exportGraphDefText(sample());
  expect(text).toContain(
    'node {\n  name: "x"\n  op: "Placeholder"\n  attr {\n    key: "dtype"\n    value {\n      type: DT_FLOAT\n',
  );
  expect(exportGraphDef(importGraphDef(text))).toEqual(exportGraphDef(sample()));
});

test('addShapes records every inferred shape', () => {
  const graph = importGraphDef(exportGraphDef(sample(), { addShapes: true }));
  expect(graph.getOperation('PartitionedCall').getAttr('_output_shapes').map(String)).toEqual(['[2,3,1]']);
});

test('attrs that start with an underscore need no declaration', () => {
  const graph = new Graph();
  const attrs = { _s: 'int32', _i: 3, _f: 0.5, _b: [true], _shape: new TensorShape([2]), _none: [] };
  graph.createOp('NoOp', [], { attrs });
  const [op] = importGraphDef(exportGraphDef(graph)).operations;
  expect(Object.keys(attrs).map((name) => op.getAttr(name))).toEqual(Object.values(attrs));
});

describe('an op that we have never heard of', () => {
  const text =
    X +
    node('odd', 'Mystery', ['x', '^x'], { depth: 'i: 3', kind: 'type: 77' }) +
    node('recorded', 'Mystery', [], {
      _output_shapes: `list { ${shapeText(5)} shape { unknown_rank: true } }`,
    }) +
    node('y', 'Neg', ['odd:2'], { T: FLOAT }) +
    VERSIONS;

  test('imports and exports unchanged', () =>
    expect(exportGraphDef(importGraphDef(text))).toEqual(canonical(text)));

  test('has outputs counted from its consumers and _output_shapes, of unknown shape and dtype', () => {
    const graph = importGraphDef(text);
    const describeOutputs = (name: string) =>
      graph.getOperation(name).outputs.map(({ dtype, shape }) => `${dtype} ${shape}`);
    expect(describeOutputs('odd')).toEqual(['unknown ?', 'unknown ?', 'unknown ?']);
    expect(describeOutputs('recorded')).toEqual(['unknown [5]', 'unknown ?']);
    expect(describeOutputs('y')).toEqual(['float32 ?']);
    expect(graph.getOperation('odd')).toMatchObject({ def: undefined, attrs: { depth: 3 } });
  });

  test('keeps the names of its outputs in a function that is edited', () => {
    const graph =
      importGraphDef(`library { function { signature { name: "f" output_arg { name: "y" type: DT_FLOAT } }
      ${node('odd', 'Mystery', [], {}, 'node_def')} ${node('sum', 'AddV2', ['odd:b:1', 'odd:a:0'], { T: FLOAT }, 'node_def')}
      ret { key: "y" value: "sum:z:0" } } }`);
    graph.getFunction('f').outputs[0].op.setDevice('/cpu:0');
    expect(toGraphDef(graph).library.function[0].nodeDef[1]).toMatchObject({
      device: '/cpu:0',
      input: ['odd:b:1', 'odd:a:0'],
    });
  });
});

describe('export keeps what we do not understand', () => {
  test.each([
    [
      'attrs from a newer TensorFlow',
      X + node('y', 'Neg', ['x'], { T: FLOAT, future: 'list { f: 1.5 }', constructor: 'i: 1' }),
    ],
    [
      'an attr named __proto__',
      'node { name: "__proto__" op: "NoOp" attr { key: "__proto__" value { i: 1 } } }',
    ],
    [
      'a string attr that is not UTF-8',
      X + node('y', 'PreventGradient', ['x'], { T: FLOAT, message: 's: "\\377\\000\\303"' }),
    ],
    [
      'named dims',
      node('x', 'Placeholder', [], { dtype: FLOAT, shape: 'shape { dim { size: -1 name: "batch" } }' }),
    ],
    [
      'a variant constant',
      constOf('variant_val { type_name: "tensorflow::TensorList" metadata: "\\001" }', 'DT_VARIANT'),
    ],
    [
      'debug information and full types',
      'node { name: "a" op: "NoOp" experimental_debug_info { original_node_names: "b" } experimental_type { type_id: TFT_PRODUCT } }',
    ],
    ['the gradients of a library', 'library { gradient { function_name: "f" gradient_func: "g" } }'],
  ])('%s', (_, text) => {
    const graph = importGraphDef(text + VERSIONS);
    expect(exportGraphDef(graph)).toEqual(canonical(text + VERSIONS));
    expect(canonical(exportGraphDefText(graph))).toEqual(canonical(text + VERSIONS));
  });

  test('unknown protobuf fields, even after an edit', () => {
    const $unknowns = [Uint8Array.of(0xf8, 0x06, 7)];
    const withDevice = (device: string) =>
      encodeMessage(GraphDef, {
        node: [
          {
            name: 'x',
            op: 'Placeholder',
            device,
            attr: { dtype: { type: 1, $unknowns }, shape: { shape: { unknownRank: true } } },
            $unknowns,
          },
        ],
        library: { $unknowns },
        versions: { producer: 30, $unknowns },
        $unknowns,
      });
    const graph = importGraphDef(withDevice(''));
    graph.getOperation('x').setDevice('/cpu:0');
    graph.getOperation('x').setAttr('shape', null);
    expect(exportGraphDef(graph)).toEqual(withDevice('/cpu:0'));
  });
});

describe('tensors', () => {
  test.each([
    ['DT_FLOAT', 'float_val: [1, 2.5]', [1, 2.5, 2.5, 2.5, 2.5]],
    ['DT_DOUBLE', '', [0, 0, 0, 0, 0]],
    ['DT_HALF', 'half_val: [15360, 49152]', [1, -2, -2, -2, -2]],
    ['DT_INT8', 'int_val: [-1, 2, 3, 4, 5, 6]', [-1, 2, 3, 4, 5]],
    ['DT_UINT64', 'uint64_val: 18446744073709551615', new Array(5).fill(2n ** 64n - 1n)],
    ['DT_BOOL', 'bool_val: [false, true]', [false, true, true, true, true]],
    ['DT_COMPLEX64', 'scomplex_val: [1, 2]', new Array(5).fill({ re: 1, im: 2 })],
    ['DT_STRING', 'string_val: ["a", "b"]', ['a', 'b', 'b', 'b', 'b']],
    ['DT_STRING', 'tensor_content: "\\001\\000\\002\\000\\000abc"', ['a', '', 'bc', '', '']],
  ])('%s { %s } fills five elements', (dtype, fields, expected) => {
    expect(tensorFromProto(`dtype: ${dtype} tensor_${shapeText(5)} ${fields}`).array()).toEqual(expected);
  });

  test.each(['float16', 'bfloat16', 'float64', 'int64', 'uint32', 'qint8', 'bool', 'complex128'])(
    '%s survives a round trip',
    (dtype) => {
      const value = tensor(
        [
          [1, 0],
          [0, 1],
        ],
        { dtype },
      );
      expect(tensorFromProto(tensorToProto(value))).toEqual(value);
    },
  );

  test('a large constant does not change with the bytes that it came from', () => {
    const value = Array.from({ length: 1000 }, (_, i) => i);
    const bytes = exportGraphDef(constant(new Graph(), value).graph);
    const graph = importGraphDef(bytes);
    bytes.fill(0);
    expect(graph.getOperation('Const').attrs.value.array()).toEqual(value);
  });
});

describe('an imported graph is untrusted data', () => {
  test('a huge declared tensor is left unexpanded, and refused when it is read', () => {
    const graph = importGraphDef(constOf(`tensor_${shapeText(2 ** 20, 2 ** 20)} float_val: 1`));
    expect(graph.getTensor('c').shape.dims).toEqual([2 ** 20, 2 ** 20]);
    expect(exportGraphDef(graph).length).toBeLessThan(100);
    expectError(() => graph.getOperation('c').attrs.value.data(), 'RESOURCE_EXHAUSTED');
  });

  test.each([
    [
      'content of the wrong length',
      constOf(`tensor_${shapeText(1000)} tensor_content: "abcd"`),
      'INVALID_ARGUMENT',
    ],
    ['a tensor of unknown shape', constOf(`tensor_${shapeText(-1)}`), 'INVALID_ARGUMENT'],
    [
      'a negative dim',
      node('x', 'Placeholder', [], { dtype: FLOAT, shape: shapeText(-7) }),
      'INVALID_ARGUMENT',
    ],
    [
      'a huge output index of an unknown op',
      node('a', 'Mystery') + node('b', 'Mystery', ['a:4000000000']),
      'RESOURCE_EXHAUSTED',
    ],
    [
      'a huge number of outputs',
      X + node('u', 'Unpack', ['x'], { num: 'i: 4000000000' }),
      'RESOURCE_EXHAUSTED',
    ],
  ])('%s is refused', (_, text, code) => expectError(() => importGraphDef(text), code));

  test('the parameters of a function count against the same budget', () => {
    const graph = importGraphDef(`library { function { signature { name: "f"
      input_arg { name: "xs" type: DT_FLOAT number_attr: "N" } attr { name: "N" type: "int" } } } }`);
    expectError(() => graph.getFunction('f', { N: 4e9 }), 'RESOURCE_EXHAUSTED', 'function "f"');
  });

  test('only our error class comes out of damaged bytes', () => {
    const original = exportGraphDef(sample());
    const damage = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.property(damage, (changes) => {
      const bytes = original.slice();
      for (const [position, byte] of changes) bytes[position] = byte;
      try {
        exportGraphDefText(importGraphDef(bytes), { addShapes: true });
        return true;
      } catch (error) {
        return isTensorweaveError(error) && error.code !== 'INTERNAL';
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
