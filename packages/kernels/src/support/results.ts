// Makes a kernel's outputs. Allocate through `allocate`, which enforces the size limit.
import {
  allocate,
  type BigIntArray,
  type DType,
  isComplex,
  isHalf,
  type NumberArray,
  roundToHalf,
  sizeOf,
  Tensor,
} from '@tensorweave/tensor';
import { writeBigInts } from './int64.js';
import { isBigInt, numbersOf } from './operands.js';

/**
 * A tensor from numbers that were computed in any precision, converted as the dtype demands: rounded,
 * wrapped, or made bigints. Complex numbers come as their parts. `numbers` may become the tensor's storage.
 */
export function fromNumbers(dtype: DType, dims: readonly number[], numbers: ArrayLike<number>): Tensor {
  const isStorage =
    dtype === 'float32'
      ? numbers instanceof Float32Array
      : dtype === 'float64' && numbers instanceof Float64Array;
  if (isStorage) return new Tensor(dtype, dims, numbers as NumberArray);
  const values = allocate(dtype, sizeOf(dims));
  if (isBigInt(dtype)) writeBigInts(values as BigIntArray, numbers);
  else (values as NumberArray).set(numbers);
  if (isHalf(dtype)) roundToHalf(dtype, values as Float32Array);
  return new Tensor(dtype, dims, values);
}

export function scalar(dtype: DType, value: number): Tensor {
  return fromNumbers(dtype, [], [value]);
}

export function vector(dtype: DType, numbers: ArrayLike<number>): Tensor {
  return fromNumbers(dtype, [numbers.length], numbers);
}

/** Zeros, false or empty strings. */
export function zeros(dtype: DType, dims: readonly number[]): Tensor {
  return new Tensor(dtype, dims, allocate(dtype, sizeOf(dims)));
}

/** The same elements under other dims, with no copy. */
export function reshaped(x: Tensor, dims: readonly number[]): Tensor {
  return new Tensor(x.dtype, dims, x.values);
}

/** Room for a result per element of a float tensor, to be given to `fromNumbers`. */
export function resultsFor(x: Tensor): NumberArray {
  return allocate(x.dtype === 'float64' ? 'float64' : 'float32', x.size);
}

/** The complex conjugate; any other tensor is its own. */
export function conjugated(x: Tensor): Tensor {
  if (!isComplex(x.dtype)) return x;
  const parts = numbersOf(x).slice();
  for (let i = 1; i < parts.length; i += 2) parts[i] = -parts[i];
  return new Tensor(x.dtype, x.dims, parts);
}
