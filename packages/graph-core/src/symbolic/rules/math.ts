// Elementwise ops, reductions, products of matrices, transforms, and the layers of a network that keep their input's size.
import { isChannelsFirst, resolveEinsum } from '@tensorweave/op-defs';
import { floorDivide, select } from '../arithmetic.js';
import { add, type Expr, same, toExpr } from '../expression.js';
import { type Dims, valuesOf } from '../facts.js';
import {
  broadcastDims,
  each,
  equal,
  equalDims,
  fromEnd,
  need,
  type Rule,
  type RuleContext,
  type RuleTable,
} from '../rule.js';

export const sameAsFirst: Rule = (c) => [c.dims(0)];
export const broadcasting: Rule<unknown> = (c) => [broadcastDims(...c.allDims())];

/** The dims that inputs of one shape have. One of unknown rank adds nothing. */
function sharedDims(c: RuleContext<unknown>, start = 0, end?: number): Dims {
  const known = c.inputs.slice(start, end).flatMap(({ dims }) => (dims ? [dims] : []));
  return equalDims('the sizes of the inputs', ...need(known.length > 0 && known));
}

/** Without `incompatible_shape_error`, operands that do not broadcast give a scalar, so the rank may be in doubt. */
const equality: Rule = (c) => {
  if (c.attrs.incompatible_shape_error) return broadcasting(c);
  const [a, b] = c.allDims();
  const alwaysFits = a.every((dim, axis) => {
    const other = b[axis - a.length + b.length];
    return !other || same(dim, other) || dim.value === 1 || other.value === 1;
  });
  if (alwaysFits) return broadcasting(c);
  return [[...a, ...b].every(({ value }) => value !== null) ? undefined : null];
};

function reduced(dims: Dims, given: readonly number[], keepDims: unknown): Expr[] {
  const axes = given.map((axis) => fromEnd(axis, dims.length));
  return dims.flatMap((dim, axis) => (!axes.includes(axis) ? dim : keepDims ? toExpr(1) : []));
}

export function matrixProduct(a: Dims, transposeA: unknown, b: Dims, transposeB: unknown): Expr[] {
  const [rows, innerA] = transposeA ? a.slice(-2).reverse() : a.slice(-2);
  const [innerB, columns] = transposeB ? b.slice(-2).reverse() : b.slice(-2);
  equal('inner dimensions', innerA, innerB);
  return [...broadcastDims(a.slice(0, -2), b.slice(0, -2)), rows, columns];
}

/** The size of each label of an einsum equation, and the labels of its operands and its result. */
export function einsumLabels(equation: string, operands: readonly Dims[]) {
  const { inputs, output } = resolveEinsum(equation, operands.map(valuesOf));
  const sizes = new Map<string, Expr>();
  for (const [i, labels] of inputs.entries()) {
    for (const [axis, label] of labels.entries()) {
      const [known, size] = [sizes.get(label) ?? operands[i][axis], operands[i][axis]];
      const isBatch = label.startsWith('.');
      sizes.set(
        label,
        isBatch ? broadcastDims([known], [size])[0] : equal(`the sizes of "${label}"`, known, size),
      );
    }
  }
  return { inputs, output, sizeOf: (label: string): Expr => need(sizes.get(label)) };
}

/** The dims of input 0, whose channels are as many as the items of input 1. */
function withChannels(c: RuleContext): { dims: Dims; channels: Dims } {
  const axis = isChannelsFirst(c.attrs) ? 1 : -1;
  const channels = equal('the channel counts', need(c.dims(0).at(axis)), ...(c.input(1).dims ?? []));
  return { dims: c.dims(0).with(axis, channels), channels: [channels] };
}

const realTransform: Rule = (c) => {
  const lengths = c.items(1);
  const last = need(lengths.at(-1));
  const bins = c.op.type.startsWith('I') ? last : select(last, add(floorDivide(last, 2), 1), 0);
  return [[...c.dims(0).slice(0, -lengths.length), ...lengths.with(-1, bins)]];
};

