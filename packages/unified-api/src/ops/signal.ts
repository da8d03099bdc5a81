// Fourier transforms along the last axis.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { dimOf, partsOf } from './support.js';

/** The discrete Fourier transform of complex numbers. */
export function fft(x: TensorLike): Tensor {
  return op('FFT', [x]);
}

/** Undoes `fft`. */
export function ifft(x: TensorLike): Tensor {
  return op('IFFT', [x]);
}

/** The first `length / 2 + 1` terms of the transform of real numbers; the rest are their conjugates. */
export function rfft(x: TensorLike, length?: number): Tensor {
  const input = convertToTensor(x);
  const Tcomplex = input.dtype === 'float64' ? 'complex128' : 'complex64';
  return op('RFFT', [input, [length ?? dimOf(input, -1)]], { Tcomplex });
}

/** Undoes `rfft`. By default the length is taken to be even. */
export function irfft(x: TensorLike, length?: number): Tensor {
  const input = convertToTensor(x, 'complex64');
  const terms = dimOf(input, -1);
  const even = (): TensorLike =>
    typeof terms === 'number' ? 2 * terms - 2 : op('Sub', [op('Mul', [terms, 2]), 2]);
  return op('IRFFT', [input, [length ?? even()]], { Treal: partsOf(input).Tout });
}
