// The parts that the messages share, to and from protobuf: shapes, full types, entries and unknown fields.
import {
  type CppShapeInferenceResult,
  encodeMessage,
  FullTypeDef,
  int64ToBigInt,
  int64ToNumber,
  type MessageInit,
  type TensorShapeProto,
  toInt64,
} from '@tensorweave/protos';
import { dtypeFromNumber, dtypeToNumber, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { FULL_TYPE_IDS, type FullType, type FullTypeId } from './full-type.js';
import type { ShapeAndType } from './handle-data.js';

interface Unknowns {
  readonly $unknowns?: Uint8Array[];
}

/** A message's unknown fields, joined: they are all that a message of any type encodes to if it has no others. */
export function unknownsFromProto({ $unknowns }: Unknowns): { unknownFields?: Uint8Array } {
  return $unknowns ? { unknownFields: encodeMessage(FullTypeDef, { $unknowns }) } : {};
}

export function unknownsToProto({ unknownFields }: { readonly unknownFields?: Uint8Array }): Unknowns {
  return unknownFields ? { $unknowns: [unknownFields] } : {};
}

/** What each decoded shape was read from, since a TensorShape has no place for dim names or unknown fields. */
const shapeSources = /* @__PURE__ */ new WeakMap<TensorShape, TensorShapeProto | null>();

/** An absent shape is a scalar. */
export function shapeFromProto(proto: TensorShapeProto | null = null): TensorShape {
  const shape = new TensorShape(
    proto?.unknownRank ? null : (proto?.dim.map(({ size }) => int64ToNumber(size)) ?? []),
  );
  shapeSources.set(shape, proto);
  return shape;
}

export function shapeToProto(shape: TensorShape): MessageInit<TensorShapeProto> | null {
  const source = shapeSources.get(shape);
  if (source !== undefined) return source;
  return shape.dims ? { dim: shape.dims.map((dim) => ({ size: dim ?? -1 })) } : { unknownRank: true };
}

function typeFromProto(proto: FullTypeDef): FullType {
  const names = Object.keys(FULL_TYPE_IDS) as FullTypeId[];
  const attr = proto.i == null ? proto.s : int64ToBigInt(proto.i);
  return {
    typeId: names.find((name) => FULL_TYPE_IDS[name] === proto.typeId) ?? proto.typeId,
    args: proto.args.map(typeFromProto),
    ...(attr != null && { attr }),
    ...unknownsFromProto(proto),
  };
}

function typeToProto(type: FullType): MessageInit<FullTypeDef> {
  const { typeId, args = [], attr } = type;
  const id = typeof typeId === 'number' ? typeId : FULL_TYPE_IDS[typeId];
  if (typeof id !== 'number')
    throw invalidArgument(`expected a full type id such as 'TFT_ARRAY', got ${typeId}`);
  return {
    typeId: id,
    args: args.map(typeToProto),
    ...(attr !== undefined && (typeof attr === 'string' ? { s: attr } : { i: toInt64(attr) })),
    ...unknownsToProto(type),
  };
}

/** An entry of a `HandleData`. That of a `ResourceHandleProto` is the same, without the full type. */
type EntryProto = CppShapeInferenceResult.HandleShapeAndType;

export function entryFromProto(proto: EntryProto): ShapeAndType {
  const dtype = dtypeFromNumber(proto.dtype);
  return {
    dtype,
    shape: shapeFromProto(proto.shape),
    ...(proto.type && { type: typeFromProto(proto.type) }),
    ...(dtypeToNumber(dtype) !== proto.dtype && { dtypeNumber: proto.dtype }),
    ...unknownsFromProto(proto),
  };
}

export function entryToProto(entry: ShapeAndType): MessageInit<EntryProto> {
  return {
    dtype: dtypeToNumber(entry.dtype) || entry.dtypeNumber,
    shape: shapeToProto(entry.shape),
    type: entry.type && typeToProto(entry.type),
    ...unknownsToProto(entry),
  };
}
