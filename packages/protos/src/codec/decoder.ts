// Reads the binary format by a message's layout.
import protobuf from 'protobufjs/minimal.js';
import {
  DELIMITED,
  type Field,
  isDefault,
  LAYOUT,
  type Message,
  type MessageClass,
  type ScalarType,
} from './layout.js';

type PackedReader = `${Exclude<ScalarType, 'string' | 'bytes'>}s`;

/** It may come from another copy of protobufjs. */
const isReader = (source: protobuf.Reader | Uint8Array): source is protobuf.Reader =>
  'skipType' in Object(source);

export class Decoder {
  readonly #reader: protobuf.Reader;
  readonly #maxDepth: number;

  constructor(source: protobuf.Reader | Uint8Array, maxDepth: number) {
    this.#maxDepth = maxDepth;
    this.#reader = isReader(source) ? source : protobuf.Reader.create(source);
  }

  /** Reads `length` bytes, or all that are left. A message that occurs twice is merged, so `earlier` is added to. */
  message(type: MessageClass, length: number | undefined, depth = 0, earlier?: Message): Message {
    if (depth > this.#maxDepth) throw new Error('max depth exceeded');
    const reader = this.#reader;
    const outerEnd = reader.len;
    if (length !== undefined) reader.len = reader.pos + length;
    if (reader.len > outerEnd) throw new RangeError('index out of range');

    const { byId } = type[LAYOUT];
    const message = earlier ?? new type();
    let mayHaveRival = earlier !== undefined;
    while (reader.pos < reader.len) {
      const start = reader.pos;
      const tag = reader.tag();
      const wireType = tag & 7;
      const field = byId[tag >>> 3];
      if (field?.wireType === wireType) {
        this.#readField(message, field, depth);
        if (field.oneof === undefined) continue;
        // This deletes the group's other fields, which is slow, and there is hardly ever one.
        if (mayHaveRival) message[field.oneof] = field.name;
        mayHaveRival = true;
      } else if (field?.form === 'list' && wireType === DELIMITED) {
        reader[`${field.type}s` as PackedReader](message[field.name] as never[]);
      } else {
        // protobufjs bounds the nesting of groups by a limit of its own, so it counts from here.
        reader.skipType(wireType, 0, tag >>> 3);
        if (!reader.discardUnknown) keepUnknown(message, reader.raw(start, reader.pos));
      }
    }
    if (reader.pos !== reader.len) throw new RangeError('index out of range');
    reader.len = outerEnd;
    return message;
  }

  #readField(message: Message, { name, type, form, oneof }: Field, depth: number): void {
    if (form === 'map') {
      this.#readEntry(message[name] as Message, type as MessageClass, depth);
    } else if (form === 'list') {
      const item = this.#value(type, depth);
      const list = message[name] as unknown[];
      // Pushing to an empty array reserves room for 17 items, and most lists in a graph have one.
      if (list.length === 0) message[name] = [item];
      else list.push(item);
    } else if (typeof type !== 'string') {
      message[name] = this.#value(type, depth, (message[name] as Message | null) ?? undefined);
    } else {
      const value = this.#value(type, depth);
      if (oneof === undefined && isDefault(type, value)) delete message[name];
      else message[name] = value;
    }
  }

  /** An entry does not count as a level of nesting. */
  #readEntry(map: Message, entryType: MessageClass, depth: number): void {
    const { key, value } = this.message(entryType, this.#reader.size(), depth);
    if (key === '__proto__') protobuf.util.makeProp(map, key);
    map[key as string] = value ?? new (entryType[LAYOUT].fields[1].type as MessageClass)();
  }

  #value(type: Field['type'], depth: number, earlier?: Message): unknown {
    const reader = this.#reader;
    if (typeof type !== 'string') return this.message(type, reader.size(), depth + 1, earlier);
    return type === 'string' ? reader.stringVerify() : reader[type]();
  }
}

function keepUnknown(message: Message, bytes: Uint8Array): void {
  protobuf.util.makeProp(message, '$unknowns', false);
  message.$unknowns ??= [];
  message.$unknowns.push(bytes);
}
