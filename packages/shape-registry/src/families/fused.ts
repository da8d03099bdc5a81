// The ops of TF.js graph models and of TensorFlow's optimized graphs. What is fused does not change the shape.
import { broadcastShape } from '../common.js';
import type { ShapeTable } from '../shape-function.js';
import { conv2DShape, depthwiseShape } from './convolution.js';
import { matMulShape } from './matmul.js';

export const fusedShapes: ShapeTable = {
  _FusedConv2D: conv2DShape,
  _FusedMatMul: matMulShape,
  FusedDepthwiseConv2dNative: depthwiseShape,
  _FusedDepthwiseConv2dNative: depthwiseShape,
  Prelu: broadcastShape,
};
