// Image resizing.

import type { TensorHandle } from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { dimOf } from '../support/shapes.js';

const sizeOfImages = (images: TensorHandle): TensorHandle =>
  run('Pack', [dimOf(images, 1), dimOf(images, 2)]);

export const imageResizeGradients: GradientTable = {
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
