import { any, f32, fed, op } from '../../oracle/cases.js';

export default [
  ...['Sum', 'Prod', 'Mean', 'Min', 'Max'].flatMap((kind) => [
    op(`Segment${kind}`, [f32([4, 2]), [1, 1, 3, 3]]),
    op(`Segment${kind}`, [any('int32', [3]), fed([0, 0, 2], 'int64')]),
  ]),
  op('SegmentSum', [f32([0, 2]), []]),
  op('SegmentSum', [f32([2]), [1, 0]]),
  op('SegmentSum', [f32([2]), [-1, 0]]),
  op('SegmentSum', [f32([2]), [0]]),
  ...['Sum', 'Prod', 'Min', 'Max'].flatMap((kind) => [
    op(`UnsortedSegment${kind}`, [f32([4, 2]), [2, -1, 0, 2], 4]),
    op(`UnsortedSegment${kind}`, [
      any('int64', [2, 2]),
      [
        [0, 2],
        [2, 0],
      ],
      fed(3, 'int32'),
    ]),
  ]),
  ...['float16', 'bfloat16', 'float64'].map((dtype) => op('UnsortedSegmentMax', [any(dtype, [1]), [0], 2])),
  op('UnsortedSegmentSum', [f32([2]), [0, 2], 2]),
  ...['Sum', 'Mean', 'SqrtN'].flatMap((kind) => [
    op(`SparseSegment${kind}`, [f32([3, 2]), [2, 0, 2, 1], [0, 0, 0, 2]]),
    op(`SparseSegment${kind}WithNumSegments`, [f32([3]), [2, 0], [1, 1], 4]),
    op(`SparseSegment${kind}Grad`, [f32([3, 2]), [3, 0, 3, 1], [0, 0, 2, 2], 5]),
    op(`SparseSegment${kind}GradV2`, [f32([3, 2]), [3, 0, 3, 1], [0, 0, 2, 2], 5]),
  ]),
  op('SparseSegmentMean', [any('float16', [3]), [0, 1, 2], [0, 0, 0]]),
  op('SparseSegmentSum', [f32([3]), [3], [0]]),
  op('SparseSegmentSumWithNumSegments', [f32([3]), [0], [2], 2]),
];
