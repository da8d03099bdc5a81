// Describes a trace's arguments and results as Python values, and orders its tensors as Python flattens those.
import { type GraphTensor, isGraphTensor, shapeToProto } from '@tensorweave/graph-core';
import { type MessageInit, type StructuredValue, TypeSpecProto, toInt64 } from '@tensorweave/protos';
import { describe, dtypeToNumber, invalidArgument } from '@tensorweave/tensor';
import { TRACE_FIELDS } from '@tensorweave/trace-type';
import { RaggedTensor, Variable } from '@tensorweave/unified-api';
import { raggedParts } from '../model/signature.js';
import { isRecord } from '../objects/kwargs.js';
import { sortedKeys } from '../objects/patterns.js';

export type Structure = MessageInit<StructuredValue>;

export const tupleOf = (values: readonly Structure[]): Structure => ({ tupleValue: { values } });

/** Inside a function, the parts of a ragged tensor are graph tensors. */
export const partsOf = (leaf: GraphTensor | RaggedTensor): GraphTensor[] =>
  isGraphTensor(leaf) ? [leaf] : raggedParts(leaf).filter((part) => isGraphTensor(part));

/** The state of these specs opens with their shape and dtype. */
function typeSpecOf(
  { shape, dtype }: RaggedTensor | Variable,
  typeSpecClass: TypeSpecProto.TypeSpecClass,
  rest: readonly Structure[],
): MessageInit<TypeSpecProto> {
  const state = [{ tensorShapeValue: shapeToProto(shape) }, { tensorDtypeValue: dtypeToNumber(dtype) }];
  return { typeSpecClass, typeState: tupleOf([...state, ...rest]) };
}

export function raggedTypeSpec(ragged: RaggedTensor): MessageInit<TypeSpecProto> {
  const rest = [{ int64Value: ragged.raggedRank }, { tensorDtypeValue: dtypeToNumber('int64') }];
  return typeSpecOf(ragged, TypeSpecProto.TypeSpecClass.RAGGED_TENSOR_SPEC, rest);
}

/** What Python will see as a dict. */
function fieldsOf(value: object): Readonly<Record<string, unknown>> | undefined {
  if (isRecord(value)) return value;
  if (value instanceof Map)
    return [...value.keys()].every((key) => typeof key === 'string') ? Object.fromEntries(value) : undefined;
  const fields: readonly string[] | undefined = Reflect.get(value.constructor ?? {}, TRACE_FIELDS);
  return fields && Object.fromEntries(fields.map((key) => [key, Reflect.get(value, key)]));
}

/** The tensors that it meets are added to `leaves`. `name` is for the spec of a tensor; by default, its op's. */
export function structureOf(value: unknown, leaves: GraphTensor[], name?: string): Structure {
  if (value === undefined || value === null) return { noneValue: {} };
  if (typeof value === 'boolean') return { boolValue: value };
  if (typeof value === 'string') return { stringValue: value };
  if (typeof value === 'bigint') return { int64Value: toInt64(value) };
  if (typeof value === 'number')
    return Number.isSafeInteger(value) ? { int64Value: value } : { float64Value: value };
  if (isGraphTensor(value)) {
    leaves.push(value);
    const { op, shape, dtype } = value;
    return {
      tensorSpecValue: { name: name ?? op.name, shape: shapeToProto(shape), dtype: dtypeToNumber(dtype) },
    };
  }
  if (value instanceof RaggedTensor) {
    leaves.push(...partsOf(value));
    return { typeSpecValue: raggedTypeSpec(value) };
  }
  if (value instanceof Variable && isGraphTensor(value.handle)) {
    const alias = leaves.filter(({ dtype }) => dtype === 'resource').length;
    leaves.push(value.handle);
    const rest = [{ boolValue: value.trainable }, { int64Value: alias }];
    return { typeSpecValue: typeSpecOf(value, TypeSpecProto.TypeSpecClass.VARIABLE_SPEC, rest) };
  }
  if (Array.isArray(value))
    return { listValue: { values: Array.from(value, (item) => structureOf(item, leaves)) } };
  const fields = typeof value === 'object' && fieldsOf(value);
  if (!fields) throw invalidArgument(`a saved function cannot take or give ${describe(value)}`);
  const entries = sortedKeys(fields).map((key) => [key, structureOf(fields[key], leaves, key)]);
  return { dictValue: { fields: Object.fromEntries(entries) } };
}
