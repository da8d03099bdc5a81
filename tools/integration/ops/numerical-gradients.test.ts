// Holds gradients to central differences: a second opinion on TensorFlow's, and the only one where it has none.
import { valueAndGrad } from '@tensorweave/autodiff';
import { isComplex, isFloating } from '@tensorweave/tensor';
import { mul } from '@tensorweave/unified-api';
import { checkGradients, type Model } from '@tensorweave/unified-api-testutil';
import { describe, test } from 'vitest';
import { any, buildCase, type Case, constant, f32, op, program } from '../../oracle/cases.js';
import { modelOf, OPPOSITE_MODES } from './support.js';

const f64 = (dims: number[], range: [number, number] = [-1, 1]) => any('float64', dims, range);
const c128 = (dims: number[]) => any('complex128', dims, [-1, 1]);
const positive = (dims: number[]) => f64(dims, [1.5, 3]);
const longs = (values) => constant(values, 'int64');
const each = (types: string, ...rest) => types.split(' ').map((type) => op(type, ...rest));

const image = f64([1, 3, 3, 2]);
const volume = f64([1, 2, 3, 2, 1]);
const same = { strides: [1, 1, 1, 1], padding: 'SAME' };
const same3D = { strides: [1, 1, 2, 1, 1], padding: 'SAME' };
const sparse = [
  longs([
    [0, 1],
    [1, 0],
    [1, 1],
  ]),
  f64([3]),
  longs([2, 2]),
];
const paddings = constant([0, 0, 1, 0, 0, 1, 0, 0], 'int32', [4, 2]);

