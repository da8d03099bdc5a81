// Buffers and strided views of them. An op that only moves elements makes a new view, and runs no code.
import { type SliceRange, stridesOf } from '@tensorweave/op-defs';
import { sameDims, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { RegionValue } from '../region.js';

export const ELEMENT_BYTES = 4;

/**
 * A run of 4-byte elements, told apart by identity. An element is a float32, an int32,
 * or a bool as a mask of 32 equal bits.
 */
export interface TensorBuffer {
  readonly size: number;
  readonly constant?: Tensor;
  /** Set when the buffer holds its constant as a matrix product reads it, instead of in row-major order. */
  readonly packing?: Packing;
}

export interface ConstantBuffer extends TensorBuffer {
  readonly constant: Tensor;
}

/** Element `[i, j, ...]` is at `offset + i * strides[0] + j * strides[1] + ...`. */
export interface Layout {
  readonly offset: number;
  readonly dims: readonly number[];
  readonly strides: readonly number[];
}

/** Linear combinations of matrices: a row for each, with a factor for each of the matrices that go into it. */
export type Mix = readonly (readonly number[])[];

/** Matrices of `depth` rows, each cut into panels of `width` columns that follow one another in memory. */
export interface Packing {
  /** Where the matrices are in the constant. The last axis is the columns, and the others count the rows. */
  readonly source: Layout;
  readonly depth: number;
  readonly width: number;
  /** A factor for each column. */
  readonly scale?: Float32Array;
  /** Packs these combinations of the matrices in place of the matrices. Only for a target that has a `copyCost`. */
  readonly mix?: Mix;
}

export interface View extends Layout {
  readonly buffer: TensorBuffer;
  /** Marks the first operand of a `gather`, which reads elements other than the view's own. */
  readonly gathered: boolean;
}

export function viewOf(buffer: TensorBuffer, dims: readonly number[]): View {
  return { buffer, offset: 0, dims, strides: stridesOf(dims), gathered: false };
}

/** Another view of the same buffer. Planning makes thousands, and this is several times faster than a spread. */
export function restride(
  view: View,
  dims: readonly number[],
  strides: readonly number[],
  offset = view.offset,
): View {
  return { buffer: view.buffer, offset, dims, strides, gathered: view.gathered };
}

export const newView = (dims: readonly number[]): View => viewOf({ size: sizeOf(dims) }, dims);

export const constantView = (constant: Tensor): View =>
  viewOf({ size: constant.size, constant }, constant.dims);

export const viewFor = ({ constant, dims }: RegionValue): View =>
  constant ? constantView(constant) : newView(dims);

/** `[0, 1, ..., count - 1]` */
export function range(count: number): number[] {
  const indices: number[] = [];
  for (let i = 0; i < count; i++) indices.push(i);
  return indices;
}

function hasStrides({ dims, strides }: Layout, expected: readonly number[]): boolean {
  return dims.every((dim, axis) => dim === 1 || strides[axis] === expected[axis]);
}

export const isContiguous = (layout: Layout): boolean => hasStrides(layout, stridesOf(layout.dims));

/** Whether the view is its whole buffer, in order. */
export const isWhole = (view: View): boolean => sizeOf(view.dims) === view.buffer.size && isContiguous(view);

export function sameView(a: View, b: View): boolean {
  return (
    a.buffer === b.buffer &&
    a.offset === b.offset &&
    a.gathered === b.gathered &&
    sameDims(a.dims, b.dims) &&
    hasStrides(a, b.strides)
  );
}

/** The view with the listed axes, in that order. An axis left out stays at index 0. */
export function selectAxes(view: View, axes: readonly number[]): View {
  return restride(
    view,
    axes.map((axis) => view.dims[axis]),
    axes.map((axis) => view.strides[axis]),
  );
}

export function moveAxis(view: View, from: number, to: number): View {
  const axes = range(view.dims.length);
  axes.splice(to, 0, ...axes.splice(from, 1));
  return selectAxes(view, axes);
}

/** Stretches axes of size 1, and adds leading ones. */
export function broadcastTo(view: View, dims: readonly number[]): View {
  const added = dims.length - view.dims.length;
  const strides = dims.map((_, axis) =>
    axis < added || view.dims[axis - added] === 1 ? 0 : view.strides[axis - added],
  );
  return restride(view, dims, strides);
}

export const whole = (count: number): SliceRange => ({ start: 0, step: 1, count });

export function slice(view: View, ranges: readonly SliceRange[]): View {
  const offset = ranges.reduce((sum, { start }, axis) => sum + start * view.strides[axis], view.offset);
  const strides = ranges.map(({ step }, axis) => step * view.strides[axis]);
  return restride(
    view,
    ranges.map(({ count }) => count),
    strides,
    offset,
  );
}

export function sliceAxis(view: View, axis: number, start: number, count: number, step = 1): View {
  return slice(
    view,
    view.dims.map((dim, other) => (other === axis ? { start, count, step } : whole(dim))),
  );
}

/** The fewest dims that all the layouts, which have `dims`, can be reshaped to without a copy. */
export function coalesce(dims: readonly number[], layouts: readonly Pick<Layout, 'strides'>[]): number[] {
  const merged: number[] = [];
  let previous = -1;
  for (let axis = 0; axis < dims.length; axis++) {
    const dim = dims[axis];
    if (dim === 1) continue;
    const continues =
      previous >= 0 && layouts.every(({ strides }) => strides[previous] === strides[axis] * dim);
    if (continues) merged[merged.length - 1] *= dim;
    else merged.push(dim);
    previous = axis;
  }
  return merged;
}

/** The same elements in the same order under other dims, or undefined when no strides can say that. */
export function tryReshape(view: View, dims: readonly number[]): View | undefined {
  const strides = dims.map(() => 0);
  // From the last axis backwards: `left` evenly spaced elements, `stride` apart, are not yet handed out.
  let source = view.dims.length - 1;
  let left = 1;
  let stride = 0;
  for (let axis = dims.length - 1; axis >= 0; axis--) {
    if (dims[axis] === 1) continue;
    for (; left % dims[axis] !== 0; source--) {
      if (source < 0) return undefined;
      if (left === 1) stride = view.strides[source];
      else if (view.dims[source] !== 1 && view.strides[source] !== stride * left) return undefined;
      left *= view.dims[source];
    }
    strides[axis] = stride;
    stride *= dims[axis];
    left /= dims[axis];
  }
  return restride(view, dims, strides);
}

/** A reshape that is known to need no copy: one that only splits axes, or goes to dims from `coalesce`. */
export function regroup(view: View, dims: readonly number[]): View {
  return tryReshape(view, dims) as View;
}

/** Where the element at a row-major `index` is. */
export function offsetOf({ offset, dims, strides }: Layout, index: number): number {
  let position = offset;
  let rest = index;
  for (let axis = dims.length - 1; axis >= 0; axis--) {
    position += (rest % dims[axis]) * strides[axis];
    rest = Math.floor(rest / dims[axis]);
  }
  return position;
}

/** The elements of a view of a float32 constant, in row-major order. Meant for small ones. */
export function constantFloats(view: View): Float32Array | undefined {
  const { constant } = view.buffer;
  if (constant?.dtype !== 'float32') return undefined;
  const values = constant.values as Float32Array;
  const size = sizeOf(view.dims);
  if (isContiguous(view)) return values.subarray(view.offset, view.offset + size);
  return new Float32Array(size).map((_, index) => values[offsetOf(view, index)]);
}
