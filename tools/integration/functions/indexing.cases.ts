import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES } from './inputs.js';

const m = f32([2, 3]);
const bools = (values) => fed(values, 'bool');

// biome-ignore format: one case a line
export default [
  twin('gather', 'lambda x, i, axis=0, batch=0: tf.gather(x, i, axis=axis, batch_dims=batch)', [[m, [1, 1, 0]], [m, 2, -1], [m, fed([[2], [0]], 'int64'), 1, 1], [m, fed([], 'int32')], [m, [2]], [m, [-1]], [m, f32([1])]]),
  twin('gatherND', 'tf.gather_nd', [[m, [[1, 2], [0, 0]]], [m, [[1]]], [m, [[2, 0]]]]),
  twin('scatterND', 'tf.scatter_nd', [[[[2], [2]], f32([2]), [3]], [fed([[1]], 'int64'), f32([1]), [2]], [[[3]], f32([1]), [3]]]),
  twin('tensorScatterUpdate', 'tf.tensor_scatter_nd_update', [[m, [[1]], f32([1, 3])], [m, [[2]], f32([1, 3])]]),
  twin('tensorScatterAdd', 'tf.tensor_scatter_nd_add', [[m, [[1, 0], [1, 0]], f32([2])], [m, [[1]], f32([1, 2])]]),
  twin('argWhere', 'tf.where', [[any('bool', [2, 3])], [fed([0, 2, NaN])], [any('bool', [0])]]),
  twin('booleanMask', 'tf.boolean_mask', [
    ...DTYPES.map((dtype) => [any(dtype, [3]), [true, false, true]]),
    [m, bools([false, true])],
    [m, any('bool', [2, 3])],
    [m, bools([false, false])],
    [m, bools([true, false, true]), 1],
    [f32([2, 2, 3, 1]), any('bool', [2, 3]), 1],
    [f32([3]), fed([1, 0, 2], 'int32')],
    [f32([0, 2]), bools([])],
    [f32([4]), bools([true, false, true])],
    [f32([2]), bools([true, false, false])],
    [m, bools([[true, false], [false, true]])],
    [m, bools([[true, false], [false, true], [false, false]])],
    [f32([2]), bools([[true], [false]])],
    [m, bools([true, false]), 1],
    [m, bools(true)],
  ]),
  twin('topk', 'tf.math.top_k', [[m], [fed([1, 3, 3, 2]), fed(3, 'int32'), true], [m, 0], [m, 4]]),
  twin('sort', 'lambda x, to="ascending": tf.sort(x, direction=to.upper())', [
    ...[...DTYPES, 'int64'].map((dtype) => [any(dtype, [2, 3])]),
    ...['ascending', 'descending'].flatMap((direction) => [[fed([2, 1, 2, 1, 3]), direction], [fed([0, Infinity, -Infinity, 1]), direction], [fed([0, -128, 127], 'int8'), direction]]),
    [m, 'DESCENDING'],
    [f32([2, 0])],
    [f32([0, 2])],
    [f32([])],
    [m, 'desc'],
  ]),
  twin('unique', 'tf.unique', [[fed([3, 1, 3], 'int32')], [fed(['a', 'a'], 'string')], [f32([0])], [m]]),
  twin('searchSorted', 'tf.searchsorted', [
    ...['float32', 'float64', 'float16', 'int32', 'int64'].map((dtype) => [fed([1, 2, 2, 4], dtype), fed([2, 0, 5], dtype)]),
    [fed([1, 2, 2, 4]), fed([2, -Infinity, Infinity]), 'right'],
    [fed([[1, 3], [0, 2]]), fed([[3], [1]]), 'left'],
    [fed([[[1, 3]], [[0, 2]]]), fed([[[3]], [[3]]]), 'right'],
    [fed([[1, 3], [0, 2]]), fed([[3]])],
    [fed([1, 2]), fed([2]), 'Right side'],
  ]),
  // Python wants a row of values for each sorted row, and neither empty.
  twin('searchSorted', 'lambda a, b: np.int32(np.searchsorted(a, b))', [[fed([1, 2, 4]), fed([[2], [3]])], [fed([1, 2, 4]), fed(3)], [f32([0]), f32([2])], [fed([1]), f32([0])]]),
  twin('bincount', 'lambda x, w, size: tf.math.bincount(x, w if np.size(w) else None, size, size, tf.float32)', [
    [fed([1, 1, 0, 5], 'int32'), [], 3], [[1, 1, 0], f32([3]), 3], [fed([], 'int32'), [], 2], [[1, -1], [], 3], [[1, 0], f32([3]), 3],
  ]),
  twin('unsortedSegmentSum', 'tf.math.unsorted_segment_sum', [[f32([3, 2]), [1, -1, 1], 3], [f32([2]), [0, 2], 2]]),
  twin('histogramFixedWidth', 'tf.histogram_fixed_width', [[f32([3, 4]), [-1, 2], 3], [f32([2]), [-3, 3]], [f32([2]), [1, 0]]]),
];
