// Fourier transforms along the last axis.
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import type { TensorLike } from '../values.js';
import { pad } from './array-layout.js';
import { concat } from './array-slice.js';
import { zeros } from './creation.js';
import { maximum, sub } from './elementwise-binary.js';
import { dimOf, partsOf, upTo } from './support.js';

/** The discrete Fourier transform of complex numbers. */
export function fft(x: TensorLike): Tensor {
  return op('FFT', [x]);
}

/** Undoes `fft`. */
export function ifft(x: TensorLike): Tensor {
  return op('IFFT', [x]);
}

/** `x` with zeros added, if its last axis is shorter than `count`. The ops only cut a longer one. */
function paddedTo(x: Tensor, count: number): Tensor {
  const dim = dimOf(x, -1);
  if (typeof dim === 'number' && dim >= count) return x;
  const missing = typeof dim === 'number' ? count - dim : maximum(sub(count, dim), 0);
  const last = [0, missing];
  const { rank } = x.shape;
  if (rank !== null) return pad(x, [...upTo(rank - 1).map(() => [0, 0]), last]);
  return pad(x, concat([zeros([sub(op('Rank', [x]), 1), 2], 'int32'), [last]]));
}

/**
 * The first `length / 2 + 1` terms of the transform of real numbers; the rest are their conjugates.
 * The input is cut, or filled up with zeros, to that length.
 */
export function rfft(x: TensorLike, length?: number): Tensor {
  const input = convertToTensor(x);
  const Tcomplex = input.dtype === 'float64' ? 'complex128' : 'complex64';
  const padded = typeof length === 'number' ? paddedTo(input, length) : input;
  return op('RFFT', [padded, [length ?? dimOf(input, -1)]], { Tcomplex });
}

/** Undoes `rfft`. By default the length is taken to be even. */
export function irfft(x: TensorLike, length?: number): Tensor {
  const input = convertToTensor(x, 'complex64');
  const terms = dimOf(input, -1);
  const even = (): TensorLike =>
    typeof terms === 'number' ? 2 * terms - 2 : op('Sub', [op('Mul', [terms, 2]), 2]);
  const padded = typeof length === 'number' ? paddedTo(input, Math.floor(length / 2) + 1) : input;
  return op('IRFFT', [padded, [length ?? even()]], { Treal: partsOf(input).Tout });
}
