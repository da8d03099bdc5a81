// Shapes as tensors. Each is a constant where the shape is known, and is computed when the graph runs otherwise.
import { normalizeAxis, reducedDims } from '@tensorweave/op-defs';
import { type DType, sameDims } from '@tensorweave/tensor';
import type { TensorHandle } from '@tensorweave/unified-api';
import { castTo, ints, knownInts, type Operand, run, runAll, scalarLike } from './ops.js';

export function shapeOf(x: TensorHandle, dtype: DType = 'int32'): TensorHandle {
  const dims = x.shape.knownDims;
  return dims ? ints(dims, dtype) : run('Shape', [x], { out_type: dtype });
}

export function rankOf(x: TensorHandle): TensorHandle {
  return x.shape.rank === null ? run('Rank', [x]) : ints(x.shape.rank);
}

export function sizeOf(x: TensorHandle): TensorHandle {
  return x.shape.size === null ? run('Size', [x]) : ints(x.shape.size);
}

/** The size of one axis, as a scalar. A negative axis counts from the end. */
export function dimOf(x: TensorHandle, axis: number): TensorHandle {
  const dim = x.shape.dim(axis);
  return dim === null
    ? run('StridedSlice', [shapeOf(x), [axis], [axis + 1], [1]], { shrink_axis_mask: 1 })
    : ints(dim);
}

/** The shape of the variable behind a handle. */
export function variableShapeOf(handle: TensorHandle, dtype: DType = 'int32'): TensorHandle {
  const dims = 'handleData' in handle ? handle.handleData?.shapeAndType[0]?.shape.knownDims : undefined;
  return dims ? ints(dims, dtype) : run('VariableShape', [handle], { out_type: dtype });
}

const asVector = (x: Operand): Operand =>
  typeof x === 'number' ? [x] : 'dtype' in x && x.shape.rank !== 1 ? run('Reshape', [x, [-1]]) : x;

/** Joins int32 scalars and vectors into one vector. */
export const joinDims = (...parts: Operand[]): TensorHandle => run('ConcatV2', [...parts.map(asVector), 0]);

/** Like `shape.slice(start, end)` for an int32 vector. */
export function sliceDims(shape: TensorHandle, start: Operand, end?: Operand): TensorHandle {
  return run('StridedSlice', [shape, asVector(start), asVector(end ?? 0), [1]], {
    end_mask: end === undefined ? 1 : 0,
  });
}

/** `[0, 1, ..., count - 1]`. */
export const rangeTo = (count: Operand): TensorHandle => run('Range', [0, count, 1]);

/** Axes of `x` as int32, none of them negative. */
export function positiveAxes(axes: TensorHandle, x: TensorHandle): TensorHandle {
  return run('FloorMod', [castTo(axes, 'int32'), rankOf(x)]);
}

/** Zeros that do not wait for the value of `x`, if its shape is known. For a list, a list of zeros. */
export function zerosLike(x: TensorHandle): TensorHandle {
  const dims = x.dtype === 'variant' ? undefined : x.shape.knownDims;
  return dims ? run('Fill', [dims, scalarLike(0, x)]) : run('ZerosLike', [x]);
}

function haveSameShape(a: TensorHandle, b: TensorHandle): boolean {
  const [ours, theirs] = [a.shape.knownDims, b.shape.knownDims];
  return ours !== undefined && theirs !== undefined && sameDims(ours, theirs);
}

export function reshapeLike(x: TensorHandle, model: TensorHandle): TensorHandle {
  return haveSameShape(x, model) ? x : run('Reshape', [x, shapeOf(model)]);
}

export function broadcastLike(x: TensorHandle, model: TensorHandle): TensorHandle {
  return haveSameShape(x, model) ? x : run('BroadcastTo', [x, shapeOf(model)]);
}

/** Sums `gradient` over the axes along which a tensor of `shape` was broadcast. */
export function sumToShape(gradient: TensorHandle, shape: TensorHandle): TensorHandle {
  const [axes] = runAll('BroadcastGradientArgs', [shape, shapeOf(gradient)]);
  return run('Reshape', [run('Sum', [gradient, axes]), shape]);
}

/** Sums `gradient` over the axes along which `x` was broadcast, which gives it the shape of `x`. */
export function unbroadcast(gradient: TensorHandle, x: TensorHandle): TensorHandle {
  const [from, to] = [gradient.shape.dims, x.shape.knownDims];
  if (!from || !to) return sumToShape(gradient, shapeOf(x));
  const added = from.length - to.length;
  const axes = [...from.keys()].filter(
    (axis) => axis < added || (to[axis - added] === 1 && from[axis] !== 1),
  );
  return reshapeLike(axes.length > 0 ? run('Sum', [gradient, axes]) : gradient, x);
}

/** Gives a reduction's result (or its gradient) a 1 for each reduced axis, so that it broadcasts against `x`. */
export function restoreAxes(
  reduced: TensorHandle,
  x: TensorHandle,
  axes: TensorHandle,
  keepDims: boolean,
): TensorHandle {
  if (keepDims || reduced.shape.rank === 0) return reduced;
  const [{ dims, knownDims }, known] = [x.shape, knownInts(axes)];
  if (knownDims && known) return run('Reshape', [reduced, reducedDims(knownDims, known, true)]);
  if (dims && known?.length === 1) return run('ExpandDims', [reduced, normalizeAxis(known[0], dims.length)]);
  const column = run('Reshape', [positiveAxes(axes, x), [-1, 1]]);
  const isReduced = run('Any', [run('Equal', [column, rangeTo(rankOf(x))]), 0]);
  return run('Reshape', [reduced, run('SelectV2', [isReduced, 1, shapeOf(x)])]);
}

/** The order of axes that undoes a transpose of `x`. */
export function invertPermutation(order: TensorHandle, x: TensorHandle): TensorHandle {
  const known = knownInts(order)?.map((axis, _, { length }) => normalizeAxis(axis, length));
  return known
    ? ints(known.map((_, axis) => known.indexOf(axis)))
    : run('InvertPermutation', [positiveAxes(order, x)]);
}

/** The gradient of `x` when nothing flows to it. For a handle, the dtype is that of another gradient of it. */
export function zeroGradient(x: TensorHandle, other: TensorHandle | null): TensorHandle {
  return x.dtype === 'resource' && other
    ? run('Fill', [variableShapeOf(x), scalarLike(0, other)])
    : zerosLike(x);
}
