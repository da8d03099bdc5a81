// Cases for the ops that have a shape function and no kernel. TensorFlow only infers them.
import { createFunction, Graph, type Operation } from '@tensorweave/graph-core';
import { standardKernels } from '@tensorweave/kernels';
import { type AttrDef, type AttrsLike, argDTypes, type OpDef, standardOps } from '@tensorweave/op-defs';
import { type Dim, tensor } from '@tensorweave/tensor';
import { FAMILIES } from '../../codegen/families.js';

/** The dims of a placeholder, or the value of an integer constant. */
type Input = readonly Dim[] | null | { readonly value: number | number[] };

export interface ShapeCase {
  readonly op: string;
  /** Inputs after these are scalars. Without the list, the shapes of all but handles are unknown. */
  readonly inputs?: readonly Input[];
  /** An attr that is left out has its default, or else some valid value. */
  readonly attrs?: AttrsLike;
}

const LISTED =
  /^(CholeskyGrad|Matrix(SquareRoot|Logarithm|Exponential)|Tridiagonal|LSTMBlockCell|GRUBlockCell|CudnnRNN(Backprop)?(V.)?$|Parse(Single)?SequenceExample$|Decode(Proto|JSON|Compressed)|Deserialize.*Sparse)/;

export const SHAPE_ONLY_OPS: string[] = FAMILIES.flatMap(({ ops, isByName }) =>
  ops.filter((op) => (isByName || LISTED.test(op)) && !standardKernels.has(op)),
);

const each = (pattern: RegExp, inputs: readonly Input[], attrs?: AttrsLike): ShapeCase[] =>
  SHAPE_ONLY_OPS.filter((op) => pattern.test(op)).map((op) => ({ op, inputs, ...(attrs && { attrs }) }));

const IMAGES = [null, 9, 8, 3];
const WINDOW = { strides: [1, 2, 2, 1], padding: 'VALID' };
const SHAPE = { value: [2, 3] };
const FEATURES = {
  context_sparse_types: ['int64'],
  Tcontext_dense: ['float32'],
  context_dense_shapes: [[3]],
  feature_list_sparse_types: ['string'],
  feature_list_dense_types: ['float32'],
  feature_list_dense_shapes: [[2]],
  ...Object.fromEntries(
    ['context_sparse', 'context_dense', 'feature_list_sparse', 'feature_list_dense'].map((kind) => [
      `N${kind}`,
      1,
    ]),
  ),
};
const KEYS = Object.fromEntries(
  ['context_sparse', 'context_dense', 'feature_list_sparse', 'feature_list_dense'].map((kind) => [
    `${kind}_keys`,
    [kind],
  ]),
);
const RNN = [[7, null, 3], [2, null, 5], [2, null, 5], [null], [null]];

