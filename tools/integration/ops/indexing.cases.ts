import { any, f32, fed, op } from '../../oracle/cases.js';

const words = fed(['b', 'a', '', 'b'], 'string');
const noWeights = f32([0]);

export default [
  op('Gather', [
    f32([3, 2]),
    [
      [2, 0],
      [2, 1],
    ],
  ]),
  op('GatherV2', [f32([2, 3, 2]), [2, 2, 0], -2]),
  op('GatherV2', [words, fed(3, 'int64'), fed(0, 'int32')]),
  op(
    'GatherV2',
    [
      f32([2, 2, 3]),
      [
        [2, 0],
        [1, 1],
      ],
      2,
    ],
    { batch_dims: 1 },
  ),
  op('GatherV2', [f32([2, 3]), [[2], [1]], 1], { batch_dims: -1 }),
  op('GatherV2', [f32([3]), [3], 0]),
  op('GatherV2', [f32([3]), [-1], 0]),
  op('GatherNd', [
    f32([2, 3, 2]),
    [
      [1, 2],
      [0, 0],
    ],
  ]),
  op('GatherNd', [f32([2]), any('int32', [2, 0])]),
  op('GatherNd', [f32([2, 3]), [[0, 3]]]),
  op(
    'GatherNd',
    [
      f32([2, 3]),
      [
        [0, 3],
        [1, 1],
      ],
    ],
    { bad_indices_policy: 'IGNORE' },
  ),
  op('OneHot', [[0, -1, 2, 3], 3, f32([]), f32([])]),
  op('OneHot', [any('int64', [2, 2], [0, 3]), 3, 'yes', 'no'], { axis: 1 }),
  op('OneHot', [[0], -1, 1, 0]),
  op('Where', [any('bool', [2, 3])]),
  op('Where', [fed([0, -0, Number.NaN, 2])]),
  op('Where', [fed(true, 'bool')]),
  op('UnravelIndex', [
    [5, 2],
    [2, 3],
  ]),

  op('TopKV2', [f32([2, 9]), 4]),
  op('TopKV2', [fed([1, 3, 3, 1, 3], 'int64'), fed(4, 'int32')], { index_type: 'int64' }),
  op('TopKV2', [f32([2, 3]), 0]),
  op('TopKV2', [f32([3]), 4]),
  op('NthElement', [f32([2, 5]), 1]),
  op('NthElement', [any('int32', [5]), 1], { reverse: true }),
  op('NthElement', [f32([2]), 2]),
  ...['LowerBound', 'UpperBound'].map((type) => op(type, [fed([[1, 2, 2, 4]]), fed([[0, 2, 3, 4, 5]])])),
  op('Bucketize', [fed([-1, 0, 0.1, 5, Number.NaN])], { boundaries: [0, 0.1, 1] }),
  op('Bucketize', [f32([2])], { boundaries: [1, 0] }),

  op('Bincount', [[1, 1, 3, 9], 4, noWeights]),
  op('Bincount', [[1, 1, 3], 4, f32([3])]),
  op('Bincount', [[-1], 4, noWeights]),
  op('DenseBincount', [
    [
      [0, 2, 2],
      [1, 5, 0],
    ],
    3,
    f32([2, 3]),
  ]),
  op('DenseBincount', [[0, 2, 2], 3, noWeights], { binary_output: true }),
  op('DynamicPartition', [f32([4, 2]), [2, 0, 2, 0]], { num_partitions: 3 }),
  op('DynamicPartition', [f32([1]), [2]], { num_partitions: 2 }),
  op('DynamicStitch', [[2, 0], [[1, 2]], f32([2, 2]), f32([1, 2, 2])]),
  op('DynamicStitch', [[-1], f32([1])]),
  op('ParallelDynamicStitch', [1, fed([2, 0], 'int32'), f32([]), f32([2])]),
  op('ListDiff', [
    [1, 2, 3, 2, 5],
    [3, 1],
  ]),
  op('ListDiff', [words, ['a']], { out_idx: 'int64' }),
  op('Unique', [fed([1, 0, Number.NaN, -0, 1, Number.NaN])]),
  op('Unique', [f32([2, 2])]),
  op('UniqueWithCounts', [words]),
  op('UniqueV2', [
    fed(
      [
        [1, 2, 1],
        [3, 3, 3],
      ],
      'int64',
    ),
    [-1],
  ]),
  op('UniqueWithCountsV2', [
    [
      [1, 2],
      [3, 4],
      [1, 2],
    ],
    [0],
  ]),
  op('HistogramFixedWidth', [f32([4, 5]), fed([-2, 2]), 5]),
  op('HistogramFixedWidth', [any('int64', [20], [0, 12]), fed([0, 10], 'int64'), 3], { dtype: 'int64' }),
  op('HistogramFixedWidth', [f32([0]), fed([0, 1]), 2]),
  op('HistogramFixedWidth', [f32([2]), fed([1, 1]), 2]),
  op('HistogramFixedWidth', [f32([2]), fed([0, 1]), 0]),
  op('HistogramFixedWidth', [fed([Number.NaN]), fed([0, 1]), 2]),
  ...[
    fed(0),
    fed(Number.NaN),
    fed(2, 'int64'),
    fed('', 'string'),
    fed('a', 'string'),
    fed([0]),
    f32([2, 0]),
  ].map((x) => op('ToBool', [x])),
];
