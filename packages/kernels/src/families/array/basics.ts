// Ops that make a tensor, pass one on, describe its shape or give it another.

import {
  broadcastDims,
  insertedDims,
  rangeLength,
  roundingOf,
  squeezedDims,
  stretchedDims,
} from '@tensorweave/op-defs';
import {
  allocate,
  type DType,
  formatDims,
  invalidArgument,
  isComplex,
  sizeOf,
  type Tensor,
  type TensorShape,
  type TypedArray,
} from '@tensorweave/tensor';
import { zerosLike } from '../../containers/variants.js';
import type { Kernel, KernelTable } from '../../kernel.js';
import { broadcastTo, filled } from '../../support/move.js';
import { dimsFrom, intsOf, requireRank, scalarOf, soleValueOf } from '../../support/operands.js';
import { fromNumbers, reshaped, scalar, vector, zeros } from '../../support/results.js';
import { rangeTensor } from '../../support/sequence.js';

const MAX_INT32 = 2 ** 31 - 1;

/** Tensors are immutable, so even a copy may be the input itself. */
const passOn: Kernel<unknown> = ([x]) => x;

const unfed: Kernel<{ dtype: DType; shape: TensorShape }> = (_, { dtype, shape }) => {
  throw invalidArgument(`this placeholder must be fed a value of dtype ${dtype} and shape ${shape}`);
};

function shapeVector(x: Tensor, dtype: DType): Tensor {
  if (dtype === 'int32' && x.dims.some((dim) => dim > MAX_INT32))
    throw invalidArgument(`shape ${x.shape} does not fit in int32`);
  return vector(dtype, x.dims);
}

/** The dims that `shape` asks of `x`, with a size worked out for the one that may be -1. */
function reshapeDims(x: Tensor, shape: Tensor): number[] {
  if (shape.rank > 1) requireRank(shape, 1, 'the shape');
  const dims = intsOf(shape);
  const open = dims.indexOf(-1);
  if (dims.some((dim, axis) => dim < 0 && axis !== open))
    throw invalidArgument(`only one dim may be negative, and only -1, got ${formatDims(dims)}`);
  if (open >= 0) {
    // With a 0 among the dims any size would do, and TensorFlow takes the one that the other dims suggest.
    const size = dims.includes(0) ? sizeOf(x.dims.filter((dim) => dim > 0)) : x.size;
    dims[open] = Math.floor(size / sizeOf(dims.filter((dim) => dim > 0)));
  }
  if (sizeOf(dims) === x.size) return dims;
  throw invalidArgument(`cannot reshape ${x.shape} (${x.size} elements) to ${formatDims(intsOf(shape))}`);
}

function shapeOperand(shape: Tensor): number[] {
  requireRank(shape, 1, 'a shape');
  const dims = intsOf(shape);
  if (dims.every((dim) => dim >= 0)) return dims;
  throw invalidArgument(`a shape must not be negative, got ${formatDims(dims)}`);
}

export const arrayBasicsKernels: KernelTable = {
  Const(_, { value, dtype }) {
    if (value.dtype === dtype) return value;
    throw invalidArgument(`the value must be of dtype ${dtype}, got ${value.dtype}`);
  },
  Placeholder: unfed,
  PlaceholderV2: unfed,
  PlaceholderWithDefault: passOn,
  NoOp: () => [],

  Identity: passOn,
  IdentityN: (inputs) => inputs.slice(),
  StopGradient: passOn,
  PreventGradient: passOn,
  Snapshot: passOn,
  DeepCopy: passOn,
  GuaranteeConst: passOn,

  ZerosLike: ([x]) => zerosLike(x),
  OnesLike: ([x]) => filled(fromNumbers(x.dtype, [], isComplex(x.dtype) ? [1, 0] : [1]), x.dims),
  Empty: ([shape], { dtype }) => zeros(dtype, dimsFrom(shape, dtype)),
  Fill([shape, value]) {
    requireRank(value, 0, 'the value');
    return filled(value, dimsFrom(shape, value.dtype));
  },

  Range(inputs, { Tidx }) {
    const [start, limit, delta] = ['start', 'limit', 'delta'].map((name, i) => {
      requireRank(inputs[i], 0, name);
      return (inputs[i].values as TypedArray)[0];
    });
    return rangeTensor(Tidx, start, delta, rangeLength(Tidx, start, limit, delta));
  },

  LinSpace([first, last, num], { T }) {
    const [start, stop, count] = [scalarOf(first, 'start'), scalarOf(last, 'stop'), scalarOf(num, 'num')];
    if (count < 1) throw invalidArgument(`num must be positive, got ${count}`);
    const round = roundingOf(T);
    const step = round(round(stop - start) / (count - 1));
    const values = allocate('float64', count).map((_, i) => start + round(i * step));
    values[count - 1] = stop;
    values[0] = start;
    return vector(T, values);
  },

  Shape: ([x], { out_type }) => shapeVector(x, out_type),
  ShapeN: (inputs, { out_type }) => inputs.map((x) => shapeVector(x, out_type)),
  Rank: ([x]) => scalar('int32', x.rank),
  Size: ([x], { out_type }) => scalar(out_type, x.size),

  Reshape: ([x, shape]) => reshaped(x, reshapeDims(x, shape)),
  ExpandDims: ([x, axis]) => reshaped(x, insertedDims(x.dims, soleValueOf(axis, 'the axis'), 1)),
  Squeeze: ([x], { squeeze_dims }) => reshaped(x, squeezedDims(x.dims, squeeze_dims)),
  BroadcastTo: ([x, shape]) => broadcastTo(x, stretchedDims(x.dims, dimsFrom(shape, x.dtype))),
  BroadcastArgs: ([a, b], { T }) => vector(T, broadcastDims(shapeOperand(a), shapeOperand(b))),

  /** For each operand of a broadcast, the axes over which its gradient is summed. */
  BroadcastGradientArgs(inputs, { T }) {
    const [a, b] = inputs.map(shapeOperand);
    const axes = broadcastDims(a, b).map((_, axis) => axis);
    const isSame = a.length === b.length && a.every((dim, axis) => dim === b[axis]);
    return [a, b].map((dims) =>
      vector(T, isSame ? [] : axes.filter((axis) => (dims[axis - axes.length + dims.length] ?? 1) === 1)),
    );
  },

  InvertPermutation([x]) {
    const [count] = requireRank(x, 1);
    const inverse = new Int32Array(count).fill(-1);
    for (const [i, target] of intsOf(x).entries()) {
      if (inverse[target] !== -1)
        throw invalidArgument(`expected each of 0 to ${count - 1} once, got ${target} at position ${i}`);
      inverse[target] = i;
    }
    return vector(x.dtype, inverse);
  },
};
