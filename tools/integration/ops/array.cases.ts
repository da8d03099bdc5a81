import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const words = fed(['a', '', 'héllo', 'd'], 'string', [2, 2]);

export default [
  op('Const', [], { value: constant([[1.5, 2]], 'float16') }),
  op('Placeholder', [], { dtype: 'float32', shape: [null, 2] }),

  op('PlaceholderWithDefault', [f32([2, 3])], { shape: [null, 3] }),
  op('PlaceholderWithDefault', [f32([2, 3])], { shape: [null, 4] }),
  ...['Identity', 'StopGradient', 'PreventGradient', 'Snapshot', 'DeepCopy', 'GuaranteeConst'].map((type) =>
    op(type, [f32([2, 3])]),
  ),
  op('IdentityN', [f32([2]), words]),
  op('Print', [f32([2]), words], { first_n: 0 }),
  program('handle data passes through Identity, IdentityN, StopGradient and Snapshot', (add) => {
    const handle = add('VarHandleOp', [], { dtype: 'float32', shape: [2, 3] });
    return ['Identity', 'IdentityN', 'StopGradient', 'Snapshot'].flatMap((type) => add(type, handle));
  }),
  ...[true, false].map((holds) =>
    program(`NoOp after an Assert of ${holds}`, (add, graph) => {
      const [x] = add('Identity', [f32([5])]);
      add('Assert', [fed(holds, 'bool'), x, words]);
      const after = graph.createOp('NoOp', [], { controlInputs: graph.operations.slice(-1) });
      return graph.createOp('Identity', [x], { controlInputs: [after] }).outputs;
    }),
  ),
  op('CheckNumerics', [f32([3])], { message: 'x' }),
  op('CheckNumerics', [fed([1, Number.NaN])], { message: 'x' }),
  op('CheckNumerics', [fed([Number.NEGATIVE_INFINITY], 'float16')], { message: 'x' }),
  op('EnsureShape', [f32([2, 3])], { shape: [2, null] }),
  op('EnsureShape', [f32([2, 3])], { shape: [3, null] }),

  op('ZerosLike', [f32([2, 3])]),
  op('ZerosLike', [words]),
  ...['float32', 'int64', 'complex64', 'bool'].map((dtype) => op('OnesLike', [any(dtype, [2])])),
  op('Empty', [[2, 3]], { dtype: 'int32', init: true }),
  op('Fill', [[2, 3], f32([])]),
  op('Fill', [fed([2, 0], 'int64'), fed('a', 'string')]),
  op('Fill', [[3], any('complex128', [])]),
  op('Fill', [[2, -1], f32([])]),
  op('Range', [1, 10, 3]),
  op('Range', [5, 5, -1]),
  op('Range', [constant(0, 'float32'), constant(0.9, 'float32'), constant(0.3, 'float32')]),
  op('Range', [fed(2n ** 60n + 3n, 'int64'), fed(2n ** 60n, 'int64'), fed(-2, 'int64')]),
  op('Range', [1, 5, 0]),
  op('Range', [5, 1, 1]),
  op('LinSpace', [f32([]), f32([]), 5]),
  op('LinSpace', [f32([]), f32([]), 1]),
  op('LinSpace', [f32([]), f32([]), 0]),

  op('Shape', [f32([2, 0, 3])]),
  op('ShapeN', [f32([2, 3]), f32([])], { out_type: 'int64' }),
  op('Rank', [f32([2, 3])]),
  op('Size', [f32([2, 3])], { out_type: 'int64' }),
  op('Reshape', [f32([2, 3, 2]), [-1, 4]]),
  op('Reshape', [f32([1]), []]),
  op('Reshape', [f32([0, 6]), [0, -1, 2]]),
  op('Reshape', [words, fed([4, 1], 'int64')]),
  op('Reshape', [f32([2, 3]), [4, -1]]),
  op('Reshape', [f32([2, 3]), [-1, -1]]),
  op('ExpandDims', [f32([2, 3]), -1]),
  op('ExpandDims', [f32([2, 3]), fed([1], 'int32')]),
  op('ExpandDims', [f32([2, 3]), 3]),
  op('Squeeze', [f32([1, 2, 1])]),
  op('Squeeze', [f32([1, 2, 1])], { squeeze_dims: [-3] }),
  op('Squeeze', [f32([1, 2, 1])], { squeeze_dims: [1] }),
  op('BroadcastTo', [f32([3, 1]), [2, 3, 2]]),
  op('BroadcastTo', [f32([2]), fed([2, 2], 'int32')]),
  op('BroadcastTo', [f32([3]), [2, 1]]),
  op('BroadcastArgs', [
    [2, 1, 3],
    [0, 1],
  ]),
  op('BroadcastArgs', [[2], [3]]),
  op('BroadcastGradientArgs', [
    [2, 1, 1, 3],
    [1, 4, 1],
  ]),
  op('BroadcastGradientArgs', [
    [1, 2],
    [1, 2],
  ]),
  op('InvertPermutation', [[2, 0, 1]]),
  op('InvertPermutation', [[0, 0]]),

  op('Concat', [0, f32([1, 2]), f32([2, 2])]),
  op('ConcatV2', [f32([2, 1]), f32([2, 0]), f32([2, 3]), -1]),
  op('ConcatV2', [words, words, fed(1, 'int32')]),
  op('ConcatV2', [f32([2, 1]), f32([3, 1]), 1]),
  op('ConcatV2', [f32([]), f32([]), 0]),
  op('ConcatOffset', [1, [2, 3], [2, 1], [2, 4]]),
  op('Pack', [f32([2, 3]), f32([2, 3])], { axis: -2 }),
  op('Pack', [any('int64', []), any('int64', [])]),
  op('Pack', [f32([2]), f32([3])]),
  op('Unpack', [f32([2, 3])], { num: 3, axis: -1 }),
  op('Unpack', [f32([2, 3])], { num: 3 }),
  op('Split', [-1, f32([2, 4])], { num_split: 2 }),
  op('Split', [0, f32([3])], { num_split: 2 }),
  op('SplitV', [f32([4, 2]), [1, -1, 0], 0], { num_split: 3 }),
  op('SplitV', [f32([4]), [1, 2], 0], { num_split: 2 }),
  op('SplitV', [f32([2, 3]), fed([1, 1], 'int32'), fed(0, 'int32')], { num_split: 2 }),
  op('Slice', [f32([3, 4]), [1, 1], [-1, 2]]),
  op('Slice', [f32([3, 4]), fed([3, 0], 'int32'), [0, -1]]),
  op('Slice', [f32([3]), [2], [2]]),
  op('StridedSlice', [f32([4, 3]), [1, -1], [9, 0], [2, -1]], { end_mask: 2 }),
  op('StridedSlice', [f32([2, 3, 2]), [0, 0, -1], [0, 0, 0], [1, 1, 1]], {
    new_axis_mask: 1,
    ellipsis_mask: 2,
    shrink_axis_mask: 4,
  }),
  op('StridedSlice', [any('complex64', [3, 2]), fed([1], 'int32'), fed([2], 'int32'), [1]], {
    shrink_axis_mask: 1,
  }),
  op('StridedSlice', [f32([3]), [3], [4], [1]], { shrink_axis_mask: 1 }),
  op('StridedSliceGrad', [[4, 3], [3, 1], [0, 2], [-2, 1], f32([2])], { shrink_axis_mask: 2 }),
  op('StridedSliceGrad', [[4], [0], [2], [1], f32([3])]),
  op('TensorStridedSliceUpdate', [f32([4, 2]), [0], [4], [2], f32([2, 2])]),
  op('TensorStridedSliceUpdate', [f32([4, 2]), [0], [4], [2], f32([2])]),

  op('Pad', [
    f32([2, 2]),
    [
      [1, 0],
      [2, 1],
    ],
  ]),
  op('Pad', [f32([2]), [[-1, 0]]]),
  op('PadV2', [
    f32([0, 2]),
    [
      [1, 1],
      [0, 1],
    ],
    f32([]),
  ]),
  ...['REFLECT', 'SYMMETRIC'].flatMap((mode) => [
    op(
      'MirrorPad',
      [
        f32([2, 3]),
        [
          [1, 0],
          [2, 2],
        ],
      ],
      { mode },
    ),
    op('MirrorPad', [f32([2]), [[2, 0]]], { mode }),
    op(
      'MirrorPadGrad',
      [
        f32([3, 7]),
        [
          [1, 0],
          [2, 2],
        ],
      ],
      { mode },
    ),
  ]),
  op('Tile', [f32([2, 2]), [2, 3]]),
  op('Tile', [words, fed([0, 2], 'int64')]),
  op('Tile', [f32([2, 2]), [2]]),
  op('Transpose', [f32([2, 3, 2]), [2, 0, 1]]),
  op('Transpose', [any('int64', [2, 3]), fed([1, 0], 'int32')]),
  op('Transpose', [f32([2, 3]), [0, 0]]),
  op('ConjugateTranspose', [any('complex64', [2, 3]), [1, 0]]),
  op('Reverse', [f32([2, 3]), [false, true]]),
  op('ReverseV2', [f32([2, 2, 3]), [0, -1]]),
  op('ReverseV2', [f32([2, 3]), [1, -1]]),
  op('ReverseSequence', [f32([4, 3]), [3, 0, 4]], { seq_dim: 0, batch_dim: 1 }),
  op('ReverseSequence', [f32([1, 3]), [4]], { seq_dim: 1 }),
  op('Roll', [f32([3, 4]), [1, -6, 1], [0, -1, 0]]),
  op('Roll', [f32([3]), 1, 1]),
];
