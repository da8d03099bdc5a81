// What the analysis knows of one tensor, and of one that may be either of two.
import { type HandleData, relaxHandleData } from '@tensorweave/handle-data';
import {
  type DType,
  type GraphDType,
  type Tensor,
  TensorShape,
  type TypedArray,
  tensor,
} from '@tensorweave/tensor';
import type { Operation } from '../operation.js';
import { asSize, either } from './arithmetic.js';
import { type Expr, type Operand, same, toExpr, unknown, unknownSize } from './expression.js';

export type Dims = readonly Expr[];
/** Dims of which some, or even the rank, may be open. */
export type PartialDims = readonly (Expr | null)[] | null;

/** A tensor list, or a TF1 tensor array as its flow stands for it. */
export interface ListFacts {
  readonly length: Expr;
  /** The element shape that the list was made with, in which -1 is any size; null for any rank. */
  readonly declared: Dims | null;
  /** What all elements that were written share; undefined while there are none. */
  readonly written: PartialDims | undefined;
  /** The op that made a tensor array. */
  readonly owner?: Operation | undefined;
}

export interface Facts {
  readonly dims: Dims | null;
  readonly handleData?: HandleData | undefined;
  readonly constant?: Tensor | undefined;
  /** The elements of a small tensor in row-major order. A bool is 0 or 1. */
  readonly items?: readonly Expr[] | undefined;
  /** For floats: what each item is to be divided by. The default is 1. */
  readonly divisor?: number | undefined;
  readonly list?: ListFacts | undefined;
}

export const NO_FACTS: Facts = { dims: null };

/** Tensors up to this size are followed element by element. */
export const MAX_ITEMS = 64;
/** A longer expression is of no use to a reader, and keeping it would let a chain of ops take exponential time. */
const MAX_TEXT_LENGTH = 1000;
/** Float constants are followed if they are multiples of one over this, so that arithmetic on sizes is exact. */
const MAX_DIVISOR = 16;

export const isIntegral = (dtype: GraphDType): boolean =>
  dtype === 'int32' || dtype === 'int64' || dtype === 'bool';
export const isReal = (dtype: GraphDType): boolean => dtype === 'float32' || dtype === 'float64';

const isManageable = ({ text, terms }: Expr): boolean =>
  text.length <= MAX_TEXT_LENGTH && terms.every(({ coefficient }) => Number.isSafeInteger(coefficient));

export function toDim(dim: Operand | null): Expr {
  return dim !== null && isManageable(toExpr(dim)) ? asSize(toExpr(dim)) : unknownSize();
}

/** An element of a tensor of this dtype. One that overflows is unknown. */
export function toItem(item: Operand | null, dtype: GraphDType): Expr {
  const x = item === null ? null : toExpr(item);
  const limit = dtype === 'int32' ? 2 ** 31 : dtype === 'float32' ? 2 ** 24 : Infinity;
  const fits = x?.terms.every(({ coefficient }) => coefficient >= -limit && coefficient < limit);
  if (x && fits && isManageable(x)) return x;
  return dtype === 'bool' ? unknown(0, 1) : unknown();
}

export const valuesOf = (dims: readonly Expr[]): (number | null)[] => dims.map(({ value }) => value);
export const plainShapeOf = ({ dims }: Facts): TensorShape => new TensorShape(dims && valuesOf(dims));

export function factsOfConstant(constant: Tensor): Facts {
  const { dtype, size } = constant;
  const facts = { dims: constant.dims.map(toExpr), constant };
  if (size > MAX_ITEMS || !(isIntegral(dtype) || isReal(dtype))) return facts;
  const values = Array.from<number | bigint, number>(constant.values as TypedArray, Number);
  for (let divisor = 1; divisor <= MAX_DIVISOR; divisor *= 2) {
    if (!values.every((value) => Number.isInteger(value * divisor))) continue;
    // The largest int64 is how converters write "to the end" in a slice.
    const items = values.map((value) =>
      dtype === 'int64' && value > 2 ** 53 ? unknown(2 ** 53) : toItem(value * divisor, dtype),
    );
    return { ...facts, items, divisor };
  }
  return facts;
}

export function constantOf(
  { constant, dims, items, divisor = 1 }: Facts,
  dtype: GraphDType,
): Tensor | undefined {
  if (constant || !dims || !items || items.some(({ value }) => value === null)) return constant;
  const values = items.map(({ value }) => (value as number) / divisor);
  return tensor(values, { dtype: dtype as DType, shape: valuesOf(dims) as number[] });
}

/** Adds the sizes of a shape where nothing better than an unknown stands. A shape that disagrees adds nothing. */
export function withShape(facts: Facts, shape: TensorShape | undefined): Facts {
  if (!shape?.dims || !plainShapeOf(facts).isCompatibleWith(shape)) return facts;
  const dims = shape.dims.map((size, axis) => {
    const dim = facts.dims?.[axis];
    return dim && (size === null || dim.newestUnknown === 0) ? dim : toDim(size);
  });
  return { ...facts, dims };
}

/** What two elements of a list share. */
export function commonDims(a: PartialDims | undefined, b: PartialDims | undefined): PartialDims | undefined {
  if (a === undefined || b === undefined) return a === undefined ? b : a;
  if (!a || !b || a.length !== b.length) return null;
  return a.map((dim, axis) => (dim && b[axis] && same(dim, b[axis]) ? either(dim, b[axis]) : null));
}

/** Gives one expression for two that stand in the same place. */
export type Join = (a: Expr, b: Expr) => Expr;

export const joinOrForget: Join = (a, b) => (same(a, b) ? either(a, b) : unknown());

function joinLists(a: ListFacts, b: ListFacts, join: Join): ListFacts | undefined {
  if (a.owner !== b.owner || a.declared?.length !== b.declared?.length) return undefined;
  return {
    length: toDim(join(a.length, b.length)),
    declared: a.declared?.map((size, axis) => join(size, (b.declared as Dims)[axis])) ?? null,
    written: commonDims(a.written, b.written),
    owner: a.owner,
  };
}

/** What holds of a tensor that is either of two: the least upper bound, with `join` for each pair of expressions. */
export function joinFacts(a: Facts, b: Facts, join: Join): Facts {
  const { dims, items, divisor = 1 } = b;
  const isAlike = a.dims?.length === dims?.length;
  const hasItems =
    items && isAlike && divisor === (a.divisor ?? 1) && a.dims?.every((dim, i) => dims && same(dim, dims[i]));
  return {
    dims: isAlike && a.dims && dims ? a.dims.map((dim, axis) => toDim(join(dim, dims[axis]))) : null,
    handleData: a.handleData && b.handleData && relaxHandleData(a.handleData, b.handleData),
    constant: a.constant === b.constant ? a.constant : undefined,
    items: hasItems ? a.items?.map((item, i) => join(item, items[i])) : undefined,
    divisor,
    list: a.list && b.list && joinLists(a.list, b.list, join),
  };
}
