// The parts of complex numbers, and Fourier transforms over the last one, two or three axes.
import { broadcastDims, realTransformDims, spectrumLength, stridesOf } from '@tensorweave/op-defs';
import { allocate, type DType, invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import { conjugate, magnitude } from '../algorithms/complex.js';
import { planInverseTransform, planRealTransform, planTransform } from '../algorithms/fft.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { deadlineMeter, type Spend } from '../support/deadline.js';
import { unary } from '../support/elementwise.js';
import { broadcastTo, readStrided } from '../support/move.js';
import { intsOf, numbersOf, requireDims, requireMinRank } from '../support/operands.js';
import { fromNumbers, reshaped, zeros } from '../support/results.js';

function realPart(part: (re: number, im: number) => number): Kernel<{ Tout: DType }> {
  return ([z], { Tout }) => {
    const parts = numbersOf(z);
    const out = allocate('float64', z.size);
    for (let i = 0; i < out.length; i++) out[i] = part(parts[2 * i], parts[2 * i + 1]);
    return fromNumbers(Tout, z.dims, out);
  };
}

function storedPart(slot: 0 | 1): Kernel<{ Tout: DType }> {
  return ([z], { Tout }) => {
    const parts = fromNumbers(Tout, [2 * z.size], numbersOf(z));
    return reshaped(readStrided(parts, [z.size], [2], slot), z.dims);
  };
}

/** Transforms complex `data` in place along each of the `count` axes that end before `endAxis`. */
function transformAxes(
  data: Float64Array,
  dims: readonly number[],
  endAxis: number,
  count: number,
  plan: typeof planTransform,
  spend: Spend,
): void {
  const strides = stridesOf(dims);
  for (let axis = endAxis - count; axis < endAxis; axis++) {
    const transform = plan(dims[axis]);
    const line = allocate('complex128', dims[axis]);
    const stride = 2 * strides[axis];
    for (let block = 0; block < data.length; block += dims[axis] * stride) {
      for (let start = block; start < block + stride; start += 2) {
        for (let i = 0, at = start; i < line.length; i += 2, at += stride) {
          line[i] = data[at];
          line[i + 1] = data[at + 1];
        }
        transform(line, spend);
        for (let i = 0, at = start; i < line.length; i += 2, at += stride) {
          data[at] = line[i];
          data[at + 1] = line[i + 1];
        }
      }
    }
  }
}

function workingCopy(z: Tensor): Float64Array {
  const data = allocate('complex128', z.size);
  data.set(numbersOf(z));
  return data;
}

function complexTransform(rank: number, plan: typeof planTransform): Kernel<unknown> {
  return ([z], _, context) => {
    const dims = requireMinRank(z, rank);
    if (z.size === 0) return z;
    const data = workingCopy(z);
    transformAxes(data, dims, dims.length, rank, plan, deadlineMeter(context));
    return fromNumbers(z.dtype, dims, data);
  };
}

function lengthsOf(fftLength: Tensor, rank: number): number[] {
  requireDims(fftLength, [rank], 'fft_length');
  return intsOf(fftLength);
}

/** `x` with its last axes cut down to `lengths`. An empty axis stays empty. */
function cropped(x: Tensor, lengths: readonly number[]): Tensor {
  const batchRank = x.rank - lengths.length;
  const dims = x.dims.map((dim, axis) => {
    if (axis < batchRank || dim === 0) return dim;
    const length = lengths[axis - batchRank];
    if (dim >= length) return length;
    throw invalidArgument(
      `for this fft_length, axis ${axis} must have ${length} elements or more, got ${dim}`,
    );
  });
  return sizeOf(dims) === x.size ? x : readStrided(x, dims, stridesOf(x.dims));
}

function realTransform(rank: number): Kernel<{ Tcomplex: DType }> {
  return ([input, fftLength], { Tcomplex }, context) => {
    const spend = deadlineMeter(context);
    const lengths = lengthsOf(fftLength, rank);
    const dims = realTransformDims(requireMinRank(input, rank), lengths, 'forward');
    const signal = numbersOf(cropped(input, lengths));
    if (signal.length === 0) return zeros(Tcomplex, dims);
    const n = lengths[rank - 1];
    const transform = planRealTransform(n);
    const line = allocate('complex128', spectrumLength(n));
    const data = allocate('complex128', sizeOf(dims));
    for (let from = 0, to = 0; to < data.length; from += n, to += line.length) {
      for (let i = 0; i < n; i++) line[i] = signal[from + i];
      transform(line, spend);
      data.set(line, to);
    }
    transformAxes(data, dims, dims.length - 1, rank - 1, planTransform, spend);
    return fromNumbers(Tcomplex, dims, data);
  };
}

function inverseRealTransform(rank: number): Kernel<{ Treal: DType }> {
  return ([input, fftLength], { Treal }, context) => {
    const spend = deadlineMeter(context);
    const lengths = lengthsOf(fftLength, rank);
    const dims = realTransformDims(requireMinRank(input, rank), lengths, 'inverse');
    const n = lengths[rank - 1];
    const bins = spectrumLength(n);
    const spectrum = cropped(input, lengths.with(-1, bins));
    if (spectrum.size === 0) return zeros(Treal, dims);
    const data = workingCopy(spectrum);
    transformAxes(data, spectrum.dims, dims.length - 1, rank - 1, planInverseTransform, spend);
    const transform = planInverseTransform(n);
    const line = allocate('complex128', n);
    const signal = allocate('float64', sizeOf(dims));
    for (let from = 0, to = 0; to < signal.length; from += 2 * bins, to += n) {
      // The bins that are left out are the conjugates of those that are given.
      for (let k = 0; k < n; k++) {
        const given = from + 2 * Math.min(k, n - k);
        line[2 * k] = data[given];
        line[2 * k + 1] = k === 0 || 2 * k === n ? 0 : k < bins ? data[given + 1] : -data[given + 1];
      }
      transform(line, spend);
      for (let i = 0; i < n; i++) signal[to + i] = line[2 * i];
    }
    return fromNumbers(Treal, dims, signal);
  };
}

export const signalKernels: KernelTable = defineFamily({
  Real: storedPart(0),
  Imag: storedPart(1),
  Angle: realPart((re, im) => Math.atan2(im, re)),
  ComplexAbs: realPart(magnitude),
  Conj: unary({ complex: conjugate }),

  Complex(inputs, { Tout }) {
    const dims = broadcastDims(inputs[0].dims, inputs[1].dims);
    const [re, im] = inputs.map((part) => numbersOf(broadcastTo(part, dims)));
    const parts = allocate('complex128', re.length);
    for (let i = 0; i < re.length; i++) {
      parts[2 * i] = re[i];
      parts[2 * i + 1] = im[i];
    }
    return fromNumbers(Tout, dims, parts);
  },

  FFT: complexTransform(1, planTransform),
  FFT2D: complexTransform(2, planTransform),
  FFT3D: complexTransform(3, planTransform),
  IFFT: complexTransform(1, planInverseTransform),
  IFFT2D: complexTransform(2, planInverseTransform),
  IFFT3D: complexTransform(3, planInverseTransform),
  RFFT: realTransform(1),
  RFFT2D: realTransform(2),
  RFFT3D: realTransform(3),
  IRFFT: inverseRealTransform(1),
  IRFFT2D: inverseRealTransform(2),
  IRFFT3D: inverseRealTransform(3),
});
