// Floating-point operations per op, counted as TensorFlow's profiler does: a multiply and an add are two.
import type { OpName } from '@tensorweave/op-defs';
import { productOfDims } from '@tensorweave/shape-registry';
import type { Dim, TensorShape } from '@tensorweave/tensor';
import { type OpStat, OpStats } from './op-stats.js';

const product = (...factors: Dim[]): Dim => productOfDims(factors);
/** The product of a shape's dims up to `end`, which may count from the last. */
const leading = (shape: TensorShape, end: number): Dim =>
  shape.dims && productOfDims(shape.dims.slice(0, end));

const perElement =
  (flops: number): OpStat =>
  (c) =>
    product(c.outputs[0].size, flops);

const matMul =
  (transposeAttr: string): OpStat =>
  ({ attrs, inputs, outputs }) =>
    product(2, outputs[0].size, inputs[0].dim(attrs[transposeAttr] ? -2 : -1));

/** Each element of the result takes a window of the filter over all its input channels. */
const convolve = (result: TensorShape, filter: TensorShape): Dim =>
  product(2, result.size, leading(filter, -1));
const convolveDepthwise = (result: TensorShape, filter: TensorShape): Dim =>
  product(2, result.size, leading(filter, 2));

const convolution: OpStat = (c) => convolve(c.outputs[0], c.inputs[1]);
const depthwise: OpStat = (c) => convolveDepthwise(c.outputs[0], c.inputs[1]);
const pool: OpStat = (c) => product(c.outputs[0].size, productOfDims(c.attrs.ksize as number[]));

/** Combining n elements into one takes n - 1 steps, and then `final` more. */
const reduction =
  (final: number): OpStat =>
  ({ inputs: [{ size }], outputs: [result] }) =>
    size === null || result.size === null ? null : Math.max(size - result.size, 0) + final * result.size;

const ONE_PER_ELEMENT: readonly OpName[] = [
  'Abs',
  'Add',
  'AddV2',
  'AssignAdd',
  'AssignSub',
  'BiasAdd',
  'Ceil',
  'Cos',
  'Div',
  'DivNoNan',
  'Elu',
  'Equal',
  'Erf',
  'Erfc',
  'Exp',
  'Expm1',
  'Floor',
  'FloorDiv',
  'FloorMod',
  'Greater',
  'GreaterEqual',
  'LeakyRelu',
  'Less',
  'LessEqual',
  'Log',
  'Log1p',
  'Maximum',
  'Minimum',
  'Mul',
  'Neg',
  'NotEqual',
  'Pow',
  'Prelu',
  'RealDiv',
  'Reciprocal',
  'Relu',
  'Relu6',
  'Round',
  'Selu',
  'Sigmoid',
  'Sign',
  'Sin',
  'Softplus',
  'Sqrt',
  'Square',
  'Sub',
  'Tan',
  'Tanh',
];

function flopsTable(): Partial<Record<OpName, OpStat>> {
  return {
    ...Object.fromEntries(ONE_PER_ELEMENT.map((op) => [op, perElement(1)])),
    Rsqrt: perElement(2),
    SquaredDifference: perElement(2),
    Softmax: perElement(5),
    AddN: (c) => product(c.outputs[0].size, c.inputs.length - 1),

    MatMul: matMul('transpose_a'),
    _FusedMatMul: matMul('transpose_a'),
    BatchMatMul: matMul('adj_x'),
    BatchMatMulV2: matMul('adj_x'),
    BatchMatMulV3: matMul('adj_x'),

    Conv2D: convolution,
    Conv3D: convolution,
    _FusedConv2D: convolution,
    Conv2DBackpropInput: (c) => convolve(c.inputs[2], c.inputs[1]),
    Conv2DBackpropFilter: (c) => convolve(c.inputs[2], c.outputs[0]),
    DepthwiseConv2dNative: depthwise,
    FusedDepthwiseConv2dNative: depthwise,
    Dilation2D: depthwise,

    AvgPool: pool,
    MaxPool: pool,
    Sum: reduction(0),
    Mean: reduction(1),
    ArgMax: reduction(0),
    ArgMin: reduction(0),
    BiasAddGrad: reduction(0),
  };
}

/** Flops of the matrix product, convolution, pooling, reduction and elementwise ops. To add some, `extend()` it. */
export const standardFlops: OpStats = /* @__PURE__ */ new OpStats('flops', /* @__PURE__ */ flopsTable());
