// Handle data as plain values, and the two operations that combine what is known.
import {
  type GraphDType,
  invalidArgument,
  isGraphDType,
  type ShapeLike,
  TensorShape,
} from '@tensorweave/tensor';
import { type FullType, formatType, knownType, sameType } from './full-type.js';

/** One tensor behind a handle. */
export interface ShapeAndType {
  readonly dtype: GraphDType;
  readonly shape: TensorShape;
  readonly type?: FullType;
  /** The number that a file gave for a dtype that TensorFlow 2.19 does not have; `dtype` is then `'unknown'`. */
  readonly dtypeNumber?: number;
  /** Fields that a newer TensorFlow wrote, kept for encoding. */
  readonly unknownFields?: Uint8Array;
}

/** What a handle points at: one entry for a variable or a TensorList, several for a table or a dataset. */
export interface HandleData {
  readonly isSet: boolean;
  readonly shapeAndType: readonly ShapeAndType[];
  /** Fields that a newer TensorFlow wrote, kept for encoding. */
  readonly unknownFields?: Uint8Array;
}

export type ShapeAndTypeLike = Omit<ShapeAndType, 'shape'> & { readonly shape: ShapeLike };

/** Handle data as it is easiest to write: shapes may be arrays, and a bare list of entries will do. */
export type HandleDataLike =
  | readonly ShapeAndTypeLike[]
  | {
      readonly isSet?: boolean;
      readonly shapeAndType: readonly ShapeAndTypeLike[];
      readonly unknownFields?: Uint8Array;
    };

/** Handle data that says nothing. It encodes to no bytes. */
export const NO_HANDLE_DATA: HandleData = { isSet: false, shapeAndType: [] };

/**
 * Checks handle data and puts it in its standard form.
 *
 * @example createHandleData([{ dtype: 'float32', shape: [2, null] }])
 */
export function createHandleData(data: HandleDataLike): HandleData {
  const given = isEntryList(data) ? { shapeAndType: data } : data;
  if (!isEntryList(given?.shapeAndType)) {
    throw invalidArgument(
      'handle data must be { isSet, shapeAndType: [{ dtype, shape }] }, or that list alone',
    );
  }
  return { ...given, isSet: given.isSet ?? true, shapeAndType: given.shapeAndType.map(checkEntry) };
}

function isEntryList(value: unknown): value is readonly ShapeAndTypeLike[] {
  return Array.isArray(value);
}

export function checkEntry(entry: ShapeAndTypeLike, index: number): ShapeAndType {
  if (!isGraphDType(entry?.dtype)) {
    throw invalidArgument(
      `handle data entry ${index} needs a dtype such as 'float32', got ${String(entry?.dtype)}`,
    );
  }
  return { ...entry, shape: TensorShape.from(entry.shape) };
}

/** Whether both say the same. Unknown fields do not count. */
export function handleDataEquals(a: HandleData | undefined, b: HandleData | undefined): boolean {
  if (!a?.isSet || !b?.isSet) return !a?.isSet && !b?.isSet;
  return (
    a.shapeAndType.length === b.shapeAndType.length &&
    a.shapeAndType.every(({ dtype, shape, type }, i) => {
      const other = b.shapeAndType[i];
      return (
        dtype === other.dtype && shape.equals(other.shape) && sameType(knownType(type), knownType(other.type))
      );
    })
  );
}

/** All that either says about one handle. Throws if their lengths, dtypes, shapes or full types conflict. */
export function mergeHandleData(a: HandleData | undefined, b: HandleData | undefined): HandleData {
  if (!a?.isSet) return b ?? NO_HANDLE_DATA;
  if (!b?.isSet) return a;
  const conflict = (what: string): Error =>
    invalidArgument(
      `handle data ${formatHandleData(a)} and ${formatHandleData(b)} have incompatible ${what}`,
    );
  if (a.shapeAndType.length !== b.shapeAndType.length) throw conflict('lengths');
  const shapeAndType = a.shapeAndType.map((left, i): ShapeAndType => {
    const right = b.shapeAndType[i];
    const [leftType, rightType] = [knownType(left.type), knownType(right.type)];
    if (left.dtype !== right.dtype && left.dtype !== 'unknown' && right.dtype !== 'unknown')
      throw conflict('dtypes');
    if (!left.shape.isCompatibleWith(right.shape)) throw conflict('shapes');
    if (leftType && rightType && !sameType(leftType, rightType)) {
      throw conflict(`full types, ${formatType(leftType)} and ${formatType(rightType)}`);
    }
    return {
      ...right,
      ...left,
      dtype: left.dtype === 'unknown' ? right.dtype : left.dtype,
      shape: left.shape.merge(right.shape),
      ...(rightType && { type: rightType }),
    };
  });
  return { ...b, ...a, shapeAndType };
}

/** Only what both say, as for a handle that comes from either of two branches. */
export function relaxHandleData(a: HandleData | undefined, b: HandleData | undefined): HandleData {
  if (!a?.isSet || !b?.isSet || a.shapeAndType.length !== b.shapeAndType.length) return NO_HANDLE_DATA;
  const shapeAndType = a.shapeAndType.map(({ dtype, shape, type }, i): ShapeAndType => {
    const other = b.shapeAndType[i];
    return {
      dtype: dtype === other.dtype ? dtype : 'unknown',
      shape: shape.relax(other.shape),
      ...(type && sameType(type, other.type) && { type }),
    };
  });
  return { isSet: true, shapeAndType };
}

/** Handle data as messages show it: `{float32[2,?], int64 ?}`. */
export function formatHandleData(data: HandleData | undefined): string {
  if (!data?.isSet) return 'none';
  const entries = data.shapeAndType.map(({ dtype, shape }) => `${dtype}${shape.dims ? '' : ' '}${shape}`);
  return `{${entries.join(', ')}}`;
}
