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
];
