// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const nnOps: OpTable = {
  BatchNormWithGlobalNormalization: '(t: T, m: T, v: T, beta: T, gamma: T) -> (result: T); T: type in floating|integer|complex|quantized; variance_epsilon: float; scale_after_normalization: bool',
  BiasAdd: '(value: T, bias: T) -> (output: T); T: type in floating|integer|complex|quantized; data_format: string in NHWC|NCHW = "NHWC"',
  BiasAddV1: '(value: T, bias: T) -> (output: T); T: type in floating|integer|complex|quantized',
  Elu: '(features: T) -> (activations: T); T: type in floating',
  FusedBatchNorm: '(x: T, scale: T, offset: T, mean: T, variance: T) -> (y: T, batch_mean: T, batch_variance: T, reserve_space_1: T, reserve_space_2: T); T: type in float32; epsilon: float = 0.0001; exponential_avg_factor: float = 1; data_format: string in NHWC|NCHW = "NHWC"; is_training: bool = true',
  FusedBatchNormV2: '(x: T, scale: U, offset: U, mean: U, variance: U) -> (y: T, batch_mean: U, batch_variance: U, reserve_space_1: U, reserve_space_2: U); T: type in bfloat16|float16|float32; U: type in float32; epsilon: float = 0.0001; exponential_avg_factor: float = 1; data_format: string in NHWC|NCHW = "NHWC"; is_training: bool = true',
  FusedBatchNormV3: '(x: T, scale: U, offset: U, mean: U, variance: U) -> (y: T, batch_mean: U, batch_variance: U, reserve_space_1: U, reserve_space_2: U, reserve_space_3: U); T: type in bfloat16|float16|float32; U: type in bfloat16|float32; epsilon: float = 0.0001; exponential_avg_factor: float = 1; data_format: string in NHWC|NCHW|NDHWC|NCDHW = "NHWC"; is_training: bool = true',
  LRN: '(input: T) -> (output: T); depth_radius: int = 5; bias: float = 1; alpha: float = 1; beta: float = 0.5; T: type in bfloat16|float16|float32 = "float32"',
  LeakyRelu: '(features: T) -> (activations: T); alpha: float = 0.2; T: type in floating = "float32"',
  LogSoftmax: '(logits: T) -> (logsoftmax: T); T: type in floating',
  Relu: '(features: T) -> (activations: T); T: type in floating|integer|qint8',
  Relu6: '(features: T) -> (activations: T); T: type in floating|integer',
  Selu: '(features: T) -> (activations: T); T: type in floating',
  Softmax: '(logits: T) -> (softmax: T); T: type in floating',
  Softplus: '(features: T) -> (activations: T); T: type in floating',
  Softsign: '(features: T) -> (activations: T); T: type in floating',
};
