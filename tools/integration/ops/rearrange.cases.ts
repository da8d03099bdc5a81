import { any, f32, fed, op } from '../../oracle/cases.js';

export default [
  op(
    'SpaceToBatch',
    [
      f32([1, 3, 2, 2]),
      [
        [1, 0],
        [1, 1],
      ],
    ],
    { block_size: 2 },
  ),
  op(
    'BatchToSpace',
    [
      f32([4, 2, 1, 2]),
      [
        [1, 1],
        [0, 1],
      ],
    ],
    { block_size: 2 },
  ),
  op('SpaceToBatchND', [f32([2, 4, 2]), [3], [[0, 2]]]),
  op('SpaceToBatchND', [
    any('int64', [1, 2, 3]),
    fed([2, 3], 'int64'),
    fed(
      [
        [0, 0],
        [2, 1],
      ],
      'int32',
    ),
  ]),
  op('SpaceToBatchND', [f32([1, 3]), [2], [[0, 0]]]),
  op('BatchToSpaceND', [f32([6, 2, 2]), [3], [[2, 1]]]),
  op('BatchToSpaceND', [
    f32([6, 1, 2]),
    [2, 3],
    fed(
      [
        [0, 0],
        [1, 2],
      ],
      'int32',
    ),
  ]),
  op('BatchToSpaceND', [f32([3, 2]), [2], [[0, 0]]]),
  op('BatchToSpaceND', [f32([2, 2]), [2], [[3, 2]]]),
  op('SpaceToDepth', [f32([1, 2, 4, 2])], { block_size: 2 }),
  op('SpaceToDepth', [f32([1, 3, 4, 1])], { block_size: 2 }),
  op('DepthToSpace', [f32([1, 1, 2, 8])], { block_size: 2 }),
  op('DepthToSpace', [f32([1, 1, 2, 6])], { block_size: 2 }),
  op('DataFormatDimMap', [
    fed(
      [
        [-4, -1],
        [1, 2],
      ],
      'int32',
    ),
  ]),
  op('DataFormatDimMap', [fed([4, 1], 'int64')], { src_format: 'NDHWC', dst_format: 'NCDHW' }),
  op('DataFormatDimMap', [fed([4, 9, -5], 'int32')]),
  op('DataFormatDimMap', [1], { src_format: 'NHWC', dst_format: 'NHWW' }),
  ...[[4], [4, 2], [2], [2, 2], [3], [4, 3], []].map((dims) =>
    op('DataFormatVecPermute', [any('int32', dims, [0, 99])], { dst_format: 'WCNH' }),
  ),
  op('DataFormatVecPermute', [fed([1, 2, 3], 'int64')], { src_format: 'NDHWC', dst_format: 'NCWDH' }),
];
