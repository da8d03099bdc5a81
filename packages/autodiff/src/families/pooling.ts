// Pooling.
import type { OpName } from '@tensorweave/op-defs';
import type { Gradient, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { shapeOf, zerosLike } from '../support/shapes.js';

/** A max pool's backprop, and the backprop of that, are linear in their third input and each other's adjoint. */
function adjointOf(other: OpName): Gradient {
  return ({ dy, inputs: [x, y, , ...window], attrs: { TInput, explicit_paddings, ...attrs } }) => [
    () => zerosLike(x),
    () => zerosLike(y),
    () => run(other, [x, y, dy, ...window], attrs),
  ];
}

export const poolingGradients: GradientTable = {
  AvgPool: ({ dy, inputs: [x], attrs }) => run('AvgPoolGrad', [shapeOf(x), dy], attrs),
  AvgPoolGrad: ({ dy, attrs }) => [null, run('AvgPool', [dy], attrs)],

  MaxPool: ({ dy, inputs: [x], outputs: [y], attrs }) => run('MaxPoolGrad', [x, y, dy], attrs),
  MaxPoolGrad: adjointOf('MaxPoolGradGrad'),
  MaxPoolGradGrad: adjointOf('MaxPoolGrad'),

  AvgPool3D: ({ dy, inputs: [x], attrs }) => run('AvgPool3DGrad', [shapeOf(x), dy], attrs),
  AvgPool3DGrad: ({ dy, attrs }) => [null, run('AvgPool3D', [dy], attrs)],

  MaxPool3D: ({ dy, inputs: [x], outputs: [y], attrs }) => run('MaxPool3DGrad', [x, y, dy], attrs),
  MaxPool3DGrad: adjointOf('MaxPool3DGradGrad'),
  MaxPool3DGradGrad: adjointOf('MaxPool3DGrad'),

  MaxPoolV2: ({ dy, inputs: [x, sizes, strides], outputs: [y], attrs }) =>
    run('MaxPoolGradV2', [x, y, dy, sizes, strides], attrs),
  MaxPoolGradV2: adjointOf('MaxPoolGradGradV2'),
  MaxPoolGradGradV2: adjointOf('MaxPoolGradV2'),

  MaxPoolWithArgmax: ({ dy, inputs: [x], outputs: [, argmax], attrs }) =>
    run('MaxPoolGradWithArgmax', [x, dy, argmax], attrs),
};
