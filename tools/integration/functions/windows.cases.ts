import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { FLOATS } from './inputs.js';

const images = f32([1, 4, 5, 2]);
const filter = f32([2, 2, 2, 2]);
const volumes = f32([1, 3, 3, 3, 1]);

const strided = (python) =>
  `batched(4, lambda x, f, s=1, p="valid", fmt="NHWC", d=1: channels_last(lambda x, fmt: ${python}, x, fmt))`;

/** What follows the filter of a convolution of images. */
const WINDOWS = [
  [],
  [2, 'same'],
  [[1, 1], 1],
  [
    2,
    [
      [0, 0],
      [1, 0],
      [0, 2],
      [0, 0],
    ],
  ],
  [1, 'same', 'NHWC', 2],
  [1, 'valid', 'NHWC', [2, 1]],
  [0],
  [1, 'full'],
  [1, 'same', 'HWC'],
];

// biome-ignore format: one case a line
export default [
  ...[
    ['conv2d', 'tf.nn.conv2d(x, f, s, padding(p), fmt, d)'],
    ['depthwiseConv2d', 'tf.nn.depthwise_conv2d(x, f, [1, *np.broadcast_to(s, 2), 1], padding(p), fmt, np.broadcast_to(d, 2).tolist())'],
  ].map(([name, python]) =>
    twin(name, strided(python), [
      ...WINDOWS.map((window) => [f32([1, 3, 4, 2]), f32([2, 2, 2, 1]), ...window]),
      ...FLOATS.map((dtype) => [any(dtype, [2, 2, 1]), any(dtype, [2, 1, 1, 2])]),
      [f32([1, 2, 3, 3]), filter, 2, 1, 'NCHW'],
      // With no images, TensorFlow leaves the gradient of a depthwise filter uninitialized.
      [f32([0, 3, 3, 2]), constant([1, 2], 'float32', [1, 1, 2, 1])],
      [f32([1, 3, 3, 3]), filter],
    ])),
  twin('conv2d', 'lambda x, f, s, p, fmt, d, _: tf.nn.conv2d(x, f, s, padding(p), fmt, d)', [[images, filter, [2, 3], 0, 'NHWC', 1, 'floor']]),
  twin('separableConv2d', 'batched(4, lambda x, f, g, s=1, p="valid", d=1, fmt="NHWC": channels_last(lambda x, fmt: tf.nn.separable_conv2d(x, f, g, [1, s, s, 1], padding(p), fmt, [d, d]), x, fmt))', [
    [images, filter, f32([1, 1, 4, 1])],
    [f32([3, 3, 2]), filter, f32([1, 1, 4, 1]), 2, 'same'],
    [f32([1, 2, 3, 3]), filter, f32([1, 1, 4, 1]), 1, 'same', 2, 'NCHW'],
    [any('float64', [2, 2, 1]), any('float64', [2, 2, 1, 2]), any('float64', [1, 1, 2, 1])],
    [f32([0, 3, 3, 2]), constant([1, 2], 'float32', [1, 1, 2, 1]), f32([1, 1, 2, 1])],
    [images, filter, f32([1, 1, 3, 1])],
  ]),
  twin('conv1d', 'batched(3, lambda x, f, s=1, p="valid", fmt="NWC", d=1: channels_last(lambda x, fmt: tf.nn.conv1d(x, f, s, padding(p), fmt, d), x, fmt))', [
    ...FLOATS.map((dtype) => [any(dtype, [3, 2]), any(dtype, [2, 2, 1])]),
    [f32([2, 5, 2]), f32([2, 2, 1]), 2, 'same'],
    [f32([1, 2, 5]), f32([2, 2, 1]), 1, 'same', 'NCW', 2],
    [f32([0, 5, 2]), f32([2, 2, 1])],
    [f32([1, 2, 2]), f32([2, 2, 1]), 1, 'same', 'channels_first'],
    [f32([1, 5, 2]), f32([2, 2])],
  ]),
  twin('conv1d', 'lambda x, f, s, p, *_: tf.nn.conv1d(tf.pad(x, [[0, 0], [p, p], [0, 0]]), f, s, "VALID")', [[f32([1, 4, 2]), f32([2, 2, 1]), 2, 2, 'NWC', 1, 'floor']]),
  twin('conv3d', 'batched(5, lambda x, f, s=1, p="valid", fmt="NDHWC", d=1: channels_last(lambda x, fmt: tf.nn.convolution(x, f, s, padding(p), fmt, d), x, fmt))', [
    [volumes, f32([2, 2, 2, 1, 1])],
    [f32([3, 2, 2, 1]), f32([2, 1, 2, 1, 2]), [2, 1, 2], 'same', 'NDHWC', 1],
    [f32([1, 1, 3, 3, 3]), f32([2, 2, 2, 1, 1]), 1, 'valid', 'NCDHW', 2],
    [volumes, f32([2, 2, 2, 1, 1]), 1, 1],
    [volumes, f32([2, 2, 2, 1, 1]), [1, 1]],
  ]),
  twin('conv2dTranspose', 'batched(4, lambda x, f, dims, s=1, p="valid", _=None: tf.nn.conv2d_transpose(x, f, dims if tf.is_tensor(dims) else [len(x), *dims[-3:]], s, padding(p)))', [
    [f32([1, 2, 2, 2]), filter, [1, 3, 3, 2]],
    [f32([2, 2, 2]), f32([2, 2, 1, 2]), [4, 3, 1], 2, 'same', 'floor'],
    [f32([2, 2, 2, 1]), f32([3, 3, 1, 1]), [null, 3, 3, 1], 2, 1],
    [f32([1, 2, 2, 2]), filter, fed([1, 4, 4, 2], 'int32'), 2],
    [f32([0, 2, 2, 2]), filter, [0, 3, 3, 2]],
    [f32([1, 2, 2, 2]), filter, [1, 5, 5, 2]],
  ]),
  ...[['maxPool', 'max_pool2d'], ['avgPool', 'avg_pool2d']].map(([name, python]) =>
    twin(name, `batched(4, lambda x, k, s=None, p="valid", _=None: tf.nn.${python}(x, k, k if s is None else s, padding(p)))`, [
      ...FLOATS.map((dtype) => [any(dtype, [2, 4, 1]), 2]),
      [images, [3, 2], [2, 3], 'same', 'floor'],
      [f32([1, 3, 3, 1]), 2, 2, 1],
      [f32([0, 2, 2, 1]), 2],
      [images, 2, 'same'],
      [images, 0],
      [images, [2, 2, 2]],
    ])),
  ...[['maxPool3d', 'max_pool3d'], ['avgPool3d', 'avg_pool3d']].map(([name, python]) =>
    twin(name, `batched(5, lambda x, k, s=None, p="valid", _=None: tf.nn.${python}(x, k, k if s is None else s, padding(p)))`, [
      [volumes, 2],
      [f32([3, 2, 3, 1]), [2, 1, 2], 2, 'same', 'floor'],
      [volumes, 2, 1, 1],
      [volumes, [2, 2]],
    ])),
];
