// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const fusedOps: OpTable = {
  FusedDepthwiseConv2dNative: '(input: T, filter: T, args: num_args * T) -> (output: T); T: type in floating; num_args: int >= 0; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]; fused_ops: string[] = []; epsilon: float = 0.0001; leakyrelu_alpha: float = 0.2',
  FusedPadConv2D: '(input: T, paddings: int32, filter: T) -> (output: T); T: type in floating; mode: string in REFLECT|SYMMETRIC; strides: int[]; padding: string in SAME|VALID',
  FusedResizeAndPadConv2D: '(input: T, size: int32, paddings: int32, filter: T) -> (output: T); T: type in float16|float32|float64; resize_align_corners: bool = false; mode: string in REFLECT|SYMMETRIC; strides: int[]; padding: string in SAME|VALID',
  Prelu: '(x: T, alpha: T) -> (y: T); T: type in floating = "float32"',
  _FusedConv2D: '(input: T, filter: T, args: TArgs, host_args: num_host_args * float32) -> (output: T); T: type in float16|float32|float64|int8|qint8; TArgs: type[] >= 1; num_args: int >= 0; num_host_args: int >= 0 = 0; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW|NCHW_VECT_C = "NHWC"; filter_format: string in HWIO|OIHW|OIHW_VECT_I = "HWIO"; dilations: int[] = [1,1,1,1]; use_cudnn_on_gpu: bool = true; fused_ops: string[] = []; epsilon: float = 0.0001; leakyrelu_alpha: float = 0.2',
  _FusedDepthwiseConv2dNative: '(input: T, filter: T, args: num_args * T) -> (output: T); T: type in floating; num_args: int >= 0; strides: int[]; padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]; fused_ops: string[] = []; epsilon: float = 0.0001; leakyrelu_alpha: float = 0.2',
  _FusedMatMul: '(a: T, b: T, args: num_args * T) -> (product: T); transpose_a: bool = false; transpose_b: bool = false; T: type in bfloat16|float16|float32; num_args: int >= 0; fused_ops: string[] = []; epsilon: float = 0.0001; leakyrelu_alpha: float = 0.2',
};
