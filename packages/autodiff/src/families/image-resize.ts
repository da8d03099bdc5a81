// Image resizing and warping.
import { div, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { castTo, run, scalarLike } from '../support/ops.js';
import { dimOf } from '../support/shapes.js';

const sizeOfImages = (images: TensorHandle): TensorHandle =>
  run('Pack', [dimOf(images, 1), dimOf(images, 2)]);

/** TensorFlow's approximation, which is exact only for moves by whole pixels: the gradient, warped back. */
const ofTransform: Gradient<{ interpolation: string; fill_mode: string }> = ({
  dy,
  inputs: [images, transforms],
  attrs,
}) => {
  const entries = run('PadV2', [
    transforms,
    run('Reshape', [
      [0, 0, 0, 1],
      [2, 2],
    ]),
    scalarLike(1, transforms),
  ]);
  const inverses = run('Reshape', [run('MatrixInverse', [run('Reshape', [entries, [-1, 3, 3]])]), [-1, 9]]);
  const back = div(run('Slice', [inverses, [0, 0], [-1, 8]]), run('Slice', [inverses, [0, 8], [-1, 1]]));
  return run('ImageProjectiveTransformV2', [dy, back, sizeOfImages(images)], attrs);
};

export const imageResizeGradients: GradientTable = {
  ImageProjectiveTransformV2: ofTransform,
  ImageProjectiveTransformV3: ofTransform,

  ScaleAndTranslate({ dy, inputs: [images, , scale, translation], attrs: { T, kernel_type, antialias } }) {
    const inputs = [dy, castTo(images, 'float32'), scale, translation];
    return castTo(run('ScaleAndTranslateGrad', inputs, { kernel_type, antialias }), T);
  },

  ResizeBilinear: ({ dy, inputs: [images], attrs }) => run('ResizeBilinearGrad', [dy, images], attrs),
  ResizeNearestNeighbor: ({ dy, inputs: [images], attrs }) =>
    run('ResizeNearestNeighborGrad', [dy, sizeOfImages(images)], attrs),

  // Resizing is linear, so each of these has the resize itself as its gradient. TensorFlow gives neither one.
  ResizeBilinearGrad: ({ dy, inputs: [resized], attrs }) =>
    run('ResizeBilinear', [dy, sizeOfImages(resized)], attrs),
  ResizeNearestNeighborGrad: ({ dy, inputs: [resized], attrs }) =>
    run('ResizeNearestNeighbor', [dy, sizeOfImages(resized)], attrs),

  ResizeBicubic({ dy, inputs: [images], attrs }) {
    const hasBackprop = attrs.T === 'float32' || attrs.T === 'float64';
    return [hasBackprop ? run('ResizeBicubicGrad', [dy, images], attrs) : null];
  },
};
