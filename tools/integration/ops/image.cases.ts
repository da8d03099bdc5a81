import { any, constant, f32, fed, op } from '../../oracle/cases.js';

const image = f32([2, 3, 4, 2]);
const placements = [{}, { align_corners: true }, { half_pixel_centers: true }];
const colors = f32([1, 2, 3, 3], [0, 1]);
const oddColors = fed([
  [
    [2, -1, 0.5],
    [-1, -2, -3],
    [0, 0, 0],
    [0.5, 0.5, 0.2],
  ],
]);
const crops = fed([
  [0.1, 0.2, 0.8, 0.9],
  [0.9, 0.7, 0.2, 0.1],
  [-0.3, 0.1, 1.2, 0.6],
]);
const window = { strides: [1, 1, 2, 1], rates: [1, 2, 1, 1], padding: 'SAME' };
const float = (value: number) => constant(value, 'float32');
const boxes = fed([
  [0, 0, 1, 1],
  [0, 0.1, 1, 1.1],
  [1, 0.9, 0, -0.1],
  [0, 5, 1, 6],
  [0, 5.4, 1, 6.4],
  [2, 2, 2, 2],
]);
const scores = fed([0.9, 0.75, 0.6, 0.95, 0.5, 0.5]);
const limits = [float(0.5), float(0.2)];

