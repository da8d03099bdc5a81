// The functions of `keras.ops` that make, move, pick and join elements.
import { type DType, invalidArgument, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { axisOf, dimOf, dimsOf, rankOf, type Size, upTo } from '../support.js';
import { getItem, type Subscript } from './get-item.js';
import {
  type Axes,
  along,
  atLeast,
  axesOf,
  expandAxes,
  flatten,
  gridOf,
  listOf,
  moveAxes,
  pad,
  repeat,
  sortAlong,
  swapAxes,
  take,
  takeAlongAxis,
} from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, promote, promoteToFloat, toDType, toTensor, truth } from './promotion.js';

const sliceAlong = (x: Tensor, axis: number, start?: number, stop?: number): Tensor =>
  getItem(x, [...upTo(axis).map((): Subscript => ({})), { start, stop }]);

function split(x: Tensor, parts: number | readonly number[], axis = 0): Tensor[] {
  const at = axisOf(x, axis);
  if (typeof parts === 'number') return tf.split(x, parts, at);
  return [0, ...parts].map((start, i) => sliceAlong(x, at, start, parts[i]));
}

/** The first parts are longer by one, where the axis does not divide. */
function splitUnevenly(x: Tensor, parts: number | readonly number[], axis = 0): Tensor[] {
  if (typeof parts !== 'number') return split(x, parts, axis);
  const size = x.shape.dim(axis);
  if (size === null) throw invalidArgument(`the size of axis ${axis} must be known, got shape ${x.shape}`);
  const sizes = upTo(parts).map((i) => Math.floor(size / parts) + Number(i < size % parts));
  return tf.split(x, sizes, axis);
}

const splitting = (axis: number): Operation => [
  'x indices_or_sections',
  (x: Tensor, parts: number | number[]) => split(x, parts, Math.min(axis, rankOf(x) - 1)),
];

function concatenate(operands: readonly Operand[], axis?: number): Tensor {
  const tensors = promote(...operands);
  return axis === undefined ? tf.concat(tensors.map(flatten)) : tf.concat(tensors, axis);
}

function tile(x: Tensor, repeats: Axes): Tensor {
  const counts = listOf(repeats);
  const input = atLeast(x, counts.length);
  return tf.tile(input, [...upTo(rankOf(input) - counts.length).map(() => 1), ...counts]);
}

export function rot90(x: Tensor, turns = 1, [first, second] = [0, 1]): Tensor {
  const quarter = (y: Tensor): Tensor => swapAxes(tf.reverse(y, second), first, second);
  return upTo(((turns % 4) + 4) % 4).reduce(quarter, x);
}

function difference(x: Tensor, order = 1, axis = -1): Tensor {
  const at = axisOf(x, axis);
  const subtract = x.dtype === 'bool' ? tf.notEqual : tf.sub;
  return upTo(order).reduce((y) => subtract(sliceAlong(y, at, 1), sliceAlong(y, at, 0, -1)), x);
}

const triangle = (isKept: typeof tf.lessEqual): Operation => [
  'x k',
  (x: Tensor, k = 0) => {
    const [rows, columns] = gridOf(dimOf(x, -2), dimOf(x, -1));
    return tf.where(isKept(columns, tf.add(rows, k)), x, tf.zerosLike(x));
  },
];

function diagonal(x: Tensor, offset = 0, first = 0, second = 1): Tensor {
  const matrices = moveAxes(x, [first, second], [-2, -1]);
  return tf.executeOp('MatrixDiagPartV3', [matrices, offset, toDType(0, x.dtype)])[0];
}

const diagonalMatrix = (x: Tensor, offset = 0): Tensor =>
  tf.executeOp('MatrixDiagV3', [flatten(x), offset, -1, -1, toDType(0, x.dtype)])[0];

const nonzero = (x: Tensor): Tensor[] => tf.unstack(tf.cast(tf.argWhere(truth(x)), 'int32'), 1);

function where(condition: Operand, a?: Operand, b?: Operand): Tensor | Tensor[] {
  if (a === undefined || b === undefined) return nonzero(toTensor(condition));
  return tf.where(truth(condition), ...(promote(a, b) as [Tensor, Tensor]));
}

function select(conditions: readonly Operand[], choices: readonly Operand[], fallback: Operand = 0): Tensor {
  const [otherwise, ...values] = promote(fallback, ...choices);
  return values.reduceRight((rest, value, i) => tf.where(truth(conditions[i]), value, rest), otherwise);
}

