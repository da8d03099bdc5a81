// NumPy's functions that TensorFlow has no op for. Leaving an axis out means the flattened tensor.
import { invalidArgument, isFloating, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { axisOf, dimOf, dimsOf, rankOf, type Size, upTo } from '../support.js';
import { type Operand, toDType, toFloat, toTensor } from './promotion.js';

export type Axes = number | readonly number[];

export const listOf = <Item>(items: Item | readonly Item[]): readonly Item[] =>
  Array.isArray(items) ? items : [items as Item];

export const flatten = (x: Tensor): Tensor => tf.reshape(x, [-1]);

/** The axes of `x` counted from the start: all of them by default. */
export const axesOf = (x: Tensor, axes?: Axes): number[] =>
  axes === undefined ? upTo(rankOf(x)) : listOf(axes).map((axis) => axisOf(x, axis));

export function along<Result>(
  x: Tensor,
  axis: number | undefined,
  apply: (x: Tensor, axis: number) => Result,
): Result {
  return axis === undefined ? apply(flatten(x), 0) : apply(x, axisOf(x, axis));
}

export function swapAxes(x: Tensor, first: number, second: number): Tensor {
  const [a, b] = axesOf(x, [first, second]);
  return a === b ? x : tf.transpose(x, upTo(rankOf(x)).with(a, b).with(b, a));
}

export function moveAxes(x: Tensor, source: Axes, destination: Axes): Tensor {
  const [from, to] = [axesOf(x, source), axesOf(x, destination)];
  const rest = upTo(rankOf(x)).filter((axis) => !from.includes(axis));
  const permutation = upTo(rankOf(x)).map((axis) => from[to.indexOf(axis)] ?? rest.shift());
  return tf.transpose(x, permutation);
}

export function expandAxes(x: Tensor, axes: Axes): Tensor {
  const rank = rankOf(x) + listOf(axes).length;
  const sorted = listOf(axes)
    .map((axis) => (axis < 0 ? axis + rank : axis))
    .sort((a, b) => a - b);
  return sorted.reduce((result, axis) => tf.expandDims(result, axis), x);
}

/** `x` with leading axes of size 1, up to `rank`. */
export const atLeast = (x: Tensor, rank: number): Tensor =>
  expandAxes(x, upTo(Math.max(0, rank - rankOf(x))));

function fromStart(indices: Operand, size: Size): Tensor {
  const given = toDType(indices, 'int32');
  return tf.where(tf.less(given, 0), tf.add(given, size), given);
}

export function take(table: Operand, indices: Operand, axis?: number): Tensor {
  return along(toTensor(table), axis, (x, at) => tf.gather(x, fromStart(indices, dimOf(x, at)), at));
}

export function takeAlongAxis(table: Operand, indices: Operand, axis?: number): Tensor {
  return along(toTensor(table), axis, (x, at) => {
    const operands = [x, fromStart(indices, dimOf(x, at))].map((operand) => swapAxes(operand, at, -1));
    const [dims, otherDims] = operands.map((operand) => dimsOf(operand).slice(0, -1));
    const batch = dims.map((dim, i) => {
      const other = otherDims[i];
      return typeof dim === 'number' ? (dim === 1 ? other : dim) : tf.maximum(dim, other);
    });
    const [rows, columns] = operands.map((operand) =>
      tf.broadcastTo(operand, [...batch, dimOf(operand, -1)]),
    );
    return swapAxes(tf.gather(rows, columns, batch.length, batch.length), at, -1);
  });
}

export function repeat(input: Tensor, repeats: number | readonly number[], axis?: number): Tensor {
  return along(input, axis, (x, at) => {
    const counts = listOf(repeats);
    if (counts.length > 1) {
      const ends = tf.cumsum(toDType(counts, 'int32'));
      const total = counts.reduce((sum, count) => sum + count);
      return tf.gather(x, tf.searchSorted(ends, tf.range(0, total, 1, 'int32'), 'right'), at);
    }
    const dims = dimsOf(x);
    const size = dims[at];
    const multiples = dims.map(() => 1).toSpliced(at + 1, 0, counts[0]);
    const repeated = typeof size === 'number' ? size * counts[0] : tf.mul(size, counts[0]);
    return tf.reshape(tf.tile(tf.expandDims(x, at + 1), multiples), dims.with(at, repeated));
  });
}

/** The sorted values and where they came from. Equal elements keep their order. */
export function sortAlong(input: Tensor, axis: number | undefined, isDescending = false): Tensor[] {
  return along(input, axis, (x, at) => {
    const rows = swapAxes(x, at, -1);
    // `-1 - x` reverses the order of integers with no overflow.
    const mirror = (values: Tensor): Tensor =>
      isDescending ? values : isFloating(x.dtype) ? tf.neg(values) : tf.sub(-1, values);
    const { values, indices } = tf.topk(mirror(rows), dimOf(rows, -1));
    return [mirror(values), indices].map((result) => swapAxes(result, at, -1));
  });
}

export const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

export function tensordot(a: Tensor, b: Tensor, axes: number | readonly Axes[]): Tensor {
  const [left, right] =
    typeof axes === 'number'
      ? [upTo(axes).map((i) => rankOf(a) - axes + i), upTo(axes)]
      : [axesOf(a, axes[0]), axesOf(b, axes[1])];
  const first = upTo(rankOf(a)).map((axis) => LETTERS[axis]);
  const second = upTo(rankOf(b)).map((axis) => first[left[right.indexOf(axis)]] ?? LETTERS[rankOf(a) + axis]);
  const kept = [...first, ...second].filter((label) => first.includes(label) !== second.includes(label));
  return tf.einsum(`${first.join('')},${second.join('')}->${kept.join('')}`, a, b);
}

export function pad(x: Tensor, paddings: Operand, mode = 'constant', value: Operand = 0): Tensor {
  const kind = mode.toLowerCase();
  if (kind === 'constant') return tf.pad(x, paddings, value === 0 ? 0 : toDType(value, x.dtype));
  if (kind === 'reflect' || kind === 'symmetric') return tf.mirrorPad(x, paddings, kind);
  throw invalidArgument(`the padding mode "${mode}" is not supported`);
}

export const variance = (x: Tensor, axes?: Axes, keepDims?: boolean): Tensor =>
  tf.moments(toFloat(x), axes, keepDims).variance;

export const deviation = (x: Tensor, axes?: Axes, keepDims?: boolean): Tensor =>
  tf.sqrt(variance(x, axes, keepDims));

export function vectorNorm(x: Tensor, order: number, axes?: Axes, keepDims?: boolean): Tensor {
  if (order === 0) return tf.sum(tf.cast(tf.notEqual(x, 0), x.dtype), axes, keepDims);
  if (Math.abs(order) === Number.POSITIVE_INFINITY)
    return (order > 0 ? tf.max : tf.min)(tf.abs(x), axes, keepDims);
  if (order === 2) return tf.norm(x, 'euclidean', axes, keepDims);
  return tf.pow(tf.sum(tf.pow(tf.abs(x), order), axes, keepDims), 1 / order);
}

/** Over two axes, a matrix norm; over any other number of them, that of a vector. */
export function norm(x: Tensor, order: number | string | undefined, axes?: Axes, keepDims?: boolean): Tensor {
  if (order === undefined || order === 'fro' || order === 'euclidean')
    return vectorNorm(x, 2, axes, keepDims);
  if (typeof order === 'number' && (axes === undefined || listOf(axes).length !== 2))
    return vectorNorm(x, order, axes, keepDims);
  const [row, column] = axesOf(x, axes);
  const extreme = order === 'nuc' ? tf.sum : Number(order) > 0 ? tf.max : tf.min;
  if (order === 'nuc' || Math.abs(Number(order)) === 2) {
    const [singularValues] = tf.linalg.svd(moveAxes(x, [row, column], [-2, -1]));
    return expandAxes(extreme(singularValues, -1), keepDims ? [row, column] : []);
  }
  const sums = tf.sum(tf.abs(x), Math.abs(Number(order)) === 1 ? row : column, true);
  return extreme(sums, [row, column], keepDims);
}

/** The indices of the rows and of the columns of a matrix, which broadcast against it. */
export function gridOf(rows: Size, columns: Size): [rows: Tensor, columns: Tensor] {
  return [tf.expandDims(tf.range(0, rows, 1, 'int32'), 1), tf.range(0, columns, 1, 'int32')];
}

export function oneHot(indices: Operand, depth: Operand, on: Tensor, off: Tensor, axis = -1): Tensor {
  return tf.executeOp('OneHot', [toDType(indices, 'int64'), depth, on, off], { axis })[0];
}

/** The logarithm of one softmax over all the axes. */
export function logSoftmaxOver(x: Tensor, axes?: Axes): Tensor {
  const list = axesOf(x, axes);
  return list.length === 1 ? tf.logSoftmax(x, list[0]) : tf.sub(x, tf.logSumExp(x, list, true));
}

export function softmaxOver(x: Tensor, axes?: Axes): Tensor {
  const list = axesOf(x, axes);
  return list.length === 1 ? tf.softmax(x, list[0]) : tf.exp(logSoftmaxOver(x, list));
}
