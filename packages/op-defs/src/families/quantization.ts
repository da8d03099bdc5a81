// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const quantizationOps: OpTable = {
  Dequantize: '(input: T, min_range: float32, max_range: float32) -> (output: dtype); T: type in quantized; mode: string in MIN_COMBINED|MIN_FIRST|SCALED = "MIN_COMBINED"; narrow_range: bool = false; axis: int = -1; dtype: type in bfloat16|float32 = "float32"',
  FakeQuantWithMinMaxArgs: '(inputs: float32) -> (outputs: float32); min: float = -6; max: float = 6; num_bits: int = 8; narrow_range: bool = false',
  FakeQuantWithMinMaxArgsGradient: '(gradients: float32, inputs: float32) -> (backprops: float32); min: float = -6; max: float = 6; num_bits: int = 8; narrow_range: bool = false',
  FakeQuantWithMinMaxVars: '(inputs: float32, min: float32, max: float32) -> (outputs: float32); num_bits: int = 8; narrow_range: bool = false',
  FakeQuantWithMinMaxVarsGradient: '(gradients: float32, inputs: float32, min: float32, max: float32) -> (backprops_wrt_input: float32, backprop_wrt_min: float32, backprop_wrt_max: float32); num_bits: int = 8; narrow_range: bool = false',
  FakeQuantWithMinMaxVarsPerChannel: '(inputs: float32, min: float32, max: float32) -> (outputs: float32); num_bits: int = 8; narrow_range: bool = false',
  FakeQuantWithMinMaxVarsPerChannelGradient: '(gradients: float32, inputs: float32, min: float32, max: float32) -> (backprops_wrt_input: float32, backprop_wrt_min: float32, backprop_wrt_max: float32); num_bits: int = 8; narrow_range: bool = false',
  QuantizeAndDequantizeV2: '(input: T, input_min: T, input_max: T) -> (output: T); signed_input: bool = true; num_bits: int = 8; range_given: bool = false; T: type in floating; round_mode: string in HALF_TO_EVEN|HALF_UP = "HALF_TO_EVEN"; narrow_range: bool = false; axis: int = -1',
  QuantizeAndDequantizeV3: '(input: T, input_min: T, input_max: T, num_bits: int32) -> (output: T); signed_input: bool = true; range_given: bool = true; T: type in floating; narrow_range: bool = false; axis: int = -1',
  QuantizeAndDequantizeV4: '(input: T, input_min: T, input_max: T) -> (output: T); signed_input: bool = true; num_bits: int = 8; range_given: bool = false; T: type in floating; round_mode: string in HALF_TO_EVEN|HALF_UP = "HALF_TO_EVEN"; narrow_range: bool = false; axis: int = -1',
  QuantizeAndDequantizeV4Grad: '(gradients: T, input: T, input_min: T, input_max: T) -> (input_backprop: T, input_min_backprop: T, input_max_backprop: T); T: type in floating; axis: int = -1',
};