/** These have a second derivative too. */
const TWICE: Record<string, Case[]> = {
  elementwise: [
    ...each('Sin Tan Asin Acos Atan Sinh Cosh Asinh Atanh Tanh Sigmoid Erf Expm1', [f64([3], [-0.8, 0.8])]),
    ...each('Log Sqrt Rsqrt Inv Acosh', [positive([3])]),
    ...each('Tan Asinh Exp Square', [c128([2])]),
    ...each('Mul RealDiv Pow Atan2 Xlogy Xlog1py Xdivy MulNoNan Maximum', [positive([2, 1]), positive([3])]),
    op('ClipByValue', [f64([6]), f64([], [-0.6, -0.5]), f64([], [0.4, 0.5])]),
  ],
  special: [
    ...each('Lgamma Digamma BesselI0 BesselI1 BesselI0e BesselI1e', [positive([2])]),
    ...each('Erfinv Ndtri', [f64([2], [0.2, 0.8])]),
  ],
  array: [
    op('Tile', [f64([2, 1]), [2, 3]]),
    op('Concat', [1, f64([2, 1]), f64([2, 2])]),
    op('Roll', [f64([2, 3]), 1, -1]),
    op('ReverseSequence', [f64([2, 3]), [2, 3]], { seq_dim: 1 }),
    op('ConjugateTranspose', [c128([2, 3]), [1, 0]]),
    op('SpaceToDepth', [f64([1, 2, 4, 1])], { block_size: 2 }),
    op('SpaceToBatchND', [f64([1, 3]), [2], [[1, 0]]]),
  ],
  indexing: [
    op('Gather', [f64([3, 2]), [2, 0, 2]]),
    op('TopK', [f64([2, 4])], { k: 2 }),
    op('NthElement', [f64([2, 4]), 1]),
    op('DynamicPartition', [f64([3, 2]), [1, 0, 1]], { num_partitions: 2 }),
    op('ScatterNd', [[[1], [1]], f64([2]), [3]]),
    ...each('TensorScatterUpdate TensorScatterSub TensorScatterMax', [f64([3, 2]), [[2], [0]], f64([2, 2])]),
    op('TensorStridedSliceUpdate', [f64([3, 2]), [0], [3], [2], f64([2])]),
  ],
  reduction: [
    ...each('Mean Prod Max EuclideanNorm Cumsum Cumprod', [f64([2, 3]), 1]),
    ...each('SegmentSum SegmentMean SegmentProd SegmentMin', [f64([4, 2]), [0, 0, 0, 1]]),
    op('UnsortedSegmentProd', [f64([4]), [1, -1, 1, 0], 3]),
  ],
  linalg: [
    op('BatchMatMul', [c128([2, 2, 1]), c128([2, 2, 3])], { adj_x: true }),
    op('Einsum', [f64([2, 3]), f64([3, 2])], { equation: 'ij,jk->ki' }),
    ...each('MatrixInverse MatrixDeterminant LogMatrixDeterminant', [f64([2, 2], [-3, 3])]),
    op('MatrixSolve', [c128([2, 2]), c128([2, 1])], { adjoint: true }),
    op('MatrixTriangularSolve', [positive([2, 2]), f64([2, 2, 1])], { lower: false }),
    ...[f64([3, 2]), f64([2, 3]), c128([3, 2])].map((a) => op('Qr', [a])),
    program('Cholesky', (add) => {
      const [x] = add('Identity', [c128([2, 4])]);
      return add('Cholesky', add('BatchMatMulV2', [x, x], { adj_y: true }));
    }),
    op('MatrixDiagV2', [f64([2, 3]), [0, 1], -1, -1, constant(0, 'float64')]),
    op('MatrixSetDiagV2', [f64([3, 3]), f64([2, 3]), [0, 1]]),
    op('MatrixDiagPartV2', [f64([2, 3]), [-1, 1], constant(0, 'float64')]),
  ],
  signal: [
    ...each('FFT IFFT2D Conj', [c128([2, 3])]),
    ...each('ComplexAbs Angle Imag', [c128([2])], { Tout: 'float64' }),
    ...[3, 4].map((n) => op('RFFT', [f64([5]), [n]], { Tcomplex: 'complex128' })),
    ...[3, 4].map((n) => op('IRFFT', [c128([4]), [n]], { Treal: 'float64' })),
    op('RFFT3D', [f64([2, 3, 3]), [2, 2, 3]], { Tcomplex: 'complex128' }),
    op('IRFFT3D', [c128([2, 3, 2]), [2, 3, 2]], { Treal: 'float64' }),
  ],
  nn: [
    ...each('Softmax LogSoftmax Softplus Elu', [f64([2, 3])]),
    op('Conv2D', [image, f64([2, 1, 2, 1])], same),
    op('Conv3D', [volume, f64([2, 2, 1, 1, 2])], same3D),
    op('AvgPool3D', [volume], { ...same3D, ksize: [1, 2, 2, 1, 1] }),
    op('MaxPoolV2', [image, [1, 2, 2, 1], [1, 1, 1, 1]], { padding: 'SAME' }),
    op('ExtractImagePatches', [image], { ...same, ksizes: [1, 2, 1, 1], rates: [1, 2, 1, 1] }),
    op('BatchNormWithGlobalNormalization', [image, f64([2]), positive([2]), f64([2]), f64([2])], {
      variance_epsilon: 0.25,
      scale_after_normalization: true,
    }),
    op('RGBToHSV', [f64([4, 3], [0.1, 1])]),
  ],
  'sparse and ragged': [
    op('SparseToDense', [[0, 2], [4], f64([]), f64([])]),
    op('SparseTensorDenseMatMul', [...sparse, f64([3, 2])], { adjoint_b: true }),
    ...each('SparseDenseCwiseAdd SparseDenseCwiseMul SparseDenseCwiseDiv', [...sparse, positive([2])]),
    op('SparseReduceSum', [...sparse, [-1]]),
    op('RaggedTensorToTensor', [[3, 2, 2], f64([4, 2]), f64([]), [0, 3, 4]], {
      row_partition_types: ['ROW_SPLITS'],
    }),
    op('RaggedGather', [[0, 2, 3], f64([3]), [0, 1, 0]], { OUTPUT_RAGGED_RANK: 1 }),
  ],
  fused: [
    op('Prelu', [image, f64([2])]),
    ...[
      'Relu',
      'Relu6',
      'Elu',
      'LeakyRelu',
      'Softplus',
      'Sigmoid',
      'Tanh',
      'GeluExact',
      'GeluApproximate',
    ].map((name) =>
      op('FusedDepthwiseConv2dNative', [f64([1, 2, 2, 1]), f64([2, 1, 1, 2]), f64([1, 2])], {
        ...same,
        fused_ops: ['BiasAdd', name],
      }),
    ),
    op('_FusedDepthwiseConv2dNative', [image, f64([1, 1, 2, 1]), f64([2])], {
      ...same,
      fused_ops: ['NoOp', 'Prelu'],
    }),
    op(
      '_FusedConv2D',
      [image, f64([1, 1, 2, 1]), f64([1]), f64([1]), f64([1]), positive([1]), f64([1, 3, 3, 1])],
      {
        ...same,
        num_args: 5,
        TArgs: new Array(5).fill('float64'),
        fused_ops: ['FusedBatchNorm', 'Add'],
      },
    ),
    op('FusedPadConv2D', [image, paddings, f64([2, 1, 2, 1])], { ...same, mode: 'REFLECT' }),
  ],
};

