import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES, HALVES } from './inputs.js';

// biome-ignore format: one case a line
export default [
  twin('scalar', 'lambda x, dtype="float32": tf.constant(x, dtype)', [[3], [3, 'int64'], [1.5, 'int32']]),
  twin('tensor1d', 'lambda x, dtype="float32": tf.ensure_shape(tf.constant(x, dtype), [None])', [[[1, 2]], [[], 'int32'], [[[1]]]]),
  ...[2, 3, 4].map((rank) =>
    twin(`tensor${rank}d`, `lambda x, dims=None, dtype="float32": tf.ensure_shape(tf.constant(x, dtype, dims), [None] * ${rank})`, [
      [[1, 2], [2, 1, 1, 1].slice(0, rank), 'int32'],
      [[[1, 2]]],
      [[1, 2, 3], [2, 1, 1, 1].slice(0, rank)],
    ])),
  twin('fill', 'lambda dims, x, dtype=None: tf.fill(dims, tf.convert_to_tensor(x, dtype))', [[[2], 1.5], [fed([1, 2], 'int32'), f32([])], [[2], 7, 'int64'], [[0], 'a'], [[2], [1, 2]], [[-1], 1.5]]),
  ...['zeros', 'ones'].flatMap((name) => [
    twin(name, `tf.${name}`, [...DTYPES.map((dtype) => [[2], dtype]), [[]], [[0, 2]], [fed([1, 2], 'int64')], [[null, 2]], [[1.5]]]),
    twin(`${name}Like`, `tf.${name}_like`, [[f32([2])], [any('bool', [1, 2])]]),
  ]),
  twin('zeros', 'tf.zeros', [[[2], 'string']]),
  twin('range', 'lambda a, b, step=None, dtype="float32": tf.range(a, b, (1 if a <= b else -1) if step is None else step, dtype)', [
    [0, 3], [3, 0], [2, 2], [0, 1, 0.3], [5, -1, -2, 'int32'], [0, 3, 1, 'int64'], [0, 1, 0.25, 'float64'], [0, 3, 0], [0, 3, -1], [0, 3, 0.5, 'int32'],
  ]),
  twin('range', 'tf.range', [
    [0, fed(3, 'int32')],
    [fed(1, 'int32'), fed(4, 'int64')],
    [fed(0, 'int32'), fed(2.5)],
    [0, fed(2, 'int32'), 0.5],
    [fed(0.5), fed(3, 'float64'), fed(1, 'int32')],
    [0, fed([1, 2], 'int32')],
  ]),
  twin('linspace', 'lambda a, b, n: tf.linspace(floats(a), b, n)', [
    ...[5, 2, 1, 0, -1].flatMap((count) => [[0, 1, count], [f32([]), f32([]), count]]),
    ...['float64', ...HALVES, 'int32'].map((dtype) => [fed(1, dtype), fed(4, dtype), 5]),
    [1, fed(4), fed(4, 'int32')],
    [0, 1, fed(3, 'int64')],
    [f32([2]), f32([3, 1]), 3],
    [[0, 1], 2, 3],
    [f32([0]), 1, 3],
    [fed(-3e38), fed(3e38), 2],
    [f32([2]), f32([3]), 3],
  ]),
  twin('oneHot', 'lambda i, depth, on=1, off=0, dtype="float32": tf.one_hot(i, depth, on, off, dtype=dtype)', [
    [[2, 0, -1, 3], 3], [fed([[1], [0]], 'uint8'), 2, f32([]), f32([])], [1, fed(2, 'int32'), 5, -1, 'int64'], [fed([], 'int32'), 2], [[0], 0], [[0], -1], [f32([2]), 3], [[0.5], 3],
  ]),
  twin('eye', 'tf.eye', [[2], [2, 3], [3, 1, [2]], [2, null], [0], [2, 2, [0]], ...DTYPES.map((dtype) => [2, 2, [], dtype]), [-1], [2, -1], [1.5]]),
  twin('diag', 'tf.linalg.tensor_diag', [[f32([2])], [any('int32', [2, 1])], [f32([])]]),
];
