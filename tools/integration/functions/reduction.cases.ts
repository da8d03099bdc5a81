import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES, FLOATS } from './inputs.js';

const AXES = [[], [1], [-2, true], [[0, 1]], [[]], [null, true], [2], [[0, 0]], [0.5]];
const reduced = (dtypes) => [
  ...AXES.map((rest) => [f32([2, 3]), ...rest]),
  ...dtypes.map((dtype) => [any(dtype, [2, 3]), 0]),
  [f32([0, 2]), 0],
  [f32([])],
];
const NUMBERS = DTYPES.filter((dtype) => dtype !== 'bool');

// biome-ignore format: one case a line
export default [
  twin('sum', 'tf.reduce_sum', reduced(NUMBERS)),
  twin('sum', 'lambda x, *rest: tf.math.count_nonzero(x, *rest, dtype=tf.int32)', [[any('bool', [2, 3])], [any('bool', [2, 3]), 1, true]]),
  twin('mean', 'tf.reduce_mean', reduced(NUMBERS)),
  twin('mean', 'lambda x: tf.reduce_mean(tf.cast(x, tf.float32))', [[any('bool', [5])]]),
  ...['prod', 'max', 'min'].map((name) => twin(name, `tf.reduce_${name}`, [[f32([2, 3])], [any('int32', [2, 3]), -1, true], [f32([0, 2]), 0], [any('bool', [2])]])),
  ...['all', 'any'].map((name) => twin(name, `tf.reduce_${name}`, [[any('bool', [2, 3])], [any('bool', [2, 3]), -1, true], [any('bool', [0])], [f32([2])]])),
  ...['Max', 'Min'].map((name) =>
    twin(`arg${name}`, `lambda x, axis=0: tf.arg${name.toLowerCase()}(x, axis, tf.int32)`, [[f32([2, 3])], [fed([[1, 1, 0, 0]], 'int32'), -1], [f32([0, 2])], [f32([2]), 1]])),
  ...['cumsum', 'cumprod'].map((name) => twin(name, `tf.math.${name}`, [[f32([2, 3])], [f32([2, 3]), -1, true], [any('int32', [4]), 0, false, true], [f32([0])], [f32([2]), 1]])),
  twin('logSumExp', 'tf.reduce_logsumexp', [
    ...reduced(DTYPES),
    [fed([[1000, 999], [-1000, -999]]), 1],
    [fed([[-Infinity, -Infinity], [Infinity, 1], [-Infinity, 1], [NaN, 1]]), 1],
  ]),
  twin('moments', 'lambda x, axes=None, keep=False: tf.nn.moments(x, list(range(x.shape.rank)) if axes is None else axes, keepdims=keep)', [
    ...reduced(DTYPES),
    [fed([300, 0, 0, 0, 0, 0], 'float16')],
    [fed([60000, 60000, 60000], 'float16'), 0, true],
    [fed([10001, 10002, 10003])],
  ]),
  twin('norm', 'tf.norm', [
    ...FLOATS.map((dtype) => [any(dtype, [2, 3])]),
    ...[1, 2, 3, 0.5, Infinity].flatMap((order) => [[f32([2, 3]), order], [f32([2, 3]), order, -1, true]]),
    ...[1, Infinity, 'fro', 'euclidean'].flatMap((order) => [[f32([2, 3, 2]), order, [2, 1]], [f32([2, 3]), order, [-2, -1], true]]),
    [any('complex64', [3]), 1],
    [any('int32', [3]), 1],
    [any('int32', [3])],
    [fed([0, 0])],
    [f32([0])],
    [f32([0]), Infinity],
    ...[0, -1, 'max'].map((order) => [f32([3]), order]),
    [f32([2, 2]), 3, [0, 1]],
    [f32([2, 2]), 1, [0, 0]],
    [f32([2, 2]), 1, [0, 2]],
  ]),
  // Python has no least element, gives a complex norm a complex dtype, and overflows in float16.
  twin('norm', 'lambda x, _: tf.reduce_min(tf.abs(x))', [[f32([4]), -Infinity]]),
  twin('norm', 'lambda x: tf.math.real(tf.norm(x))', [[any('complex64', [3])]]),
  twin('norm', 'in_float32(tf.norm)', [[fed([300, -400], 'float16')]]),
];
