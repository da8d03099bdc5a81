import { any, f32, fed, op } from '../../oracle/cases.js';

export default [
  op('ScatterNd', [[[2], [0], [2]], f32([3, 2]), [4, 2]]),
  ...['int64', 'complex64', 'bool', 'float16'].map((dtype) =>
    op('ScatterNd', [
      [
        [1, 0],
        [1, 0],
        [0, 1],
      ],
      any(dtype, [3]),
      [2, 2],
    ]),
  ),
  op('ScatterNd', [[[4]], f32([1]), [4]]),
  op('ScatterNd', [[[4], [1]], f32([2]), [4]], { bad_indices_policy: 'IGNORE' }),
  op('ScatterNd', [[[0]], f32([2]), [4]]),
  ...[
    'TensorScatterUpdate',
    'TensorScatterAdd',
    'TensorScatterSub',
    'TensorScatterMin',
    'TensorScatterMax',
    'ScatterNdNonAliasingAdd',
  ].flatMap((type) => [
    op(type, [f32([3, 2]), [[2], [0]], f32([2, 2])]),
    op(type, [
      any('int32', [2, 2]),
      fed(
        [
          [1, 0],
          [1, 0],
        ],
        'int64',
      ),
      any('int32', [2]),
    ]),
    op(type, [f32([3]), [[-1]], f32([1])]),
  ]),
  op('TensorScatterMax', [fed([1, 2]), [[0]], fed([Number.NaN])]),
  op('TensorScatterAdd', [f32([2]), [1], f32([1])]),
  op('TensorScatterAdd', [f32([2]), any('int32', [1, 0]), f32([1, 2])]),
  op('TensorScatterUpdate', [fed(['a', 'b'], 'string'), [[1]], ['c']]),
  op('ScatterNd', [
    [[2], [0], [2]],
    fed(
      [
        ['a', 'b'],
        ['c', ''],
        ['d', 'e'],
      ],
      'string',
    ),
    [3, 2],
  ]),
  op('ScatterNd', [[[3]], fed(['a'], 'string'), [3]]),
  op('TensorScatterUpdate', [fed(['a', 'b'], 'string'), [[1]], fed(['c'], 'string')]),
  ...['InplaceUpdate', 'InplaceAdd', 'InplaceSub'].flatMap((type) => [
    op(type, [f32([3, 2]), [-1, 0, 5], f32([3, 2])]),
    op(type, [any('int64', [2]), [1], any('int64', [1])]),
    op(type, [f32([3, 2]), [0], f32([1, 3])]),
  ]),
  op('InplaceUpdate', [['a', 'b'], [1], ['c']]),
];