export function meshgrid(vectors: readonly Operand[], indexing = 'xy'): Tensor[] {
  const flat = vectors.map((vector) => flatten(toTensor(vector)));
  const axes = upTo(flat.length).map((i) => (indexing === 'xy' && flat.length > 1 && i < 2 ? 1 - i : i));
  const dims = axes.map((axis) => dimOf(flat[axis], 0));
  return flat.map((vector, i) =>
    tf.broadcastTo(tf.reshape(vector, axes.map(() => 1).with(axes[i], -1)), dims),
  );
}

export function arange(start: Operand, stop?: Operand, step: Operand = 1, dtype?: DType): Tensor {
  const bounds = stop === undefined ? promote(0, start, step) : promote(start, stop, step);
  return tf.range(bounds[0], bounds[1], bounds[2], dtype);
}

function sliceUpdate(x: Tensor, start: Operand, updates: Operand): Tensor {
  const block = toDType(updates, x.dtype);
  const before = toDType(start, 'int32');
  const paddings = tf.stack([before, tf.sub(tf.sub(tf.shape(x), before), tf.shape(block))], 1);
  const isUpdated = tf.cast(tf.pad(tf.ones(dimsOf(block), 'int32'), paddings), 'bool');
  return tf.where(isUpdated, tf.pad(block, paddings), x);
}

function scatterUpdate(x: Tensor, indices: Operand, updates: Operand, reduction = 'update'): Tensor {
  const kind = { update: 'Update', add: 'Add', max: 'Max', min: 'Min' }[reduction];
  if (!kind) throw invalidArgument(`the reduction "${reduction}" is not supported`);
  return tf.executeOp(`TensorScatter${kind}`, [x, toTensor(indices), toDType(updates, x.dtype)])[0];
}

const segments = (kind: string): Operation => [
  'data segment_ids num_segments',
  (data: Operand, ids: Operand, count?: Size) => {
    const indices = toDType(ids, 'int32');
    return tf.executeOp(`UnsortedSegment${kind}`, [
      toTensor(data),
      indices,
      count ?? tf.add(tf.max(indices), 1),
    ]);
  },
];

export const fullLike = (x: Tensor, value: Operand, dtype = x.dtype): Tensor =>
  tf.fill(dimsOf(x), toDType(value, dtype));

const filledWith = (value: number): Operation => [
  'x dtype',
  (x: Tensor, dtype?: DType) => fullLike(x, value, dtype),
];

const converted: Operation = ['x dtype', (x: Tensor, dtype = x.dtype) => tf.cast(x, dtype)];

