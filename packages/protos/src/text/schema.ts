// The field names and types that the text format needs, unpacked on first use.
import { DELIMITED, scalarWireType } from '../codec/layout.js';
import { TEXT_SCHEMA } from '../generated/text-schema.js';

export interface Field {
  readonly name: string;
  readonly id: number;
  /** A scalar type such as `int64`, or the name of a message or enum. */
  readonly type: string;
  readonly repeated: boolean;
}

/** Items by name and by number. */
export type Index<Item> = ReadonlyMap<string | number, Item>;

export interface Schema {
  readonly messages: ReadonlyMap<string, Index<Field>>;
  readonly enums: ReadonlyMap<string, Index<{ readonly name: string; readonly id: number }>>;
}

interface PackedSchema {
  messages: Record<string, Record<string, [id: number, type: string, repeated?: 1]>>;
  enums: Record<string, Record<string, number>>;
}

function indexAll<Packed, Item extends { name: string; id: number }>(
  types: Record<string, Record<string, Packed>>,
  unpack: (name: string, packed: Packed) => Item,
): Map<string, Index<Item>> {
  return new Map(
    Object.entries(types).map(([type, members]) => {
      const index = new Map<string | number, Item>();
      for (const [name, packed] of Object.entries(members)) {
        const item = unpack(name, packed);
        index.set(name, item).set(item.id, item);
      }
      return [type, index];
    }),
  );
}

let unpacked: Schema | undefined;

export function schema(): Schema {
  if (unpacked) return unpacked;
  const { messages, enums }: PackedSchema = JSON.parse(TEXT_SCHEMA);
  unpacked = {
    messages: indexAll(messages, (name, [id, type, repeated]) => ({ name, id, type, repeated: !!repeated })),
    enums: indexAll(enums, (name, id) => ({ name, id })),
  };
  return unpacked;
}

export function fieldsOf(message: string): Index<Field> {
  const fields = schema().messages.get(message);
  if (!fields) throw new TypeError(`There is no message named ${message}`);
  return fields;
}

export function wireTypeOf(type: string): number {
  return schema().messages.has(type) ? DELIMITED : scalarWireType(type);
}
