// Attr values to and from AttrValue messages.
import {
  type AttrDef,
  type AttrKind,
  type AttrScalar,
  type Attrs,
  type AttrValue,
  type FunctionRef,
  stringAttrFromBytes,
  stringAttrToBytes,
} from '@tensorweave/op-defs';
import {
  type AttrValue as AttrProto,
  type Int64,
  int64ToBigInt,
  int64ToNumber,
  type MessageInit,
  type NameAttrList,
  toInt64,
} from '@tensorweave/protos';
import {
  dtypeFromNumber,
  dtypeToNumber,
  errorAt,
  type GraphDType,
  invalidArgument,
  isGraphDType,
  isTensor,
  type ShapeLike,
  type Tensor,
  TensorShape,
} from '@tensorweave/tensor';
import { isFunctionRef } from '../mentioned-names.js';
import { emptyMap } from './bytes.js';
import { shapeFromProto, shapeToProto } from './shape.js';
import { lazyTensorFromProto, tensorToProto } from './tensor.js';

export type AttrProtos = Readonly<Record<string, AttrProto>>;

export function intFromProto(value: Int64): number | bigint {
  const rounded = int64ToNumber(value);
  return Number.isSafeInteger(rounded) ? rounded : int64ToBigInt(value);
}

function functionFromProto({ name, attr }: NameAttrList): FunctionRef {
  return { name, attrs: Object.fromEntries(Object.keys(attr).map((key) => [key, attrFromProto(attr[key])])) };
}

/** A message with no value is how the oldest files write an empty list. */
export function attrFromProto(proto: AttrProto): AttrValue {
  if (proto.type != null) return dtypeFromNumber(proto.type);
  if (proto.i != null) return intFromProto(proto.i);
  if (proto.s != null) return stringAttrFromBytes(proto.s);
  if (proto.b != null) return proto.b;
  if (proto.f != null) return proto.f;
  if (proto.shape) return shapeFromProto(proto.shape);
  if (proto.tensor) return lazyTensorFromProto(proto.tensor);
  if (proto.func) return functionFromProto(proto.func);
  if (proto.placeholder != null)
    throw invalidArgument(`no function attr gives a value for $${proto.placeholder}`);
  const { list } = proto;
  if (!list) return [];
  if (list.type.length) return list.type.map(dtypeFromNumber);
  if (list.i.length) return list.i.map(intFromProto);
  if (list.s.length) return list.s.map(stringAttrFromBytes);
  if (list.b.length) return [...list.b];
  if (list.f.length) return [...list.f];
  if (list.shape.length) return list.shape.map(shapeFromProto);
  return list.tensor.length ? list.tensor.map(lazyTensorFromProto) : list.func.map(functionFromProto);
}

/** Whether the plain value says all that the message does, so that the message need not be kept. */
export function isPlainAttr(proto: AttrProto): boolean {
  if (proto.$unknowns) return false;
  if (proto.type != null) return dtypeFromNumber(proto.type) !== 'unknown';
  return proto.i != null || proto.b != null;
}

/** For each kind: its field in an AttrValue, and what goes there. */
const WRITERS: Readonly<Record<AttrKind, readonly [field: string, write: (value: AttrScalar) => unknown]>> = {
  string: ['s', (value) => stringAttrToBytes(value as string)],
  int: ['i', (value) => toInt64(value as number | bigint)],
  float: ['f', (value) => value],
  bool: ['b', (value) => value],
  type: ['type', (value) => dtypeToNumber(value as GraphDType)],
  shape: ['shape', (value) => shapeToProto(value as ShapeLike)],
  tensor: ['tensor', (value) => tensorToProto(value as Tensor)],
  func: [
    'func',
    (value) => ({ name: (value as FunctionRef).name, attr: attrsToProto((value as FunctionRef).attrs) }),
  ],
};

/** The kind of an attr that nothing declares, judged by its items. */
function guessKind(name: string, items: readonly unknown[]): AttrKind {
  if (items.every((item) => typeof item === 'bigint' || Number.isInteger(item))) return 'int';
  if (items.every((item) => typeof item === 'number')) return 'float';
  if (items.every((item) => typeof item === 'boolean')) return 'bool';
  if (items.every(isGraphDType) && (name[0] !== '_' || name.endsWith('types'))) return 'type';
  if (items.every((item) => typeof item === 'string')) return 'string';
  if (items.every((item) => item instanceof TensorShape || item === null || Array.isArray(item)))
    return 'shape';
  if (items.every(isTensor)) return 'tensor';
  if (items.every(isFunctionRef)) return 'func';
  throw invalidArgument(`an attr cannot hold ${items.map(String).join(', ')}`);
}

function attrToProto(name: string, value: AttrValue, def?: AttrDef): MessageInit<AttrProto> {
  try {
    const [field, write] = WRITERS[def?.kind ?? guessKind(name, Array.isArray(value) ? value : [value])];
    return Array.isArray(value)
      ? { list: { [field]: value.map(write) } }
      : { [field]: write(value as AttrScalar) };
  } catch (cause) {
    throw errorAt(`attr "${name}"`, cause);
  }
}

/** Encodes attrs, except those in `encoded`, which are taken as they are. */
export function attrsToProto(
  attrs: Attrs,
  defs: readonly AttrDef[] = [],
  encoded?: AttrProtos,
): Record<string, MessageInit<AttrProto>> {
  const protos: Record<string, MessageInit<AttrProto>> = Object.assign(
    emptyMap<MessageInit<AttrProto>>(),
    encoded,
  );
  for (const name of Object.keys(attrs)) {
    protos[name] ??= attrToProto(
      name,
      attrs[name],
      defs.find((def) => def.name === name),
    );
  }
  return protos;
}