export default [
  ...['ResizeBilinear', 'ResizeBicubic', 'ResizeNearestNeighbor'].flatMap((type) => [
    ...placements.flatMap((attrs) => [
      op(type, [image, [5, 3]], attrs),
      op(type, [f32([1, 5, 1, 1]), [1, 3]], attrs),
    ]),
    op(type, [any('uint8', [1, 2, 2, 1], [0, 256]), fed([3, 2], 'int32')]),
    op(type, [f32([0, 2, 2, 1]), [3, 2]]),
    op(type, [image, [0, 2]]),
    op(type, [image, [2, 2]], { align_corners: true, half_pixel_centers: true }),
  ]),
  ...[3, 6].map((width) =>
    op('ResizeBilinear', [fed([[[[1], [Number.POSITIVE_INFINITY], [3]]]]), [1, width]]),
  ),
  op('ResizeArea', [image, [2, 7]]),
  op('ResizeArea', [f32([1, 1, 7, 1]), [2, 3]], { align_corners: true }),
  op('ResizeArea', [image, [2, 2, 2]]),
  ...placements.flatMap((attrs) => [
    op('ResizeBilinearGrad', [f32([2, 5, 3, 2]), image], attrs),
    op('ResizeBicubicGrad', [f32([2, 5, 3, 2]), image], attrs),
    op('ResizeNearestNeighborGrad', [f32([2, 5, 3, 2]), [3, 4]], attrs),
  ]),

  op('CropAndResize', [image, crops, [1, 0, 1], [3, 2]], { extrapolation_value: -7 }),
  op('CropAndResize', [image, crops, [1, 0, 1], [1, 3]]),
  op('CropAndResize', [image, crops, [1, 0, 1], [2, 3]], { method: 'nearest' }),
  op('CropAndResize', [any('uint8', [1, 2, 2, 1]), f32([0, 4]), any('int32', [0]), [2, 2]]),
  op('CropAndResize', [image, crops, [1, 2, 1], [2, 2]]),
  op('CropAndResize', [image, fed([[Number.NaN, 0, 1, 1]]), [0], [2, 2]]),
  ...['bilinear', 'nearest'].map((method) =>
    op('CropAndResizeGradImage', [f32([3, 3, 2, 2]), crops, [1, 0, 1], [2, 3, 4, 2]], {
      T: 'float32',
      method,
    }),
  ),
  // The last bit of a coordinate decides whether the last column is inside the image.
  op('CropAndResize', [f32([1, 8, 8, 1]), fed([[0.6, -0.1, 0.1, 0]]), [0], [1, 3]], {
    extrapolation_value: 9,
  }),
  op('CropAndResizeGradBoxes', [f32([1, 4, 1, 1]), f32([1, 4, 3, 1]), fed([[-0.2, 0.5, 0, 0.7]]), [0]]),
  op('CropAndResizeGradBoxes', [f32([3, 3, 1, 2]), image, crops, [1, 0, 1]]),

  ...[colors, oddColors].flatMap((images) => [
    op('RGBToHSV', [images]),
    op('HSVToRGB', [images]),
    op('AdjustHue', [images, float(-0.7)]),
    op('AdjustSaturation', [images, float(1.5)]),
  ]),
  op('RGBToHSV', [f32([2, 4])]),
  op('AdjustHue', [f32([1, 2, 4]), float(0.1)]),
  op('AdjustContrastv2', [image, float(1.5)]),
  op('AdjustContrastv2', [f32([2, 3]), float(1.5)]),

  op('ExtractImagePatches', [image], { ...window, ksizes: [1, 2, 3, 1] }),
  op('ExtractImagePatches', [any('int64', [1, 3, 3, 1])], {
    ...window,
    ksizes: [1, 2, 2, 1],
    padding: 'VALID',
  }),
  op('ExtractImagePatches', [f32([1, 2, 3, 1])], { ...window, ksizes: [1, 2, 2, 1], padding: 'VALID' }),
  op('Dilation2D', [image, f32([2, 3, 2])], window),
  op('Dilation2D', [any('int32', [1, 3, 3, 1]), any('int32', [2, 2, 1])], { ...window, padding: 'VALID' }),
  op('Dilation2D', [f32([1, 1, 1, 1]), f32([2, 1, 1])], window),
  op('Dilation2D', [image, f32([2, 3, 1])], window),
  ...['Dilation2DBackpropInput', 'Dilation2DBackpropFilter'].flatMap((type) => [
    op(type, [image, f32([2, 3, 2]), f32([2, 3, 2, 2])], window),
    op(type, [f32([1, 3, 2, 1], [1, 1]), f32([2, 2, 1], [0, 0]), f32([1, 3, 1, 1])], window),
  ]),

  op('NonMaxSuppression', [boxes, scores, 5]),
  op('NonMaxSuppressionV2', [boxes, scores, 2, float(0.5)]),
  op('NonMaxSuppressionV2', [boxes, scores, 2, float(1.5)]),
  op('NonMaxSuppressionV3', [boxes, scores, 6, float(0.9), float(0.5)]),
  op('NonMaxSuppressionV3', [f32([0, 4]), f32([0]), 6, ...limits]),
  op('NonMaxSuppressionV3', [boxes, f32([5]), 6, ...limits]),
  op('NonMaxSuppressionV3', [boxes, scores, -1, ...limits]),
  op('NonMaxSuppressionV4', [boxes, scores, 7, ...limits], { pad_to_max_output_size: true }),
  op('NonMaxSuppressionV5', [boxes, scores, 6, ...limits, float(0.5)]),
  op('NonMaxSuppressionV5', [boxes, scores, 6, ...limits, float(0)], { pad_to_max_output_size: true }),
  op('CombinedNonMaxSuppression', [f32([2, 6, 1, 4], [-0.2, 1.2]), f32([2, 6, 3], [0, 1]), 2, 5, ...limits]),
  op('CombinedNonMaxSuppression', [f32([1, 5, 2, 4]), f32([1, 5, 2], [0, 1]), 4, 9, float(0.1), float(0.2)], {
    pad_per_class: true,
    clip_boxes: false,
  }),
  op('CombinedNonMaxSuppression', [f32([1, 5, 2, 4]), f32([1, 5, 3]), 4, 9, ...limits]),
  // Greys, and colours whose largest or smallest channel is not the only one.
  op('RGBToHSV', [
    fed([0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 0.2, 0.2, 1, 1, 1, 0, 0, 0.2, 0.2, 0.7], 'float32', [6, 3]),
  ]),
];
