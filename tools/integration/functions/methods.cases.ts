import * as tw from '@tensorweave/unified-api';
import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES } from './inputs.js';

const { RaggedTensor, TensorArray, Variable } = tw;
const ints = (values) => fed(values, 'int32');
const partsOf = (x) => [x.toTensor(), x.rowLengths(), x.rowSplits, x.flatValues];
const PARTS = '(lambda r: (r.to_tensor(), r.row_lengths(), r.row_splits, r.flat_values))';
const arrayOf = (x, options) => new TensorArray({ dtype: x.dtype, size: 3, ...options });
/** In a function, as here, Python's TensorArray is a TensorList. */
const listed = (body) =>
  `tf.function(lambda ${body.replace('ARRAY', 'tf.TensorArray(x.dtype, 3)')}, autograph=False)`;

/** A variable that starts each call as ones, updated by one of its methods. */
const updated = (method) => {
  const variable = new Variable(tw.ones([3, 2]));
  return (...args) => {
    variable.assign(tw.ones([3, 2]));
    return tw.stopGradient(variable[method](...args));
  };
};
const update = (call) => `lambda *args: tf.stop_gradient(tf.Variable(tf.ones([3, 2])).${call})`;

// biome-ignore format: one case a line
export default [
  twin('RaggedTensor.fromRowSplits', `lambda x, splits: ${PARTS}(tf.RaggedTensor.from_row_splits(x, tf.cast(splits, tf.int64)))`, [
    ...DTYPES.map((dtype) => [any(dtype, [3]), [0, 2, 2, 3]]),
    [fed(['a', 'b'], 'string'), [0, 0, 2]], [f32([3, 2]), ints([0, 1, 3])], [f32([0]), [0]], [f32([0]), [0, 0]],
    [f32([3]), [1, 3]], [f32([3]), [0, 2, 1, 3]], [f32([3]), [0, 2]], [f32([3]), ints([0, 2])], [f32([3]), ints([0, 2, 1, 3])], [f32([3]), ints([1, 3])], [f32([3]), []], [f32([]), [0, 1]],
  ], (x, splits) => partsOf(RaggedTensor.fromRowSplits(x, splits))),
  twin('RaggedTensor.fromRowLengths', `lambda x, lengths: ${PARTS}(tf.RaggedTensor.from_row_lengths(x, tf.cast(lengths, tf.int64)))`, [
    [f32([3]), [2, 0, 1]], [f32([3, 2]), ints([1, 2])], [f32([0]), ints([])], [f32([3]), [2, 2]], [f32([3]), ints([1, 1])], [f32([3]), ints([4, -1])], [f32([3]), [[3]]],
  ], (x, lengths) => partsOf(RaggedTensor.fromRowLengths(x, lengths))),
  twin('RaggedTensor.rowLengths', 'lambda x, splits: tf.RaggedTensor.from_row_splits(x, tf.cast(splits, tf.int64)).row_lengths()', [
    [f32([3]), ints([0, 3, 3])], [f32([3]), ints([0, 2, 1, 3])], [f32([3]), ints([1, 3])], [f32([3]), ints([0, 4])], [f32([3]), [0, 2]],
  ], (x, splits) => RaggedTensor.fromRowSplits(x, splits).rowLengths()),
  twin('RaggedTensor.toTensor', 'lambda x, pad: tf.RaggedTensor.from_nested_row_splits(x, [[0, 2, 3], [0, 1, 1, 3]]).to_tensor(pad)', [
    [f32([3]), -1], [f32([3, 2]), constant([8, 9], 'float32')], [f32([3]), [1, 2]], [any('int32', [3]), 0.5],
  ], (x, pad) => RaggedTensor.fromRowSplits(RaggedTensor.fromRowSplits(x, [0, 1, 1, 3]), [0, 2, 3]).toTensor(pad)),
  twin('RaggedTensor.withFlatValues', `lambda x: ${PARTS}(tf.ragged.constant([[[1], [2, 3]], []]).with_flat_values(x))`, [
    [f32([3])], [f32([3, 2])], [f32([4])],
  ], (x) => partsOf(RaggedTensor.fromRowSplits(RaggedTensor.fromRowSplits([1, 2, 3], [0, 1, 3]), [0, 2, 2]).withFlatValues(x))),
  twin('TensorArray.write', listed('i, x: ARRAY.write(i, x).stack()'), [
    ...DTYPES.map((dtype) => [1, any(dtype, [2])]), [ints(2), f32([])], [0, f32([0])], [3, f32([2])], [-1, f32([2])],
  ], (i, x) => arrayOf(x).write(i, x).stack()),
  twin('TensorArray.size', 'tf.function(lambda i, x: (lambda a: (a.size(), a.stack()))(tf.TensorArray(x.dtype, 3, True).write(i, x)), autograph=False)', [
    [0, f32([2])], [ints(4), f32([2])],
  ], (i, x) => [arrayOf(x, { dynamicSize: true }).write(i, x)].flatMap((array) => [array.size(), array.stack()])),
  twin('TensorArray.read', listed('x, i: ARRAY.unstack(x).read(i)'), [[f32([3, 2]), 1], [f32([3]), ints(2)], [f32([3]), 3], [f32([]), 0]], (x, i) => arrayOf(x).unstack(x).read(i)),
  twin('TensorArray.gather', listed('x, i: ARRAY.unstack(x).gather(i)'), [[f32([3, 2]), [2, 0]], [f32([3]), [3]]], (x, i) => arrayOf(x).unstack(x).gather(i)),
  twin('TensorArray.scatter', listed('i, x: ARRAY.scatter(i, x).stack()'), [[[2, 0], f32([2, 2])], [[0], f32([2, 2])]], (i, x) => arrayOf(x).scatter(i, x).stack()),
  twin('TensorArray.concat', 'tf.function(lambda x, y: tf.TensorArray(x.dtype, 2, infer_shape=False).write(0, x).write(1, y).concat(), autograph=False)', [
    [f32([1, 2]), f32([2, 2])], [f32([0]), f32([2])], [f32([1, 2]), f32([1, 3])], [f32([]), f32([])],
  ], (x, y) => arrayOf(x, { size: 2, inferShape: false }).write(0, x).write(1, y).concat()),
  ...[['assign', 'assign'], ['assignAdd', 'assign_add'], ['assignSub', 'assign_sub']].map(([name, python]) =>
    twin(`Variable.${name}`, update(`${python}(*args)`), [[f32([3, 2])], [f32([2])], [f32([1, 2])], [any('int32', [3, 2])]], updated(name))),
  ...[['scatterUpdate', 'scatter_update'], ['scatterAdd', 'scatter_add']].map(([name, python]) =>
    twin(`Variable.${name}`, update(`${python}(tf.IndexedSlices(*args[::-1]))`), [
      [[2, 0], f32([2, 2])], [fed([1, 1], 'int64'), f32([])], [ints([]), f32([0, 2])], [[3], f32([1, 2])], [[0, 1], f32([3])], [[0], any('int32', [1, 2])],
    ], updated(name))),
  twin('Variable.gather', update('sparse_read(*args)'), [[[2, 0]], [ints(1)], [ints([])], [[3]]], updated('gather')),
];
