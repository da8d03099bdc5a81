// TensorFlow's functions that make, move, pick and join elements, by the name that a TFOpLambda has for each.
import type { DType, Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { dimOf, dimsOf, op, rankOf, type Size } from '../support.js';
import { getItem } from './get-item.js';
import { arange, fullLike, unstack } from './keras-arrays.js';
import { type Axes, listOf, oneHot, pad, repeat, sortAlong } from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, promote, toDType, toTensor } from './promotion.js';

type Shape = Size | readonly Size[];

/** A first argument that is a list of one item is saved as the item. */
const shapeOf = (shape: Shape): Operand =>
  typeof shape === 'number' || ('shape' in shape && shape.shape.rank === 0) ? [shape] : shape;

const filled = (value: number): Operation => [
  'shape dtype',
  (shape: Shape, dtype: DType = 'float32') => tf.fill(shapeOf(shape), toDType(value, dtype)),
];

const filledLike = (value: number): Operation => [
  'input dtype optimize',
  (x: Tensor, dtype?: DType) => fullLike(x, value, dtype),
];

const sorted = (result: 0 | 1): Operation => [
  'values axis direction stable',
  (x: Tensor, axis = -1, direction?: string) => sortAlong(x, axis, direction === 'DESCENDING')[result],
];

function gatherND(x: Operand, indices: Operand, batchDims = 0): Tensor {
  const coordinates = toDType(indices, 'int32');
  if (batchDims === 0) return tf.gatherND(toTensor(x), coordinates);
  const column = [...dimsOf(coordinates).slice(0, -1), 1];
  const leading = column.slice(0, batchDims).map((size, axis) => {
    const positions = tf.reshape(tf.range(0, size, 1, 'int32'), column.map(() => 1).with(axis, -1));
    return tf.broadcastTo(positions, column);
  });
  return tf.gatherND(toTensor(x), tf.concat([...leading, coordinates], -1));
}

function sequenceMask(lengths: Tensor, length: Operand = tf.max(lengths), dtype: DType = 'bool'): Tensor {
  const positions = tf.range(0, toDType(length, 'int32'), 1);
  return tf.cast(tf.less(positions, tf.expandDims(tf.cast(lengths, 'int32'), -1)), dtype);
}

function hot(
  indices: Operand,
  depth: Operand,
  on?: Operand,
  off?: Operand,
  axis?: number,
  dtype: DType = 'float32',
): Tensor {
  return oneHot(indices, toDType(depth, 'int32'), toDType(on ?? 1, dtype), toDType(off ?? 0, dtype), axis);
}

