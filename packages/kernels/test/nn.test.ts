// What TensorFlow's CPU kernels cannot answer (GPU layouts, TF.js's ops), held to forms that they can, and sizes
// too large to record. The recorded answers are in tools/integration/ops.
import { sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { node } from './run-node.js';

const ints = (value) => tensor(value, { dtype: 'int32' });
/** Small whole numbers, whose sums of products are exact in any order. */
const sample = (...shape: number[]) =>
  tensor(
    Float32Array.from({ length: sizeOf(shape) }, (_, i) => ((i * i + 3 * i) % 7) - 3),
    { shape },
  );
const toNchw = (x: Tensor) => node('Transpose')(x, ints([0, 3, 1, 2]));
const dot = (a: Tensor, b: Tensor) =>
  a.data('float32').reduce((sum, value, i) => sum + value * Number(b.values[i]), 0);
const expectSame = (actual: Tensor, expected: Tensor) =>
  expect([actual.dims, actual.data().join()]).toEqual([expected.dims, expected.data().join()]);
const failsWith = (code: string) => expect.objectContaining({ code });

const same = { strides: [1, 1, 1, 1], padding: 'SAME' };
const nhwc = { strides: [1, 2, 1, 1], padding: 'SAME' };
const nchw = { strides: [1, 1, 2, 1], padding: 'SAME', data_format: 'NCHW' };
const image = sample(2, 5, 4, 4);

test.each([
  [7, 530, 261],
  [2, 11, 6],
  [9, 5, 2],
])('a %i × %i × %i float product is the integer one', (rows, inner, columns) => {
  const operands = [sample(rows, inner), sample(inner, columns)];
  expectSame(
    node('MatMul')(...operands),
    node('MatMul')(...operands.map((x) => node('Cast', { DstT: 'int32' })(x))),
  );
});

test('a convolution of many blocks is the product of its patches', () => {
  const [x, filter] = [sample(1, 15, 15, 70), sample(3, 3, 70, 5)];
  const patches = node('ExtractImagePatches', { ...same, ksizes: [1, 3, 3, 1], rates: [1, 1, 1, 1] })(x);
  expectSame(
    node('Conv2D', same)(x, filter),
    node('BatchMatMulV2')(patches, node('Reshape')(filter, ints([630, 5]))),
  );
});

test('a dilated depthwise convolution is the grouped one', () => {
  const attrs = { ...nhwc, dilations: [1, 1, 2, 1] };
  expectSame(
    node('DepthwiseConv2dNative', attrs)(image, sample(3, 2, 4, 2)),
    node('Conv2D', attrs)(image, sample(3, 2, 1, 8)),
  );
});

describe.each([
  ['Conv2D', [3, 2, 2, 6]],
  ['DepthwiseConv2dNative', [3, 2, 4, 2]],
])('%s', (op, filterDims) => {
  const filter = sample(...filterDims);

  test('gives the same for channels first', () => {
    expectSame(node(op, nchw)(toNchw(image), filter), toNchw(node(op, nhwc)(image, filter)));
  });

  test('has its gradients as adjoints, when grouped, dilated and channels first', () => {
    const attrs = { ...nchw, dilations: [1, 1, 2, 3] };
    const x = toNchw(image);
    const y = node(op, attrs)(x, filter);
    const dy = sample(...y.dims);
    expect(dot(node(`${op}BackpropInput`, attrs)(ints(x.dims), filter, dy), x)).toBe(dot(dy, y));
    expect(dot(node(`${op}BackpropFilter`, attrs)(x, ints(filterDims), dy), filter)).toBe(dot(dy, y));
  });
});

test('pooling and its gradients give the same for channels first', () => {
  const last = { ...nhwc, ksize: [1, 3, 2, 1] };
  const first = { ...nchw, ksize: [1, 1, 3, 2] };
  const y = node('MaxPool', last)(image);
  expectSame(node('MaxPool', first)(toNchw(image)), toNchw(y));
  expectSame(node('AvgPool', first)(toNchw(image)), toNchw(node('AvgPool', last)(image)));
  expectSame(
    node('MaxPoolGrad', first)(...[image, y, y].map(toNchw)),
    toNchw(node('MaxPoolGrad', last)(image, y, y)),
  );
  expectSame(
    node('AvgPoolGrad', first)(ints([2, 4, 5, 4]), toNchw(y)),
    toNchw(node('AvgPoolGrad', last)(ints(image.dims), y)),
  );
});

test('an argmax is followed only inside its image', () => {
  const run = node('MaxPoolGradGradWithArgmax', { ...same, ksize: [1, 1, 2, 1], padding: 'VALID' });
  const x = tensor([1, 2, 3, 4], { shape: [2, 1, 2, 1] });
  const at = (...argmax: number[]) => run(x, x, tensor(argmax, { dtype: 'int64', shape: [2, 1, 1, 1] }));
  expect(at(1, 0).data().join()).toBe('2,3');
  expect(() => at(2, 0)).toThrow(failsWith('INVALID_ARGUMENT'));
});

test('BatchNormWithGlobalNormalization scales only when asked', () => {
  const inputs = [tensor([[[[7]]]]), ...[1, 3, 10, 5].map((value) => tensor([value]))];
  const run = (scale_after_normalization: boolean) =>
    node('BatchNormWithGlobalNormalization', { variance_epsilon: 1, scale_after_normalization })(
      ...inputs,
    ).item();
  expect([run(false), run(true)]).toEqual([13, 25]);
});

describe("TF.js's fused ops", () => {
  const [filter, bias] = [sample(2, 2, 4, 1), sample(4)];
  const alpha = tensor([0.5, -1, 2, 0.25], { shape: [1, 1, 4] });
  const product = node('DepthwiseConv2dNative', same)(image, filter);
  const biased = node('BiasAdd')(product, bias);
  const fuse = (fused_ops: string[], ...args: Tensor[]) =>
    node('FusedDepthwiseConv2dNative', { ...same, fused_ops, num_args: args.length })(image, filter, ...args);

  test('Prelu scales what is negative', () => {
    expect(
      node('Prelu')(
        tensor([
          [-2, -2],
          [3, -4],
        ]),
        tensor([0.5, -1]),
      ).array(),
    ).toEqual([
      [-1, 2],
      [3, 4],
    ]);
  });

  test.each(['Relu', 'Relu6', 'Elu', 'LeakyRelu', 'Sigmoid', 'Tanh'])(
    'apply %s, with a bias or without',
    (activation) => {
      expectSame(fuse(['BiasAdd', activation], bias), node(activation)(biased));
      expectSame(fuse(['NoOp', activation]), node(activation)(product));
    },
  );

  test("take Prelu's slopes after the bias", () => {
    expectSame(fuse(['BiasAdd', 'Prelu'], bias, alpha), node('Prelu')(biased, alpha));
    expectSame(fuse(['NoOp', 'Prelu'], alpha), node('Prelu')(product, alpha));
  });

  test('take a bias with leading axes of 1', () => {
    expectSame(fuse(['BiasAdd'], sample(1, 1, 4)), biased);
  });

  test('line a vector of slopes up with the channels under NCHW', () => {
    const attrs = {
      strides: [1, 1, 1, 1],
      padding: 'SAME',
      data_format: 'NCHW',
      fused_ops: ['NoOp', 'Prelu'],
    };
    const inputs = [tensor([[[[-1, -2]], [[-3, -4]]]]), tensor([[[[1], [1]]]]), tensor([10, 100])];
    const y = node('_FusedDepthwiseConv2dNative', attrs)(...inputs);
    expectSame(y, tensor([[[[-10, -20]], [[-300, -400]]]]));
  });

  test('refuse a missing argument', () => {
    expect(() => fuse(['BiasAdd', 'Prelu'], bias)).toThrow(/take 2 args, got 1/);
  });
});

describe('a size from a model is checked before anything is built', () => {
  const huge = 2 ** 30;
  const pixel = sample(1, 1, 1, 1);
  const padded = { ...same, padding: 'EXPLICIT', explicit_paddings: [0, 0, huge, 0, huge, 0, 0, 0] };
  const half = tensor(0.5);

  test.each([
    ['MatMul', {}, [sample(huge, 0), sample(0, huge)]],
    ['Conv2D', padded, [pixel, pixel]],
    ['ResizeBicubic', {}, [pixel, ints([huge, huge])]],
    ['CropAndResize', {}, [pixel, sample(1, 4), ints([0]), ints([huge, huge])]],
    ['ExtractImagePatches', { ...same, rates: same.strides, ksizes: [1, huge, huge, 1] }, [pixel]],
    [
      'NonMaxSuppressionV4',
      { pad_to_max_output_size: true },
      [sample(1, 4), sample(1), ints(huge), half, half],
    ],
    ['MatrixDiagV3', {}, [sample(1), ints(huge), ints(-1), ints(-1), half]],
    ['Qr', { full_matrices: true }, [sample(huge, 0)]],
  ])('%s', (op, attrs, inputs) => {
    expect(() => node(op, attrs)(...inputs)).toThrow(failsWith('RESOURCE_EXHAUSTED'));
  });

  test('a vast window costs no more than its input', () => {
    expect(node('MaxPool', { ...same, ksize: [1, huge, huge, 1] })(pixel).item()).toBe(pixel.item());
  });
});
