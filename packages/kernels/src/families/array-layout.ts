// Ops that pad, repeat, permute or reverse a tensor.
import { distinctAxes, normalizeAxis, paddedDims, replacedDims, stridesOf } from '@tensorweave/op-defs';
import { checkTensorSize, formatDims, invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { takeAlong } from '../support/gather.js';
import { copyOf, copyStrided, filled, readStrided, transposed } from '../support/move.js';
import { intsOf, intVectorOf, requireDims, requireMinRank, requireRank } from '../support/operands.js';
import { conjugated, reshaped, zeros } from '../support/results.js';
import { combineBlocks } from '../support/scatter.js';
import { concatenated, placed, split } from '../support/slice.js';

/** The amounts before and after each axis of `x` in turn. */
function paddingsOf(x: Tensor, paddings: Tensor): number[] {
  requireDims(paddings, [x.rank, 2], 'paddings');
  return intsOf(paddings);
}

function pad([x, paddings, value]: readonly Tensor[]): Tensor {
  const amounts = paddingsOf(x, paddings);
  const dims = paddedDims(x.dims, amounts);
  if (value) requireRank(value, 0, 'the constant');
  if (amounts.every((amount) => amount === 0)) return x;
  const origin = amounts.filter((_, i) => i % 2 === 0);
  return placed(x, value ? filled(value, dims) : zeros(x.dtype, dims), origin);
}

/** For each axis of `dims` that is padded, the position in it that each position of the padded axis shows. */
function mirrorSources(
  dims: readonly number[],
  amounts: readonly number[],
  mode: string,
): Map<number, Int32Array> {
  const skip = mode === 'REFLECT' ? 1 : 0;
  const sources = new Map<number, Int32Array>();
  for (const [axis, size] of dims.entries()) {
    const [before, after] = amounts.slice(2 * axis);
    if (Math.max(before, after) > size - skip) {
      throw invalidArgument(
        `${mode} padding of an axis of size ${size} must be ${skip ? 'less than' : 'at most'} that, got ${before} and ${after}`,
      );
    }
    if (before + after === 0 || dims.includes(0)) continue;
    const mirror = (i: number): number => (i < 0 ? skip - 1 - i : i < size ? i : 2 * size - 1 - skip - i);
    sources.set(
      axis,
      new Int32Array(before + size + after).map((_, i) => mirror(i - before)),
    );
  }
  return sources;
}

function transpose([x, perm]: readonly Tensor[]): Tensor {
  requireDims(perm, [x.rank], 'perm');
  return transposed(x, distinctAxes(intsOf(perm), x.rank));
}

function reversed(x: Tensor, axes: readonly number[]): Tensor {
  const strides = stridesOf(x.dims);
  let offset = 0;
  for (const axis of axes) {
    offset += (x.dims[axis] - 1) * strides[axis];
    strides[axis] *= -1;
  }
  return readStrided(x, x.dims, strides, offset);
}

export function mirrorPad(x: Tensor, paddings: Tensor, mode: 'REFLECT' | 'SYMMETRIC'): Tensor {
  const amounts = paddingsOf(x, paddings);
  const dims = paddedDims(x.dims, amounts);
  let result = x;
  for (const [axis, sources] of mirrorSources(x.dims, amounts, mode))
    result = takeAlong(result, axis, sources);
  return reshaped(result, dims);
}

export const arrayLayoutKernels: KernelTable = defineFamily({
  Pad: pad,
  PadV2: pad,

  MirrorPad: ([x, paddings], { mode }) => mirrorPad(x, paddings, mode),

  MirrorPadGrad([dy, paddings], { mode }) {
    const amounts = paddingsOf(dy, paddings);
    const dims = paddedDims(dy.dims, amounts, -1);
    if (dy.dims.includes(0)) throw invalidArgument(`the gradient must not be empty, got shape ${dy.shape}`);
    let result = dy;
    for (const [axis, sources] of mirrorSources(dims, amounts, mode)) {
      const targets = new Int32Array(sizeOf(result.dims.slice(0, axis + 1))).map(
        (_, i) => Math.floor(i / sources.length) * dims[axis] + sources[i % sources.length],
      );
      const sums = zeros(dy.dtype, replacedDims(result.dims, axis, dims[axis]));
      result = combineBlocks(sums, targets, result, 'add');
    }
    return reshaped(result, dims);
  },

  Tile([x, multiplesTensor]) {
    requireDims(multiplesTensor, [x.rank], 'multiples');
    const multiples = intsOf(multiplesTensor);
    if (multiples.some((times) => times < 0))
      throw invalidArgument(`multiples must not be negative, got ${formatDims(multiples)}`);
    const dims = x.dims.map((dim, axis) => dim * multiples[axis]);
    checkTensorSize(x.dtype, sizeOf(dims));
    // Each axis becomes two: the copies, which do not advance in the input, and the axis itself.
    const counts = x.dims.flatMap((dim, axis) => [multiples[axis], dim]);
    const strides = stridesOf(x.dims).flatMap((stride) => [0, stride]);
    return reshaped(readStrided(x, counts, strides), dims);
  },

  Transpose: transpose,
  ConjugateTranspose: (inputs) => conjugated(transpose(inputs)),

  Reverse([x, flags]) {
    requireDims(flags, [x.rank], 'dims');
    return reversed(
      x,
      [...x.dims.keys()].filter((axis) => flags.values[axis]),
    );
  },
  ReverseV2: ([x, axes]) => reversed(x, distinctAxes(intVectorOf(axes, 'the axes'), x.rank)),

  ReverseSequence([x, lengths], { seq_dim, batch_dim }) {
    if (seq_dim === batch_dim || [seq_dim, batch_dim].some((axis) => axis < 0 || axis >= x.rank)) {
      throw invalidArgument(
        `seq_dim and batch_dim must be different axes in [0, ${x.rank}), got ${seq_dim} and ${batch_dim}`,
      );
    }
    requireDims(lengths, [x.dims[batch_dim]], 'seq_lengths');
    const [result, strides] = [copyOf(x), stridesOf(x.dims)];
    const backwards = replacedDims(strides, seq_dim, -strides[seq_dim]);
    for (const [batch, length] of intsOf(lengths).entries()) {
      if (length < 0 || length > x.dims[seq_dim])
        throw invalidArgument(`seq_lengths[${batch}] must be in [0, ${x.dims[seq_dim]}], got ${length}`);
      const offset = batch * strides[batch_dim];
      copyStrided(
        replacedDims(replacedDims(x.dims, batch_dim, 1), seq_dim, length),
        { tensor: x, offset: offset + (length - 1) * strides[seq_dim], strides: backwards },
        { tensor: result, offset, strides },
      );
    }
    return result;
  },

  Roll([x, shifts, axes]) {
    const dims = requireMinRank(x, 1);
    if (axes.rank > 1) requireRank(axes, 1, 'axis');
    requireDims(shifts, axes.dims, 'shift');
    const totals = dims.map(() => 0);
    for (const [i, given] of intsOf(axes).entries()) {
      const axis = normalizeAxis(given, x.rank);
      const size = dims[axis] || 1;
      totals[axis] =
        (totals[axis] + Number(BigInt(shifts.values[i] as number | bigint) % BigInt(size)) + size) % size;
    }
    return totals.reduce(
      (rolled, shift, axis) =>
        shift === 0 ? rolled : concatenated(split(rolled, axis, [dims[axis] - shift, shift]).reverse(), axis),
      x,
    );
  },
});
