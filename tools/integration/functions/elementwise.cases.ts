import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES, EXTREMES, FLOATS } from './inputs.js';

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const RENAMED = { neg: 'negative', sub: 'subtract', mul: 'multiply', floorDiv: 'floordiv', isNaN: 'is_nan' };
/** Functions that are one op, whose dtypes and special values are among the cases of ops. */
const single = (names, ...rows) =>
  names.split(' ').flatMap((name) => twin(name, `tf.math.${RENAMED[name] ?? snakeCase(name)}`, rows));
const everyDType = [...DTYPES, 'complex128'].map((dtype) => [any(dtype, [3])]);

// biome-ignore format: one case a line
export default [
  single('neg reciprocal square exp expm1 floor ceil sin cos tan atan sinh cosh tanh asinh erf erfc', [f32([3])]),
  single('sqrt rsqrt log log1p acosh lgamma digamma', [f32([3], [1.5, 4])]),
  single('asin acos atanh', [f32([3], [-0.9, 0.9])]),
  single('isNaN isInf isFinite', [fed(EXTREMES)]),
  single('sub mul floorDiv mod maximum minimum squaredDifference atan2', [f32([2, 2]), f32([2])]),
  single('pow xlogy', [f32([3], [0.5, 2]), f32([3], [0.5, 2])]),
  single('equal notEqual less lessEqual greater greaterEqual', [fed([1, 2, 3], 'int32'), 2]),
  single('logicalAnd logicalOr logicalXor', [fed([[true], [false]], 'bool'), [true, false]], [f32([2]), f32([2])]),
  single('logicalNot', [any('bool', [3])]),
  single('abs sign round real conj', ...everyDType, [f32([0])]),
  single('imag', ...everyDType.filter(([{ label }]) => !label.startsWith('bool'))),
  ...['And', 'Or', 'Xor'].map((name) => twin(`bitwise${name}`, `tf.bitwise.bitwise_${name.toLowerCase()}`, [[any('int32', [4]), 6]])),
  twin('add', 'tf.add', [
    [f32([2, 2]), f32([2])],
    [any('int64', [2]), 1],
    [fed(['a', 'b'], 'string'), 'c'],
    [['a', 'b'], ['c', 'd']],
    [any('int32', [2]), 0.5],
    [any('int32', [2]), f32([2])],
  ]),
  twin('div', 'lambda a, b: a // b if a.dtype.is_integer else a / b', [
    ...[...FLOATS, 'int32', 'int64', 'uint8', 'complex64'].map((dtype) => [any(dtype, [4]), any(dtype, [4], [2, 4])]),
    [fed([1, -1, 0]), 0],
    [fed([1], 'int32'), 0],
    [f32([0]), 2],
  ]),
  twin('divNoNan', 'tf.math.divide_no_nan', [[f32([3]), fed([2, 0, -1])]]),
  twin('addN', 'tf.add_n', [[[f32([2]), f32([2]), f32([2])]], [[f32([2])]], [[f32([2]), f32([1])]], [[]]]),
  twin('clipByValue', 'tf.clip_by_value', [
    ...DTYPES.map((dtype) => [any(dtype, [4]), 1, 2]),
    [fed([-1, 0, 0.5, 1, 2]), fed(0), fed(1)],
    [f32([2, 3]), f32([3], [-2, 0]), f32([2, 1], [0, 2])],
    [fed(EXTREMES), -1, Infinity],
    [f32([3]), 1, -1],
    [f32([0]), 0, 1],
    [any('int32', [3]), 0.5, 1],
    [f32([3]), f32([3, 1]), 5],
    [f32([1]), 0, f32([3])],
  ]),
  // Python does not broadcast even a scalar.
  twin('clipByValue', 'lambda x, low, high: tf.maximum(tf.minimum(x, high), low)', [[constant(3, 'float32'), fed([1, 4]), fed([2, 5])]]),
  twin('where', 'tf.where', [[any('bool', [2, 1]), f32([2, 3]), 0], [any('bool', [2]), f32([3]), f32([3])], [f32([2]), f32([2]), f32([2])]]),
  twin('cast', 'tf.cast', [...DTYPES.map((dtype) => [f32([3], [0, 9]), dtype]), [any('complex64', [2]), 'float32'], [[16777217, -3], 'int32'], [[0.5, 0], 'bool'], [f32([2]), 'string']]),
  twin('bitcast', 'tf.bitcast', [[any('int32', [2]), 'uint8'], [any('uint8', [3]), 'int32']]),
  twin('complex', 'tf.complex', [...FLOATS.map((dtype) => [any(dtype, [2]), any(dtype, [2])]), [f32([2]), 0.5], [f32([2]), any('float64', [2])]]),
];
