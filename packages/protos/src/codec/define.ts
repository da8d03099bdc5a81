// Turns the tables that scripts/generate.js writes into classes and enums, with the types that pbjs declares.
import protobuf from 'protobufjs/minimal.js';
import { nestingLimit } from '../binary.js';
import { Decoder } from './decoder.js';
import { writeMessage } from './encoder.js';
import {
  DELIMITED,
  type Field,
  LAYOUT,
  type Layout,
  type Message,
  type MessageClass,
  scalarWireType,
} from './layout.js';

type Row = readonly [id: number, name: string, type: Field['type'], form?: Field['form'], oneof?: string];

/** `rows` is called on first use, so messages can name each other, and importing them does no work. */
export function defineMessage(name: string, rows: () => readonly Row[], nested?: object): MessageClass {
  let layout: Layout | undefined;
  const type = class {
    [field: string]: unknown;

    constructor(properties?: Message) {
      const { collections } = type[LAYOUT];
      for (let i = 0; i < collections.length; i++)
        this[collections[i].name] = collections[i].form === 'list' ? [] : {};
      if (properties) copyFields(this, properties);
    }

    static get [LAYOUT](): Layout {
      layout ??= layOut(type.prototype, rows());
      return layout;
    }

    static encode(message: Message, writer?: protobuf.Writer): protobuf.Writer {
      return writeMessage(writer ?? protobuf.Writer.create(), type, message);
    }

    static decode(source: protobuf.Reader | Uint8Array, length?: number): Message {
      return new Decoder(source, nestingLimit()).message(type, length);
    }
  };
  return Object.assign(Object.defineProperty(type, 'name', { value: name }), nested);
}

/** The type of a map's entries. */
export function defineEntry(key: Field['type'], value: Field['type']): MessageClass {
  return defineMessage('Entry', () => [
    [1, 'key', key],
    [2, 'value', value],
  ]);
}

/** Numbers by name, with the names by number behind them. */
export function defineEnum(numbers: Readonly<Record<string, number>>): object {
  const names = Object.create(null);
  for (const name in numbers) names[numbers[name]] = name;
  return Object.assign(Object.create(names), numbers);
}

function copyFields(message: Message, properties: Message): void {
  for (const key of Object.keys(properties)) {
    const value = properties[key];
    if (value !== undefined && value !== null && key !== '__proto__') message[key] = value;
  }
}

/** Also gives the prototype each field's default, and for each group a property that names the field that is set. */
function layOut(prototype: Message, rows: readonly Row[]): Layout {
  const fields = rows.map(
    (row): Field => ({
      id: row[0],
      name: row[1],
      type: row[2],
      wireType: typeof row[2] === 'string' ? scalarWireType(row[2]) : DELIMITED,
      form: row[3] ?? 'single',
      oneof: row[4],
    }),
  );
  const byId: Field[] = [];
  for (const field of fields) {
    byId[field.id] = field;
    prototype[field.name] = defaultOf(field);
    if (field.oneof === undefined || Object.hasOwn(prototype, field.oneof)) continue;
    const group = fields.filter(({ oneof }) => oneof === field.oneof).map(({ name }) => name);
    const { oneOfGetter, oneOfSetter } = protobuf.util;
    Object.defineProperty(prototype, field.oneof, { get: oneOfGetter(group), set: oneOfSetter(group) });
  }
  return { fields, byId, collections: fields.filter(({ form }) => form !== 'single') };
}

function defaultOf({ type, form, oneof }: Field): unknown {
  const { util } = protobuf;
  if (form !== 'single') return form === 'list' ? util.emptyArray : util.emptyObject;
  if (typeof type !== 'string' || oneof !== undefined) return null;
  if (type.endsWith('64')) return new util.Long(0, 0, type === 'uint64');
  return type === 'bytes' ? util.newBuffer([]) : type === 'string' ? '' : type === 'bool' ? false : 0;
}
