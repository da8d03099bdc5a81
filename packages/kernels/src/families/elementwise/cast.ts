// Conversion between dtypes. Where C leaves the result open, as for a float too large for an integer, it is x86's.
import {
  allocate,
  type BigIntArray,
  type DType,
  dtypeKind,
  isComplex,
  isFloating,
  isInteger,
  type NumberArray,
  Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { readBigInts } from '../../support/int64.js';
import { bigintsOf, isBigInt, numbersOf } from '../../support/operands.js';
import { fromNumbers } from '../../support/results.js';

const FRACTION_BITS: Partial<Record<DType, number>> = {
  bfloat16: 7,
  float16: 10,
  float32: 23,
  complex64: 23,
  float64: 52,
  complex128: 52,
};

/** Clears the bits of each fraction that `dtype` has no room for, so that converting to it rounds toward zero. */
function truncateFractions(numbers: NumberArray, dtype: DType): Float64Array {
  const truncated = Float64Array.from(numbers);
  const bits = new BigInt64Array(truncated.buffer);
  const mask = -1n << BigInt(52 - (FRACTION_BITS[dtype] ?? 52));
  for (let i = 0; i < bits.length; i++) if (!Number.isNaN(truncated[i])) bits[i] &= mask;
  return truncated;
}

function floatToBigInt(x: number, dtype: DType): bigint {
  const limit = dtype === 'uint64' ? 2 ** 64 : 2 ** 63;
  return x >= -(2 ** 63) && x < limit ? BigInt(Math.trunc(x)) : -(2n ** 63n);
}

/** Of a float outside the range of the processor's conversion, only the lowest integer is left. */
function floatsToInts(numbers: NumberArray, dtype: DType): NumberArray {
  const limit = dtype === 'uint32' ? 2 ** 63 : 2 ** 31;
  const out = allocate(dtype, numbers.length) as NumberArray;
  for (let i = 0; i < out.length; i++) out[i] = Math.abs(numbers[i]) < limit ? numbers[i] : -limit;
  return out;
}

/** A number that rounds to the same float32 as `x`. Going by the nearest float64 could round twice. */
function roundToOdd(x: bigint): number {
  const nearest = Number(x);
  if (Number.isSafeInteger(nearest)) return nearest;
  return Number(x & 0x7ffn ? (x & ~0x7ffn) | 0x800n : x);
}

function bigintsToNumbers(bigints: BigIntArray, dtype: DType): Float64Array {
  const convert = isInteger(dtype)
    ? (x: bigint) => Number(BigInt.asIntN(32, x))
    : FRACTION_BITS[dtype] === 52
      ? Number
      : roundToOdd;
  return readBigInts(bigints, allocate('float64', bigints.length), convert);
}

function realsAs(dtype: DType, dims: readonly number[], reals: NumberArray, areFloats: boolean): Tensor {
  if (isFloating(dtype) || (isInteger(dtype) && !areFloats)) return fromNumbers(dtype, dims, reals);
  if (isInteger(dtype) && !isBigInt(dtype)) return new Tensor(dtype, dims, floatsToInts(reals, dtype));
  const out = allocate(dtype, reals.length);
  if (dtype === 'bool') for (let i = 0; i < reals.length; i++) out[i] = reals[i] === 0 ? 0 : 1;
  else if (isComplex(dtype)) for (let i = 0; i < reals.length; i++) out[2 * i] = reals[i];
  else for (let i = 0; i < reals.length; i++) out[i] = floatToBigInt(reals[i], dtype);
  return new Tensor(dtype, dims, out);
}

/** Integers wrap, floats lose their fraction, and complex numbers their imaginary part. */
export function cast(x: Tensor, dtype: DType, truncate = false): Tensor {
  if (x.dtype === dtype) return x;
  if ([x.dtype, dtype].some((type) => type === 'string' || dtypeKind(type) === 'handle'))
    throw new TensorweaveError('UNIMPLEMENTED', `${x.dtype} cannot be cast to ${dtype}`);
  if (isBigInt(x.dtype)) {
    if (!isBigInt(dtype)) return realsAs(dtype, x.dims, bigintsToNumbers(bigintsOf(x), dtype), false);
    const out = allocate(dtype, x.size) as BigIntArray;
    out.set(bigintsOf(x));
    return new Tensor(dtype, x.dims, out);
  }
  const areFloats = x.dtype in FRACTION_BITS;
  // To bfloat16, TensorFlow truncates only from float32.
  const truncates = truncate && (dtype === 'bfloat16' ? x.dtype === 'float32' : areFloats);
  const numbers = truncates ? truncateFractions(numbersOf(x), dtype) : numbersOf(x);
  if (!isComplex(x.dtype)) return realsAs(dtype, x.dims, numbers, areFloats);
  if (isComplex(dtype)) return fromNumbers(dtype, x.dims, numbers);
  const reals = allocate('float64', x.size).map((_, i) => numbers[2 * i]);
  return realsAs(dtype, x.dims, reals, true);
}

export const elementwiseCastKernels: KernelTable = {
  Cast: (inputs, { DstT, Truncate }) => cast(inputs[0], DstT, Truncate),
};
