// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const nnTrainingOps: OpTable = {
  BiasAddGrad: '(out_backprop: T) -> (output: T); T: type in floating|integer|complex|quantized; data_format: string in NHWC|NCHW = "NHWC"',
  EluGrad: '(gradients: T, outputs: T) -> (backprops: T); T: type in floating',
  FusedBatchNormGrad: '(y_backprop: T, x: T, scale: T, reserve_space_1: T, reserve_space_2: T) -> (x_backprop: T, scale_backprop: T, offset_backprop: T, reserve_space_3: T, reserve_space_4: T); T: type in float32; epsilon: float = 0.0001; data_format: string in NHWC|NCHW = "NHWC"; is_training: bool = true',
  FusedBatchNormGradV2: '(y_backprop: T, x: T, scale: float32, reserve_space_1: U, reserve_space_2: U) -> (x_backprop: T, scale_backprop: U, offset_backprop: U, reserve_space_3: U, reserve_space_4: U); T: type in bfloat16|float16|float32; U: type in float32; epsilon: float = 0.0001; data_format: string in NHWC|NCHW = "NHWC"; is_training: bool = true',
  FusedBatchNormGradV3: '(y_backprop: T, x: T, scale: float32, reserve_space_1: U, reserve_space_2: U, reserve_space_3: U) -> (x_backprop: T, scale_backprop: U, offset_backprop: U, reserve_space_4: U, reserve_space_5: U); T: type in bfloat16|float16|float32; U: type in float32; epsilon: float = 0.0001; data_format: string in NHWC|NCHW|NDHWC|NCDHW = "NHWC"; is_training: bool = true',
  InTopK: '(predictions: float32, targets: T) -> (precision: bool); k: int; T: type in int32|int64 = "int32"',
  InTopKV2: '(predictions: float32, targets: T, k: T) -> (precision: bool); T: type in int32|int64 = "int32"',
  L2Loss: '(t: T) -> (output: T); T: type in floating',
  LRNGrad: '(input_grads: T, input_image: T, output_image: T) -> (output: T); depth_radius: int = 5; bias: float = 1; alpha: float = 1; beta: float = 0.5; T: type in bfloat16|float16|float32 = "float32"',
  LeakyReluGrad: '(gradients: T, features: T) -> (backprops: T); alpha: float = 0.2; T: type in floating = "float32"',
  Relu6Grad: '(gradients: T, features: T) -> (backprops: T); T: type in floating|integer',
  ReluGrad: '(gradients: T, features: T) -> (backprops: T); T: type in floating|integer',
  SeluGrad: '(gradients: T, outputs: T) -> (backprops: T); T: type in floating',
  SoftmaxCrossEntropyWithLogits: '(features: T, labels: T) -> (loss: T, backprop: T); T: type in floating',
  SoftplusGrad: '(gradients: T, features: T) -> (backprops: T); T: type in floating',
  SoftsignGrad: '(gradients: T, features: T) -> (backprops: T); T: type in floating',
  SparseSoftmaxCrossEntropyWithLogits: '(features: T, labels: Tlabels) -> (loss: T, backprop: T); T: type in floating; Tlabels: type in int32|int64 = "int64"',
};
