// Reads and writes the fields of small messages on protobufjs's reader and writer, with no schema to load.
import { errorAt, invalidArgument } from '@tensorweave/tensor';
import type LongClass from 'long';
import protobuf from '#protobufjs';

/** The class that protobufjs has loaded. Importing `long` would load and bundle a second copy. */
export const longClass = (): typeof LongClass => protobuf.util.Long as typeof LongClass;

export type Reader = protobuf.Reader;
export type Writer = protobuf.Writer;

/** The tag of an integer, bool or enum field. */
export const varint = (field: number): number => field << 3;
/** The tag of a string, bytes or message field. */
export const delimited = (field: number): number => (field << 3) | 2;

/** Calls the handler of each field's tag, and gives back the fields that have none. */
export function readFields(
  bytes: Uint8Array,
  handlers: Readonly<Record<number, (reader: Reader) => unknown>>,
): { unknownFields?: Uint8Array } {
  const reader = protobuf.Reader.create(bytes);
  let unknown: Writer | undefined;
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const tag = reader.tag();
    if (handlers[tag]) handlers[tag](reader);
    else {
      reader.skipType(tag & 7, 0, tag >>> 3);
      unknown ??= protobuf.Writer.create();
      unknown.raw(bytes.subarray(start, reader.pos));
    }
  }
  return unknown ? { unknownFields: new Uint8Array(unknown.finish()) } : {};
}

/** The fields that `write` gives, followed by the unknown ones. */
export function writeFields(
  unknownFields: Uint8Array | undefined,
  write: (writer: Writer) => void,
): Uint8Array {
  const writer = protobuf.Writer.create();
  write(writer);
  if (unknownFields) writer.raw(unknownFields);
  return new Uint8Array(writer.finish());
}

/** Runs a decoder, and reports whatever goes wrong as our own error. */
export function decoding<T>(message: string, bytes: Uint8Array, decode: (bytes: Uint8Array) => T): T {
  if (!ArrayBuffer.isView(bytes))
    throw invalidArgument(`expected the bytes of a ${message}, got ${typeof bytes}`);
  try {
    return decode(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  } catch (cause) {
    throw errorAt(`the bytes are not a ${message}`, cause, { fallback: 'DATA_LOSS' });
  }
}
