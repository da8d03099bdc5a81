import { any, f32, fed, op } from '../../oracle/cases.js';

const special = fed([
  [1, Number.NaN, 3],
  [Number.NEGATIVE_INFINITY, 2, 2],
]);

export default [
  ...['Sum', 'Prod', 'Mean', 'Max', 'Min', 'EuclideanNorm'].flatMap((type) => [
    op(type, [f32([2, 3, 2]), [0, -1]]),
    op(type, [f32([2, 3, 2]), 1], { keep_dims: true }),
    op(type, [f32([2, 0]), 1]),
    op(type, [f32([3]), []]),
    op(type, [special, 1]),
    op(type, [any('int64', [2, 3]), fed([1], 'int64')]),
  ]),
  ...['float16', 'float64', 'int8', 'complex64'].flatMap((dtype) =>
    ['Sum', 'Mean'].map((type) => op(type, [any(dtype, [3, 2]), 0])),
  ),
  op('Sum', [fed([2 ** 31 - 1, 2], 'int32'), 0]),
  op('Mean', [fed([2 ** 31 - 1, 2 ** 31 - 3], 'int32'), 0]),
  op('Mean', [any('int32', [0]), 0]),
  op('EuclideanNorm', [any('complex64', [3]), 0]),
  op('Sum', [f32([2, 3]), 2]),
  op('Sum', [f32([2, 3]), [1, -1]]),
  ...['All', 'Any'].flatMap((type) => [op(type, [any('bool', [4, 2]), 1]), op(type, [any('bool', [0]), 0])]),
  ...['ArgMax', 'ArgMin'].flatMap((type) => [
    op(type, [f32([2, 3, 2]), -2]),
    op(type, [special, fed(1, 'int32')], { output_type: 'int32' }),
    op(type, [any('int64', [6]), 0]),
    op(type, [f32([2, 0]), 1]),
  ]),
  ...['Cumsum', 'Cumprod', 'CumulativeLogsumexp'].flatMap((type) => [
    op(type, [f32([2, 3]), -1]),
    op(type, [f32([3, 2]), 0], { exclusive: true, reverse: true }),
    op(type, [f32([3]), 1]),
  ]),
  op('Cumsum', [any('int64', [4]), 0]),
  op('CumulativeLogsumexp', [fed([Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY, 1000, 1000]), 0]),
];
