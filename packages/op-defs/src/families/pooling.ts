// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const poolingOps: OpTable = {
  AvgPool: '(value: T) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating',
  AvgPool3D: '(input: T) -> (output: T); ksize: int[] >= 5; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; T: type in floating',
  AvgPool3DGrad: '(orig_input_shape: int32, grad: T) -> (output: T); ksize: int[] >= 5; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; T: type in floating',
  AvgPoolGrad: '(orig_input_shape: int32, grad: T) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating',
  MaxPool: '(input: T) -> (output: T); T: type in floating|int16|int32|int64|int8|qint8|uint16|uint8 = "float32"; ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW|NCHW_VECT_C = "NHWC"',
  MaxPool3D: '(input: T) -> (output: T); ksize: int[] >= 5; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; T: type in bfloat16|float16|float32',
  MaxPool3DGrad: '(orig_input: TInput, orig_output: TInput, grad: T) -> (output: T); ksize: int[] >= 5; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; T: type in bfloat16|float16|float32 = "float32"; TInput: type in bfloat16|float16|float32 = "float32"',
  MaxPool3DGradGrad: '(orig_input: T, orig_output: T, grad: T) -> (output: T); ksize: int[] >= 5; strides: int[] >= 5; padding: string in SAME|VALID; data_format: string in NDHWC|NCDHW = "NDHWC"; T: type in floating|integer',
  MaxPoolGrad: '(orig_input: T, orig_output: T, grad: T) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating|integer = "float32"',
  MaxPoolGradGrad: '(orig_input: T, orig_output: T, grad: T) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating|integer',
  MaxPoolGradGradV2: '(orig_input: T, orig_output: T, grad: T, ksize: int32, strides: int32) -> (output: T); padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating|integer',
  MaxPoolGradGradWithArgmax: '(input: T, grad: T, argmax: Targmax) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID; include_batch_in_index: bool = false; Targmax: type in int32|int64; T: type in floating|integer',
  MaxPoolGradV2: '(orig_input: T, orig_output: T, grad: T, ksize: int32, strides: int32) -> (output: T); padding: string in SAME|VALID; data_format: string in NHWC|NCHW = "NHWC"; T: type in floating|integer = "float32"',
  MaxPoolGradWithArgmax: '(input: T, grad: T, argmax: Targmax) -> (output: T); ksize: int[] >= 4; strides: int[] >= 4; padding: string in SAME|VALID; include_batch_in_index: bool = false; Targmax: type in int32|int64; T: type in floating|integer',
  MaxPoolV2: '(input: T, ksize: int32, strides: int32) -> (output: T); T: type in floating|int16|int32|int64|int8|qint8|uint16|uint8 = "float32"; padding: string in SAME|VALID; data_format: string in NHWC|NCHW|NCHW_VECT_C = "NHWC"',
  MaxPoolWithArgmax: '(input: T) -> (output: T, argmax: Targmax); ksize: int[] >= 4; strides: int[] >= 4; Targmax: type in int32|int64 = "int64"; padding: string in SAME|VALID; include_batch_in_index: bool = false; T: type in floating|integer',
};
