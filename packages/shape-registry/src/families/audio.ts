// Audio files, and the features that speech models take.
import { spectrogramDims, wavDim } from '@tensorweave/op-defs';
import type { ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';

export const audioShapes: ShapeTable = {
  DecodeWav(c) {
    withRank(c.input(0), 0, 'contents');
    const { desired_samples, desired_channels } = c.attrs;
    return [[wavDim(desired_samples, 'desired_samples'), wavDim(desired_channels, 'desired_channels')], []];
  },

  EncodeWav(c) {
    withRank(c.input(0), 2, 'audio');
    withRank(c.input(1), 0, 'sample_rate');
    return [[]];
  },

  AudioSpectrogram: (c) => [spectrogramDims(withRank(c.input(0), 2), c.attrs.window_size, c.attrs.stride)],

  Mfcc(c) {
    const [channels, frames] = withRank(c.input(0), 3, 'the spectrogram');
    withRank(c.input(1), 0, 'sample_rate');
    return [[channels, frames, c.attrs.dct_coefficient_count]];
  },
};
