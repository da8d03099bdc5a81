// The binary format: decoding that keeps unknown fields, and encoding with stable bytes.
import type Long from 'long';
import protobuf, { type Reader, type Writer } from 'protobufjs/minimal.js';

/** The fields of a message as a plain object, at any depth: all optional. A message is one too. */
export type MessageInit<T> = T extends Uint8Array | Long | string | number | boolean | null | undefined
  ? T
  : T extends readonly (infer Item)[]
    ? readonly MessageInit<Item>[]
    : string extends keyof T
      ? { readonly [key: string]: MessageInit<T[string & keyof T]> }
      : { readonly [Field in keyof T]?: MessageInit<T[Field]> | null };

/** A message class, such as `GraphDef`. */
export interface MessageType<T> {
  new (): T;
  decode(reader: Reader): NoInfer<T>;
  encode(message: never): Writer;
}

/**
 * Decodes a message, and throws if the bytes are not one. Fields that the schema lacks are kept in
 * `$unknowns` and written back by `encodeMessage`. Fields of type `bytes` are views of the input.
 */
export function decodeMessage<T>(type: MessageType<T>, bytes: Uint8Array): T {
  const reader = wireReader(bytes);
  reader.discardUnknown = false;
  return type.decode(reader);
}

/** protobufjs's reader of the wire format, for bytes that are scanned field by field and not decoded whole. */
export function wireReader(bytes: Uint8Array): Reader {
  // protobufjs reads strings with TextDecoder, which in a browser refuses shared memory.
  const isShared = typeof SharedArrayBuffer !== 'undefined' && bytes.buffer instanceof SharedArrayBuffer;
  return protobuf.Reader.create(isShared ? new Uint8Array(bytes) : bytes);
}

/** Encodes a message. Equal messages give equal bytes. 64-bit fields take a number or `toInt64(bigint)`. */
export function encodeMessage<T>(type: MessageType<T>, message: NoInfer<MessageInit<T>>): Uint8Array {
  return finish(type.encode(message as never));
}

/** A writer's bytes as a plain array that owns its buffer, where protobufjs may give a slice of a pool. */
export function finish(writer: Writer): Uint8Array {
  const bytes = writer.finish();
  return bytes.byteLength === bytes.buffer.byteLength ? new Uint8Array(bytes.buffer) : new Uint8Array(bytes);
}

/** The recursion limit of protoc. */
export const DEFAULT_NESTING_LIMIT = 100;
let currentLimit = DEFAULT_NESTING_LIMIT;

export function nestingLimit(): number {
  return currentLimit;
}

/** Runs `read` with another bound on how deep messages may nest, which is otherwise 100. */
export function withNestingLimit<Result>(limit: number, read: () => Result): Result {
  const previous = currentLimit;
  currentLimit = limit;
  try {
    return read();
  } finally {
    currentLimit = previous;
  }
}
