// Ops that pad, repeat, permute or reverse a tensor.
import { distinctAxes, mergeDims, normalizeAxis, paddedDims, replacedDims } from '@tensorweave/op-defs';
import { type Dim, formatDims, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { sameElements } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { productOfDims, withMaxRank, withMinRank, withRank } from '../vocabulary.js';

/** The dims of input 0, given that some list has an item for each of its axes. */
function dimsOfRank(c: InferenceContext<unknown>, listLength: Dim): readonly Dim[] | null {
  return listLength === null ? c.input(0).dims : withRank(c.input(0), listLength);
}

function padDims(c: InferenceContext<unknown>, sign: 1 | -1 = 1): readonly Dim[] | null {
  const [rows, columns] = withRank(c.input(1), 2, 'paddings');
  mergeDims(columns, 2, 'the length of a row of paddings and 2');
  const [dims, paddings] = [dimsOfRank(c, rows), c.ints(1)];
  return dims && (paddings ? paddedDims(dims, paddings, sign) : dims.map(() => null));
}

const transpose: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 1, 'perm');
  const permutation = c.partialInts(1);
  const dims = dimsOfRank(c, permutation?.length ?? null);
  const permuted = dims?.map((_, i) => {
    const axis = permutation?.[i] ?? null;
    return axis === null ? null : dims[normalizeAxis(axis, dims.length, 'each item of perm')];
  });
  return [sameElements(c, permuted ?? null)];
};

export const arrayLayoutShapes: ShapeTable = {
  Pad: (c) => [padDims(c)],
  PadV2: (c) => [padDims(c)],
  MirrorPad: (c) => [padDims(c)],
  MirrorPadGrad: (c) => [padDims(c, -1)],

  Tile(c) {
    const [length] = withRank(c.input(1), 1, 'multiples');
    const multiples = c.partialInts(1);
    if (multiples?.some((times) => (times ?? 0) < 0))
      throw invalidArgument(`multiples must not be negative, got ${formatDims(multiples)}`);
    const dims = dimsOfRank(c, length ?? multiples?.length ?? null);
    return [sameElements(c, dims?.map((dim, i) => productOfDims([dim, multiples?.[i] ?? null])) ?? null)];
  },

  Transpose: transpose,
  ConjugateTranspose: transpose,

  Reverse: (c) => [dimsOfRank(c, withRank(c.input(1), 1, 'dims')[0])],

  ReverseV2(c) {
    withRank(c.input(1), 1, 'the axes');
    const [{ rank }, axes] = [c.input(0), c.ints(1)];
    if (rank !== null && axes) distinctAxes(axes, rank);
    return [c.input(0)];
  },

  ReverseSequence(c) {
    const [count] = withRank(c.input(1), 1, 'seq_lengths');
    const { dims } = c.input(0);
    if (dims === null) return [TensorShape.UNKNOWN];
    const { seq_dim, batch_dim: axis } = c.attrs;
    if (seq_dim >= dims.length || axis < 0 || axis >= dims.length)
      throw invalidArgument(
        `seq_dim and batch_dim must be in [0, ${dims.length}), got ${seq_dim} and ${axis}`,
      );
    return [
      replacedDims(dims, axis, mergeDims(dims[axis], count, 'the batch size and the number of lengths')),
    ];
  },

  Roll(c) {
    withMinRank(c.input(0), 1);
    withMaxRank(c.input(1).merge(c.input(2)), 1, 'shift and axis');
    return [c.input(0)];
  },
};
