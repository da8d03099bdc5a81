// Spectrograms.
import { checkTensorSize, invalidArgument, type Tensor, tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { convolve } from '../convolve.js';
import { swapAxes, tensordot } from '../operations/numpy.js';
import { type Operand, toDType } from '../operations/promotion.js';
import { dimOf, dimsOf, rankOf, upTo } from '../support.js';
import { EPSILON } from './numeric.js';

function windowOf(window: Operand, length: number, { dtype }: Tensor): Tensor {
  if (typeof window !== 'string') return toDType(window, dtype);
  if (window === 'hann' || window === 'hamming')
    return (window === 'hann' ? tf.hannWindow : tf.hammingWindow)(length, true, dtype);
  throw invalidArgument(`the window "${window}" is not supported`);
}

/** Keras's `stft`, as librosa's: the window is in the middle of a frame of `fftLength`, and frames may be centred on their steps. */
export function stft(
  x: Tensor,
  length: number,
  stride: number,
  fftLength: number,
  window?: Operand,
  isCentred = true,
): Tensor {
  const half = Math.floor(fftLength / 2);
  const signal = isCentred
    ? tf.mirrorPad(
        x,
        upTo(rankOf(x))
          .map(() => [0, 0])
          .with(-1, [half, half]),
        'reflect',
      )
    : x;
  const frames = tf.frame(signal, fftLength, stride);
  if (window === undefined) return tf.rfft(frames, fftLength);
  const before = Math.floor((fftLength - length) / 2);
  return tf.rfft(
    tf.mul(frames, tf.pad(windowOf(window, length, x), [[before, fftLength - length - before]])),
    fftLength,
  );
}

/** HTK's scale. */
const toMel = (hertz: number): number => 1127 * Math.log1p(hertz / 700);

/** Triangular filters that are evenly spaced in mels, as `[frequencies, bands]`. */
function melFilters({ config, dtype }: LayerBuilder, frequencies: number): Tensor {
  const bands = config.integer('num_mel_bins');
  const nyquist = config.number('sampling_rate') / 2;
  const [low, high] = [config.number('min_freq'), config.number('max_freq', nyquist)].map(toMel);
  const heightAt = (frequency: number, band: number): number => {
    const position = ((toMel((nyquist * frequency) / (frequencies - 1)) - low) / (high - low)) * (bands + 1);
    return frequency === 0 ? 0 : Math.max(0, 1 - Math.abs(position - band - 1));
  };
  checkTensorSize(dtype, frequencies * bands);
  return tensor(
    upTo(frequencies).map((frequency) => upTo(bands).map((band) => heightAt(frequency, band))),
    { dtype },
  );
}

/** The floor is `top_db` under the loudest value of the whole batch. */
function decibels({ config }: LayerBuilder, power: Tensor): Tensor {
  const least = config.number('min_power');
  const reference = 10 * Math.log10(Math.max(Math.abs(config.number('ref_power')), least));
  const level = tf.sub(tf.mul(tf.log(tf.maximum(power, least)), 10 / Math.LN10), reference);
  return tf.maximum(level, tf.sub(tf.max(level), config.number('top_db')));
}

const melSpectrogram: LayerClass = (layer) => {
  const { config } = layer;
  const fftLength = config.integer('fft_length');
  const [length, stride] = [config.integer('sequence_length', fftLength), config.integer('sequence_stride')];
  return {
    call({ input }) {
      const spectra = stft(
        castTo(input, layer.dtype),
        length,
        stride,
        fftLength,
        config.get('window') as Operand,
      );
      const power = tf.pow(tf.abs(spectra), config.number('mag_exp'));
      const bands = tensordot(power, melFilters(layer, Math.floor(fftLength / 2) + 1), 1);
      return swapAxes(config.boolean('power_to_db') ? decibels(layer, bands) : bands, -1, -2);
    },
  };
};

const powerOf = (real: Tensor, imaginary: Tensor): Tensor => tf.add(tf.square(real), tf.square(imaginary));
const magnitudeOf = (real: Tensor, imaginary: Tensor): Tensor =>
  tf.sqrt(tf.maximum(powerOf(real, imaginary), EPSILON));

/** Each mode's result, from the parts that it has kernels for. */
const SPECTRA = {
  real: (part) => part,
  imag: (part) => part,
  stft: (real, imaginary) => tf.concat([real, imaginary], -1),
  angle: (real, imaginary) => tf.atan2(imaginary, real),
  magnitude: magnitudeOf,
  log: (real, imaginary) => tf.log(magnitudeOf(real, imaginary)),
  // The frequencies between the first and the last stand for their negatives too.
  psd: (real, imaginary) =>
    tf.mul(
      powerOf(real, imaginary),
      tf.pad(tf.fill([(real.shape.dim(-1) ?? 0) - 2], 2, real.dtype), [[1, 1]], 1),
    ),
} satisfies Record<string, (real: Tensor, imaginary: Tensor) => Tensor>;

/** A Fourier transform by convolutions, whose kernels can be trained. */
const stftSpectrogram: LayerClass = (layer) => {
  const { config } = layer;
  const mode = config.choice('mode', Object.keys(SPECTRA) as (keyof typeof SPECTRA)[], 'log');
  const length = config.integer('frame_length');
  const parts = mode === 'real' || mode === 'imag' ? [mode] : ['real', 'imag'];
  const kernels = parts.map((part) => layer.weight(`${part}_kernel`, [length, 1, null]));
  const window = {
    size: [length],
    strides: [config.integer('frame_step', 0) || Math.floor(length / 2) || 1],
    dilations: [1],
    padding: config.choice('padding', ['valid', 'same'], 'valid'),
  };
  const isChannelsFirst = config.get('data_format') === 'channels_first';
  return {
    call({ input }) {
      const channels = isChannelsFirst ? input : swapAxes(input, 1, 2);
      const signals = tf.reshape(channels, [-1, dimOf(channels, 2), 1]);
      const [real, imaginary] = kernels.map((kernel) => convolve(signals, kernel.read(), window));
      const flat = SPECTRA[mode](real, imaginary);
      const [batch, count] = dimsOf(channels);
      const [, frames, frequencies] = dimsOf(flat);
      const spectra = tf.reshape(flat, [batch, count, frames, frequencies]);
      if (config.boolean('expand_dims'))
        return isChannelsFirst ? spectra : tf.transpose(spectra, [0, 2, 3, 1]);
      const joined = tf.reshape(swapAxes(spectra, 1, 2), [
        batch,
        frames,
        tf.mul(toDType(count, 'int32'), frequencies),
      ]);
      return isChannelsFirst ? swapAxes(joined, 1, 2) : joined;
    },
  };
};

export const AUDIO_LAYERS: LayerTable = { MelSpectrogram: melSpectrogram, STFTSpectrogram: stftSpectrogram };
