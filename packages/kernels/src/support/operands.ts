// Reads and checks a kernel's inputs. `what` names the input in an error.
import {
  type BigIntArray,
  checkTensorSize,
  type DType,
  formatDims,
  invalidArgument,
  type NumberArray,
  sameDims,
  sizeOf,
  type Tensor,
  type TypedArray,
} from '@tensorweave/tensor';

/** The storage of a real tensor that is not of 64-bit integers, or the parts of a complex one. */
export const numbersOf = (x: Tensor): NumberArray => x.values as NumberArray;
export const bigintsOf = (x: Tensor): BigIntArray => x.values as BigIntArray;
export const stringsOf = (x: Tensor): Uint8Array[] => x.values as Uint8Array[];

export function isBigInt(dtype: DType): boolean {
  return dtype === 'int64' || dtype === 'uint64';
}

/** The elements of any real tensor as numbers, without a copy where it holds them so. For indices. */
export function indicesOf(x: Tensor): NumberArray {
  return isBigInt(x.dtype) ? Float64Array.from(bigintsOf(x), Number) : numbersOf(x);
}

/** The elements of a small integer tensor, such as axes or paddings. */
export function intsOf(x: Tensor): number[] {
  return Array.from<number | bigint, number>(x.values as TypedArray, Number);
}

/** The dims of a tensor that must have this rank. */
export function requireRank(x: Tensor, rank: number, what = 'the input'): readonly number[] {
  if (x.rank === rank) return x.dims;
  throw invalidArgument(`${what} must have rank ${rank}, got shape ${x.shape}`);
}

export function requireMinRank(x: Tensor, rank: number, what = 'the input'): readonly number[] {
  if (x.rank >= rank) return x.dims;
  throw invalidArgument(`${what} must have rank ${rank} or more, got shape ${x.shape}`);
}

export function requireDims(x: Tensor, dims: readonly number[], what = 'the input'): void {
  if (!sameDims(x.dims, dims))
    throw invalidArgument(`${what} must have shape ${formatDims(dims)}, got ${x.shape}`);
}

/** The value of a real scalar. */
export function scalarOf(x: Tensor, what: string): number {
  requireRank(x, 0, what);
  return Number(x.values[0]);
}

/** The dims that an integer vector holds, for an output of `dtype`: none negative, and not too many elements. */
export function dimsFrom(shape: Tensor, dtype: DType, what = 'the shape'): number[] {
  requireRank(shape, 1, what);
  const dims = intsOf(shape);
  if (dims.some((dim) => dim < 0))
    throw invalidArgument(`${what} must not be negative, got ${formatDims(dims)}`);
  checkTensorSize(dtype, sizeOf(dims));
  return dims;
}
