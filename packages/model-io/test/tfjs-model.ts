// Small TensorFlow.js graph models, written as the converter writes them.
import { bytesOf } from '@tensorweave/tensor';
import { concatBytes } from '../src/bytes.js';

const FLOAT = { type: 'DT_FLOAT' };
const texts = (...values: string[]) => ({ list: { s: values.map((value) => btoa(value)) } });
const shapeOf = (dims: number[]) => ({ dim: dims.map((size) => ({ size: String(size) })) });

export const constant = (name: string, dtype: string, dims: number[]) => ({
  name,
  op: 'Const',
  attr: { dtype: { type: dtype }, value: { tensor: { dtype, tensorShape: shapeOf(dims) } } },
});
export const placeholder = (name: string, dtype: string, dims: number[]) => ({
  name,
  op: 'Placeholder',
  attr: { dtype: { type: dtype }, shape: { shape: shapeOf(dims) } },
});

/** y = prelu(x w + b, alpha), with w in uint8, b in float16, alpha in uint16, and shards that cut through w. */
export function denseModel(paths = ['a.bin', 'sub/b.bin']): Record<string, Uint8Array | string> {
  const node = [
    placeholder('x', 'DT_FLOAT', [-1, 2]),
    constant('w', 'DT_FLOAT', [2, 2]),
    constant('b', 'DT_FLOAT', [1, 2]),
    constant('alpha', 'DT_FLOAT', [2]),
    {
      name: 'dense',
      op: '_FusedMatMul',
      input: ['x', 'w', 'b'],
      attr: { T: FLOAT, num_args: { i: '1' }, fused_ops: texts('BiasAdd') },
    },
    { name: 'y', op: 'Prelu', input: ['dense', 'alpha'] },
  ];
  const weights = [
    { name: 'w', shape: [2, 2], dtype: 'float32', quantization: { dtype: 'uint8', min: -2, scale: 0.5 } },
    { name: 'b', shape: [1, 2], dtype: 'float32', quantization: { dtype: 'float16' } },
    {
      name: 'alpha',
      shape: [2],
      dtype: 'float32',
      quantization: { dtype: 'uint16', min: 0, scale: 1 / 1024 },
    },
  ];
  // w is [[1, -2], [3, -1]], b is [1, -2] and alpha is [0.25, 0.5].
  const data = concatBytes([Uint8Array.of(6, 0, 10, 2), bytesOf(Uint16Array.of(0x3c00, 0xc000, 256, 512))]);
  const signature = {
    inputs: { features: { name: 'x:0', dtype: 'DT_FLOAT', tensorShape: shapeOf([-1, 2]) } },
    outputs: { scores: { name: 'y:0' } },
  };
  const json = {
    format: 'graph-model',
    signature,
    modelTopology: { node, versions: {} },
    weightsManifest: [{ paths, weights }],
  };
  return {
    'model.json': JSON.stringify(json, null, 1),
    [paths[0]]: data.subarray(0, 3),
    [paths[1]]: data.subarray(3),
  };
}

export const DENSE_ANSWER = { inputs: { features: [[1, 2]] }, scores: [[8, -3]] };

