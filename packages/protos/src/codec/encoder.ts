// Writes the binary format by a message's layout.
import type { Writer } from 'protobufjs/minimal.js';
import { DEFAULT_NESTING_LIMIT } from '../binary.js';
import { DELIMITED, type Field, isDefault, LAYOUT, type Message, type MessageClass } from './layout.js';

/** The writer has a method for each scalar type, and one in the plural for a packed list of each number. */
type WriterMethods = Record<string, (value: unknown) => Writer>;

/** `message` may be a plain object. Map entries are written in key order, so equal messages give equal bytes. */
export function writeMessage(writer: Writer, type: MessageClass, message: Message, depth = 0): Writer {
  if (depth > DEFAULT_NESTING_LIMIT) throw new Error('max depth exceeded');
  for (const field of type[LAYOUT].fields) {
    const value = message[field.name];
    if (value === undefined || value === null) continue;
    if (field.form === 'map') writeMap(writer, field, value as Message, depth);
    else if (field.form === 'list') writeList(writer, field, value as unknown[], depth);
    else if (typeof field.type !== 'string' || field.oneof !== undefined || !isDefault(field.type, value))
      writeValue(writer, field, value, depth);
  }
  if (message.$unknowns) for (const bytes of message.$unknowns) writer.raw(bytes);
  return writer;
}

function writeValue(writer: Writer, { id, type, wireType }: Field, value: unknown, depth: number): void {
  writer.uint32((id << 3) | wireType);
  if (typeof type === 'string') (writer as unknown as WriterMethods)[type](value);
  else writeMessage(writer.fork(), type, value as Message, depth + 1).ldelim();
}

function writeList(writer: Writer, field: Field, items: readonly unknown[], depth: number): void {
  if (field.wireType === DELIMITED) {
    for (const item of items) writeValue(writer, field, item, depth);
  } else if (items.length > 0) {
    writer.uint32((field.id << 3) | DELIMITED);
    (writer as unknown as WriterMethods)[`${field.type}s`](items);
  }
}

/** As in TensorFlow's own files, an entry has its key and its value even when they are defaults. */
function writeMap(writer: Writer, { id, type }: Field, map: Message, depth: number): void {
  const [keyField, valueField] = (type as MessageClass)[LAYOUT].fields;
  for (const key of Object.keys(map).sort()) {
    writer.uint32((id << 3) | DELIMITED).fork();
    writeValue(writer, keyField, key, depth);
    writeValue(writer, valueField, map[key], depth);
    writer.ldelim();
  }
}
