// Crops of boxes from images.
import type { GradientTable } from '../gradient.js';
import { dtypeOf, run } from '../support/ops.js';
import { shapeOf } from '../support/shapes.js';

export const imageCropGradients: GradientTable = {
  // As in TensorFlow, the boxes get the gradient of bilinear sampling, whatever the method.
  CropAndResize: ({ dy, inputs: [images, boxes, indices], attrs: { method } }) => [
    () =>
      run('CropAndResizeGradImage', [dy, boxes, indices, shapeOf(images)], { T: dtypeOf(images), method }),
    () => run('CropAndResizeGradBoxes', [dy, images, boxes, indices]),
  ],
};
