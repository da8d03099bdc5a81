import { constant, f32, op } from '../../oracle/cases.js';

const operands = [f32([1, 3, 3, 2], [-1, 1]), f32([2, 2, 2, 3])];
const same = { strides: [1, 1, 1, 1], padding: 'SAME' };
const paddings = constant([0, 0, 1, 2, 0, 1, 0, 0], 'int32', [4, 2]);
const channels = f32([3]);

export default [
  ...[[], ['Relu'], ['Relu6'], ['Elu'], ['LeakyRelu']].flatMap((activation) => {
    const attrs = { num_args: 1, fused_ops: ['BiasAdd', ...activation], leakyrelu_alpha: 0.1 };
    return [
      op('_FusedConv2D', [...operands, channels], { ...same, ...attrs, TArgs: ['float32'] }),
      op('_FusedMatMul', [f32([2, 4]), f32([3, 4]), channels], { ...attrs, transpose_b: true }),
    ];
  }),
  op('_FusedConv2D', [...operands, channels, channels, channels, f32([3], [1, 2])], {
    ...same,
    num_args: 4,
    TArgs: new Array(4).fill('float32'),
    fused_ops: ['FusedBatchNorm', 'Relu'],
  }),
  op('FusedPadConv2D', [operands[0], paddings, operands[1]], { ...same, mode: 'REFLECT' }),
  op('FusedResizeAndPadConv2D', [operands[0], [4, 2], paddings, operands[1]], {
    ...same,
    padding: 'VALID',
    mode: 'SYMMETRIC',
  }),
  op('_FusedMatMul', [f32([2, 4]), f32([4, 3]), channels], { num_args: 1, fused_ops: ['BiasAdd', 'Cos'] }),
];
