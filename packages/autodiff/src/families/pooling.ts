// Pooling.
import type { GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { shapeOf, zerosLike } from '../support/shapes.js';

export const poolingGradients: GradientTable = {
  AvgPool: ({ dy, inputs: [x], attrs }) => run('AvgPoolGrad', [shapeOf(x), dy], attrs),
  AvgPoolGrad: ({ dy, attrs }) => [null, run('AvgPool', [dy], attrs)],

  MaxPool: ({ dy, inputs: [x], outputs: [y], attrs }) => run('MaxPoolGrad', [x, y, dy], attrs),
  MaxPoolGrad: ({ dy, inputs: [x, y], attrs: { ksize, strides, padding, data_format } }) => [
    () => zerosLike(x),
    () => zerosLike(y),
    () => run('MaxPoolGradGrad', [x, y, dy], { ksize, strides, padding, data_format }),
  ],
  MaxPoolGradGrad: ({ dy, inputs: [x, y], attrs }) => [
    () => zerosLike(x),
    () => zerosLike(y),
    () => run('MaxPoolGrad', [x, y, dy], attrs),
  ],
};
