// Ops that only move elements. Most give a view of their input, and add no step.
import { broadcastDims, normalizeAxis, resolveStridedSlice } from '@tensorweave/op-defs';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { Padding, StepBuilder } from '../ir/step-builder.js';
import { broadcastTo, newView, range, regroup, selectAxes, slice, sliceAxis, type View } from '../ir/view.js';
import { integerOf, integersOf, type Lowering, type Lowerings, only, paddingsOf } from './lowering.js';

const NO_PADDING: Padding = [0, 0];

const identity: Lowering<unknown> = (_, [x]) => x;

/** Shape inference has worked out the dims already. */
const reshape: Lowering<unknown> = (b, [x, ...operands], _, dims) => {
  only(sizeOf(dims) === sizeOf(x.dims) && operands.every(({ buffer }) => buffer.constant));
  return b.reshape(x, dims);
};

function concat(b: StepBuilder, parts: readonly View[], along: number): View {
  const axis = normalizeAxis(along, parts[0].dims.length);
  const dims = parts[0].dims.with(
    axis,
    parts.reduce((sum, part) => sum + part.dims[axis], 0),
  );
  only(parts.every((part) => sameDims(part.dims.with(axis, dims[axis]), dims)));
  const result = newView(dims);
  for (const [i, target] of split(
    result,
    axis,
    parts.map((part) => part.dims[axis]),
  ).entries())
    b.store(target, parts[i]);
  return result;
}

function split(x: View, axis: number, sizes: readonly number[]): View[] {
  let end = 0;
  const parts = sizes.map((size) => {
    end += size;
    return sliceAxis(x, axis, end - size, size);
  });
  only(end === x.dims[axis] && sizes.every((size) => Number.isInteger(size) && size >= 0));
  return parts;
}

const reverse = (x: View, axis: number): View => sliceAxis(x, axis, x.dims[axis] - 1, x.dims[axis], -1);

/** Splits axes into `dims`, reorders those, and merges them into `resultDims`. */
function shuffle(
  b: StepBuilder,
  x: View,
  dims: number[],
  order: number[],
  resultDims: readonly number[],
): View {
  only(dims.every((dim) => Number.isInteger(dim) && dim > 0) && sizeOf(dims) === sizeOf(resultDims));
  return b.reshape(selectAxes(b.reshape(x, dims), order), resultDims);
}

