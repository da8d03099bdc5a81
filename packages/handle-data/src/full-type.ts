// Full types, which say what a variant holds: a list of float32 tensors is TFT_ARRAY[TFT_TENSOR[TFT_FLOAT]].
import { type DType, invalidArgument } from '@tensorweave/tensor';

export const FULL_TYPE_IDS = {
  TFT_UNSET: 0,
  TFT_VAR: 1,
  TFT_ANY: 2,
  TFT_PRODUCT: 3,
  TFT_NAMED: 4,
  TFT_FOR_EACH: 20,
  TFT_CALLABLE: 100,
  TFT_BOOL: 200,
  TFT_UINT8: 201,
  TFT_UINT16: 202,
  TFT_UINT32: 203,
  TFT_UINT64: 204,
  TFT_INT8: 205,
  TFT_INT16: 206,
  TFT_INT32: 207,
  TFT_INT64: 208,
  TFT_HALF: 209,
  TFT_FLOAT: 210,
  TFT_DOUBLE: 211,
  TFT_COMPLEX64: 212,
  TFT_COMPLEX128: 213,
  TFT_STRING: 214,
  TFT_BFLOAT16: 215,
  TFT_TENSOR: 1000,
  TFT_ARRAY: 1001,
  TFT_OPTIONAL: 1002,
  TFT_LITERAL: 1003,
  TFT_ENCODED: 1004,
  TFT_SHAPE_TENSOR: 1005,
  TFT_DATASET: 10102,
  TFT_RAGGED: 10103,
  TFT_ITERATOR: 10104,
  TFT_MUTEX_LOCK: 10202,
  TFT_LEGACY_VARIANT: 10203,
} as const;

export type FullTypeId = keyof typeof FULL_TYPE_IDS;

/** TensorFlow's `FullTypeDef`: a type constructor applied to arguments. */
export interface FullType {
  /** A number only for an id that TensorFlow 2.19 does not have. */
  readonly typeId: FullTypeId | number;
  readonly args: readonly FullType[];
  /** The name of a type variable or field, or the value of a literal. */
  readonly attr?: string | bigint;
  readonly unknownFields?: Uint8Array;
}

const RENAMED_ELEMENTS: Partial<Record<DType, FullTypeId>> = {
  float16: 'TFT_HALF',
  float32: 'TFT_FLOAT',
  float64: 'TFT_DOUBLE',
};

/** The full type of a TensorList with elements of this dtype. */
export function tensorListType(dtype: DType): FullType {
  if (typeof dtype !== 'string')
    throw invalidArgument(`expected a dtype such as 'float32', got ${String(dtype)}`);
  if (dtype === 'variant') return { typeId: 'TFT_ARRAY', args: [] };
  const name = RENAMED_ELEMENTS[dtype] ?? `TFT_${dtype.toUpperCase()}`;
  const typeId = name in FULL_TYPE_IDS ? (name as FullTypeId) : 'TFT_UNSET';
  return { typeId: 'TFT_ARRAY', args: [{ typeId: 'TFT_TENSOR', args: [{ typeId, args: [] }] }] };
}

/** The type, unless it says nothing. */
export function knownType(type: FullType | undefined): FullType | undefined {
  return type?.typeId === 'TFT_UNSET' ? undefined : type;
}

export function sameType(a: FullType | undefined, b: FullType | undefined): boolean {
  if (!a || !b) return a === b;
  return (
    a.typeId === b.typeId &&
    a.attr === b.attr &&
    a.args.length === b.args.length &&
    a.args.every((arg, i) => sameType(arg, b.args[i]))
  );
}

export function formatType({ typeId, args, attr }: FullType): string {
  return `${typeId}${args.length ? `[${args.map(formatType)}]` : ''}${attr === undefined ? '' : `{${attr}}`}`;
}
