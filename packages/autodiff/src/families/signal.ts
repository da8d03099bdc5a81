// Complex numbers and Fourier transforms. The adjoint of a transform of n points is n times its inverse.
import type { OpName } from '@tensorweave/op-defs';
import type { DType } from '@tensorweave/tensor';
import {
  div,
  divNoNan,
  equal,
  maximum,
  mod,
  mul,
  neg,
  sub,
  type TensorHandle,
  where,
} from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { broadcasting } from '../support/broadcasting.js';
import { castTo, conj, dtypeOf, run, scalarLike } from '../support/ops.js';
import { dimOf, joinDims, rangeTo, shapeOf, sliceDims } from '../support/shapes.js';

const partDType = (z: TensorHandle): DType => (dtypeOf(z) === 'complex64' ? 'float32' : 'float64');
const real = (z: TensorHandle): TensorHandle => run('Real', [z], { Tout: partDType(z) });
const imag = (z: TensorHandle): TensorHandle => run('Imag', [z], { Tout: partDType(z) });

const complex = (re: TensorHandle, im: TensorHandle = scalarLike(0, re)): TensorHandle =>
  run('Complex', [re, im], { Tout: dtypeOf(re) === 'float32' ? 'complex64' : 'complex128' });

/** The number of points in a transform over the last `rank` axes of `x`, in its dtype. */
const pointsOf = (x: TensorHandle, rank: number): TensorHandle =>
  castTo(run('Prod', [sliceDims(shapeOf(x), -rank), 0]), dtypeOf(x));

/** Adds `counts` zeros at the end of each axis. */
const padEnd = (x: TensorHandle, counts: TensorHandle): TensorHandle =>
  run('Pad', [x, run('Pack', [mul(counts, 0), counts], { axis: 1 })]);

/** Cuts the end off each axis of `gradient`, or adds zeros there, to give it the shape of `x`. */
function cropOrPadLike(gradient: TensorHandle, x: TensorHandle): TensorHandle {
  const shape = shapeOf(x);
  return run('Slice', [padEnd(gradient, maximum(sub(shape, shapeOf(gradient)), 0)), mul(shape, 0), shape]);
}

/** The gradients of the four transforms over the last `rank` axes, under their names. */
function transforms(rank: number, fft: OpName, ifft: OpName, rfft: OpName, irfft: OpName): GradientTable {
  const adjointOfFft = (dy: TensorHandle): TensorHandle => mul(run(ifft, [dy]), pointsOf(dy, rank));

  const table: Record<string, Gradient> = {
    [fft]: ({ dy }) => adjointOfFft(dy),
    [ifft]: ({ dy }) => div(run(fft, [dy]), pointsOf(dy, rank)),

    // This is an FFT with the upper frequencies dropped, of an input that was cropped or padded to `lengths`.
    [rfft]({ dy, inputs: [x, lengths] }) {
      const batch = sliceDims(shapeOf(dy), 0, -rank);
      const spectrum = padEnd(dy, sub(joinDims(batch, lengths), shapeOf(dy)));
      return cropOrPadLike(real(adjointOfFft(spectrum)), x);
    },

    // Each frequency stands for its mirror image too, except those that are their own: 0 and n / 2.
    [irfft]({ dy, inputs: [x, lengths] }) {
      const spectrum = run(rfft, [dy, lengths], { Tcomplex: dtypeOf(x) });
      const isOwnMirror = equal(mod(mul(rangeTo(dimOf(spectrum, -1)), 2), dimOf(dy, -1)), 0);
      const copies = where(isOwnMirror, scalarLike(1, dy), scalarLike(2, dy));
      return cropOrPadLike(mul(spectrum, complex(div(copies, pointsOf(dy, rank)))), x);
    },
  };
  return table;
}

export const signalGradients: GradientTable = {
  Complex: broadcasting(real, imag),
  Real: ({ dy }) => complex(dy),
  Imag: ({ dy }) => complex(scalarLike(0, dy), dy),
  Conj: ({ dy }) => conj(dy),
  ComplexAbs: ({ dy, inputs: [z], outputs: [length] }) => divNoNan(mul(complex(dy), z), complex(length)),
  Angle: ({ dy, inputs: [z] }) => mul(neg(complex(dy)), run('Reciprocal', [complex(imag(z), real(z))])),

  ...transforms(1, 'FFT', 'IFFT', 'RFFT', 'IRFFT'),
  ...transforms(2, 'FFT2D', 'IFFT2D', 'RFFT2D', 'IRFFT2D'),
  ...transforms(3, 'FFT3D', 'IFFT3D', 'RFFT3D', 'IRFFT3D'),
};
