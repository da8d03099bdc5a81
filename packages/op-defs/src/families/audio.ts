// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const audioOps: OpTable = {
  AudioSpectrogram: '(input: float32) -> (spectrogram: float32); window_size: int; stride: int; magnitude_squared: bool = false',
  DecodeWav: '(contents: string) -> (audio: float32, sample_rate: int32); desired_channels: int = -1; desired_samples: int = -1',
  EncodeWav: '(audio: float32, sample_rate: int32) -> (contents: string)',
  Mfcc: '(spectrogram: float32, sample_rate: int32) -> (output: float32); upper_frequency_limit: float = 4000; lower_frequency_limit: float = 20; filterbank_channel_count: int = 40; dct_coefficient_count: int = 13',
};
