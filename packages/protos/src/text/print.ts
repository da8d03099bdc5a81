// Writes the text format by walking a message's binary form.
import protobuf from 'protobufjs/minimal.js';
import { DELIMITED } from '../codec/layout.js';
import type { MessageName } from '../generated/text-schema.js';
import { fieldsOf, schema, wireTypeOf } from './schema.js';

const NAMED_ESCAPES: Readonly<Record<number, string>> = {
  9: 't',
  10: 'n',
  13: 'r',
  34: '"',
  39: "'",
  92: '\\',
};

/**
 * Converts a message from binary to the text format (`.pbtxt`). Fields that the schema lacks are left out:
 * they have no name, and TensorFlow refuses a text that gives them by number.
 */
export function binaryToText(message: MessageName, bytes: Uint8Array): string {
  const lines: string[] = [];
  printFields(message, bytes, '', lines);
  return lines.join('');
}

function printFields(message: string, bytes: Uint8Array, indent: string, lines: string[]): void {
  const fields = fieldsOf(message);
  const reader = protobuf.Reader.create(bytes);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const field = fields.get(tag >>> 3);
    const wireType = tag & 7;
    if (!field || (wireType !== wireTypeOf(field.type) && !(field.repeated && wireType === DELIMITED))) {
      reader.skipType(wireType, 0, tag >>> 3);
    } else if (schema().messages.has(field.type)) {
      lines.push(`${indent}${field.name} {\n`);
      printFields(field.type, reader.bytes(), `${indent}  `, lines);
      lines.push(`${indent}}\n`);
    } else if (wireType === wireTypeOf(field.type)) {
      lines.push(`${indent}${field.name}: ${readScalar(field.type, reader)}\n`);
    } else {
      const packed = protobuf.Reader.create(reader.bytes());
      while (packed.pos < packed.len)
        lines.push(`${indent}${field.name}: ${readScalar(field.type, packed)}\n`);
    }
  }
}

function readScalar(type: string, reader: protobuf.Reader): string {
  switch (type) {
    case 'string':
    case 'bytes':
      return quote(reader.bytes());
    case 'float':
      return formatReal(shortestFloat32(reader.float()));
    case 'double':
      return formatReal(reader.double());
    case 'bool':
    case 'int32':
    case 'uint32':
    case 'fixed32':
    case 'int64':
    case 'sint64':
    case 'uint64':
    case 'fixed64':
      return String(reader[type]());
    default: {
      const id = reader.int32();
      return schema().enums.get(type)?.get(id)?.name ?? String(id);
    }
  }
}

/** The number with the fewest digits that rounds to this float32. */
function shortestFloat32(value: number): number {
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Object.is(Math.fround(short), value)) return short;
  }
  return value;
}

function formatReal(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  return Object.is(value, -0) ? '-0.0' : String(value);
}

function quote(bytes: Uint8Array): string {
  const ascii = new Uint8Array(bytes.length * 4);
  let length = 0;
  for (const byte of bytes) {
    const named = NAMED_ESCAPES[byte];
    if (!named && byte >= 32 && byte < 127) {
      ascii[length++] = byte;
      continue;
    }
    ascii[length++] = 92;
    if (named) ascii[length++] = named.charCodeAt(0);
    else for (let shift = 6; shift >= 0; shift -= 3) ascii[length++] = 48 + ((byte >> shift) & 7);
  }
  return `"${protobuf.util.utf8.read(ascii, 0, length)}"`;
}
