// The dims of spectra and of audio.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';

export function nextPowerOfTwo(n: number): number {
  let power = 1;
  while (power < n) power *= 2;
  return power;
}

/** How many bins the spectrum of so many real samples has, leaving out those that mirror others. */
export function spectrumLength<D extends Dim>(samples: D): D {
  return samples ? ((Math.floor(samples / 2) + 1) as D) : samples;
}

/** The dims that a transform from or to real numbers gives, over as many last axes as there are `lengths`. */
export function realTransformDims<D extends Dim>(
  dims: readonly D[],
  lengths: readonly D[],
  direction: 'forward' | 'inverse',
): D[] {
  if (lengths.some((length) => length !== null && length < 0))
    throw invalidArgument(`fft_length must not be negative, got ${formatDims(lengths)}`);
  const last = lengths[lengths.length - 1];
  return dims
    .slice(0, -lengths.length)
    .concat(lengths.with(-1, direction === 'forward' ? spectrumLength(last) : last));
}

/** `[channels, frames, bins]`, from audio of `[samples, channels]`. */
export function spectrogramDims<D extends Dim>(
  [samples, channels]: readonly D[],
  window: number,
  stride: number,
): D[] {
  if (window < 2) throw invalidArgument(`window_size must be 2 or more, got ${window}`);
  if (stride < 1) throw invalidArgument(`stride must be positive, got ${stride}`);
  const frames = samples === null ? null : Math.max(0, Math.floor((samples - window) / stride) + 1);
  return [channels, frames, spectrumLength(nextPowerOfTwo(window))] as D[];
}

/** The dim that an attr of `DecodeWav` asks for; null for -1, which leaves it to the file. */
export function wavDim(desired: number, name: string): Dim {
  if (desired < -1) throw invalidArgument(`${name} must be -1 or more, got ${desired}`);
  return desired === -1 ? null : desired;
}