export const array: Lowerings = {
  Identity: identity,
  PreventGradient: identity,
  Snapshot: identity,
  StopGradient: identity,
  Reshape: reshape,
  ExpandDims: reshape,
  Squeeze: reshape,

  ZerosLike: (b, [x]) => broadcastTo(b.map(0), x.dims),
  OnesLike: (b, [x], { T }) => {
    only(T === 'float32');
    return broadcastTo(b.map(1), x.dims);
  },
  Fill: (_, [dims, value]) => {
    only(dims.dims.length === 1 && value.dims.length === 0);
    return broadcastTo(value, integersOf(dims));
  },
  BroadcastTo: (_, [x, shape]) => {
    const dims = integersOf(shape);
    only(sameDims(broadcastDims(x.dims, dims), dims));
    return broadcastTo(x, dims);
  },
  Tile: (b, [x, multiples]) => {
    const counts = integersOf(multiples);
    only(counts.length === x.dims.length);
    const once = regroup(
      x,
      x.dims.flatMap((dim) => [1, dim]),
    );
    const copies = broadcastTo(
      once,
      x.dims.flatMap((dim, axis) => [counts[axis], dim]),
    );
    return b.reshape(
      copies,
      x.dims.map((dim, axis) => counts[axis] * dim),
    );
  },

  Transpose: (_, [x, perm]) => {
    const order = integersOf(perm);
    only(
      sameDims(
        order.toSorted((a, b) => a - b),
        range(x.dims.length),
      ),
    );
    return selectAxes(x, order);
  },
  ReverseV2: (_, [x, along]) => {
    const axes = integersOf(along).map((axis) => normalizeAxis(axis, x.dims.length));
    only(new Set(axes).size === axes.length);
    return axes.reduce(reverse, x);
  },

  Slice: (_, [x, begin, size]) => {
    const [starts, counts] = [begin, size].map(integersOf);
    only(starts.length === x.dims.length && counts.length === x.dims.length);
    const ranges = starts.map((start, axis) => ({
      start,
      step: 1,
      count: counts[axis] === -1 ? x.dims[axis] - start : counts[axis],
    }));
    only(ranges.every(({ start, count }, axis) => start >= 0 && start + count <= x.dims[axis]));
    return slice(x, ranges);
  },
  StridedSlice: (_, [x, begin, end, strides], masks) => {
    const { ranges, dims } = resolveStridedSlice(
      x.dims,
      integersOf(begin),
      integersOf(end),
      integersOf(strides),
      masks,
    );
    return regroup(slice(x, ranges), dims);
  },
  Split: (_, [along, x], { num_split }) => {
    const axis = normalizeAxis(integerOf(along), x.dims.length);
    return split(
      x,
      axis,
      range(num_split).map(() => x.dims[axis] / num_split),
    );
  },
  SplitV: (_, [x, sizes, along]) => {
    const axis = normalizeAxis(integerOf(along), x.dims.length);
    const given = integersOf(sizes);
    const rest = given.reduce((left, size) => left - Math.max(size, 0), x.dims[axis]);
    return split(
      x,
      axis,
      given.map((size) => (size === -1 ? rest : size)),
    );
  },
  Unpack: (_, [x], attrs) => {
    const axis = normalizeAxis(attrs.axis, x.dims.length);
    return split(
      x,
      axis,
      range(attrs.num).map(() => 1),
    ).map((part) => regroup(part, x.dims.toSpliced(axis, 1)));
  },

  Concat: (b, [axis, ...parts]) => concat(b, parts, integerOf(axis)),
  ConcatV2: (b, inputs) => concat(b, inputs.slice(0, -1), integerOf(inputs[inputs.length - 1])),
  Pack: (b, parts, attrs) => {
    const axis = normalizeAxis(attrs.axis, parts[0].dims.length + 1);
    return concat(
      b,
      parts.map((part) => regroup(part, part.dims.toSpliced(axis, 0, 1))),
      axis,
    );
  },

  Pad: (b, [x, paddings]) => b.pad(x, paddingsOf(paddings, x.dims.length)),
  PadV2: (b, [x, paddings, fill]) => {
    only(fill.dims.length === 0);
    return b.pad(x, paddingsOf(paddings, x.dims.length), fill);
  },
  MirrorPad: (b, [x, paddings], { mode }) => {
    const skipped = mode === 'REFLECT' ? 1 : 0;
    return paddingsOf(paddings, x.dims.length).reduce((padded, [before, after], axis) => {
      if (before + after === 0) return padded;
      const size = x.dims[axis];
      only(Math.max(before, after) + skipped <= size);
      const mirror = (start: number, count: number): View =>
        reverse(sliceAxis(padded, axis, start, count), axis);
      return concat(b, [mirror(skipped, before), padded, mirror(size - skipped - after, after)], axis);
    }, x);
  },

  DepthToSpace: (b, [x], { block_size: block, data_format }, dims) => {
    only(data_format === 'NHWC' && x.dims.length === 4);
    return shuffle(
      b,
      x,
      [...x.dims.slice(0, 3), block, block, x.dims[3] / block ** 2],
      [0, 1, 3, 2, 4, 5],
      dims,
    );
  },
  SpaceToDepth: (b, [x], { block_size: block, data_format }, dims) => {
    only(data_format === 'NHWC' && x.dims.length === 4);
    const [batch, height, width, channels] = x.dims;
    return shuffle(
      b,
      x,
      [batch, height / block, block, width / block, block, channels],
      [0, 1, 3, 2, 4, 5],
      dims,
    );
  },
  SpaceToBatchND: (b, [x, blockShape, paddings], _, dims) => {
    const blocks = integersOf(blockShape);
    const rank = blocks.length;
    only(x.dims.length > rank);
    const rest = x.dims.slice(rank + 1);
    const padded = b.pad(x, [NO_PADDING, ...paddingsOf(paddings, rank), ...rest.map(() => NO_PADDING)]);
    const parts = [
      x.dims[0],
      ...blocks.flatMap((block, i) => [padded.dims[i + 1] / block, block]),
      sizeOf(rest),
    ];
    const order = [
      ...range(rank).map((i) => 2 * i + 2),
      0,
      ...range(rank).map((i) => 2 * i + 1),
      2 * rank + 1,
    ];
    return shuffle(b, padded, parts, order, dims);
  },
  BatchToSpaceND: (b, [x, blockShape, crops]) => {
    const blocks = integersOf(blockShape);
    const rank = blocks.length;
    only(x.dims.length > rank);
    const [batch, spatial, rest] = [
      x.dims[0] / sizeOf(blocks),
      x.dims.slice(1, rank + 1),
      x.dims.slice(rank + 1),
    ];
    const order = [rank, ...range(rank).flatMap((i) => [rank + 1 + i, i]), 2 * rank + 1];
    const dims = [batch, ...spatial.map((dim, i) => dim * blocks[i]), ...rest];
    return paddingsOf(crops, rank).reduce(
      (y, [before, after], i) => sliceAxis(y, i + 1, before, dims[i + 1] - before - after),
      shuffle(b, x, [...blocks, batch, ...spatial, sizeOf(rest)], order, dims),
    );
  },
};
