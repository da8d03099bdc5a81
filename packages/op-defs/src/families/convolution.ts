// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const convolutionOps: OpTable = {
  Conv2D: '(input: T, filter: T) -> (output: T); T: type in floating|int32; strides: int[]; use_cudnn_on_gpu: bool = true; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
  Conv2DBackpropFilter: '(input: T, filter_sizes: int32, out_backprop: T) -> (output: T); T: type in floating; strides: int[]; use_cudnn_on_gpu: bool = true; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
  Conv2DBackpropInput: '(input_sizes: int32, filter: T, out_backprop: T) -> (output: T); T: type in floating|int32; strides: int[]; use_cudnn_on_gpu: bool = true; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
  Conv3D: '(input: T, filter: T) -> (output: T); T: type in floating; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; dilations: int[] = [1,1,1,1,1]',
  Conv3DBackpropFilterV2: '(input: T, filter_sizes: int32, out_backprop: T) -> (output: T); T: type in floating; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; dilations: int[] = [1,1,1,1,1]',
  Conv3DBackpropInputV2: '(input_sizes: Tshape, filter: T, out_backprop: T) -> (output: T); T: type in floating; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; dilations: int[] = [1,1,1,1,1]; Tshape: type in int32|int64 = "int32"',
  DepthwiseConv2dNative: '(input: T, filter: T) -> (output: T); T: type in floating; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
  DepthwiseConv2dNativeBackpropFilter: '(input: T, filter_sizes: int32, out_backprop: T) -> (output: T); T: type in floating; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
  DepthwiseConv2dNativeBackpropInput: '(input_sizes: int32, filter: T, out_backprop: T) -> (output: T); T: type in floating; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]',
};
