// Ops that join tensors, and ops that cut them.
import { type HandleData, relaxHandleData } from '@tensorweave/handle-data';
import {
  concatenatedDims,
  insertedDims,
  normalizeAxis,
  replacedDims,
  resolveStridedSlice,
  type SliceMasks,
  slicedDims,
  splitSizes,
} from '@tensorweave/op-defs';
import { type Dim, formatDims, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { sameElements } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { InferredOutput, ShapeTable } from '../shape-function.js';
import { divideDim, mergeShapes, sumOfDims, withMinRank, withRank } from '../vocabulary.js';

export function concatShape(
  c: InferenceContext<unknown>,
  axisIndex: number,
  parts: TensorShape[],
): TensorShape {
  withRank(c.input(axisIndex), 0, 'the axis');
  const [axis, rank] = [c.int(axisIndex), parts.find((part) => part.rank !== null)?.rank ?? null];
  if (rank === null) return TensorShape.UNKNOWN;
  if (rank === 0) throw invalidArgument('scalars cannot be concatenated: stack them instead');
  const dims = parts.map((part) => withRank(part, rank, 'each input'));
  if (axis === undefined && rank > 1) return TensorShape.ofRank(rank);
  return new TensorShape(concatenatedDims(dims, normalizeAxis(axis ?? 0, rank)));
}

/** The outputs of a split, whose sizes along the axis come from that of the input, and add up to `total`. */
function splitShapes(
  c: InferenceContext<unknown>,
  valueIndex: number,
  axisIndex: number,
  sizesOf: (dim: Dim) => Dim[],
  total: Dim = null,
): InferredOutput[] {
  const [dims, given] = [withMinRank(c.input(valueIndex), 1), c.int(axisIndex)];
  if (given !== undefined) withRank(c.input(axisIndex), 0, 'the axis');
  const fits = (dim: Dim): boolean => dim === null || total === null || dim === total;
  // An unknown axis is any that has the right size.
  const candidates =
    dims && given !== undefined
      ? [normalizeAxis(given, dims.length)]
      : [...(dims ?? []).keys()].filter((axis) => fits(c.input(valueIndex).dim(axis)));
  // Where that leaves a choice and all sizes are given, TensorFlow's SplitV assumes the last axis.
  const last = (dims?.length ?? 0) - 1;
  const axes = c.mayAssume && total !== null && candidates.includes(last) ? [last] : candidates;
  if (dims === null || axes.length !== 1) {
    const shape = c.outputCount === 1 ? dims : TensorShape.ofRank(dims?.length ?? null);
    return new Array<InferredOutput>(c.outputCount).fill(sameElements(c, shape, valueIndex));
  }
  return sizesOf(dims[axes[0]]).map((size) => sameElements(c, replacedDims(dims, axes[0], size), valueIndex));
}

/** The dims of the slice of input 0 that the next three inputs describe. */
function stridedSliceDims(c: InferenceContext<SliceMasks>): Dim[] | null {
  withRank(mergeShapes(c.inputs.slice(1, 4)), 1, 'begin, end and strides');
  const { dims } = c.input(0);
  const lists = [1, 2, 3].map((i) => c.partialInts(i));
  const unknown = lists.find((list) => list)?.map(() => null);
  if (!dims || !unknown) return null;
  const [begin, end, strides] = lists.map((list) => list ?? unknown);
  return resolveStridedSlice(dims, begin, end, strides, c.attrs).dims;
}

export const arraySliceShapes: ShapeTable = {
  Concat: (c) => [concatShape(c, 0, c.inputs.slice(1))],
  ConcatV2: (c) => [concatShape(c, -1, c.inputs.slice(0, -1))],
  ConcatOffset: (c) => c.inputs.slice(1).map((shape) => withRank(shape, 1, 'a shape')),

  Pack(c) {
    const { dims } = mergeShapes(c.inputs);
    const handleData = c.inputs
      .map((_, i): HandleData | undefined => c.handleData(i))
      .reduce((a, b) => a && b && relaxHandleData(a, b));
    return [{ shape: dims && insertedDims(dims, c.attrs.axis, c.attrs.N), handleData }];
  },

  Unpack(c) {
    const [{ dims }, { num }] = [c.input(0), c.attrs];
    const axis = dims ? normalizeAxis(c.attrs.axis, dims.length) : 0;
    if ((dims?.[axis] ?? num) !== num)
      throw invalidArgument(`axis ${axis} must have size ${num}, got shape ${c.input(0)}`);
    return new Array<InferredOutput>(num).fill(sameElements(c, dims?.filter((_, i) => i !== axis) ?? null));
  },

  Split: (c) =>
    splitShapes(c, 1, 0, (dim) =>
      new Array<Dim>(c.outputCount).fill(divideDim(dim, c.outputCount, 'the size of the axis')),
    ),

  SplitV(c) {
    const sizes = c.partialInts(1) ?? new Array<Dim>(c.outputCount).fill(null);
    const total = sizes.includes(-1) ? null : sumOfDims(sizes);
    return splitShapes(c, 0, 2, (dim) => splitSizes(dim, sizes, c.outputCount), total);
  },

  Slice(c) {
    const [length] = withRank(c.input(1).merge(c.input(2)), 1, 'begin and size');
    const [begin, size] = [c.partialInts(1), c.partialInts(2)];
    const rank = length ?? c.input(0).rank ?? size?.length;
    if (rank === undefined) return [sameElements(c, null)];
    const dims = withRank(c.input(0), rank);
    if (begin?.some((start) => (start ?? 0) < -1))
      throw invalidArgument(`begin must not be negative, got ${formatDims(begin)}`);
    const unknown = dims.map(() => null);
    // TensorFlow finds a slice that is out of bounds only when it runs, and a branch may never run.
    const sizes = slicedDims(unknown, unknown, size ?? unknown).map((count, axis) => {
      const [dim, start] = [dims[axis], begin?.[axis] ?? null];
      return size?.[axis] === -1 ? slicedDims([dim], [start], [-1])[0] : count;
    });
    return [sameElements(c, sizes)];
  },

  StridedSlice: (c) => [sameElements(c, stridedSliceDims(c))],
  StridedSliceGrad: (c) => [c.inputAsShape(0)],
  TensorStridedSliceUpdate: (c) => [c.facts(0)],
};
