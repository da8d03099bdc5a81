import { Graph } from '@tensorweave/graph-core';
import { bytesOf, setLimits } from '@tensorweave/tensor';
import { describe, expect, onTestFinished, test } from 'vitest';
import { importTflite } from '../src/index.js';
import { fixture } from './support.js';
import { ints, TYPES, tensorTable, writeModel } from './write.js';

const open = (bytes) => importTflite(bytes, { createGraph: () => new Graph() });
const [x, y] = ['x', 'y'].map((name) => tensorTable({ name, shape: [2] }));
const floats = (...values) => bytesOf(Float32Array.from(values));

/** A model whose output is a constant. */
const constant = (tensor, buffer) =>
  writeModel({
    subgraphs: [{ tensors: [tensorTable({ name: 'w', buffer: 1, ...tensor })], outputs: [0] }],
    buffers: [buffer],
  });

const unary = (...operators) => ({ tensors: [x, y], inputs: [0], outputs: [1], operators });
const modelOf = (...subgraphs) => writeModel({ subgraphs });
const callOf = (subgraph) => ['STABLEHLO_COMPOSITE', [0], [1], ['call', subgraph]];

/** Rows are dense, and columns compressed. */
const compressedRows = (rows, segments, indices) => [
  ints(0, 1),
  ints(),
  {
    tables: [
      [0, rows],
      [1, 0, 1, [ints(...segments)], 1, [ints(...indices)]],
    ],
  },
];

async function constantIn(bytes) {
  const { signatures } = await open(bytes);
  return signatures.serving_default.outputs.w.tensor.op.inputs[0].op.attrs.value.array();
}

describe('a file may have', () => {
  test('its data after the FlatBuffer, and an archive after that', async () => {
    const file = new Uint8Array(600);
    file.set(constant({ shape: [2] }, [undefined, 500n, 8n]));
    file.set([...floats(3, 4), ...new TextEncoder().encode('PK\x03\x04labels.txt')], 500);
    expect(await constantIn(file)).toEqual([3, 4]);
  });

  test('any alignment', async () => {
    const file = Uint8Array.from([0, ...constant({ shape: [2] }, [floats(3, 4)])]).subarray(1);
    expect(await constantIn(file)).toEqual([3, 4]);
  });

  test('compressed rows', async () => {
    const sparsity = compressedRows(2, [0, 1, 3], [1, 0, 2]);
    expect(await constantIn(constant({ shape: [2, 3], sparsity }, [floats(1, 2, 3)]))).toEqual([
      [0, 1, 0],
      [2, 0, 3],
    ]);
  });

  test('tensors whose names are repeated, empty or not those of ops', async () => {
    const tensors = ['a b;c', 'a b;c', '', '__proto__'].map((name) => tensorTable({ name }));
    const { signatures } = await open(modelOf({ tensors, inputs: [0, 1, 2, 3], outputs: [0] }));
    expect(Object.keys(signatures.serving_default.inputs)).toEqual([
      'a b;c',
      'a b;c_1',
      'input_2',
      '__proto__',
    ]);
  });

  test('a signature for each subgraph', async () => {
    const signature = (key, subgraph) => [
      { tables: [['in', 0]] },
      { tables: [['out', 1]] },
      key,
      undefined,
      subgraph,
    ];
    const subgraphs = [unary(['ABS', [0], [1]]), unary(['NEG', [0], [1]])];
    const { signatures } = await open(
      writeModel({ subgraphs, signatures: [signature('b', 1), signature('a', 0)] }),
    );
    expect(['a', 'b'].map((key) => signatures[key].outputs.out.tensor.op.inputs[0].op.type)).toEqual([
      'Abs',
      'Neg',
    ]);
  });

  test('a composite, which becomes its decomposition', async () => {
    const { graph } = await open(modelOf(unary(callOf(1)), unary(['NEG', [0], [1]])));
    expect(graph.operations.map(({ type }) => type)).toEqual(['Placeholder', 'Neg', 'Identity']);
  });
});

