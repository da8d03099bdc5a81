// Overlapping frames of a signal, the windows that taper them, and the short-time Fourier transform.
import { type DType, isFloating, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, op } from '../execute.js';
import { describe, dtypeOf, type TensorLike } from '../values.js';
import { pad } from './array-layout.js';
import { axisOf, flag } from './checks.js';
import { range } from './creation.js';
import { add, floorDiv, maximum, mul, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { rfft } from './signal.js';
import { argumentError, dimOf, knownRank, upTo } from './support.js';

function checkLength(length: number, name: string): void {
  if (Number.isInteger(length) && length > 0) return;
  throw argumentError(`${name} must be a positive integer, got ${describe(length)}`);
}

function raisedCosine(length: number, periodic: boolean, dtype: DType, mean: number): Tensor {
  checkLength(length, 'the length');
  // As in TensorFlow, a window of odd length is symmetric even when it is asked to be periodic.
  const period = flag(periodic, 'periodic') && length % 2 === 0 ? length : length - 1;
  const at = (i: number): number => mean - (1 - mean) * Math.cos((2 * Math.PI * i) / period);
  const window = convertToTensor(length === 1 ? [1] : upTo(length).map(at), dtype);
  if (isFloating(dtypeOf(window))) return window;
  throw argumentError(`a window's dtype must be floating-point, got ${dtype}`);
}

/** The Hann window. A periodic one is for spectra, and a symmetric one for the design of filters. */
export function hannWindow(length: number, periodic?: boolean, dtype?: DType): Tensor {
  return raisedCosine(length, periodic ?? true, dtype ?? 'float32', 0.5);
}

/** Like `hannWindow`, with ends that stop at 0.08. */
export function hammingWindow(length: number, periodic?: boolean, dtype?: DType): Tensor {
  return raisedCosine(length, periodic ?? true, dtype ?? 'float32', 0.54);
}

/**
 * Puts two axes, `[frames, frameLength]`, in the place of `axis`. A frame starts every `frameStep` samples. One that runs
 * past the end is dropped, or with `padEnd` filled up with `padValue`.
 */
export function frame(
  signal: TensorLike,
  frameLength: number,
  frameStep: number,
  padEnd = false,
  padValue: TensorLike = 0,
  axis = -1,
): Tensor {
  checkLength(frameLength, 'frameLength');
  checkLength(frameStep, 'frameStep');
  const input = convertToTensor(signal);
  const rank = knownRank(input, 'frame');
  const along = axisOf(axis, rank);
  const isPadded = flag(padEnd, 'padEnd');
  const samples = convertToTensor(dimOf(input, along), 'int32');
  const lastStart = sub(samples, isPadded ? 1 : frameLength);
  const frames = maximum(add(floorDiv(lastStart, frameStep), 1), 0);
  const starts = mul(range(0, frames, 1), frameStep);
  const positions = add(op('ExpandDims', [starts, 1]), range(0, frameLength, 1, 'int32'));
  const paddings = upTo(rank).map((i) => [0, i === along ? frameLength - 1 : 0]);
  return op('GatherV2', [isPadded ? pad(input, paddings, padValue) : input, positions, along]);
}

/**
 * The spectra of the windowed frames of the last axis: complex numbers of shape `[..., frames, fftLength / 2 + 1]`.
 * `fftLength` defaults to the least power of two that holds a frame, and the window to a periodic `hannWindow`.
 */
export function stft(
  signal: TensorLike,
  frameLength: number,
  frameStep: number,
  fftLength?: number | null,
  windowFn?: ((length: number) => TensorLike) | null,
  padEnd = false,
): Tensor {
  const frames = frame(signal, frameLength, frameStep, padEnd);
  const dtype = dtypeOf(frames);
  const makeWindow = windowFn ?? ((length) => hannWindow(length, true, dtype));
  if (typeof makeWindow !== 'function')
    throw argumentError(`windowFn must be a function of the length, got ${describe(windowFn)}`);
  const windowed = mul(frames, cast(makeWindow(frameLength), dtype));
  return rfft(windowed, fftLength ?? 2 ** Math.ceil(Math.log2(frameLength)));
}
