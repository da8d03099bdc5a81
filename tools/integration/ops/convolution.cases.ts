import { any, f32, op } from '../../oracle/cases.js';

const same = { strides: [1, 1, 1, 1], padding: 'SAME' };
const valid = { ...same, padding: 'VALID' };
const strided = { ...same, strides: [1, 2, 2, 1] };
const explicit = { ...strided, padding: 'EXPLICIT', explicit_paddings: [0, 0, 2, 1, 0, 1, 0, 0] };
const volume = { strides: [1, 2, 1, 2, 1], padding: 'SAME' };
const small = (dims: number[]) => f32(dims, [-1, 1]);

export default [
  op('Conv2D', [small([2, 4, 3, 2]), small([3, 2, 2, 5])], same),
  op('Conv2D', [small([1, 5, 6, 1]), small([2, 3, 1, 2])], { ...valid, strides: [1, 3, 2, 1] }),
  op('Conv2D', [small([1, 3, 2, 5]), small([1, 1, 5, 4])], valid),
  op('Conv2D', [small([1, 3, 3, 2]), small([1, 1, 2, 2])], strided),
  op('Conv2D', [small([1, 5, 5, 2]), small([2, 2, 2, 1])], { ...same, dilations: [1, 2, 3, 1] }),
  op('Conv2D', [small([1, 3, 4, 2]), small([2, 2, 2, 2])], explicit),
  op('Conv2D', [small([1, 3, 3, 4]), small([2, 2, 2, 6])], same),
  op('Conv2D', [small([0, 3, 3, 1]), small([2, 2, 1, 2])], valid),
  ...['float16', 'bfloat16', 'float64', 'int32'].map((dtype) =>
    op('Conv2D', [any(dtype, [1, 3, 3, 1], [-2, 2]), any(dtype, [2, 2, 1, 2], [-2, 2])], valid),
  ),
  op('Conv2D', [f32([1, 3, 3, 1]), f32([4, 4, 1, 1])], valid),
  op('Conv2D', [f32([1, 3, 3, 3]), f32([1, 1, 2, 2])], valid),
  op('Conv2D', [f32([1, 3, 3, 4]), f32([1, 1, 2, 3])], valid),
  op('Conv2D', [f32([1, 3, 3, 1]), f32([1, 1, 1, 1])], { ...valid, strides: [1, 0, 1, 1] }),
  op('Conv2D', [f32([2, 3, 3, 1]), f32([1, 1, 1, 1])], { ...valid, strides: [2, 1, 1, 1] }),
  op('Conv2D', [f32([1, 3, 3, 1]), f32([1, 1, 1, 1])], { ...explicit, padding: 'VALID' }),

  op('Conv2DBackpropInput', [[2, 4, 5, 2], small([3, 2, 2, 4]), small([2, 2, 3, 4])], strided),
  op('Conv2DBackpropInput', [[3, 4], small([2, 2, 2, 1]), small([1, 3, 2, 1])], explicit),
  op('Conv2DBackpropInput', [[1, 4, 4, 1], f32([2, 2, 1, 1]), f32([1, 4, 4, 1])], valid),
  op('Conv2DBackpropInput', [[1, 4, 4], f32([2, 2, 1, 1]), f32([1, 3, 3, 1])], valid),
  op('Conv2DBackpropFilter', [small([2, 4, 5, 2]), [3, 2, 2, 4], small([2, 2, 3, 4])], strided),
  op('Conv2DBackpropFilter', [small([0, 3, 3, 1]), [2, 2, 1, 1], small([0, 2, 2, 1])], valid),
  op('Conv2DBackpropFilter', [f32([1, 3, 3, 1]), [2, 2, 1, 2], f32([1, 2, 2, 1])], valid),

  op('DepthwiseConv2dNative', [small([2, 4, 3, 3]), small([3, 2, 3, 1])], same),
  op('DepthwiseConv2dNative', [small([1, 3, 4, 2]), small([2, 2, 2, 3])], explicit),
  op('DepthwiseConv2dNative', [any('float64', [1, 3, 3, 2]), any('float64', [2, 2, 2, 2])], strided),
  op('DepthwiseConv2dNative', [f32([1, 3, 3, 2]), f32([2, 2, 1, 2])], same),
  op('DepthwiseConv2dNativeBackpropInput', [[1, 4, 5, 2], small([3, 2, 2, 2]), small([1, 2, 3, 4])], strided),
  op(
    'DepthwiseConv2dNativeBackpropFilter',
    [small([2, 4, 5, 2]), [3, 2, 2, 2], small([2, 2, 3, 4])],
    strided,
  ),

  op('Conv3D', [small([1, 3, 3, 4, 2]), small([2, 2, 3, 2, 2])], volume),
  op('Conv3D', [f32([1, 2, 2, 2, 1]), f32([1, 1, 1, 1, 0])], volume),
  op('Conv3DBackpropInputV2', [[1, 3, 2, 4, 2], small([2, 2, 3, 2, 1]), small([1, 2, 2, 2, 1])], volume),
  op('Conv3DBackpropFilterV2', [small([1, 3, 2, 4, 2]), [2, 2, 3, 2, 1], small([1, 2, 2, 2, 1])], volume),
  ...['Conv2D', 'DepthwiseConv2dNative'].flatMap((name) =>
    [
      [
        [1, 2, 2, 1],
        [1, 0, 1, 1],
      ],
      [
        [1, 2, 2, 1],
        [1, 1, 1, 0],
      ],
      [
        [0, 2, 2, 1],
        [0, 1, 1, 1],
      ],
    ].map(([input, filter]) => op(name, [f32(input), f32(filter)], { ...valid, padding: 'SAME' })),
  ),
  op('Conv', [f32([2, 1, 3, 4, 2]), f32([2, 2, 2, 3])], {
    strides: [1, 1, 2, 1],
    padding: 'SAME',
    batch_dims: 2,
  }),
  op('Conv', [any('int32', [1, 4, 3, 2]), any('int32', [2, 2, 2, 2])], {
    strides: [1, 1, 1, 1],
    padding: 'VALID',
  }),
  op('Conv', [f32([1, 2, 3, 3, 1]), f32([2, 2, 2, 1, 2])], { strides: [1, 1, 1, 1, 1], padding: 'VALID' }),
  op('Conv', [f32([1, 3, 3, 4]), f32([2, 2, 2, 2])], { strides: [1, 1, 1, 1], padding: 'VALID' }),
  op('Conv', [f32([1, 3, 1]), f32([2, 1, 2])], { strides: [1, 1, 1], padding: 'VALID' }),
];