/** Looks words up in a table that a second graph fills. Converters since 3.21 pass the table in as a resource. */
export function tableModel(asResource: boolean): Record<string, Uint8Array | string> {
  const table = {
    name: 'table',
    op: 'HashTableV2',
    attr: { key_dtype: { type: 'DT_STRING' }, value_dtype: { type: 'DT_INT64' } },
  };
  const types = { Tin: { type: 'DT_STRING' }, Tout: { type: 'DT_INT64' } };
  const node = [
    placeholder('words', 'DT_STRING', [-1]),
    asResource ? placeholder('table', 'DT_RESOURCE', []) : table,
    constant('missing', 'DT_INT64', []),
    { name: 'Identity', op: 'LookupTableFindV2', input: ['table', 'words', 'missing'], attr: types },
  ];
  const initializer = [
    table,
    constant('keys', 'DT_STRING', [2]),
    constant('values', 'DT_INT64', [2]),
    { name: 'fill', op: 'LookupTableImportV2', input: ['table', 'keys', 'values'], attr: types },
    ...(asResource
      ? [
          {
            name: 'Identity',
            op: 'Identity',
            input: ['table', '^fill'],
            attr: { T: { type: 'DT_RESOURCE' } },
          },
        ]
      : []),
  ];
  const weights = [
    { name: 'keys', shape: [2], dtype: 'string' },
    { name: 'values', shape: [2], dtype: 'int32' },
    { name: 'missing', shape: [], dtype: 'int32' },
  ];
  const signatures = {
    signature: {
      inputs: { words: { name: 'words:0' }, 'table:0': { name: 'table:0', resourceId: 7 } },
      outputs: { Identity: { name: 'Identity:0' } },
    },
    initializerSignature: { outputs: { 'Identity:0': { name: 'Identity:0', resourceId: 7 } } },
  };
  const json = {
    modelTopology: { node },
    modelInitializer: { node: initializer },
    weightsManifest: [{ paths: ['w.bin'], weights }],
  };
  return {
    'model.json': JSON.stringify({ ...json, ...(asResource ? signatures : {}) }),
    'w.bin': concatBytes([
      Uint8Array.of(1, 0, 0, 0, 97, 2, 0, 0, 0, 98, 99),
      bytesOf(Int32Array.of(10, 20, -1)),
    ]),
  };
}

export const unary = (name: string, op: string, input: string) => ({
  name,
  op,
  input: [input],
  attr: { T: FLOAT },
});

export function graphModel(node: object[], json: object = {}): Record<string, string> {
  return { 'model.json': JSON.stringify({ modelTopology: { node, versions: { producer: 2000 } }, ...json }) };
}

/** y = relu(product(x, w) + bias) as one op, with the three inputs of these shapes. */
export function fusedModel(op: string, shapes: number[][], dataFormat = 'NHWC'): Record<string, string> {
  const input = ['x', 'w', 'bias'];
  const window = {
    strides: { list: { i: [1, 1, 1, 1] } },
    padding: { s: btoa('SAME') },
    data_format: { s: btoa(dataFormat) },
  };
  const attr = {
    T: FLOAT,
    num_args: { i: 1 },
    fused_ops: texts('BiasAdd', 'Relu'),
    ...(op === '_FusedMatMul' ? {} : window),
  };
  return graphModel([
    ...input.map((name, i) => placeholder(name, 'DT_FLOAT', shapes[i])),
    { name: 'y', op, input, attr },
  ]);
}

/** -3 times its input, with names that TensorFlow refuses, in the graph and in a function. */
export function oddlyNamedModel(): Record<string, Uint8Array | string> {
  const triple = {
    signature: { name: 'triple', inputArg: [{ name: 'x', ...FLOAT }], outputArg: [{ name: 'y', ...FLOAT }] },
    nodeDef: [
      constant('__inference_triple/y', 'DT_FLOAT', []),
      { name: '_mul', op: 'Mul', input: ['x', '__inference_triple/y:output:0'], attr: { T: FLOAT } },
    ],
    ret: { y: '_mul:z:0' },
  };
  const types = { list: { type: ['DT_FLOAT'] } };
  const node = [
    placeholder('_my input', 'DT_FLOAT', []),
    // Its name is the one that the placeholder would get.
    {
      name: 'n_my_input',
      op: 'PartitionedCall',
      input: ['_my input'],
      attr: { Tin: types, Tout: types, f: { func: { name: 'triple' } } },
    },
    { ...unary('/dense;é', 'Neg', ''), input: ['n_my_input:0', '^_my input'] },
  ];
  const weightsManifest = [
    { paths: ['w.bin'], weights: [{ name: '__inference_triple/y', shape: [], dtype: 'float32' }] },
  ];
  const modelTopology = { node, library: { function: [triple] }, versions: { producer: 2000 } };
  return { ...graphModel(node, { modelTopology, weightsManifest }), 'w.bin': bytesOf(Float32Array.of(3)) };
}
