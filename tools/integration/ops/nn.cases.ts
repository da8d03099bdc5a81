import { any, f32, fed, op, program } from '../../oracle/cases.js';

const { NaN: nan, POSITIVE_INFINITY: inf } = Number;
const extremes = fed([nan, -inf, -100, -1e-3, 0, 6, 100, inf]);
const image = f32([2, 2, 3, 2]);
const channels = f32([2]);
const statistics = [channels, channels, channels, f32([2], [0.5, 2])];
const lrn = { depth_radius: 1, bias: 2, alpha: 0.3, beta: 0.75 };

/** In inference, TensorFlow leaves the outputs after the third unset. */
const inference = (type: string, x, attrs = {}) =>
  program(`${type} of ${x.label} in inference ${JSON.stringify(attrs)}`, (add) =>
    add(type, [x, ...statistics], { ...attrs, is_training: false }).slice(0, 3),
  );

export default [
  ...['Relu', 'Relu6', 'LeakyRelu', 'Elu', 'Selu', 'Softplus', 'Softsign'].flatMap((type) => [
    op(type, [f32([2, 4], [-8, 8])]),
    op(type, [extremes]),
    op(type, [any('float16', [4])]),
    op(`${type}Grad`, [f32([2, 4]), f32([2, 4], [-8, 8])]),
    op(`${type}Grad`, [f32([3]), fed([0, 6, -1])]),
  ]),
  op('LeakyRelu', [any('float64', [4])], { alpha: 1.3 }),
  op('Relu', [any('int8', [4])]),
  op('Relu6', [any('int64', [6], [-9, 12])]),
  op('ReluGrad', [any('int64', [6]), any('int64', [6])]),
  op('ReluGrad', [fed([inf, nan]), fed([-1, -1])]),
  op('ReluGrad', [f32([3]), f32([1])]),

  op('BiasAdd', [f32([2, 2, 3]), f32([3])]),
  op('BiasAdd', [f32([2, 2, 3]), f32([2])], { data_format: 'NCHW' }),
  op('BiasAdd', [any('int64', [2, 3]), any('int64', [3])]),
  op('BiasAdd', [f32([2, 3]), f32([2])]),
  op('BiasAdd', [f32([3]), f32([3])]),
  op('BiasAddV1', [f32([2, 3]), f32([3])]),
  op('BiasAddGrad', [f32([2, 2, 3])]),
  op('BiasAddGrad', [image], { data_format: 'NCHW' }),
  op('BiasAddGrad', [f32([0, 3])]),

  ...['Softmax', 'LogSoftmax'].flatMap((type) => [
    op(type, [f32([2, 2, 3])]),
    op(type, [
      fed([
        [1000, 1001],
        [-inf, 0],
        [-inf, -inf],
        [nan, 0],
      ]),
    ]),
    op(type, [any('float64', [3])]),
    op(type, [f32([2, 0])]),
    op(type, [f32([])]),
  ]),
  op('SoftmaxCrossEntropyWithLogits', [f32([2, 3]), f32([2, 3], [0, 1])]),
  op('SoftmaxCrossEntropyWithLogits', [f32([2, 3]), f32([3], [0, 1])]),
  op('SoftmaxCrossEntropyWithLogits', [f32([2, 3]), f32([2, 4])]),
  op('SparseSoftmaxCrossEntropyWithLogits', [f32([2, 3]), fed([2, 0], 'int64')]),
  op('SparseSoftmaxCrossEntropyWithLogits', [f32([2, 3]), [3, 0]]),
  op('SparseSoftmaxCrossEntropyWithLogits', [f32([2, 3]), [0]]),
  op('L2Loss', [f32([2, 3])]),
  op('L2Loss', [f32([0])]),
  op('InTopKV2', [
    fed([
      [1, 1, 2],
      [1, 2, 3],
      [nan, 1, 2],
      [1, 2, 3],
    ]),
    [0, 0, 2, 3],
    2,
  ]),
  op('InTopK', [f32([3, 4]), [0, 1, 2]], { k: 2 }),

  ...['FusedBatchNorm', 'FusedBatchNormV2', 'FusedBatchNormV3'].flatMap((type) => [
    inference(type, image),
    op(type, [image, channels, channels, f32([0]), f32([0])]),
  ]),
  inference('FusedBatchNormV3', any('float16', [1, 2, 3, 1]), { data_format: 'NCHW', epsilon: 0.1 }),
  op('FusedBatchNormV3', [image, ...statistics], { exponential_avg_factor: 0.25, data_format: 'NCHW' }),
  op('FusedBatchNormV3', [f32([1, 2, 1, 3, 2]), ...statistics], { data_format: 'NDHWC' }),
  op('FusedBatchNormV3', [f32([1, 1, 1, 2]), ...statistics], { epsilon: 0.1 }),
  op('FusedBatchNormV3', [f32([1, 2, 2, 3]), ...statistics]),
  op('FusedBatchNormGrad', [image, image, ...statistics.slice(1)]),
  op('FusedBatchNormGradV2', [image, image, ...statistics.slice(1)], { is_training: false }),
  op('FusedBatchNormGradV3', [image, image, ...statistics.slice(1), f32([])], { data_format: 'NCHW' }),
  op('LRN', [f32([1, 2, 1, 5])], lrn),
  op('LRN', [f32([1, 1, 2, 3])]),
  op('LRN', [f32([2, 3])]),
  op('LRNGrad', [f32([1, 2, 1, 5]), f32([1, 2, 1, 5]), f32([1, 2, 1, 5])], lrn),
];
