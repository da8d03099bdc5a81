import { any, constant, Fed, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { HALVES } from './inputs.js';

const pixels = (dims, dtype = 'uint8') => any(dtype, dims, [0, 256]);
const unit = (dims, dtype = 'float32') => any(dtype, dims, [0, 1]);
const greys = Array.from({ length: 256 }, (_, level) => [level, level, level]);

const overlapping = [
  [0, 0, 1, 1],
  [0, 0, 1, 0.9],
  [2, 2, 3, 3],
];

// biome-ignore format: one case a line
export default [
  ...[['Bilinear', 'bilinear'], ['Bicubic', 'bicubic'], ['NearestNeighbor', 'nearest_neighbor']].map(([name, python]) =>
    twin(`image.resize${name}`, `batched(4, lambda x, size, corners=False, half=False: v1.image.resize_${python}(x, size, corners, half_pixel_centers=half))`, [
      [unit([1, 2, 3, 1]), [3, 2]],
      [unit([2, 3, 1]), fed([3, 4], 'int32'), true],
      [unit([2, 3, 1]), [3, 2], false, true],
      [pixels([2, 2, 1]), [3, 3]],
      ...['float64', 'float16'].map((dtype) => [unit([2, 2, 1], dtype), [1, 3]]),
      [unit([0, 2, 2, 1]), [3, 3]],
      [unit([2, 2, 1]), [3, 3], true, true],
      [unit([2, 2, 1]), [0, 3]],
      [unit([2, 2]), [3, 3]],
    ])),
  twin('image.cropAndResize', 'tf.image.crop_and_resize', [
    [unit([2, 3, 3, 1]), fed([[0.1, 0.2, 0.8, 0.9]]), [1], [2, 2]],
    [pixels([1, 3, 3, 1]), [[0, 0, 1.5, 1]], [0], [3, 2], 'nearest', 7],
    [unit([1, 3, 3, 1]), [[0, 0, 1, 1]], [0], [2, 2], 'bicubic'],
  ]),
  twin('image.nonMaxSuppression', 'tf.image.non_max_suppression', [
    [fed([[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]]), fed([0.5, 0.75, -1]), 3],
    [[[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]], [0.5, 0.75, -1], 3, 0.95, 0.25],
    [f32([0, 4]), f32([0]), 3],
    [f32([2, 4]), f32([3]), 3],
  ]),
  twin('image.nonMaxSuppressionWithScore', 'tf.image.non_max_suppression_with_scores', [
    [overlapping, [0.5, 0.75, -1], 3],
    [fed(overlapping), fed([0.5, 0.75, 0.3]), 3, 0.5, 0.01, 0.5],
    [f32([0, 4]), f32([0]), 3],
    [overlapping, [0.5, 0.75, -1], 3, 0.5, 0.25, -0.5],
  ]),
  twin('image.nonMaxSuppressionPadded', 'tf.image.non_max_suppression_padded', [
    [fed(overlapping), [0.5, 0.75, 0.3], 3],
    [overlapping, [0.5, 0.75, 0.3], 3, 0.5, 0.25, true],
    [overlapping, [0.5, 0.75, 0.3], 1, 0.95, 0.4, true],
    [f32([2, 4]), f32([3]), 3],
  ]),
  ...[['flipLeftRight', 'flip_left_right'], ['flipUpDown', 'flip_up_down']].map(([name, python]) =>
    twin(`image.${name}`, `tf.image.${python}`, [[unit([2, 3, 1])], [pixels([2, 2, 2, 2])], [unit([2, 3])]])),
  twin('image.rgbToGrayscale', 'tf.image.rgb_to_grayscale', [
    ...['float32', ...HALVES].map((dtype) => [unit([2, 2, 3], dtype)]),
    ...['uint8', 'uint16', 'int16', 'int32'].map((dtype) => [pixels([8, 3], dtype)]),
    [fed([[127, 127, 127], [-128, -128, -128]], 'int8')],
    [fed([65535, 65535, 65535], 'uint16')],
    [new Fed('every grey', () => constant(greys, 'uint8'))],
    [unit([0, 2, 3])],
    [unit([2, 2, 1])],
    [unit([2, 2, 4])],
    [any('bool', [1, 3])],
  ]),
  twin('image.grayscaleToRGB', 'tf.image.grayscale_to_rgb', [[unit([2, 2, 1])], [pixels([1, 2, 1, 1])], [unit([0, 2, 1])], [unit([2, 2, 3])], [unit([2, 2])]]),
  twin('image.rgbToHSV', 'tf.image.rgb_to_hsv', [[unit([2, 3])], [pixels([2, 3])]]),
  twin('image.hsvToRGB', 'tf.image.hsv_to_rgb', [[unit([2, 3])], [unit([2, 4])]]),
  twin('image.adjustContrast', 'tf.image.adjust_contrast', [
    ...['float32', 'bfloat16'].map((dtype) => [unit([2, 2, 2], dtype), 2]),
    ...['uint8', 'uint16'].map((dtype) => [pixels([2, 3, 2], dtype), 2.5]),
    [fed([[[127], [-128], [3]]], 'int8'), 2],
    [pixels([2, 2, 2, 1]), 0.5],
    [unit([0, 2, 2, 1]), 2],
    [unit([2, 2]), 2],
    [unit([2, 2, 1]), [1, 2]],
  ]),
  twin('image.resizeAntialiased', 'lambda x, size, method="bilinear": tf.image.resize(x, size, method, antialias=True)', [
    ...['bilinear', 'bicubic', 'lanczos3', 'lanczos5', 'gaussian', 'mitchellcubic'].map((method) => [unit([1, 5, 2, 1]), [2, 3], method]),
    [pixels([4, 4, 2]), fed([3, 1], 'int32')],
    [unit([4, 4, 1]), [0, 1]],
    [unit([4, 4, 1]), [2, 2], 'sinc'],
  ]),
  twin('image.transform', `batched(4, lambda x, t, how="nearest", fill="constant", value=0.0, size=None: tf.raw_ops.ImageProjectiveTransformV3(
    images=x, transforms=t, output_shape=size or x.shape[1:3], fill_value=value, interpolation=how.upper(), fill_mode=fill.upper()))`, [
    [unit([2, 3, 3, 1]), [[0, 1, 0, -1, 0, 2, 0, 0]]],
    [pixels([2, 3, 1]), [[1, 0, 0.5, 0, 1, -1, 0, 0]], 'bilinear', 'constant', 9, [3, 4]],
    [unit([2, 3, 1]), [[2, 0, 0.25, 0, 1, -1, 0, 0]], 'bilinear', 'reflect'],
    [unit([2, 3, 1]), [[1, 0, 0]]],
  ]),
];