export const TF_ARRAYS: Operations = {
  identity: ['input', tf.identity],
  stop_gradient: ['input', tf.stopGradient],
  convert_to_tensor: ['value dtype dtype_hint', (x: Tensor, dtype = x.dtype) => tf.cast(x, dtype)],
  ensure_shape: ['x shape', tf.ensureShape],
  shape: ['input out_type', tf.shape],
  size: ['input out_type', tf.size],
  rank: ['input', tf.rank],
  zeros: filled(0),
  ones: filled(1),
  zeros_like: filledLike(0),
  ones_like: filledLike(1),
  fill: [
    'dims value',
    (shape: Shape, value: Operand) =>
      tf.fill(shapeOf(shape), typeof value === 'number' ? value : toTensor(value)),
  ],
  range: ['start limit delta dtype', arange],
  eye: [
    'num_rows num_columns batch_shape dtype',
    (rows: Size, columns: Size = rows, batch: Size[] = [], dtype?: DType) =>
      tf.broadcastTo(hot(tf.range(0, rows, 1, 'int32'), columns, 1, 0, -1, dtype), [...batch, rows, columns]),
  ],
  one_hot: ['indices depth on_value off_value axis dtype', hot],
  sequence_mask: ['lengths maxlen dtype', sequenceMask],
  'random.normal': [
    'shape mean stddev dtype seed',
    (shape: Shape, mean?: Operand, deviation?: Operand, dtype?: DType) =>
      tf.randomNormal(shapeOf(shape), mean, deviation, dtype),
  ],
  'random.uniform': [
    'shape minval maxval dtype seed',
    (shape: Shape, least?: Operand, bound?: Operand, dtype?: DType) =>
      tf.randomUniform(shapeOf(shape), least, bound, dtype),
  ],

  reshape: ['tensor shape', (x: Operand, shape: Operand) => tf.reshape(toTensor(x), shape)],
  'keras.backend.batch_flatten': ['x', (x: Tensor) => tf.reshape(x, [dimOf(x, 0), -1])],
  expand_dims: ['input axis|dim', tf.expandDims],
  squeeze: ['input axis|squeeze_dims', tf.squeeze],
  broadcast_to: ['input shape', tf.broadcastTo],
  transpose: ['a perm conjugate', tf.transpose],
  reverse: ['tensor axis', tf.reverse],
  roll: ['input shift axis', tf.roll],
  tile: ['input multiples', tf.tile],
  repeat: ['input repeats axis', repeat],
  pad: ['tensor paddings mode constant_values', pad],

  concat: [
    'values axis',
    (values: Operand | Operand[], axis: number) => tf.concat(promote(...listOf(values)), axis),
  ],
  stack: [
    'values axis',
    (values: Operand | Operand[], axis?: number) => tf.stack(promote(...listOf(values)), axis),
  ],
  split: [
    'value num_or_size_splits axis num',
    (x: Tensor, parts: Axes, axis?: number) => tf.split(x, parts, axis),
  ],
  unstack: ['value num axis', unstack],

  '__operators__.getitem': ['tensor slice_spec var', getItem],
  slice: ['input_ begin size', tf.slice],
  strided_slice: [
    'input_ begin end strides begin_mask end_mask ellipsis_mask new_axis_mask shrink_axis_mask var',
    tf.stridedSlice,
  ],
  gather: [
    'params indices axis batch_dims validate_indices',
    (x: Operand, indices: Operand, axis?: number, batchDims = 0) =>
      tf.gather(
        toTensor(x),
        toTensor(indices),
        axis ?? (batchDims < 0 ? batchDims + rankOf(toTensor(indices)) : batchDims),
        batchDims,
      ),
  ],
  gather_nd: ['params indices batch_dims bad_indices_policy', gatherND],
  'nn.embedding_lookup': [
    'params ids partition_strategy',
    (table: Operand, ids: Tensor) => tf.gather(toTensor(table), ids),
  ],
  scatter_nd: [
    'indices updates shape bad_indices_policy',
    (indices: Operand, updates: Operand, shape: Operand) =>
      tf.scatterND(toDType(indices, 'int32'), updates, shape),
  ],
  tensor_scatter_nd_update: [
    'tensor indices updates bad_indices_policy',
    (x: Operand, indices: Operand, updates: Operand) => tf.tensorScatterUpdate(x, toTensor(indices), updates),
  ],
  boolean_mask: ['tensor mask axis', tf.booleanMask],
  where: [
    'condition x y',
    (condition: Operand, x?: Operand, y?: Operand) =>
      x === undefined || y === undefined ? tf.argWhere(condition) : tf.where(condition, x, y),
  ],
  // A condition that is a vector picks whole rows.
  'compat.v1.where': [
    'condition x y',
    (condition: Tensor, x?: Operand, y?: Operand) =>
      x === undefined || y === undefined ? tf.argWhere(condition) : op('Select', [condition, x, y]),
  ],
  sort: sorted(0),
  argsort: sorted(1),
  'math.top_k': [
    'input k sorted index_type',
    (x: Tensor, k?: Operand, isSorted?: boolean, dtype: DType = 'int32') => {
      const { values, indices } = tf.topk(x, k, isSorted);
      return [values, tf.cast(indices, dtype)];
    },
  ],

  'strings.lower': [
    'input encoding',
    (x: Tensor, encoding = '') => tf.executeOp('StringLower', [x], { encoding }),
  ],
  'strings.strip': ['input', tf.string.strip],
  'strings.regex_replace': ['input pattern rewrite replace_global', tf.string.staticRegexReplace],
  'strings.to_number': ['input out_type', tf.string.toNumber],
  'strings.to_hash_bucket_fast': ['input num_buckets', tf.string.stringToHashBucketFast],
  'strings.as_string': [
    'input precision scientific shortest width fill',
    (x: Tensor, precision = -1, scientific = false, shortest = false, width = -1, fill = '') =>
      tf.executeOp('AsString', [x], { precision, scientific, shortest, width, fill }),
  ],
};
