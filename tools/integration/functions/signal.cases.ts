import { hammingWindow, stft } from '@tensorweave/unified-api';
import { any, f32 } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES } from './inputs.js';

const complex = (dims) => any('complex64', dims);
const withLength = (name) => `lambda x, n=None: tf.signal.${name}(x, None if n is None else [n])`;

// biome-ignore format: one case a line
export default [
  ...['fft', 'ifft'].map((name) => twin(name, `tf.signal.${name}`, [[complex([2, 3])], [any('complex128', [4])], [complex([0])], [f32([4])]])),
  twin('rfft', withLength('rfft'), [
    ...DTYPES.map((dtype) => [any(dtype, [4])]),
    ...[null, 2, 5, 8, -1].map((length) => [f32([2, 5]), length]),
    [f32([0, 4])],
    [f32([])],
  ]),
  twin('irfft', withLength('irfft'), [
    ...[null, 2, 4, 5, 9, -1].map((length) => [complex([2, 3]), length]),
    [any('complex128', [3])],
    [complex([0, 3])],
    [f32([3])],
  ]),
  ...['hann', 'hamming'].map((name) =>
    twin(`${name}Window`, `lambda n, periodic=True, dtype='float32': tf.signal.${name}_window(n, periodic, tf.as_dtype(dtype))`, [[1], [2], [6], [7], [6, false], [7, false, 'float64'], [4, true, 'float16'], [4, true, 'int32'], [-1]])),
  twin('frame', 'tf.signal.frame', [
    ...['float32', 'int32', 'bool'].map((dtype) => [any(dtype, [7]), 3, 2]),
    ...[[4, 3], [2, 5], [8, 1], [9, 1]].flatMap(([length, step]) => [false, true].map((padEnd) => [f32([2, 8]), length, step, padEnd])),
    [f32([2, 5, 2]), 4, 2, true, 7, 1],
    [f32([0]), 2, 1, true],
    [f32([4]), 2, 0],
    [f32([]), 2, 1],
  ]),
  twin('stft', 'lambda x, n, step, fft=None, _=None, pad=False: tf.signal.stft(x, n, step, fft, pad_end=pad)', [
    [f32([2, 12]), 4, 2],
    [any('float64', [12]), 5, 3],
    [f32([9]), 4, 3, 6, null, true],
    [f32([9]), 6, 3, 4],
    [f32([3]), 4, 2],
    [any('int32', [8]), 4, 2],
  ]),
  twin('stft', 'lambda x, n, step: tf.signal.stft(x, n, step, window_fn=tf.signal.hamming_window)', [[f32([10]), 4, 3]], (x, n, step) => stft(x, n, step, null, hammingWindow)),
  twin('signal.hannWindow', 'tf.signal.hann_window', [[4]]),
  twin('signal.hammingWindow', 'tf.signal.hamming_window', [[4]]),
  twin('signal.frame', 'tf.signal.frame', [[f32([5]), 2, 2]]),
  twin('signal.stft', 'tf.signal.stft', [[f32([6]), 4, 2]]),
];
