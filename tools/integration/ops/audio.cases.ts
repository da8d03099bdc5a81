import { f32, fed, op, program } from '../../oracle/cases.js';

const decoded = (attrs) =>
  program(`DecodeWav ${JSON.stringify(attrs)}`, (add) =>
    add('DecodeWav', add('EncodeWav', [f32([4, 2], [-1, 1]), 8000]), attrs),
  );

export default [
  op('EncodeWav', [f32([5, 2], [-1.5, 1.5]), 16000]),
  op('EncodeWav', [f32([5, 1]), 0]),
  decoded({}),
  decoded({ desired_channels: 1, desired_samples: 2 }),
  decoded({ desired_channels: 3, desired_samples: 6 }),
  op('DecodeWav', [fed('RIFF', 'string')]),

  op('AudioSpectrogram', [f32([20, 2])], { window_size: 6, stride: 5 }),
  op('AudioSpectrogram', [f32([16, 1])], { window_size: 8, stride: 4, magnitude_squared: true }),
  op('AudioSpectrogram', [f32([3, 1])], { window_size: 8, stride: 4 }),
  op('AudioSpectrogram', [f32([8, 1])], { window_size: 1, stride: 1 }),
  op('Mfcc', [f32([1, 2, 65], [0, 9]), 16000]),
  op('Mfcc', [f32([2, 1, 17], [0, 9]), 8000], { filterbank_channel_count: 5, dct_coefficient_count: 4 }),
  op('Mfcc', [f32([1, 1, 17], [0, 9]), 4000]),
  op('Mfcc', [f32([1, 1, 17], [0, 9]), 8000], { filterbank_channel_count: 5 }),
];
