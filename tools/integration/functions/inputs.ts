// What the cases of op functions share.
import type { DType } from '@tensorweave/tensor';

export const HALVES: DType[] = ['float16', 'bfloat16'];
export const FLOATS: DType[] = ['float32', 'float64', ...HALVES];
/** One dtype of each kind, and every float. */
export const DTYPES: DType[] = [...FLOATS, 'int32', 'uint8', 'complex64', 'bool'];

export const EXTREMES = [
  Number.NEGATIVE_INFINITY,
  -1e30,
  -100,
  -0,
  100,
  1e30,
  Number.POSITIVE_INFINITY,
  Number.NaN,
];
