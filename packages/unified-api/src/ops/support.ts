// The kinds of argument that op functions share, and how they become inputs.
import { type DType, invalidArgument, type Tensor, TensorShape } from '@tensorweave/tensor';
import { withUserLine } from '../call-site.js';
import { op, ownDType } from '../execute.js';
import type { TensorLike } from '../values.js';

/** Dims, some or all of which may be tensors: `[2, 3]`, `x.shape`, `shape(x)` or `[batchSize, 3]`. */
export type ShapeArgument = TensorLike | TensorShape | readonly (TensorLike | null)[] | null;

/** One axis or several, counted from the end when negative. Leaving it out, or `null`, means all. */
export type Axes = number | readonly number[] | null;

export const argumentError = (message: string): Error => withUserLine(invalidArgument(message));

/** A shape as an input. An unknown dim is refused, unless the op can work it out and takes `unknown` for it. */
export function shapeInput(shape: ShapeArgument, unknown?: -1): TensorLike {
  const dims = shape instanceof TensorShape ? shape.dims : shape;
  const refuse = (what: string): never => {
    throw argumentError(`a shape ${what} cannot be used here; pass shape(x) in place of x.shape`);
  };
  if (dims === null) return refuse('of unknown rank');
  return Array.isArray(dims)
    ? dims.map((dim) => dim ?? unknown ?? refuse('with an unknown dim'))
    : (dims as TensorLike);
}

export function listOf(values: number | readonly number[]): readonly number[] {
  return typeof values === 'number' ? [values] : values;
}

/** 0, 1, ... up to `count`. */
export const upTo = (count: number): number[] => Array.from({ length: count }, (_, i) => i);

export function axesInput(x: Tensor, axes: Axes | undefined): TensorLike {
  if (axes !== null && axes !== undefined) return axes;
  const { rank } = x.shape;
  return rank === null ? op('Range', [0, op('Rank', [x]), 1]) : upTo(rank);
}

/** The rank of a tensor, for an op function that picks its ops by it. */
export function knownRank(x: Tensor, what: string): number {
  const { rank } = x.shape;
  if (rank !== null) return rank;
  throw argumentError(
    `${what} needs a tensor of known rank; state it with ensureShape() or in the input signature`,
  );
}

/** One dim: a number if it is known, and otherwise a tensor. */
export function dimOf(x: Tensor, axis: number): number | Tensor {
  return (
    x.shape.dim(axis) ??
    op('StridedSlice', [op('Shape', [x]), [axis], [axis + 1], [1]], { shrink_axis_mask: 1 })
  );
}

/** The attr that names the dtype of a complex tensor's parts. */
export function partsOf(x: TensorLike): { Tout: DType } {
  return { Tout: ownDType(x) === 'complex128' ? 'float64' : 'float32' };
}

/** Applies an op on batches to an input that may be a single item, of rank one less than `rank`. */
export function asBatch(x: Tensor, rank: number, apply: (batch: Tensor) => Tensor): Tensor {
  if (x.shape.rank !== rank - 1) return apply(x);
  return op('Squeeze', [apply(op('ExpandDims', [x, 0]))], { squeeze_dims: [0] });
}
