// Spectra. The two in mixed case are custom operators that TFLite itself brings.
import { type Rules, rule, same } from '../convert/rule.js';
import { numberOptions } from '../file/custom-options.js';

export const SIGNAL: Rules = {
  RFFT2D: same('RFFT2D'),
  AudioSpectrogram: rule(['AudioSpectrogram'], (b, x) => {
    const options = numberOptions(x.operator.customOptions, {
      window_size: undefined,
      stride: undefined,
      magnitude_squared: 0,
    });
    return b.op('AudioSpectrogram', [x.real(0)], {
      ...options,
      magnitude_squared: options.magnitude_squared !== 0,
    });
  }),
  Mfcc: rule(['Mfcc'], (b, x) => {
    const { upper_frequency_limit, lower_frequency_limit, ...counts } = numberOptions(
      x.operator.customOptions,
      {
        upper_frequency_limit: undefined,
        lower_frequency_limit: undefined,
        filterbank_channel_count: undefined,
        dct_coefficient_count: undefined,
      },
    );
    // TFLite reads the limits as integers.
    const band = {
      upper_frequency_limit: Math.trunc(upper_frequency_limit),
      lower_frequency_limit: Math.trunc(lower_frequency_limit),
    };
    return b.op('Mfcc', [x.real(0), x.scalar(1)], { ...band, ...counts });
  }),
};
