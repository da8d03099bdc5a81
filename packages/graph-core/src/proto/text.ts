// Messages that may be in the text format. Its parser is imported here alone, so that a binary model loads without it.
import { type MessageName, type TensorProto, textToBinary } from '@tensorweave/protos';
import { errorAt, type Tensor } from '@tensorweave/tensor';
import type { BinarySource } from './bytes.js';
import { decodeTensor } from './tensor.js';

/** A message in any of its forms: binary, text format, decoded, or a plain object with its fields. */
export type MessageSource<T> = BinarySource<T> | string;

export function parseIfText<T>(name: MessageName, source: MessageSource<T>): BinarySource<T> {
  if (typeof source !== 'string' || source === '') return source as BinarySource<T>;
  try {
    return textToBinary(name, source);
  } catch (cause) {
    throw errorAt(`cannot read the ${name}`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

/** Decodes a tensor into memory of its own. One over `limits.maxTensorBytes` is refused. */
export function tensorFromProto(source: MessageSource<TensorProto>): Tensor {
  return decodeTensor(parseIfText<TensorProto>('TensorProto', source));
}
