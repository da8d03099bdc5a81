// Decodes protocol buffers and text from untrusted files, with our errors and within our limits.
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
  invalidArgument,
  isTensorweaveError,
  limits,
} from '@tensorweave/tensor';
import { hasMagic } from '../bytes.js';
import { dataLoss, overLimit, unimplemented } from '../errors.js';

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

function encodingOf(bytes: Uint8Array): string {
  return hasMagic(bytes, '\xff\xfe') ? 'utf-16le' : hasMagic(bytes, '\xfe\xff') ? 'utf-16be' : 'utf-8';
}

const SAMPLE_BYTES = 1024;

/** Every binary message soon has a field tag that is a control character, which text never has. */
export function isText(bytes: Uint8Array): boolean {
  const isControl = (byte: number): boolean => byte < 9 || (byte > 13 && byte < 32);
  return encodingOf(bytes) !== 'utf-8' || !bytes.subarray(0, SAMPLE_BYTES).some(isControl);
}

/** UTF-8, or UTF-16 if a byte-order mark says so. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    if (!(cause instanceof TypeError)) throw errorAt(name, cause, { fallback: 'RESOURCE_EXHAUSTED' });
    throw invalidArgument(
      `${name} is not a model, or is text that is not valid ${encoding.toUpperCase()}; save it as UTF-8`,
    );
  }
}

/** The dtype of a stored tensor. */
export function storedDType(number: number): DType {
  const dtype = baseDType(dtypeFromNumber(number));
  if (dtype === 'unknown') throw unimplemented(`there is no dtype with the number ${number}`);
  return dtype;
}

const MAX_RANK = 254;

export function checkDims(dims: readonly unknown[]): number[] {
  if (dims.length <= MAX_RANK && dims.every((dim) => Number.isSafeInteger(dim) && (dim as number) >= 0)) {
    return dims as number[];
  }
  throw dataLoss(`${JSON.stringify(dims.slice(0, MAX_RANK))} is not the shape of a tensor`);
}

/** The shape of a stored tensor, which is fully known. */
export function storedDims(shape: TensorShapeProto | null | undefined): number[] {
  return checkDims(shape?.dim.map(({ size }) => int64ToNumber(size)) ?? []);
}
