// Ops that select elements by index, or find the indices of elements.
import { gatherNdDims, insertedDims, normalizeAxis, replacedDims, resolveGather } from '@tensorweave/op-defs';
import { type Dim, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { countInput, sameElements, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, dimsAfter, mergeShapes, withMaxRank, withMinRank, withRank } from '../vocabulary.js';

/** The dims of `input` before its last axis, which must have at least `count` elements. */
function rowsOf(input: TensorShape, count: Dim): Dim[] | null {
  const dims = withMinRank(input, 1);
  if ((input.dim(-1) ?? Number.POSITIVE_INFINITY) < (count ?? 0))
    throw invalidArgument(`the last axis must have at least ${count} elements, got shape ${input}`);
  return dims?.slice(0, -1) ?? null;
}

function topK(input: TensorShape, k: Dim): InferredOutput[] {
  const dims = concatDims(rowsOf(input, k), [k]);
  return [dims, dims];
}

const search: ShapeFunction<unknown> = (c) => {
  withRank(c.input(0), 2, 'sorted_inputs');
  return [withRank(c.input(1), 2, 'values')];
};

const stitch: ShapeFunction<{ N: number }> = (c) => {
  const [indices, data] = [c.inputs.slice(0, c.attrs.N), c.inputs.slice(c.attrs.N)];
  const slice = mergeShapes(data.map((shape, i) => new TensorShape(dimsAfter(shape, indices[i], 'data'))));
  const positions = indices.map((_, i) => c.ints(i));
  const rows = positions.every((list) => list !== undefined)
    ? positions.flat().reduce((count, position) => Math.max(count, position + 1), 0)
    : null;
  return [concatDims([rows], slice.dims)];
};

/** The distinct slices along an axis, each slice's place among them, and for some ops their counts. */
function uniqueAlong(c: InferenceContext<unknown>, axes: readonly number[] | undefined): InferredOutput[] {
  const { dims, rank } = c.input(0);
  if (axes && c.inputs.length > 1) withRank(c.input(1), 1, 'axis');
  if (axes && axes.length > 1) throw invalidArgument(`expected at most one axis, got ${axes.length}`);
  let outputs: InferredOutput[] = [TensorShape.ofRank(rank), [null], [null]];
  if (axes?.length === 0) {
    outputs = [[null], withRank(c.input(0), 1), [null]];
  } else if (axes && dims) {
    const axis = normalizeAxis(axes[0], dims.length);
    outputs = [replacedDims(dims, axis, null), [dims[axis]], [null]];
  }
  return outputs.slice(0, c.outputCount);
}

export const indexingShapes: ShapeTable = {
  Gather: (c) => [
    sameElements(c, concatDims(c.input(1).dims, withMinRank(c.input(0), 1, 'params')?.slice(1))),
  ],

  GatherV2(c) {
    withRank(c.input(2), 0, 'the axis');
    const [params, indices, axis] = [withMinRank(c.input(0), 1, 'params'), c.input(1).dims, c.int(2)];
    const { batch_dims } = c.attrs;
    withMinRank(c.input(1), Math.abs(batch_dims), 'indices');
    if (params && axis !== undefined) normalizeAxis(axis, params.length);
    if (!params || !indices) return [sameElements(c, null)];
    if (axis !== undefined) return [sameElements(c, resolveGather(params, indices, axis, batch_dims).dims)];
    const added = batch_dims < 0 ? -batch_dims : indices.length - batch_dims;
    return [sameElements(c, TensorShape.ofRank(params.length - 1 + added))];
  },

  GatherNd(c) {
    const [params, indices] = [c.input(0).dims, withMinRank(c.input(1), 1, 'indices')];
    const depth = c.input(1).dim(-1);
    return [params && indices && depth !== null ? gatherNdDims(params, indices.slice(0, -1), depth) : null];
  },

  OneHot(c) {
    const [{ dims }, depth, { axis }] = [c.input(0), countInput(c, 1, 'depth'), c.attrs];
    if (axis < -1) throw invalidArgument(`axis must be -1 or more, got ${axis}`);
    return [dims && insertedDims(dims, axis, depth)];
  },

  Where: (c) => [[null, c.input(0).rank]],
  TopK: (c) => topK(c.input(0), c.attrs.k),
  TopKV2: (c) => topK(c.input(0), countInput(c, 1, 'k')),
  NthElement(c) {
    const n = countInput(c, 1, 'n');
    return [rowsOf(c.input(0), n === null ? null : n + 1)];
  },

  LowerBound: search,
  UpperBound: search,
  Bucketize: unchangedShape,

  Bincount: (c) => [[countInput(c, 1, 'size')]],
  DenseBincount: (c) => [concatDims(withMaxRank(c.input(0), 2)?.slice(0, -1), [countInput(c, 1, 'size')])],

  DynamicPartition: (c) =>
    new Array<InferredOutput>(c.outputCount).fill(
      concatDims([null], dimsAfter(c.input(0), c.input(1), 'data')),
    ),
  DynamicStitch: stitch,
  ParallelDynamicStitch: stitch,

  ListDiff: (c) => c.inputs.map((shape) => withRank(shape, 1).map(() => null)),
  Unique: (c) => uniqueAlong(c, []),
  UniqueWithCounts: (c) => uniqueAlong(c, []),
  UniqueV2: (c) => uniqueAlong(c, c.ints(1)),
  UniqueWithCountsV2: (c) => uniqueAlong(c, c.ints(1)),

  UnravelIndex: (c) => [concatDims(withRank(c.input(1), 1, 'dims'), withMaxRank(c.input(0), 1, 'indices'))],

  ToBool: () => [[]],

  HistogramFixedWidth(c) {
    if (c.int(2) === 0) throw invalidArgument('nbins must be positive');
    return [[countInput(c, 2, 'nbins')]];
  },
};
