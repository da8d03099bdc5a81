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
import { readBigInts } from './int64.js';

/** The storage of a real tensor that is not of 64-bit integers, or the parts of a complex one. */
export const numbersOf = (x: Tensor): NumberArray => x.values as NumberArray;
export const bigintsOf = (x: Tensor): BigIntArray => x.values as BigIntArray;
export const stringsOf = (x: Tensor): Uint8Array[] => x.values as Uint8Array[];

/** One slot of a tensor's storage. */
export type Slot = number | bigint | object;

/** Any dtype's storage, for code that only moves slots. */
export const slotsOf = (x: Tensor): { [index: number]: Slot } => x.values;

export function isBigInt(dtype: DType): boolean {
  return dtype === 'int64' || dtype === 'uint64';
}

/** The elements of any real tensor as numbers, without a copy where it holds them so. For indices. */
export function indicesOf(x: Tensor): NumberArray {
  return isBigInt(x.dtype) ? readBigInts(bigintsOf(x), new Float64Array(x.size), Number) : numbersOf(x);
}

/** The elements of a small integer tensor, such as axes or paddings. */
export function intsOf(x: Tensor): number[] {
  const ints: number[] = [];
  for (let i = 0; i < x.size; i++) ints.push(Number((x.values as TypedArray)[i]));
  return ints;
}

/** The elements of a small integer tensor that must be a vector. */
export function intVectorOf(x: Tensor, what: string): number[] {
  requireRank(x, 1, what);
  return intsOf(x);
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

/** The value of a real tensor that has one element, whatever its rank. */
export function soleValueOf(x: Tensor, what: string): number {
  if (x.size === 1) return Number(x.values[0]);
  throw invalidArgument(`${what} must have one element, got shape ${x.shape}`);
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

/** The value of an integer scalar that counts something. */
export function countOf(x: Tensor, what: string): number {
  const count = scalarOf(x, what);
  if (count >= 0) return count;
  throw invalidArgument(`${what} must not be negative, got ${count}`);
}

/** The rest of the dims of a tensor whose shape must start with `prefix`. */
export function requirePrefix(x: Tensor, prefix: readonly number[], what = 'the input'): number[] {
  if (sameDims(x.dims.slice(0, prefix.length), prefix)) return x.dims.slice(prefix.length);
  throw invalidArgument(`the shape of ${what} must start with ${formatDims(prefix)}, got ${x.shape}`);
}
