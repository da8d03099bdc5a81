// Changes of dtype, and complex numbers.
import { type DType, isFloating, isInteger, type Tensor } from '@tensorweave/tensor';
import { convertAll, convertToTensor, op, ownDType } from '../execute.js';
import type { TensorLike } from '../values.js';
import { partsOf } from './support.js';

/** Converts each element. A float becomes an integer by dropping its fraction. */
export function cast(x: TensorLike, dtype: DType): Tensor {
  // Plain numbers are read in full precision, so that they are rounded only once.
  const isNumbers =
    ownDType(x) === undefined &&
    [x].flat(Number.POSITIVE_INFINITY as 1).every((item) => typeof item === 'number');
  const input = convertToTensor(x, isNumbers ? 'float64' : undefined);
  return input.dtype === dtype ? input : op('Cast', [input], { DstT: dtype });
}

/** Reads the same bytes as another dtype. */
export function bitcast(x: TensorLike, dtype: DType): Tensor {
  return op('Bitcast', [x], { type: dtype });
}

/** Complex numbers from their real and imaginary parts. */
export function complex(re: TensorLike, im: TensorLike): Tensor {
  const parts = convertAll([re, im]);
  return op('Complex', parts, { Tout: parts[0].dtype === 'float64' ? 'complex128' : 'complex64' });
}

/** Whether `x` is a tensor of real numbers, which the ops on complex ones refuse. */
function isReal(x: TensorLike): boolean {
  const dtype = ownDType(x);
  return dtype !== undefined && (isFloating(dtype) || isInteger(dtype));
}

/** The real parts of numbers. */
export function real(x: TensorLike): Tensor {
  return isReal(x) ? convertToTensor(x) : op('Real', [x], partsOf(x));
}

/** The imaginary parts of numbers. */
export function imag(x: TensorLike): Tensor {
  return isReal(x) ? op('ZerosLike', [x]) : op('Imag', [x], partsOf(x));
}

/** The complex conjugate. */
export function conj(x: TensorLike): Tensor {
  return isReal(x) ? convertToTensor(x) : op('Conj', [x]);
}
