// Convolutions and their gradients.
import {
  backpropInputDims,
  type ConvolutionRule,
  convolution,
  depthwiseConvolution,
  isChannelsFirst,
  mergeDims,
  type SlidingWindow,
  type WindowAttrs,
  windowOutputDims,
} from '@tensorweave/op-defs';
import { type Dim, invalidArgument } from '@tensorweave/tensor';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';

/** TensorFlow's shape functions refuse a window that overhangs its input, though its kernels give an empty result. */
export function fittingWindow<Window extends SlidingWindow<Dim>>(window: Window): Window {
  for (const { input, taps, dilation, padBefore, padAfter } of window.axes) {
    if (!input || taps === null || padBefore === null || padAfter === null) continue;
    const [extent, padded] = [(taps - 1) * dilation + 1, input + padBefore + padAfter];
    if (extent > padded) throw invalidArgument(`a window of ${extent} does not fit an input of ${padded}`);
  }
  return window;
}

const convolutionShape =
  (rank: number, rule: ConvolutionRule): ShapeFunction<WindowAttrs> =>
  (c) => {
    const geometry = rule(withRank(c.input(0), rank), withRank(c.input(1), rank, 'the filter'), c.attrs);
    return [windowOutputDims(fittingWindow(geometry), geometry.outputChannels)];
  };

export const conv2DShape = convolutionShape(4, convolution);
export const depthwiseShape = convolutionShape(4, depthwiseConvolution);

/** One output, of the shape that an input holds. */
export const shapeFromInput =
  (index: number, rank: number): ShapeFunction<unknown> =>
  (c) => [withRank(c.inputAsShape(index), rank, 'the result')];

export const convolutionShapes: ShapeTable = {
  Conv2D: conv2DShape,
  Conv2DBackpropFilter: shapeFromInput(1, 4),
  DepthwiseConv2dNative: depthwiseShape,
  DepthwiseConv2dNativeBackpropInput: shapeFromInput(0, 4),
  DepthwiseConv2dNativeBackpropFilter: shapeFromInput(1, 4),
  Conv3D: convolutionShape(5, convolution),
  Conv3DBackpropInputV2: shapeFromInput(0, 5),
  Conv3DBackpropFilterV2: shapeFromInput(1, 5),

  Conv2DBackpropInput(c) {
    const channelsFirst = isChannelsFirst(c.attrs);
    const filter = withRank(c.input(1), 4, 'the filter');
    const gradient = withRank(c.input(2), 4, 'out_backprop');
    mergeDims(
      gradient[channelsFirst ? 1 : 3],
      filter[3],
      'the output channels of out_backprop and the filter',
    );
    const sizes = c.inputAsShape(0).dims ?? [null, null, null, null];
    const [batch, ...rest] = backpropInputDims(sizes, filter, gradient, channelsFirst);
    return [[mergeDims(batch, gradient[0], 'the batch sizes of input_sizes and out_backprop'), ...rest]];
  },
};
