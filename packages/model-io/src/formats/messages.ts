// Decodes protocol buffers from untrusted files, with our errors and within our limits.
import {
  decodeMessage,
  int64ToNumber,
  type MessageType,
  type TensorShapeProto,
  withNestingLimit,
} from '@tensorweave/protos';
import {
  baseDType,
  type DType,
  dtypeFromNumber,
  errorAt,
  isTensorweaveError,
  limits,
} from '@tensorweave/tensor';
import { checkDims, overLimit, unimplemented } from '../errors.js';

/** Runs a parser of the protos package. `failure` opens the message of its error. */
export function parsing<Result>(
  failure: string,
  parse: () => Result,
  code: 'DATA_LOSS' | 'INVALID_ARGUMENT',
): Result {
  try {
    return withNestingLimit(limits.maxNesting, parse);
  } catch (cause) {
    if (!isTensorweaveError(cause) && /max depth exceeded|nested more than|call stack/.test(String(cause))) {
      throw errorAt(failure, overLimit('maxNesting', 'the depth of its messages is too great'));
    }
    throw errorAt(failure, cause, { fallback: code });
  }
}

export function decode<Message>(type: MessageType<Message>, bytes: Uint8Array, what: string): Message {
  return parsing(`${what} is truncated or corrupt`, () => decodeMessage(type, bytes), 'DATA_LOSS');
}

/** The dtype of a stored tensor. */
export function storedDType(number: number): DType {
  const dtype = baseDType(dtypeFromNumber(number));
  if (dtype === 'unknown') throw unimplemented(`there is no dtype with the number ${number}`);
  return dtype;
}

/** The shape of a stored tensor, which is fully known. */
export function storedDims(shape: TensorShapeProto | null | undefined): number[] {
  return checkDims(shape?.dim.map(({ size }) => int64ToNumber(size)) ?? []);
}
