// The dtypes in which op functions work out their results.
import { type DType, isHalf, type Tensor } from '@tensorweave/tensor';
import { convertToTensor } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { cast } from './elementwise-cast.js';

const isBools = (x: TensorLike): boolean => (Array.isArray(x) ? isBools(x[0]) : typeof x === 'boolean');

/** A tensor of `dtype`: plain numbers are read as that, and anything else is cast. */
export const toDType = (x: TensorLike, dtype: DType): Tensor =>
  cast(convertToTensor(x, isBools(x) ? 'bool' : dtype), dtype);

/** 16-bit floats as float32. In float16, a square overflows from 256 on. */
export const widened = (x: Tensor): Tensor => (isHalf(dtypeOf(x)) ? cast(x, 'float32') : x);

/** Undoes `widened` for a result that came from `source`. */
export const narrowed = (result: Tensor, source: Tensor): Tensor =>
  isHalf(dtypeOf(source)) ? cast(result, dtypeOf(source)) : result;