describe('it is refused if it has', () => {
  const long = tensorTable({ name: 'n'.repeat(1000) });
  const doubling = Array.from({ length: 40 }, (_, i) => unary(callOf(i + 1), callOf(i + 1)));
  const deep = Array.from({ length: 200 }, (_, i) => unary(callOf(i + 1)));
  const last = unary(['NEG', [0], [1]]);

  test.each([
    [
      'unknown operators',
      modelOf(unary(['Mine', [0], [1]], ['SKIP_GRAM', [0], [1]], [999, [0], [1]])),
      'UNIMPLEMENTED',
      'operators are not supported: Mine, SKIP_GRAM, builtin operator 999',
    ],
    [
      'been compiled for an Edge TPU',
      modelOf(unary(['edgetpu-custom-op', [0], [1]])),
      'UNIMPLEMENTED',
      'before the Edge TPU compiler',
    ],
    [
      'a Flex op that TensorFlow lacks',
      modelOf(unary(['FlexMine', [0], [1]])),
      'UNIMPLEMENTED',
      'the TensorFlow op Mine',
    ],
    ['another schema', writeModel({ subgraphs: [last], version: 4 }), 'UNIMPLEMENTED', 'version 4'],
    [
      'an unknown type',
      constant({ type: 77 }, []),
      'UNIMPLEMENTED',
      'tensor "w": the tensor type with the code 77',
    ],
    ['no subgraph', modelOf(), 'DATA_LOSS', 'subgraph 0, and has 0'],
    ['an index past its tensors', modelOf(unary(['NEG', [7], [1]])), 'DATA_LOSS', 'tensor 7, and has 2'],
    ['an input missing', modelOf(unary(['ADD', [0], [1]])), 'DATA_LOSS', /ADD "y".*lacks input 1/],
    [
      'a cycle of operators',
      modelOf(unary(['NEG', [1], [1]])),
      'DATA_LOSS',
      '"y" is read before it has a value',
    ],
    ['a cycle of subgraphs', modelOf(unary(callOf(1)), unary(callOf(0))), 'DATA_LOSS', 'calls itself'],
    ['calls that multiply', modelOf(...doubling, last), 'DATA_LOSS', 'call each other far more often'],
    ['calls that nest too deep', modelOf(...deep, last), 'RESOURCE_EXHAUSTED', 'maxNesting'],
    [
      'one long table many times',
      modelOf({ tensors: Array(1000).fill(long) }),
      'DATA_LOSS',
      'far more than its size allows',
    ],
    [
      'a buffer past its end',
      constant({ shape: [2] }, [undefined, 5000n, 8n]),
      'DATA_LOSS',
      'bytes 5000 to 5008',
    ],
    [
      'a huge shape on a small buffer',
      constant({ shape: [1e4, 1e4] }, [floats(1)]),
      'DATA_LOSS',
      'needs 400000000 bytes, and has 4',
    ],
    [
      'more strings than bytes',
      constant({ shape: [1e8], type: TYPES.string }, [floats(1)]),
      'DATA_LOSS',
      'cannot hold 100000000 strings',
    ],
    [
      'scales for another axis',
      constant(
        { shape: [2, 3], type: TYPES.int8, quantization: [undefined, undefined, Float32Array.of(1, 2, 3)] },
        [floats(1, 2)],
      ),
      'DATA_LOSS',
      '3 scales for axis 0',
    ],
    [
      'a huge sparse tensor',
      constant({ shape: [1, 2e9], sparsity: compressedRows(1, [0, 1], [0]) }, [floats(1)]),
      'RESOURCE_EXHAUSTED',
      'maxTensorBytes',
    ],
    [
      'sparse rows with no segments',
      constant({ shape: [1e8, 1], sparsity: compressedRows(1e8, [0, 1], [0]) }, [floats(1)]),
      'DATA_LOSS',
      'segments',
    ],
    [
      'a sparse index out of range',
      constant({ shape: [1, 2], sparsity: compressedRows(1, [0, 1], [2]) }, [floats(1)]),
      'DATA_LOSS',
      'index 2 in a dim of 2',
    ],
    [
      'custom options that are not FlexBuffers',
      modelOf(unary(['Mfcc', [0], [1], Uint8Array.of(1)])),
      'DATA_LOSS',
      'FlexBuffers',
    ],
  ])('%s', async (_, bytes, code, message) => {
    await expect(open(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  test('more weights than the limit, which a shared buffer counts towards each time', async () => {
    const before = setLimits({ maxWeightBytes: 20 });
    onTestFinished(() => void setLimits(before));
    const tensors = [0, 1, 2].map(() => tensorTable({ shape: [2], buffer: 1 }));
    const file = writeModel({ subgraphs: [{ tensors, outputs: [0, 1, 2] }], buffers: [[floats(1, 2)]] });
    await expect(open(file)).rejects.toThrow(/24 bytes.*maxWeightBytes/);
  });

  test('been cut anywhere', async () => {
    const file = fixture('asymmetric');
    for (let length = 0; length < file.length - 16; length += 13)
      await expect(open(file.subarray(0, length))).rejects.toMatchObject({ code: 'DATA_LOSS' });
  });
});
