// Joins, cuts and overwrites rectangular parts of tensors of any dtype.
import {
  concatenatedDims,
  replacedDims,
  resolveStridedSlice,
  type SliceMasks,
  stretchedDims,
  stridesOf,
} from '@tensorweave/op-defs';
import { sizeOf, type Tensor } from '@tensorweave/tensor';
import { broadcastTo, copyStrided, readStrided } from './move.js';
import { intVectorOf } from './operands.js';
import { reshaped, zeros } from './results.js';
import { areFew, beginEdit, type Edit } from './versions.js';

/** Where the element at `index` is. */
export function offsetOf(index: readonly number[], strides: readonly number[]): number {
  return index.reduce((offset, position, axis) => offset + position * strides[axis], 0);
}

/** Joins tensors along an axis in `[0, rank)`. They must agree along every other. */
export function concatenated(parts: readonly Tensor[], axis: number): Tensor {
  const dims = concatenatedDims(
    parts.map((part) => part.dims),
    axis,
  );
  const result = zeros(parts[0].dtype, dims);
  const rows = result.size && sizeOf(dims.slice(0, axis));
  for (let i = 0, offset = 0; rows > 0 && i < parts.length; i++) {
    const width = parts[i].size / rows;
    writeSlice(result, { counts: [rows, width], strides: [result.size / rows, 1], offset }, parts[i]);
    offset += width;
  }
  return result;
}

/** Cuts `x` along an axis in `[0, rank)`, whose size `sizes` must add up to. */
export function split(x: Tensor, axis: number, sizes: readonly number[]): Tensor[] {
  if (sizes.length === 1) return [x];
  const strides = stridesOf(x.dims);
  let end = 0;
  return sizes.map((size) => {
    end += size;
    return readStrided(x, replacedDims(x.dims, axis, size), strides, (end - size) * strides[axis]);
  });
}

/** A block of `counts` elements, `strides` apart, which is seen from outside as having `dims`. */
export interface SliceView {
  readonly counts: readonly number[];
  readonly strides: readonly number[];
  readonly offset: number;
  readonly dims: readonly number[];
}

/** The part of a tensor of `dims` that StridedSlice's begin, end and strides select. */
export function stridedSliceOf(
  dims: readonly number[],
  bounds: readonly Tensor[],
  masks: SliceMasks,
): SliceView {
  const [begin, end, steps] = bounds.map((list) => intVectorOf(list, 'begin, end and strides'));
  const slice = resolveStridedSlice(dims, begin, end, steps, masks);
  const strides = stridesOf(dims);
  return {
    counts: slice.ranges.map((range) => range.count),
    strides: slice.ranges.map((range, axis) => range.step * strides[axis]),
    offset: slice.ranges.reduce((offset, range, axis) => offset + range.start * strides[axis], 0),
    dims: slice.dims,
  };
}

/** Writes `value`, which has as many elements as the slice, in a tensor that the kernel is still building. */
export function writeSlice(
  target: Tensor,
  { counts, strides, offset }: Omit<SliceView, 'dims'>,
  value: Tensor,
): Tensor {
  copyStrided(
    counts,
    { tensor: value, offset: 0, strides: stridesOf(counts) },
    { tensor: target, offset, strides },
  );
  return target;
}

/** Begins an edit of a slice of `x`, whose blocks are the runs over the last axes that it takes whole. */
function beginSliceEdit(x: Tensor, { counts, strides, offset }: SliceView): Edit {
  let [outer, width] = [x.rank, 1];
  while (outer > 0 && counts[outer - 1] === x.dims[outer - 1] && strides[outer - 1] === width)
    width *= counts[--outer];
  if (!areFew(sizeOf(counts) / width, width, x.size)) return beginEdit(x);
  let blocks = [offset / width];
  for (let axis = 0; axis < outer; axis++) {
    const steps = Array.from({ length: counts[axis] }, (_, i) => (i * strides[axis]) / width);
    blocks = blocks.flatMap((block) => steps.map((step) => block + step));
  }
  return beginEdit(x, blocks, width);
}

/** A copy of `x` with `value` broadcast over a strided slice. */
export function withStridedSlice(
  x: Tensor,
  bounds: readonly Tensor[],
  masks: SliceMasks,
  value: Tensor,
): Tensor {
  const slice = stridedSliceOf(x.dims, bounds, masks);
  if (sizeOf(slice.dims) === 0) return x;
  // As in NumPy, the value may have extra leading axes of size 1.
  const extra = value.rank - slice.dims.length;
  const dims = value.dims.filter((dim, axis) => axis >= extra || dim !== 1);
  const elements = broadcastTo(reshaped(value, dims), stretchedDims(dims, slice.dims));
  const { draft, result } = beginSliceEdit(x, slice);
  writeSlice(draft, slice, elements);
  return result;
}

/** `x` inside a larger `background` that the kernel is still building, starting at `origin`. */
export function placed(x: Tensor, background: Tensor, origin: readonly number[]): Tensor {
  const strides = stridesOf(background.dims);
  return writeSlice(background, { counts: x.dims, strides, offset: offsetOf(origin, strides) }, x);
}