const lossAndGradient = (dims: Dims) => [dims.slice(0, 1), dims];

export const mathRules = (): RuleTable => ({
  ...each(
    `Softmax LogSoftmax LRN RGBToHSV HSVToRGB AdjustHue AdjustSaturation AdjustContrastv2 FFT FFT2D FFT3D IFFT IFFT2D
     IFFT3D Cholesky MatrixInverse MatrixSetDiag MatrixSetDiagV2 MatrixSetDiagV3 Dequantize QuantizeAndDequantizeV2
     QuantizeAndDequantizeV3 QuantizeAndDequantizeV4 FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel
     BatchNormWithGlobalNormalization MaxPoolGrad MaxPoolGradV2 MaxPoolGradWithArgmax MaxPool3DGrad RegexReplace
     RegexFullMatch`,
    sameAsFirst,
  ),
  ...each<Rule>(
    `AddN ApproximateEqual EluGrad LeakyReluGrad ReluGrad Relu6Grad SeluGrad SoftplusGrad SoftsignGrad LRNGrad Cross
     FakeQuantWithMinMaxArgsGradient`,
    (c) => [sharedDims(c)],
  ),
  ...each('SelectV2 Betainc', broadcasting),
  ...each('Equal NotEqual', equality),
  Select: (c) => [sharedDims(c, 1)],

  ...each<Rule>('Sum Prod Mean Max Min All Any EuclideanNorm ReduceJoin ArgMax ArgMin', (c) => [
    reduced(c.dims(0), c.ints(1), c.attrs.keep_dims),
  ]),

  MatMul: (c) => [matrixProduct(c.dims(0), c.attrs.transpose_a, c.dims(1), c.attrs.transpose_b)],
  ...each<Rule>('BatchMatMul BatchMatMulV2 BatchMatMulV3', (c) => [
    matrixProduct(c.dims(0), c.attrs.adj_x, c.dims(1), c.attrs.adj_y),
  ]),
  Einsum(c) {
    const { output, sizeOf } = einsumLabels(c.attrs.equation, c.allDims());
    return [output.map(sizeOf)];
  },

  ...each<Rule>('BiasAdd BiasAddV1', (c) => [withChannels(c).dims]),
  BiasAddGrad: (c) => [[need(c.dims(0).at(isChannelsFirst(c.attrs) ? 1 : -1))]],
  ...each<Rule>('FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3', (c) => {
    const { dims, channels } = withChannels(c);
    return [dims, channels, channels, channels, channels];
  }),
  ...each<Rule>('FusedBatchNormGrad FusedBatchNormGradV2 FusedBatchNormGradV3', (c) => [sharedDims(c, 0, 2)]),
  SoftmaxCrossEntropyWithLogits: (c) => lossAndGradient(broadcastDims(...c.allDims())),
  SparseSoftmaxCrossEntropyWithLogits: (c) =>
    lossAndGradient(c.dims(0).with(0, equal('the batch sizes', c.dims(0)[0], c.dims(1)[0]))),
  ...each<Rule>('InTopK InTopKV2', (c) => [c.dims(0).slice(0, 1)]),

  ...each<Rule>('CTCLoss CTCLossV2', (c) => [[c.dims(0)[1]], c.dims(0)]),
  ...each<Rule>('BlockLSTM BlockLSTMV2', (c) => c.op.tensors.map(() => [c.dims(1)[0], ...c.dims(2)])),
  ...each<Rule>('LSTMBlockCell GRUBlockCell', (c) => c.op.tensors.map(() => [c.dims(0)[0], c.dims(1)[1]])),
  ...each<Rule>('CudnnRNN CudnnRNNV2 CudnnRNNV3', (c) => [
    [...c.dims(0).slice(0, 2), null],
    c.dims(1),
    c.dims(2),
  ]),

  ...each('RFFT RFFT2D RFFT3D IRFFT IRFFT2D IRFFT3D', realTransform),
});
