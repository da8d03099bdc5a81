// Reads and writes elements by index, and finds indices.
import { isFloating, type Tensor } from '@tensorweave/tensor';
import { convertAll, convertToTensor, executeOp, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { Variable } from '../variable.js';
import { reshape, size as sizeOf, squeeze } from './array.js';
import { axisOf, choice, shapedLike } from './checks.js';
import { neg } from './elementwise-unary.js';
import { argumentError, dimOf, knownRank, type ShapeArgument, shapeInput, upTo } from './support.js';

/** The slices of `x` at `indices` along an axis. The first `batchDims` axes of both are paired. */
export function gather(x: TensorLike, indices: TensorLike, axis = 0, batchDims = 0): Tensor {
  if (x instanceof Variable && axis === 0 && batchDims === 0) return x.gather(indices);
  return op('GatherV2', [x, indices, axis], { batch_dims: batchDims });
}

/** The elements or slices of `x` whose coordinates are the last axis of `indices`. */
export function gatherND(x: TensorLike, indices: TensorLike): Tensor {
  return op('GatherNd', [x, indices]);
}

/** Zeros of a shape, to which `updates` are added at the coordinates in `indices`. */
export function scatterND(indices: TensorLike, updates: TensorLike, shape: ShapeArgument): Tensor {
  return op('ScatterNd', [indices, updates, shapeInput(shape)]);
}

/** `x` with `updates` at the coordinates in `indices`. */
export function tensorScatterUpdate(x: TensorLike, indices: TensorLike, updates: TensorLike): Tensor {
  return op('TensorScatterUpdate', [x, indices, updates]);
}

/** `x` with `updates` added at the coordinates in `indices`. */
export function tensorScatterAdd(x: TensorLike, indices: TensorLike, updates: TensorLike): Tensor {
  return op('TensorScatterAdd', [x, indices, updates]);
}

/** The coordinates of the true elements, as an int64 matrix with a row for each. */
export function argWhere(condition: TensorLike): Tensor {
  return op('Where', [condition]);
}

/** The elements or slices of `x` where `mask` is true. The mask has the shape of the axes of `x` from `axis` on. */
export function booleanMask(x: TensorLike, mask: TensorLike, axis = 0): Tensor {
  const input = convertToTensor(x);
  const given = convertToTensor(mask, 'bool');
  const { rank } = given.shape;
  if (rank === 0) throw argumentError('the mask must have an axis, got a scalar');
  const start = (axis ?? 0) === 0 ? 0 : axisOf(axis, knownRank(input, 'booleanMask along an axis'));
  const rule = `the mask must have the shape of the tensor from axis ${start} on`;
  if (start === 0) {
    const end = rank ?? op('Maximum', [op('Rank', [given]), 1]);
    return gatherND(input, argWhere(shapedLike(given, input, rule, 0, end)));
  }
  const end = start + knownRank(given, 'booleanMask along an axis');
  const checked = shapedLike(given, input, rule, start, end);
  // The masked axes become one.
  const dims = upTo(knownRank(input, 'booleanMask')).map((i) => dimOf(input, i));
  const merged = reshape(input, [...dims.slice(0, start), sizeOf(checked), ...dims.slice(end)]);
  return gather(merged, squeeze(argWhere(reshape(checked, [-1])), 1), start);
}

/** The `k` greatest elements along the last axis, greatest first, and their int32 indices. */
export function topk(x: TensorLike, k: TensorLike = 1, sorted = true): { values: Tensor; indices: Tensor } {
  const [values, indices] = executeOp('TopKV2', [x, k], { sorted });
  return { values, indices };
}

/** The elements in order along the last axis. */
export function sort(x: TensorLike, direction: 'ascending' | 'descending' = 'ascending'): Tensor {
  const input = convertToTensor(x);
  const descending = (values: Tensor): Tensor => topk(values, dimOf(input, -1)).values;
  if (choice(direction, 'the direction', ['ascending', 'descending']) === 'descending')
    return descending(input);
  // Negating keeps equal floats in their order, and so their gradients; it would overflow an integer.
  return isFloating(dtypeOf(input))
    ? neg(descending(neg(input)))
    : op('ReverseV2', [descending(input), [-1]]);
}

/** The distinct elements of a vector in order of first appearance, and the index among them of each element. */
export function unique(x: TensorLike): { values: Tensor; indices: Tensor } {
  const [values, indices] = executeOp('Unique', [x]);
  return { values, indices };
}

/** For each of `values`, the index at which it would go into `sorted`: one vector, or a row for each row of values. */
export function searchSorted(
  sorted: TensorLike,
  values: TensorLike,
  side: 'left' | 'right' = 'left',
): Tensor {
  const type = choice(side, 'the side', ['left', 'right']) === 'left' ? 'LowerBound' : 'UpperBound';
  const operands = convertAll([sorted, values]);
  const rank = knownRank(operands[0], 'searchSorted');
  if (rank === 0) throw argumentError('searchSorted needs a sorted tensor with an axis, got a scalar');
  if (operands.every((operand) => operand.shape.rank === 2)) return op(type, operands);
  const rows = operands.map((operand) => reshape(operand, rank === 1 ? [1, -1] : [-1, dimOf(operand, -1)]));
  return reshape(op(type, rows), op('Shape', [operands[1]]));
}

/** How often each of `0 … size - 1` appears in `x`; or with `weights`, the sum of theirs. */
export function bincount(x: TensorLike, weights: TensorLike, size: TensorLike): Tensor {
  return op('Bincount', [x, size, weights]);
}

/** Sums the rows of `x` that have the same segment id. */
export function unsortedSegmentSum(x: TensorLike, segmentIds: TensorLike, segmentCount: TensorLike): Tensor {
  return op('UnsortedSegmentSum', [x, segmentIds, segmentCount]);
}

/** How many elements fall in each of `bins` equal parts of `[low, high]`. Those outside count in the first or the last. */
export function histogramFixedWidth(x: TensorLike, range: TensorLike, bins: TensorLike = 100): Tensor {
  return op('HistogramFixedWidth', [x, range, bins]);
}
