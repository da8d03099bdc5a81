// The ops of TF.js graph models and of TensorFlow's optimized graphs. What is fused does not change the shape.
import { convolution, paddedDims, type WindowAttrs, windowOutputDims } from '@tensorweave/op-defs';
import type { Dim } from '@tensorweave/tensor';
import { broadcastShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';
import { conv2DShape, depthwiseShape } from './convolution.js';
import { resizedDims } from './image.js';
import { matMulShape } from './matmul.js';

/** The last two inputs are the paddings and the filter. */
function padAndConvolve(c: InferenceContext<WindowAttrs>, image: readonly Dim[]): Dim[] {
  c.input(-2).merge([4, 2]);
  const paddings = c.ints(-2);
  const padded = paddings ? paddedDims(image, paddings) : image.map(() => null);
  const geometry = convolution(padded, withRank(c.input(-1), 4, 'the filter'), c.attrs);
  return windowOutputDims(geometry, geometry.outputChannels);
}

export const fusedShapes: ShapeTable = {
  _FusedConv2D: conv2DShape,
  _FusedMatMul: matMulShape,
  FusedDepthwiseConv2dNative: depthwiseShape,
  _FusedDepthwiseConv2dNative: depthwiseShape,
  Prelu: broadcastShape,
  FusedPadConv2D: (c) => [padAndConvolve(c, withRank(c.input(0), 4))],
  FusedResizeAndPadConv2D: (c) => [padAndConvolve(c, resizedDims(c))],
};
