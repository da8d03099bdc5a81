// The binary form of the parts that the messages share: shapes, full types and entries.
import { type Dim, dtypeFromNumber, dtypeToNumber, invalidArgument, TensorShape } from '@tensorweave/tensor';

import { FULL_TYPE_IDS, type FullType, type FullTypeId } from './full-type.js';
import type { ShapeAndType } from './handle-data.js';
import { delimited, longClass, readFields, varint, type Writer, writeFields } from './wire.js';

const MAX_TYPE_DEPTH = 100;

/** What each decoded shape was read from, since a TensorShape has no place for dim names or unknown fields. */
const shapeSources = new WeakMap<TensorShape, Uint8Array | null>();

/** Decodes a `TensorShapeProto`; `null` stands for an absent field, which means a scalar. */
export function decodeShape(bytes: Uint8Array | null): TensorShape {
  const dims: Dim[] = [];
  let unknownRank = false;
  readFields(bytes ?? new Uint8Array(0), {
    [delimited(2)]: (reader) => dims.push(decodeDim(reader.bytes())),
    [varint(3)]: (reader) => (unknownRank = reader.bool()),
  });
  const shape = new TensorShape(unknownRank ? null : dims);
  shapeSources.set(shape, bytes && new Uint8Array(bytes));
  return shape;
}

function decodeDim(bytes: Uint8Array): Dim {
  let size = 0;
  readFields(bytes, { [varint(1)]: (reader) => (size = longClass().fromValue(reader.int64()).toNumber()) });
  return size;
}

export function writeShape(writer: Writer, field: number, shape: TensorShape): void {
  const source = shapeSources.get(shape);
  if (source === null) return;
  writer.uint32(delimited(field)).fork();
  if (source) writer.raw(source);
  else if (!shape.dims) writer.uint32(varint(3)).bool(true);
  else {
    for (const dim of shape.dims) {
      writer.uint32(delimited(2)).fork();
      if (dim !== 0) writer.uint32(varint(1)).int64(dim ?? -1);
      writer.ldelim();
    }
  }
  writer.ldelim();
}

function decodeType(bytes: Uint8Array, depth: number): FullType {
  if (depth > MAX_TYPE_DEPTH) throw new RangeError(`a full type is nested more than ${MAX_TYPE_DEPTH} deep`);
  let id = 0;
  let attr: FullType['attr'];
  const args: FullType[] = [];
  const unknown = readFields(bytes, {
    [varint(1)]: (reader) => (id = reader.int32()),
    [delimited(2)]: (reader) => args.push(decodeType(reader.bytes(), depth + 1)),
    [delimited(3)]: (reader) => (attr = reader.stringVerify()),
    [varint(4)]: (reader) => (attr = longClass().fromValue(reader.int64()).toBigInt()),
  });
  const typeId =
    (Object.keys(FULL_TYPE_IDS) as FullTypeId[]).find((name) => FULL_TYPE_IDS[name] === id) ?? id;
  return { typeId, args, ...(attr !== undefined && { attr }), ...unknown };
}

function encodeType({ typeId, args = [], attr, unknownFields }: FullType): Uint8Array {
  const id = typeof typeId === 'number' ? typeId : FULL_TYPE_IDS[typeId];
  if (typeof id !== 'number')
    throw invalidArgument(`expected a full type id such as 'TFT_ARRAY', got ${typeId}`);
  return writeFields(unknownFields, (writer) => {
    if (id) writer.uint32(varint(1)).int32(id);
    for (const arg of args) writer.uint32(delimited(2)).bytes(encodeType(arg));
    if (typeof attr === 'string') writer.uint32(delimited(3)).string(attr);
    else if (attr !== undefined) writer.uint32(varint(4)).int64(longClass().fromBigInt(attr));
  });
}

/** The field numbers of an entry, which differ between `HandleData` and `ResourceHandleProto`. */
export interface EntryFields {
  readonly shape: number;
  readonly dtype: number;
  readonly type?: number;
}

export function decodeEntry(bytes: Uint8Array, fields: EntryFields): ShapeAndType {
  let shape: Uint8Array | null = null;
  let dtypeNumber = 0;
  let type: FullType | undefined;
  const unknown = readFields(bytes, {
    [delimited(fields.shape)]: (reader) => (shape = reader.bytes()),
    [varint(fields.dtype)]: (reader) => (dtypeNumber = reader.int32()),
    ...(fields.type && { [delimited(fields.type)]: (reader) => (type = decodeType(reader.bytes(), 0)) }),
  });
  const dtype = dtypeFromNumber(dtypeNumber);
  return {
    dtype,
    shape: decodeShape(shape),
    ...(type && { type }),
    ...(dtypeToNumber(dtype) !== dtypeNumber && { dtypeNumber }),
    ...unknown,
  };
}

export function encodeEntry(entry: ShapeAndType, fields: EntryFields): Uint8Array {
  const dtypeNumber = dtypeToNumber(entry.dtype) || entry.dtypeNumber;
  return writeFields(entry.unknownFields, (writer) => {
    if (fields.shape < fields.dtype) writeShape(writer, fields.shape, entry.shape);
    if (dtypeNumber) writer.uint32(varint(fields.dtype)).int32(dtypeNumber);
    if (fields.shape > fields.dtype) writeShape(writer, fields.shape, entry.shape);
    if (fields.type && entry.type) writer.uint32(delimited(fields.type)).bytes(encodeType(entry.type));
  });
}
