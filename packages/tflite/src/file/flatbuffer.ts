// Reads FlatBuffers tables by a layout. The library trusts its input, so each offset and length is checked here first.
import { decodeUtf8 } from '@tensorweave/tensor';
import { ByteBuffer } from 'flatbuffers';
import { corrupt } from '../errors.js';

/** Reads the field at a position, which is undefined if the table leaves the field out. */
export type Field<Value> = (file: FlatBuffer, at: number | undefined, name: string) => Value;

/** A table's fields, in the order of the schema. */
export type Layout = Readonly<Record<string, Field<unknown>>>;

export type Fields<L extends Layout> = { readonly [Name in keyof L]: ReturnType<L[Name]> };

/** A table whose layout depends on another field. If it is left out, so are all its fields. */
export type Union = <L extends Layout>(layout: L) => Fields<L>;

const OFFSET_BYTES = 4;
const VTABLE_HEADER_BYTES = 4;
/** Tables may share a vector, so a small file could hold any number of copies of a long one. */
const READS_PER_BYTE = 4;

export class FlatBuffer extends ByteBuffer {
  #readsLeft = READS_PER_BYTE * this.capacity();

  within(at: number, bytes: number, name: string): number {
    if (at >= 0 && at + bytes <= this.capacity()) return at;
    throw corrupt(`"${name}" takes bytes ${at} to ${at + bytes} of ${this.capacity()}`);
  }

  follow(at: number, name: string): number {
    return this.within(this.__indirect(this.within(at, OFFSET_BYTES, name)), OFFSET_BYTES, name);
  }

  vector(at: number | undefined, itemBytes: number, name: string): { start: number; length: number } {
    if (at === undefined) return { start: 0, length: 0 };
    const length = this.readUint32(this.follow(at, name));
    return { start: this.within(this.__vector(at), length * itemBytes, name), length };
  }

  spend(reads: number): void {
    this.#readsLeft -= reads;
    if (this.#readsLeft < 0) throw corrupt('its tables hold far more than its size allows');
  }
}

function fieldsAt<L extends Layout>(
  file: FlatBuffer,
  at: number | undefined,
  name: string,
  layout: L,
): Fields<L> {
  const table = at === undefined ? undefined : file.follow(at, name);
  if (table !== undefined) {
    const vtable = file.within(table - file.readInt32(table), VTABLE_HEADER_BYTES, name);
    file.within(vtable, file.readUint16(vtable), name);
  }
  const fields = Object.entries(layout).map(([key, read], slot) => {
    const offset = table === undefined ? 0 : file.__offset(table, VTABLE_HEADER_BYTES + 2 * slot);
    return [key, read(file, table !== undefined && offset !== 0 ? table + offset : undefined, key)];
  });
  return Object.fromEntries(fields);
}

export type Scalar<Value> = Field<Value> & { readonly bytes: number };

function scalar<Value>(
  bytes: number,
  read: (file: FlatBuffer, at: number) => Value,
  absent: Value,
): Scalar<Value> {
  const field: Field<Value> = (file, at, name) =>
    at === undefined ? absent : read(file, file.within(at, bytes, name));
  return Object.assign(field, { bytes });
}

export const bool = scalar(1, (file, at) => file.readUint8(at) !== 0, false);
export const uint8 = scalar(1, (file, at) => file.readUint8(at), 0);
export const uint16 = scalar(2, (file, at) => file.readUint16(at), 0);
export const int32 = scalar(4, (file, at) => file.readInt32(at), 0);
export const int64 = scalar(8, (file, at) => Number(file.readInt64(at)), 0);
export const float32 = scalar(4, (file, at) => file.readFloat32(at), 0);

/** Keeps the place of a field that we do not read. */
export const unused: Field<undefined> = () => undefined;

export const withDefault =
  <Value>(field: Field<Value>, absent: Value): Field<Value> =>
  (file, at, name) =>
    at === undefined ? absent : field(file, at, name);

/** A view of the file. */
export const bytes: Field<Uint8Array> = (file, at, name) => {
  const { start, length } = file.vector(at, 1, name);
  return file.bytes().subarray(start, start + length);
};

export const string: Field<string> = (file, at, name) => {
  const text = bytes(file, at, name);
  file.spend(text.length);
  return decodeUtf8(text);
};

export const vectorOf =
  <Value>(item: Field<Value> & { readonly bytes?: number }): Field<Value[]> =>
  (file, at, name) => {
    const size = item.bytes ?? OFFSET_BYTES;
    const { start, length } = file.vector(at, size, name);
    file.spend(length * size);
    return Array.from({ length }, (_, i) => item(file, start + i * size, name));
  };

export const table =
  <L extends Layout>(layout: L): Field<Fields<L>> =>
  (file, at, name) =>
    fieldsAt(file, at, name, layout);

export const union: Field<Union> = (file, at, name) => (layout) => fieldsAt(file, at, name, layout);

export const readRoot = <L extends Layout>(content: Uint8Array, name: string, layout: L): Fields<L> =>
  fieldsAt(new FlatBuffer(content), 0, name, layout);
