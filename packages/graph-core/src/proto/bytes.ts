// Small helpers for encoded messages.
import {
  decodeMessage,
  encodeMessage,
  type MessageInit,
  type MessageName,
  type MessageType,
} from '@tensorweave/protos';
import { asBytes, errorAt, invalidArgument } from '@tensorweave/tensor';

/** A message that needs no text parser: binary, decoded, or a plain object with its fields. */
export type BinarySource<T> = Uint8Array | ArrayBufferLike | MessageInit<T>;

/** Decodes a message that is not yet decoded. The result shares no memory with bytes that were passed. */
export function readMessage<T>(type: MessageType<T>, name: MessageName, source: BinarySource<T>): T {
  if (source instanceof type) return source;
  if (!source || typeof source !== 'object' || Array.isArray(source) || source instanceof Promise) {
    throw invalidArgument(`expected a ${name} as bytes, text or a message, got ${String(source)}`);
  }
  const binary = asBytes(source);
  try {
    return decodeMessage(type, binary?.slice() ?? encodeMessage(type, source as MessageInit<T>));
  } catch (cause) {
    const details = binary && looksLikeText(binary) ? '; to import the text format, pass it as a string' : '';
    throw errorAt(`cannot read the ${name}`, cause, { details, fallback: 'INVALID_ARGUMENT' });
  }
}

function looksLikeText(bytes: Uint8Array): boolean {
  return bytes.subarray(0, 64).every((byte) => byte >= 32 || byte === 9 || byte === 10 || byte === 13);
}

/** A string that is equal for equal bytes. */
export function bytesKey(bytes: Uint8Array): string {
  return bytes.join();
}

/** An object for a map field, in which any name is only a name. */
export function emptyMap<Value>(): Record<string, Value> {
  return Object.create(null);
}
