// Axes, strides and broadcasting. Like all geometry here, these take unknown dims (for shape functions)
// or known ones (for kernels), and give back the same kind.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';

/** An axis in `[0, rank)`, from one that may count from the end. */
export function normalizeAxis(axis: number, rank: number, name = 'axis'): number {
  if (axis >= -rank && axis < rank) return axis < 0 ? axis + rank : axis;
  throw invalidArgument(`${name} must be in [${-rank || 0}, ${rank}), got ${axis}`);
}

/** For each axis, how many elements apart its neighbours are in row-major order. */
export function stridesOf(dims: readonly number[]): number[] {
  const strides = new Array<number>(dims.length);
  for (let axis = dims.length - 1, stride = 1; axis >= 0; stride *= dims[axis--]) strides[axis] = stride;
  return strides;
}

/** The one size that two dims must both be. `what` names them in the error: 'inner dimensions'. */
export function mergeDims<D extends Dim>(a: D, b: D, what = 'dimensions'): D {
  if (a === null || b === null || a === b) return a ?? b;
  throw invalidArgument(`${what} must match, got ${a} and ${b}`);
}

/** The dims that both operands stretch to, lined up at their last axis. */
export function broadcastDims<D extends Dim>(a: readonly D[], b: readonly D[]): D[] {
  const dims = new Array<D>(Math.max(a.length, b.length));
  for (let back = 1; back <= dims.length; back++) {
    const x = back > a.length ? (1 as D) : a[a.length - back];
    const y = back > b.length ? (1 as D) : b[b.length - back];
    if (x !== y && x !== 1 && y !== 1 && x !== null && y !== null) {
      throw invalidArgument(`shapes ${formatDims(a)} and ${formatDims(b)} cannot be broadcast together`);
    }
    dims[dims.length - back] = x === 1 ? y : y === 1 ? x : (x ?? y);
  }
  return dims;
}

/** Whether the dims broadcast together. An unknown dim fits only 1 or another unknown dim. */
export function canBroadcast(a: readonly Dim[], b: readonly Dim[]): boolean {
  return a.every((x, axis) => {
    const y = b[axis + b.length - a.length];
    return y === undefined || x === 1 || y === 1 || x === y;
  });
}

/** The strides that read a tensor of `dims` as if it were broadcast to `rank` axes: 0 along a stretched axis. */
export function broadcastStrides(dims: readonly number[], rank: number): number[] {
  const strides = new Array<number>(rank);
  for (let back = 1, stride = 1; back <= rank; back++) {
    const dim = back > dims.length ? 1 : dims[dims.length - back];
    strides[rank - back] = dim === 1 ? 0 : stride;
    stride *= dim;
  }
  return strides;
}

/** What is left of `dims` after reducing `axes`, which may be negative. */
export function reducedDims<D extends Dim>(
  dims: readonly D[],
  axes: readonly number[],
  keepDims: boolean,
): D[] {
  const reduced = new Set(axes.map((axis) => normalizeAxis(axis, dims.length, 'reduction axis')));
  return keepDims
    ? dims.map((dim, axis) => (reduced.has(axis) ? (1 as D) : dim))
    : [...dims].filter((_, axis) => !reduced.has(axis));
}
