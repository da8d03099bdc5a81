// Reads a function's signature from its OpDef message.
import type { ArgDef, AttrDef, AttrKind, OpDef } from '@tensorweave/op-defs';
import type { OpDef as OpDefProto } from '@tensorweave/protos';
import { dtypeFromNumber, invalidArgument, isDType } from '@tensorweave/tensor';
import { attrFromProto } from './attr.js';

const ATTR_TYPE = /^(list\()?(string|int|float|bool|type|shape|tensor|func)\)?$/;

export function opDefFromProto(proto: OpDefProto): OpDef {
  const attrs = proto.attr.map(attrDefFromProto);
  return {
    name: proto.name,
    inputs: proto.inputArg.map((arg) => argDefFromProto(arg, attrs)),
    outputs: proto.outputArg.map((arg) => argDefFromProto(arg, attrs)),
    attrs,
    isStateful: proto.isStateful,
  };
}

function attrDefFromProto({ name, type, defaultValue }: OpDefProto.AttrDef): AttrDef {
  const [, list, kind] = ATTR_TYPE.exec(type) ?? [];
  if (!kind) throw invalidArgument(`attr "${name}" has the unknown type "${type}"`);
  return {
    name,
    kind: kind as AttrKind,
    isList: !!list,
    default: defaultValue ? attrFromProto(defaultValue) : undefined,
  };
}

function argDefFromProto(arg: OpDefProto.ArgDef, attrs: readonly AttrDef[]): ArgDef {
  const attrName = (name: string, kind: AttrKind, isList: boolean): string | undefined => {
    if (!name) return undefined;
    if (attrs.some((attr) => attr.name === name && attr.kind === kind && attr.isList === isList)) return name;
    throw invalidArgument(`"${arg.name}" needs an attr "${name}" of type ${isList ? `list(${kind})` : kind}`);
  };
  const dtype = dtypeFromNumber(arg.type);
  if (!isDType(dtype) && !arg.typeAttr && !arg.typeListAttr) {
    throw invalidArgument(`"${arg.name}" cannot have dtype number ${arg.type}`);
  }
  return {
    name: arg.name,
    dtype: isDType(dtype) ? dtype : undefined,
    typeAttr: attrName(arg.typeAttr, 'type', false),
    typeListAttr: attrName(arg.typeListAttr, 'type', true),
    numberAttr: attrName(arg.numberAttr, 'int', false),
    isRef: arg.isRef,
  };
}