export const KERAS_ARRAYS: Operations = {
  Array: converted,
  ConvertToTensor: converted,
  Copy: ['x', tf.identity],
  StopGradient: ['variable', tf.stopGradient],
  Size: ['x', tf.size],
  Ndim: ['x', (x: Tensor) => tf.cast(tf.rank(x), 'int64')],
  ZerosLike: filledWith(0),
  EmptyLike: filledWith(0),
  OnesLike: filledWith(1),
  FullLike: ['x fill_value dtype', fullLike],
  Full: [
    'fill_value shape dtype',
    (value: Operand, shape: number[], dtype: DType = 'float32') =>
      tf.broadcastTo(toDType(value, dtype), shape),
  ],
  Arange: ['start stop step dtype', arange],
  Linspace: [
    'start stop num endpoint axis dtype',
    (start: Operand, stop: Operand, count = 50, hasEnd = true, axis = 0, dtype?: DType) => {
      const [first, last] = promoteToFloat(start, stop);
      const points = tf.slice(tf.linspace(first, last, hasEnd ? count : count + 1), 0, count);
      return tf.cast(moveAxes(points, 0, axis), dtype ?? first.dtype);
    },
  ],
  Meshgrid: ['*x indexing', meshgrid],

  Reshape: ['x newshape', (x: Tensor, shape: Size | Size[]) => tf.reshape(x, listOf(shape))],
  Ravel: ['x', flatten],
  ExpandDims: ['x axis', expandAxes],
  Squeeze: ['x axis', tf.squeeze],
  BroadcastTo: [
    'x shape',
    (x: Tensor, shape: (Size | null)[]) =>
      tf.broadcastTo(
        x,
        shape.map((dim, axis) => dim ?? dimOf(x, axis - shape.length)),
      ),
  ],
  Transpose: ['x axes', (x: Tensor, axes?: number[]) => tf.transpose(x, axes && axesOf(x, axes))],
  Swapaxes: ['x axis1 axis2', swapAxes],
  Moveaxis: ['x source destination', moveAxes],
  Flip: ['x axis', tf.reverse],
  Flipud: ['x', (x: Tensor) => tf.reverse(x, 0)],
  Fliplr: ['x', (x: Tensor) => tf.reverse(x, 1)],
  Rot90: ['array k axes', rot90],
  Roll: [
    'x shift axis',
    (x: Tensor, shift: Axes, axis?: Axes) =>
      axis === undefined ? tf.reshape(tf.roll(flatten(x), shift), dimsOf(x)) : tf.roll(x, shift, axis),
  ],
  Tile: ['x repeats', tile],
  Repeat: ['x repeats axis', repeat],
  Pad: [
    'x constant_values pad_width mode',
    (x: Tensor, value: Operand | undefined, widths: number[][], mode?: string) =>
      pad(
        x,
        upTo(rankOf(x)).map((axis) => widths[widths.length > 1 ? axis : 0]),
        mode,
        value,
      ),
  ],

  Concatenate: ['xs axis', concatenate],
  Append: ['x1 x2 axis', (a: Operand, b: Operand, axis?: number) => concatenate([a, b], axis)],
  Stack: ['x|xs axis', (xs: Operand[], axis?: number) => tf.stack(promote(...xs), axis)],
  Hstack: ['xs', (xs: Tensor[]) => concatenate(xs, Math.min(1, rankOf(toTensor(xs[0])) - 1))],
  Vstack: [
    'xs',
    (xs: Operand[]) =>
      concatenate(
        xs.map((x) => atLeast(toTensor(x), 2)),
        0,
      ),
  ],
  Dstack: [
    'xs',
    (xs: Operand[]) =>
      tf.concat(
        promote(...xs).map((x) => (rankOf(x) < 3 ? tf.expandDims(atLeast(x, 2), 2) : x)),
        2,
      ),
  ],
  Split: ['x indices_or_sections axis', split],
  ArraySplit: ['x indices_or_sections axis', splitUnevenly],
  Vsplit: splitting(0),
  Hsplit: splitting(1),
  Dsplit: splitting(2),
  Unstack: ['x num axis', unstack],

  GetItem: ['x key', getItem],
  Slice: [
    'inputs start_indices shape',
    (x: Tensor, start: Operand, sizes: number[]) => tf.slice(x, toDType(start, 'int32'), sizes),
  ],
  SliceUpdate: ['inputs start_indices updates', sliceUpdate],
  Take: ['x indices axis', take],
  TakeAlongAxis: ['x indices axis', takeAlongAxis],
  Scatter: [
    'indices values shape',
    (indices: Operand, values: Operand, shape: number[]) => tf.scatterND(toTensor(indices), values, shape),
  ],
  ScatterUpdate: ['inputs indices updates reduction', scatterUpdate],
  SegmentSum: segments('Sum'),
  SegmentProd: segments('Prod'),
  SegmentMax: segments('Max'),
  SegmentMin: segments('Min'),
  Where: ['condition x1 x2', where],
  Select: ['condlist choicelist default', select],
  Nonzero: ['x', nonzero],
  Tril: triangle(tf.lessEqual),
  Triu: triangle(tf.greaterEqual),
  Diag: ['x k', (x: Tensor, k?: number) => (rankOf(x) === 1 ? diagonalMatrix(x, k) : diagonal(x, k))],
  Diagflat: ['x k', diagonalMatrix],
  Diagonal: ['x offset axis1 axis2', diagonal],
  Trace: ['x offset axis1 axis2', (...args: Parameters<typeof diagonal>) => tf.sum(diagonal(...args), -1)],
  Diff: ['a n axis', difference],

  Sort: ['x axis', (x: Tensor, axis?: number) => sortAlong(x, axis)[0]],
  Argsort: ['x axis', (x: Tensor, axis?: number) => sortAlong(x, axis)[1]],
  TopK: ['x k sorted', (x: Tensor, k: number, sorted?: boolean) => Object.values(tf.topk(x, k, sorted))],
  InTopK: [
    'targets predictions k',
    (targets: Operand, predictions: Tensor, k: number) =>
      tf.inTopK(predictions, toDType(targets, 'int32'), k),
  ],
  SearchSorted: [
    'sorted_sequence values side',
    (sorted: Operand, values: Operand, side?: 'left' | 'right') =>
      tf.searchSorted(...(promote(sorted, values) as [Tensor, Tensor]), side),
  ],
  Digitize: [
    'x bins',
    (x: Operand, bins: Operand) => tf.searchSorted(...(promote(bins, x) as [Tensor, Tensor]), 'right'),
  ],
  IsIn: [
    'x1 x2 invert',
    (x: Operand, members: Operand, isInverted = false) => {
      const [items, set] = promote(x, members);
      return tf.notEqual(
        along(set, undefined, (flat) => tf.any(tf.equal(tf.expandDims(items, -1), flat), -1)),
        isInverted,
      );
    },
  ],
};

export function unstack(x: Tensor, num?: number, axis = 0): Tensor[] {
  return num === undefined ? tf.unstack(x, axis) : tf.executeOp('Unpack', [x], { num, axis });
}
