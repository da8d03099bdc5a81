// Reads and writes elements by index, and finds indices.
import type { Tensor } from '@tensorweave/tensor';
import { convertAll, convertToTensor, executeOp, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { Variable } from '../variable.js';
import { dimOf, knownRank, type ShapeArgument, shapeInput } from './support.js';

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

/** The elements or slices of `x` where `mask`, which covers its leading axes, is true. */
export function booleanMask(x: TensorLike, mask: TensorLike): Tensor {
  return gatherND(x, argWhere(convertToTensor(mask, 'bool')));
}

/** The `k` greatest elements along the last axis, greatest first, and their int32 indices. */
export function topk(x: TensorLike, k: TensorLike = 1, sorted = true): { values: Tensor; indices: Tensor } {
  const [values, indices] = executeOp('TopKV2', [x, k], { sorted });
  return { values, indices };
}

/** The elements in order along the last axis. */
export function sort(x: TensorLike, direction: 'ascending' | 'descending' = 'ascending'): Tensor {
  const input = convertToTensor(x);
  const { values } = topk(input, dimOf(input, -1));
  return direction === 'descending' ? values : op('ReverseV2', [values, [-1]]);
}

/** The distinct elements of a vector in order of first appearance, and the index among them of each element. */
export function unique(x: TensorLike): { values: Tensor; indices: Tensor } {
  const [values, indices] = executeOp('Unique', [x]);
  return { values, indices };
}

/** For each of `values`, the index at which it would go into `sorted`: both vectors, or matrices row by row. */
export function searchSorted(
  sorted: TensorLike,
  values: TensorLike,
  side: 'left' | 'right' = 'left',
): Tensor {
  const type = side === 'left' ? 'LowerBound' : 'UpperBound';
  const operands = convertAll([sorted, values]);
  if (knownRank(operands[0], 'searchSorted') > 1) return op(type, operands);
  const found = op(
    type,
    operands.map((operand) => op('Reshape', [operand, [1, -1]])),
  );
  return op('Reshape', [found, op('Shape', [operands[1]])]);
}

/** How often each of `0 … size - 1` appears in `x`; or with `weights`, the sum of theirs. */
export function bincount(x: TensorLike, weights: TensorLike, size: TensorLike): Tensor {
  return op('Bincount', [x, size, weights]);
}

/** Sums the rows of `x` that have the same segment id. */
export function unsortedSegmentSum(x: TensorLike, segmentIds: TensorLike, segmentCount: TensorLike): Tensor {
  return op('UnsortedSegmentSum', [x, segmentIds, segmentCount]);
}