const ONCE: Case[] = [
  op('CumulativeLogsumexp', [f64([2, 3]), 1], { reverse: true }),
  ...each('Igamma Igammac', [positive([2]), positive([])]),
  op('SparseSegmentSqrtN', [f64([3, 2]), [2, 2, 0], [0, 0, 1]]),
  op('SparseFillEmptyRows', [...sparse.with(2, longs([3, 2])), f64([])]),
  op('Dilation2D', [image, f64([2, 2, 2])], { ...same, rates: [1, 1, 1, 1] }),
  op('LRN', [f32([1, 1, 2, 3])], { depth_radius: 1 }),
  op('ResizeBicubic', [f32([1, 2, 2, 1], [-1, 1]), [3, 2]]),
  op('_FusedMatMul', [f32([2, 3]), f32([2, 3]), f32([2])], {
    transpose_b: true,
    fused_ops: ['BiasAdd', 'Sigmoid'],
  }),
  op('_FusedMatMul', [f32([1, 3]), f32([3, 2]), f32([2, 1])], { fused_ops: ['BiasAdd', 'Sigmoid'] }),
  op('_FusedDepthwiseConv2dNative', [f32([1, 2, 1, 2]), f32([1, 1, 2, 1]), f32([2]), f32([2])], {
    ...same,
    data_format: 'NCHW',
    fused_ops: ['BiasAdd', 'Prelu'],
  }),
  op('FusedResizeAndPadConv2D', [f32([1, 2, 2, 1]), [3, 2], paddings, f32([1, 1, 1, 1])], {
    ...same,
    mode: 'SYMMETRIC',
  }),
];

/** The gradient of the sum of the squared outputs, so that even a linear op's gradient depends on its inputs. */
const gradientOf =
  (model: Model): Model =>
  (ctx, inputs) => {
    const squares = () =>
      model(ctx, inputs)
        .filter(({ dtype }) => isFloating(dtype) || isComplex(dtype))
        .map((y) => mul(y, y));
    return valueAndGrad(squares, inputs).grads;
  };

function testGradients(testCase: Case, twice: boolean): void {
  test(testCase.label, () => {
    const built = buildCase(testCase, 'full');
    const [model, inputs] = [modelOf(built), Object.values(built.feeds)];
    checkGradients(model, inputs);
    if (twice) checkGradients(gradientOf(model), inputs, { modes: OPPOSITE_MODES });
  });
}

describe.each(Object.keys(TWICE))('first and second derivatives: %s', (family) => {
  for (const testCase of TWICE[family]) testGradients(testCase, true);
});

describe('first derivatives', () => {
  for (const testCase of ONCE) testGradients(testCase, false);
});
