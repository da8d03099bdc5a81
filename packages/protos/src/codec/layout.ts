// What the decoder and the encoder know of a message. Tables take a tenth of the room of generated code for
// each message, and need no `eval`.
import type Long from 'long';

export type ScalarType =
  | ('bool' | 'int32' | 'uint32' | 'fixed32' | 'float' | 'double')
  | ('int64' | 'uint64' | 'sint64' | 'string' | 'bytes');

export type Message = Record<string, unknown> & { $unknowns?: Uint8Array[] };

export const LAYOUT: unique symbol = /* @__PURE__ */ Symbol('layout');

export interface MessageClass {
  new (properties?: Message): Message;
  readonly [LAYOUT]: Layout;
}

export interface Field {
  readonly id: number;
  readonly name: string;
  /** Of one value. An enum is an `int32`. */
  readonly type: ScalarType | MessageClass;
  readonly wireType: number;
  /** A map is stored as a list of entries, and `type` is theirs: a message with a `key` and a `value`. */
  readonly form: 'single' | 'list' | 'map';
  /** The group that it is in, of which a message has at most one field. */
  readonly oneof: string | undefined;
}

export interface Layout {
  /** In the order of their numbers. */
  readonly fields: readonly Field[];
  readonly byId: readonly (Field | undefined)[];
  /** The lists and maps. */
  readonly collections: readonly Field[];
}

const VARINT = 0;
const FIXED64 = 1;
export const DELIMITED = 2;
const FIXED32 = 5;

export function scalarWireType(type: string): number {
  if (type === 'float' || type === 'fixed32') return FIXED32;
  if (type === 'double' || type === 'fixed64') return FIXED64;
  return type === 'string' || type === 'bytes' ? DELIMITED : VARINT;
}

/** Whether a scalar is its type's default, which is not stored. -0 is not 0. */
export function isDefault(type: ScalarType, value: unknown): boolean {
  if (type === 'float' || type === 'double') return Object.is(value, 0);
  if (typeof value !== 'object') return !value;
  return type === 'bytes' || type === 'string'
    ? (value as Uint8Array).length === 0
    : !(value as Long).low && !(value as Long).high;
}
