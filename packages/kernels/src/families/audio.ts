// Audio files, and the features that speech models take.
import { nextPowerOfTwo, spectrogramDims, wavDim } from '@tensorweave/op-defs';
import { allocate, sizeOf, Tensor } from '@tensorweave/tensor';
import { planRealTransform } from '../algorithms/fft.js';
import { planCepstrum } from '../algorithms/mel-cepstrum.js';
import { decodeWav, encodeWav } from '../algorithms/wav.js';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { deadlineMeter } from '../support/deadline.js';
import { requireRank, scalarOf, stringsOf } from '../support/operands.js';
import { scalar } from '../support/results.js';

export const audioKernels: KernelTable = defineFamily({
  DecodeWav([contents], { desired_samples, desired_channels }) {
    requireRank(contents, 0, 'contents');
    const { sampleRate, channels, samples } = decodeWav(stringsOf(contents)[0]);
    const frames = wavDim(desired_samples, 'desired_samples') ?? samples.length / channels;
    const width = wavDim(desired_channels, 'desired_channels') ?? channels;
    // Missing frames are silent, and missing channels repeat the last one.
    const out = allocate('float32', frames * width);
    for (let frame = 0; frame < Math.min(frames, samples.length / channels); frame++) {
      for (let channel = 0; channel < width; channel++)
        out[frame * width + channel] = samples[frame * channels + Math.min(channel, channels - 1)];
    }
    return [new Tensor('float32', [frames, width], out), scalar('int32', sampleRate)];
  },

  EncodeWav([audio, rate]) {
    const [, channels] = requireRank(audio, 2, 'audio');
    const sampleRate = scalarOf(rate, 'sample_rate');
    return new Tensor(
      'string',
      [],
      [encodeWav({ sampleRate, channels, samples: audio.values as Float32Array })],
    );
  },

  AudioSpectrogram([audio], { window_size, stride, magnitude_squared }, context) {
    const dims = spectrogramDims(requireRank(audio, 2), window_size, stride);
    const [channels, frames, bins] = dims;
    const out = allocate('float32', sizeOf(dims));
    if (out.length === 0) return new Tensor('float32', dims, out);
    const samples = audio.values as Float32Array;
    const hann = allocate('float64', window_size).map((_, i) => Math.sin((Math.PI * i) / window_size) ** 2);
    const line = allocate('complex128', bins);
    const spend = deadlineMeter(context);
    const transform = planRealTransform(nextPowerOfTwo(window_size));
    for (let row = 0; row < channels * frames; row++) {
      spend(bins);
      const start = (row % frames) * stride * channels + Math.floor(row / frames);
      line.fill(0);
      for (let i = 0; i < window_size; i++) line[i] = samples[start + i * channels] * hann[i];
      transform(line, spend);
      for (let bin = 0; bin < bins; bin++) {
        const power = line[2 * bin] * line[2 * bin] + line[2 * bin + 1] * line[2 * bin + 1];
        out[row * bins + bin] = magnitude_squared ? power : Math.sqrt(power);
      }
    }
    return new Tensor('float32', dims, out);
  },

  Mfcc([spectrogram, rate], attrs, context) {
    const [channels, frames, bins] = requireRank(spectrogram, 3, 'the spectrogram');
    const coefficients = attrs.dct_coefficient_count;
    const cepstrum = planCepstrum({
      bins,
      sampleRate: scalarOf(rate, 'sample_rate'),
      lowestFrequency: attrs.lower_frequency_limit,
      highestFrequency: attrs.upper_frequency_limit,
      bands: attrs.filterbank_channel_count,
      coefficients,
    });
    const power = spectrogram.values as Float32Array;
    const out = allocate('float32', channels * frames * coefficients);
    for (let row = 0; row < channels * frames; row++) {
      context.checkDeadline();
      cepstrum(power.subarray(row * bins), out.subarray(row * coefficients));
    }
    return new Tensor('float32', [channels, frames, coefficients], out);
  },
});
