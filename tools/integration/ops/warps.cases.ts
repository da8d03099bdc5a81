import { any, constant, f32, fed, op, program } from '../../oracle/cases.js';

const floats = (values) => constant(values, 'float32');
const skew = floats([[1.7, 0.4, -5.2, -0.6, 2.1, -3.3, 0.02, 0.01]]);
const warp = (images, transforms, attrs, size = [5, 6]) =>
  op('ImageProjectiveTransformV3', [images, transforms, size, floats(7.5)], attrs);
const scale = (images, size, factors, attrs = {}) =>
  op('ScaleAndTranslate', [images, size, floats(factors), floats([0.3, -1.2])], attrs);
const FILTERS = [
  'lanczos1',
  'lanczos3',
  'lanczos5',
  'gaussian',
  'box',
  'triangle',
  'keyscubic',
  'mitchellcubic',
];

export default [
  ...['CONSTANT', 'NEAREST', 'REFLECT', 'WRAP'].flatMap((fill_mode) =>
    ['NEAREST', 'BILINEAR'].map((interpolation) =>
      warp(f32([1, 3, 4, 1]), skew, { interpolation, fill_mode }),
    ),
  ),
  ...(['uint8', 'int64', 'float16'] as const).map((dtype) =>
    warp(any(dtype, [1, 4, 4, 1], [0, 99]), skew, { interpolation: 'BILINEAR' }),
  ),
  warp(
    f32([2, 1, 2, 2]),
    floats([
      [1, 0, 0.5, 0, 1, 0, -1, 0],
      [0, 1, 0, 1, 0, 0, 0, 0],
    ]),
    { interpolation: 'BILINEAR', fill_mode: 'WRAP' },
    [2, 2],
  ),
  warp(f32([0, 2, 2, 1]), skew, { interpolation: 'NEAREST' }),
  warp(f32([1, 2, 2, 1]), skew, { interpolation: 'NEAREST' }, [0, 2]),
  warp(f32([1, 2, 2, 1]), f32([2, 8]), { interpolation: 'NEAREST' }),
  op('ImageProjectiveTransformV2', [f32([1, 3, 4, 1]), skew, [4, 5]], { interpolation: 'BILINEAR' }),
  ...FILTERS.map((kernel_type) => scale(f32([1, 7, 3, 1]), [3, 5], [0.4, 1.7], { kernel_type })),
  scale(f32([2, 6, 4, 2]), [3, 2], [0.5, 0.5], { antialias: false }),
  scale(any('uint8', [1, 4, 4, 1]), [2, 2], [0.5, 0.5]),
  scale(f32([0, 4, 4, 1]), [2, 2], [0.5, 0.5]),
  scale(f32([1, 4, 4, 1]), [0, 2], [0.5, 0.5]),
  scale(f32([1, 4, 4, 1]), [2, 2], [0, 0.5]),
  scale(f32([1, 4, 4, 1]), [2, 2], [1, 1], { kernel_type: 'sinc' }),
  op('ScaleAndTranslateGrad', [f32([1, 2, 3, 2]), f32([1, 4, 2, 2]), floats([0.5, 1.5]), floats([0, 0])]),
  // Where sizes are unknown, TensorFlow infers a rank of 4.
  ...['SAME', 'VALID'].map((padding) =>
    program(`ExtractVolumePatches, ${padding}`, (add) =>
      add('ExtractVolumePatches', add('Reshape', [f32([36]), [1, 3, 2, 3, 2]]), {
        ksizes: [1, 2, 1, 2, 1],
        strides: [1, 2, 1, 1, 1],
        padding,
      }),
    ),
  ),
  op('ExtractVolumePatches', [f32([1, 3, 2, 3])], {
    ksizes: [1, 2, 1, 2, 1],
    strides: [1, 1, 1, 1, 1],
    padding: 'SAME',
  }),
  op('NonMaxSuppressionWithOverlaps', [f32([6, 6], [0, 1]), f32([6]), 4, floats(0.6), floats(-2)]),
  op('NonMaxSuppressionWithOverlaps', [
    fed([1, 0.5, 0.5, 1], 'float32', [2, 2]),
    f32([2]),
    4,
    floats(0.5),
    floats(-9),
  ]),
  op('NonMaxSuppressionWithOverlaps', [f32([2, 3]), f32([2]), 4, floats(0.6), floats(0)]),
];
