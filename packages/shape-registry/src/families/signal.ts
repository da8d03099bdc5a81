// The parts of complex numbers, and Fourier transforms.
import { mergeDims, realTransformDims } from '@tensorweave/op-defs';
import type { Dim } from '@tensorweave/tensor';
import { broadcastShape, unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMinRank, withRank } from '../vocabulary.js';

function complexTransform(rank: number): ShapeFunction<unknown> {
  return (c) => [withMinRank(c.input(0), rank)];
}

function realTransform(rank: number, direction: 'forward' | 'inverse'): ShapeFunction<unknown> {
  return (c) => {
    const dims = withMinRank(c.input(0), rank);
    mergeDims(
      withRank(c.input(1), 1, 'fft_length')[0],
      rank,
      'the size of fft_length and the number of axes',
    );
    return [dims && realTransformDims(dims, c.partialInts(1) ?? new Array<Dim>(rank).fill(null), direction)];
  };
}

export const signalShapes: ShapeTable = {
  Real: unchangedShape,
  Imag: unchangedShape,
  Angle: unchangedShape,
  ComplexAbs: unchangedShape,
  Conj: (c) => [c.facts(0)],
  Complex: broadcastShape,

  FFT: complexTransform(1),
  FFT2D: complexTransform(2),
  FFT3D: complexTransform(3),
  IFFT: complexTransform(1),
  IFFT2D: complexTransform(2),
  IFFT3D: complexTransform(3),
  RFFT: realTransform(1, 'forward'),
  RFFT2D: realTransform(2, 'forward'),
  RFFT3D: realTransform(3, 'forward'),
  IRFFT: realTransform(1, 'inverse'),
  IRFFT2D: realTransform(2, 'inverse'),
  IRFFT3D: realTransform(3, 'inverse'),
};
