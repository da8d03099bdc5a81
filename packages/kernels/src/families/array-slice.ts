// Ops that join tensors, and ops that cut them.
import {
  concatenatedDims,
  insertedDims,
  normalizeAxis,
  replacedDims,
  slicedDims,
  splitSizes,
  stridesOf,
} from '@tensorweave/op-defs';
import { invalidArgument, sameDims, type Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { readStrided } from '../support/move.js';
import { dimsFrom, intsOf, intVectorOf, requireDims, scalarOf, soleValueOf } from '../support/operands.js';
import { reshaped, vector, zeros } from '../support/results.js';
import {
  concatenated,
  offsetOf,
  split,
  stridedSliceOf,
  withStridedSlice,
  writeSlice,
} from '../support/slice.js';

function concat(parts: readonly Tensor[], axis: Tensor): Tensor {
  return concatenated(parts, normalizeAxis(soleValueOf(axis, 'the axis'), parts[0].rank));
}

export const arraySliceKernels: KernelTable = defineFamily({
  Concat: (inputs) => concat(inputs.slice(1), inputs[0]),
  ConcatV2: (inputs, { N }) => concat(inputs.slice(0, N), inputs[N]),

  /** Where each part starts in a concatenation. */
  ConcatOffset([axisTensor, ...shapes], { shape_type }) {
    const parts = shapes.map((shape) => intVectorOf(shape, 'a shape'));
    const axis = normalizeAxis(scalarOf(axisTensor, 'the axis'), parts[0].length);
    const origin = concatenatedDims(parts, axis).fill(0);
    let end = 0;
    return parts.map((dims) => {
      end += dims[axis];
      return vector(shape_type, replacedDims(origin, axis, end - dims[axis]));
    });
  },

  Pack(inputs, { axis }) {
    const { dims } = inputs[0];
    for (const x of inputs) requireDims(x, dims, 'each input');
    const partDims = insertedDims(dims, axis, 1);
    return concatenated(
      inputs.map((x) => reshaped(x, partDims)),
      normalizeAxis(axis, partDims.length),
    );
  },

  Unpack([x], attrs) {
    const axis = normalizeAxis(attrs.axis, x.rank);
    requireDims(x, replacedDims(x.dims, axis, attrs.num));
    const dims = x.dims.filter((_, i) => i !== axis);
    return split(x, axis, new Array<number>(attrs.num).fill(1)).map((part) => reshaped(part, dims));
  },

  Split([axisTensor, x], { num_split }) {
    const axis = normalizeAxis(scalarOf(axisTensor, 'the axis'), x.rank);
    if (x.dims[axis] % num_split !== 0)
      throw invalidArgument(`axis ${axis} of ${x.shape} does not split evenly in ${num_split}`);
    return split(x, axis, new Array<number>(num_split).fill(x.dims[axis] / num_split));
  },

  SplitV([x, sizes, axisTensor], { num_split }) {
    const axis = normalizeAxis(soleValueOf(axisTensor, 'the axis'), x.rank);
    return split(x, axis, splitSizes(x.dims[axis], intVectorOf(sizes, 'the sizes'), num_split));
  },

  Slice([x, begin, size]) {
    const dims = slicedDims(x.dims, intVectorOf(begin, 'begin'), intVectorOf(size, 'size'));
    if (sameDims(dims, x.dims)) return x;
    const strides = stridesOf(x.dims);
    return readStrided(x, dims, strides, offsetOf(intsOf(begin), strides));
  },

  StridedSlice([x, ...bounds], masks) {
    const { counts, strides, offset, dims } = stridedSliceOf(x.dims, bounds, masks);
    const isWhole = offset === 0 && sameDims(counts, x.dims);
    return reshaped(isWhole ? x : readStrided(x, counts, strides, offset), dims);
  },

  StridedSliceGrad([shape, begin, end, strides, dy], masks) {
    const result = zeros(dy.dtype, dimsFrom(shape, dy.dtype));
    const slice = stridedSliceOf(result.dims, [begin, end, strides], masks);
    requireDims(dy, slice.dims, 'dy');
    return writeSlice(result, slice, dy);
  },

  TensorStridedSliceUpdate: ([x, begin, end, strides, value], masks) =>
    withStridedSlice(x, [begin, end, strides], masks, value),
});
