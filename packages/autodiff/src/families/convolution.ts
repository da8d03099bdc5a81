// Convolutions. A convolution and its two backprops are each other's gradients.
import type { AttrsLike, OpName } from '@tensorweave/op-defs';
import type { TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { run } from '../support/ops.js';
import { shapeOf } from '../support/shapes.js';

/** The gradients of these three ops, under their names. */
function convolutionTrio(forward: OpName, byInput: OpName, byFilter: OpName): GradientTable {
  const inputGradient = (x: TensorHandle, filter: TensorHandle, dy: TensorHandle, attrs: AttrsLike) => () =>
    run(byInput, [shapeOf(x), filter, dy], attrs);
  const filterGradient = (x: TensorHandle, filter: TensorHandle, dy: TensorHandle, attrs: AttrsLike) => () =>
    run(byFilter, [x, shapeOf(filter), dy], attrs);

  const table: Record<string, Gradient> = {
    [forward]: ({ dy, inputs: [x, filter], attrs }) => [
      inputGradient(x, filter, dy, attrs),
      filterGradient(x, filter, dy, attrs),
    ],
    [byInput]: ({ dy: ddx, inputs: [, filter, dy], attrs: { Tshape, ...attrs } }) => [
      null,
      filterGradient(ddx, filter, dy, attrs),
      () => run(forward, [ddx, filter], attrs),
    ],
    [byFilter]: ({ dy: ddFilter, inputs: [x, , dy], attrs }) => [
      inputGradient(x, ddFilter, dy, attrs),
      null,
      () => run(forward, [x, ddFilter], attrs),
    ],
  };
  return table;
}

export const convolutionGradients: GradientTable = {
  ...convolutionTrio('Conv2D', 'Conv2DBackpropInput', 'Conv2DBackpropFilter'),
  ...convolutionTrio(
    'DepthwiseConv2dNative',
    'DepthwiseConv2dNativeBackpropInput',
    'DepthwiseConv2dNativeBackpropFilter',
  ),
  ...convolutionTrio('Conv3D', 'Conv3DBackpropInputV2', 'Conv3DBackpropFilterV2'),
};
