// Where TFLite's kernels override the type that a file of TensorFlow 1 gives a tensor.
import type { TensorInfo } from './tensor-info.js';

const HYBRID = /^(CONV_2D|FULLY_CONNECTED|EMBEDDING_LOOKUP|SVDF)$|(LSTM|RNN)$/;

const retype = (info: TensorInfo, type: Partial<TensorInfo>): TensorInfo => Object.assign(info, type);

/** Changes an operator's tensors in place, since other operators share them. */
export function correctTypes(
  name: string,
  inputs: readonly (TensorInfo | undefined)[],
  outputs: readonly TensorInfo[],
): void {
  if (name === 'TFLite_Detection_PostProcess')
    for (const info of outputs) retype(info, { dtype: 'float32', quantization: [] });
  // Before the schema had int8, the signed weights of a dynamic-range model were declared as uint8.
  if (HYBRID.test(name) && outputs[0]?.dtype === 'float32')
    for (const info of inputs)
      if (info?.dtype === 'uint8' && info.content.length > 0) retype(info, { dtype: 'int8' });
}
