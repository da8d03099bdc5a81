// Reads the JSON form of messages, which TensorFlow.js models use, by writing the same fields in binary.
import protobuf from 'protobufjs/minimal.js';
import { finish, nestingLimit } from './binary.js';
import type { MessageName } from './generated/text-schema.js';
import { writeWord } from './text/parse.js';
import { type Field, fieldsOf, schema, wireTypeOf } from './text/schema.js';

/**
 * Converts a message from parsed JSON to binary. Field names may be in camel or snake case, and those that the
 * schema lacks are skipped. Throws a `SyntaxError` that names a field whose value does not fit.
 */
export function jsonToBinary(message: MessageName, json: unknown): Uint8Array {
  const writer = protobuf.Writer.create();
  writeFields(writer, message, json, 0);
  return finish(writer);
}

function misfit(what: string, value: unknown): SyntaxError {
  const shown =
    typeof value === 'object' ? (Array.isArray(value) ? 'a list' : 'an object') : JSON.stringify(value);
  return new SyntaxError(`expected ${what}, got ${shown?.slice(0, 40)}`);
}

function entriesOf(json: unknown, what: string): [string, unknown][] {
  if (typeof json !== 'object' || json === null || Array.isArray(json)) throw misfit(what, json);
  return Object.entries(json);
}

function writeFields(writer: protobuf.Writer, message: string, json: unknown, depth: number): void {
  if (depth > nestingLimit()) throw new SyntaxError(`messages are nested more than ${nestingLimit()} deep`);
  const fields = fieldsOf(message);
  for (const [name, value] of entriesOf(json, `a ${message}`)) {
    const field =
      fields.get(name) ?? fields.get(name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
    if (!field || value === null) continue;
    for (const item of itemsOf(field, value)) writeValue(writer, field, item, depth);
  }
}

function itemsOf({ name, type, repeated }: Field, json: unknown): readonly unknown[] {
  if (type.startsWith('map<'))
    return entriesOf(json, `an object for "${name}"`).map(([key, value]) => ({ key, value }));
  if (!repeated) return [json];
  if (Array.isArray(json)) return json;
  throw misfit(`a list for "${name}"`, json);
}

function writeValue(writer: protobuf.Writer, { id, name, type }: Field, json: unknown, depth: number): void {
  writer.uint32((id << 3) | wireTypeOf(type));
  if (schema().messages.has(type)) {
    writeFields(writer.fork(), type, json, depth + 1);
    writer.ldelim();
  } else if (type === 'bytes' && Array.isArray(json) && json.every(Number.isInteger)) {
    // Early converters wrote bytes as a list of numbers, where later ones write base64.
    writer.bytes(Uint8Array.from(json));
  } else if ((type === 'bytes' || type === 'string') && typeof json === 'string') {
    writer[type](json);
  } else if (
    type === 'bytes' ||
    type === 'string' ||
    typeof json === 'object' ||
    !writeWord(writer, type, String(json))
  ) {
    throw misfit(`a value of type ${type} for "${name}"`, json);
  }
}