export const CASES: ShapeCase[] = [
  ...SHAPE_ONLY_OPS.map((op) => ({ op })),
  ...each(/DequeueManyV2/, [[], { value: 4 }]),
  ...each(/^Quantized(Depthwise)?Conv2D/, [IMAGES, [3, 3, 3, 4]], WINDOW).map((one) =>
    /Bias/.test(one.op) ? { ...one, inputs: [IMAGES, [3, 3, 3, 4], [4]] } : one,
  ),
  ...each(/^QuantizedConv2D(PerChannel|AndRelu)$/, [IMAGES, [3, 3, 3, 4], [], [], [4], [4]], WINDOW),
  ...each(
    /^QuantizedConv2DWithBias(AndRelu|SumAndRelu)?$/,
    [IMAGES, [3, 3, 3, 4], [4], [], [], [4], [4]],
    WINDOW,
  ),
  ...each(
    /^QuantizedMatMul$/,
    [
      [3, null],
      [3, 4],
    ],
    { transpose_a: true },
  ),
  ...each(/^QuantizedMatMulWith/, [[2, 3], [3, 4], [4]]),
  ...each(/QuantizedDot/, [
    [2, 3],
    [3, 4],
  ]),
  ...each(/Quantized(Add|Mul)/, [[null, 1], [3]]),
  ...each(/QuantizedBiasAdd/, [[2, 3], [3]]),
  ...each(/Quantized.*Pool/, [IMAGES], { ...WINDOW, ksize: [1, 3, 3, 1] }),
  ...each(/QuantizedRes/, [[1, 2, 3, 1], SHAPE]),
  ...each(/QuantizedConcat/, [{ value: 1 }, [2, 3], [null, 4]]),
  ...each(/^Quantize(d(Relu|Inst)|[^d])|^Requant(?!.*Channel)|^Uniform(De|Re)?[qQ]uantize$|ClipBy/, [IMAGES]),
  ...each(/^Requant.*Channel/, [IMAGES, [3], [3]]),
  ...each(/QuantizeV2/, [IMAGES, [3], [3]], { axis: 3 }),
  ...each(/Sampler/, [[null, 2]], { num_true: 2, num_sampled: 5 }),
  ...each(/^Random(Gamma|Poisson)/, [SHAPE, [null, 4]]),
  ...each(/^StatefulStandardNormal$/, [[], SHAPE]),
  ...each(/^Stateful(?!StandardNormal$)/, [[], [], SHAPE]),
  ...each(/^Parameterized|NonDeterministic/, [SHAPE]),
  ...each(/^Stateless(?!.*V3|Sample)/, [SHAPE, [2]]),
  ...each(/GammaV3/, [SHAPE, [1], [2]]),
  ...each(/LSTMBlockCell/, [
    [6, 3],
    [6, 5],
    [6, 5],
  ]),
  ...each(/GRUBlockCell/, [
    [6, 3],
    [6, 5],
    [8, 10],
  ]),
  ...each(/^CudnnRNN(V3)?$/, RNN, { direction: 'bidirectional' }),
  ...each(/^CudnnRNN(V2|Back)/, RNN, { rnn_mode: 'gru' }),
  ...each(/^ParseSequenceExample/, [[4], [4], [3]], { ...FEATURES, ...KEYS }),
  ...each(/^ParseSingleSequence/, [[], [0], [], [], [], [], [3]], FEATURES),
  ...each(/^(Cholesky|Matrix|TridiagonalSolve)/, [
    [2, 3, 3],
    [2, 3, 3],
  ]),
  ...each(/TridiagonalMatMul/, [
    [2, 1, 3],
    [2, 1, 3],
    [2, 1, 3],
    [2, 3, 4],
  ]),
  ...each(/RandomCrop/, [[5, 6, 3], SHAPE]),
  ...each(/^Decode/, [[2, null]]),
  {
    op: 'QuantizedMatMul',
    inputs: [
      [2, 3],
      [4, 5],
    ],
  },
  { op: 'LSTMBlockCell', inputs: [[6], [6, 5]] },
  { op: 'UniformCandidateSampler', inputs: [[2]] },
];

function someValue({ name, kind, isList, allowed, minimum }: AttrDef): unknown {
  if (name === 'strides' || name === 'ksize') return [1, 1, 1, 1];
  const type =
    allowed?.find((dtype) => /^(float32|int32|qint8|quint8)$/.test(dtype)) ?? allowed?.[0] ?? 'float32';
  const values = {
    type,
    string: allowed?.[0] ?? 'a',
    int: Math.max(minimum ?? 1, 1),
    float: 1,
    bool: false,
    shape: [null, 2],
    func: 'f',
    tensor: 0,
  };
  return isList
    ? minimum === 0 && kind !== 'func' && !/^(output_types|field_names)$/.test(name)
      ? []
      : [values[kind]]
    : values[kind];
}

export function buildShapeCase({ op, inputs, attrs: given }: ShapeCase): Operation {
  const def = standardOps.get(op) as OpDef;
  const [graph, body] = [new Graph(), new Graph()];
  const needed = def.attrs.filter((attr) => attr.default === undefined);
  const attrs = { ...Object.fromEntries(needed.map((attr) => [attr.name, someValue(attr)])), ...given };
  if (def.attrs.some(({ kind }) => kind === 'func')) {
    const { outputs } = body.createOp('Placeholder', [], { attrs: { dtype: 'float32' } });
    graph.addFunction(createFunction('f', body, { inputs: outputs, outputs }));
  }
  const defaults = Object.fromEntries(def.attrs.map((attr) => [attr.name, attr.default]));
  const operands = argDTypes(def.inputs, { ...defaults, ...attrs } as never).map((dtype, i) => {
    const input = inputs ? (i < inputs.length ? inputs[i] : []) : dtype === 'resource' ? [] : null;
    if (input && 'value' in input)
      return graph.createOp('Const', [], {
        attrs: { value: tensor(input.value, { dtype: dtype as 'int32' }) },
      }).outputs[0];
    const type = dtype.endsWith('_ref') ? 'VariableV2' : 'Placeholder';
    return graph.createOp(type, [], { attrs: { dtype: dtype.replace('_ref', ''), shape: input } }).outputs[0];
  });
  return graph.createOp(op, operands, { attrs });
}

export const labelOf = ({ op, inputs, attrs }: ShapeCase): string =>
  [op, ...[inputs, attrs].flatMap((part) => (part ? JSON.stringify(part).replaceAll('"', '') : []))].join(
    ' ',
  );

export const RECORDED_SHAPES = new URL('./recorded.json', import.meta.url);
