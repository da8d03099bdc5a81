// The words that shape functions are written in. Each deals with unknowns once, so that a rule need not.
import { broadcastDims } from '@tensorweave/op-defs';
import { type Dim, invalidArgument, TensorShape } from '@tensorweave/tensor';

/** The dims of a shape that must have this rank; all unknown if its rank is. `what` names it in the error. */
export function withRank(shape: TensorShape, rank: number, what = 'the input'): readonly Dim[] {
  if (shape.dims === null) return new Array<Dim>(rank).fill(null);
  if (shape.dims.length === rank) return shape.dims;
  throw invalidArgument(`${what} must have rank ${rank}, got shape ${shape}`);
}

/** The dims of a shape that must have at least this rank; null if its rank is unknown. */
export function withMinRank(shape: TensorShape, rank: number, what = 'the input'): readonly Dim[] | null {
  if (shape.dims === null || shape.dims.length >= rank) return shape.dims;
  throw invalidArgument(`${what} must have rank ${rank} or more, got shape ${shape}`);
}

/** The dims of a shape that must have at most this rank; null if its rank is unknown. */
export function withMaxRank(shape: TensorShape, rank: number, what = 'the input'): readonly Dim[] | null {
  if (shape.dims === null || shape.dims.length <= rank) return shape.dims;
  throw invalidArgument(`${what} must have rank ${rank} or less, got shape ${shape}`);
}

/** The one shape that all of these must be. */
export function mergeShapes(shapes: readonly TensorShape[]): TensorShape {
  return shapes.reduce((merged, shape) => merged.merge(shape), TensorShape.UNKNOWN);
}

export function broadcastShapes(a: TensorShape, b: TensorShape): TensorShape {
  if (a.dims === null || b.dims === null) return TensorShape.UNKNOWN;
  // Handing back an operand lets a long chain of ops share one shape object.
  return b.dims.length === 0 || a.equals(b) ? a : new TensorShape(broadcastDims(a.dims, b.dims));
}

/** The dims of each part in turn; null if the rank of any is unknown. */
export function concatDims(...parts: (readonly Dim[] | null | undefined)[]): Dim[] | null {
  return parts.every((part) => part != null) ? parts.flat() : null;
}

export function sumOfDims(dims: readonly Dim[]): Dim {
  return dims.reduce((sum, dim) => (sum === null || dim === null ? null : sum + dim), 0);
}

/** Known as soon as one factor is 0. */
export function productOfDims(dims: readonly Dim[]): Dim {
  return dims.includes(0)
    ? 0
    : dims.reduce((product, dim) => (product === null || dim === null ? null : product * dim), 1);
}

/** A dim that must be a multiple of `divisor`, divided by it. */
export function divideDim(dim: Dim, divisor: Dim, what = 'the dimension'): Dim {
  if (dim === null || divisor === null) return null;
  if (divisor > 0 && dim % divisor === 0) return dim / divisor;
  throw invalidArgument(`${what} must be a multiple of ${divisor}, got ${dim}`);
}

/** The rest of the dims of a shape that must start with `prefix`; null if the rank of either is unknown. */
export function dimsAfter(shape: TensorShape, prefix: TensorShape, what = 'the input'): Dim[] | null {
  if (shape.dims === null || prefix.dims === null) return null;
  if (prefix.isCompatibleWith(shape.dims.slice(0, prefix.dims.length)))
    return shape.dims.slice(prefix.dims.length);
  throw invalidArgument(`the shape of ${what} must start with ${prefix}, got ${shape}`);
}
