// The ops of TF.js graph models and of TensorFlow's optimized graphs.
import { convolution, paddedDims, type WindowAttrs, windowOutputDims } from '@tensorweave/op-defs';
import { type Dim, type ShapeLike, TensorShape } from '@tensorweave/tensor';
import { broadcastShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { broadcastShapes, withRank } from '../vocabulary.js';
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

/**
 * The product, broadcast with the operands of the fused ops: in a TF.js model, a bias may have any shape.
 * One of unknown rank is taken for a value per channel, as TensorFlow takes it.
 */
function fused<A>(product: ShapeFunction<A>): ShapeFunction<A> {
  return (c) => {
    const isChannelsFirst = (c.attrs as { data_format?: string }).data_format === 'NCHW';
    const operands = c.inputs
      .slice(2)
      .filter(({ rank }) => rank !== null && !(rank === 1 && isChannelsFirst));
    return [operands.reduce(broadcastShapes, TensorShape.from(product(c)[0] as ShapeLike))];
  };
}

export const fusedShapes: ShapeTable = {
  _FusedConv2D: fused(conv2DShape),
  _FusedMatMul: fused(matMulShape),
  FusedDepthwiseConv2dNative: fused(depthwiseShape),
  _FusedDepthwiseConv2dNative: fused(depthwiseShape),
  Prelu: broadcastShape,
  FusedPadConv2D: (c) => [padAndConvolve(c, withRank(c.input(0), 4))],
  FusedResizeAndPadConv2D: (c) => [padAndConvolve(c, resizedDims(c))],
};
