// Partial evaluation of shape arithmetic: small integer tensors of which only some elements may be known.
import { type Attrs, type OpAttrs, resolveStridedSlice } from '@tensorweave/op-defs';
import { productOfDims, sumOfDims, type TensorFacts } from '@tensorweave/shape-registry';
import { type GraphDType, sizeOf } from '@tensorweave/tensor';

/** A tensor's elements in row-major order, with null for each that is unknown. A bool is 0 or 1. */
export type Items = readonly (number | null)[];

/** One output of an op that its shape function has accepted. */
interface RuleContext {
  readonly attrs: Attrs;
  readonly inputCount: number;
  readonly output: { readonly index: number; readonly dims: readonly number[]; readonly dtype: GraphDType };
  /** Undefined unless the input is a small integer tensor of known shape. */
  items(input: number): Items | undefined;
  facts(input: number): TensorFacts;
}

/** Gives the output's elements, or undefined for a case that it does not cover. */
type ValueRule = (c: RuleContext) => Items | undefined;

const generate = (length: number, item: (index: number) => number | null | undefined): Items =>
  Array.from({ length }, (_, index) => item(index) ?? null);
const fromEnd = (axis: number, rank: number): number => (axis < 0 ? axis + rank : axis);
const isVector = (c: RuleContext, input: number): boolean => c.facts(input).shape.rank === 1;
const sameItems: ValueRule = (c) => c.items(0);

/** An input's elements, if it has the output's size or is a single element to be repeated. */
function broadcast(c: RuleContext, input: number): Items | undefined {
  const items = c.items(input);
  const size = sizeOf(c.output.dims);
  if (items?.length === 1) return generate(size, () => items[0]);
  return items?.length === size ? items : undefined;
}

function elementwise(compute: (a: number, b: number) => number | boolean): ValueRule {
  return (c) => {
    const right = broadcast(c, c.inputCount - 1);
    return (
      right &&
      broadcast(c, 0)?.map((a, i) => (a === null || right[i] === null ? null : Number(compute(a, right[i]))))
    );
  };
}

const select: ValueRule = (c) => {
  const [condition, onTrue, onFalse] = [0, 1, 2].map((input) => broadcast(c, input));
  return condition?.map((holds, i) => (holds === null ? null : ((holds ? onTrue : onFalse)?.[i] ?? null)));
};

const reduceAll =
  (reduce: (items: Items) => number | null): ValueRule =>
  (c) => {
    const items = c.items(0);
    return items && sizeOf(c.output.dims) === 1 ? [reduce(items)] : undefined;
  };

/** Joins the inputs from `first` up to `end` along an axis of the output. */
function join(
  c: RuleContext,
  first: number,
  end: number,
  axis: number | null | undefined,
): Items | undefined {
  if (axis == null) return undefined;
  const rows = sizeOf(c.output.dims.slice(0, fromEnd(axis, c.output.dims.length)));
  const parts = Array.from({ length: end - first }, (_, i) => c.items(first + i));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return Array.from({ length: rows }, (_, row) =>
    parts.flatMap((part) => part.slice((row * part.length) / rows, ((row + 1) * part.length) / rows)),
  ).flat();
}

/** Elements `start`, `start + step`... of a vector. */
function slice(c: RuleContext, start: number | null | undefined, step: number | null = 1): Items | undefined {
  const items = c.items(0);
  if (!items || !isVector(c, 0) || start == null || step === null) return undefined;
  return generate(sizeOf(c.output.dims), (i) => items[start + i * step]);
}

const gather: ValueRule = (c) => {
  const items = c.items(0);
  if (!items || !isVector(c, 0) || c.attrs.batch_dims) return undefined;
  return c.items(1)?.map((index) => (index === null ? null : (items[index] ?? null)));
};

/** Rules that look at their inputs' shapes and never at their values. */
const SHAPE_RULES: Readonly<Record<string, ValueRule>> = {
  Shape: (c) => c.facts(0).shape.dims ?? undefined,
  ShapeN: (c) => c.facts(c.output.index).shape.dims ?? undefined,
  VariableShape: (c) => c.facts(0).handleData?.shapeAndType[0]?.shape.dims ?? undefined,
  Rank: (c) => [c.facts(0).shape.rank],
  Size: (c) => [productOfDims(c.facts(0).shape.dims ?? [null])],
  ZerosLike: (c) => generate(sizeOf(c.output.dims), () => 0),
  OnesLike: (c) => generate(sizeOf(c.output.dims), () => 1),
};

export const SHAPE_READERS: ReadonlySet<string> = new Set(Object.keys(SHAPE_RULES));

export const VALUE_RULES: Readonly<Record<string, ValueRule>> = {
  ...SHAPE_RULES,
  Reshape: sameItems,
  Squeeze: sameItems,
  ExpandDims: sameItems,
  Cast: (c) => (c.output.dtype === 'bool' ? elementwise((a) => a !== 0)(c) : c.items(0)),
  Fill: (c) => broadcast(c, 1),
  Range(c) {
    const [start, step] = [c.items(0)?.[0], c.items(2)?.[0]];
    return start == null || step == null ? undefined : generate(c.output.dims[0], (i) => start + i * step);
  },

  Pack: (c) => join(c, 0, c.inputCount, c.attrs.axis as number),
  Concat: (c) => join(c, 1, c.inputCount, c.items(0)?.[0]),
  ConcatV2: (c) => join(c, 0, c.inputCount - 1, c.items(c.inputCount - 1)?.[0]),
  Unpack: (c) => slice(c, c.output.index),
  Slice: (c) => slice(c, c.items(1)?.[0]),
  StridedSlice(c) {
    const [items, begin, end, strides] = [0, 1, 2, 3].map((input) => c.items(input));
    if (!items || !begin || !end || !strides || !isVector(c, 0)) return undefined;
    const [range] = resolveStridedSlice(
      [items.length],
      begin,
      end,
      strides,
      c.attrs as Attrs & OpAttrs['StridedSlice'],
    ).ranges;
    return slice(c, range.start, range.step);
  },
  Gather: gather,
  GatherV2: gather,
  Select: select,
  SelectV2: select,
  Prod: reduceAll(productOfDims),
  Sum: reduceAll(sumOfDims),

  Neg: elementwise((a) => -a),
  Abs: elementwise(Math.abs),
  Add: elementwise((a, b) => a + b),
  AddV2: elementwise((a, b) => a + b),
  Sub: elementwise((a, b) => a - b),
  Mul: elementwise((a, b) => a * b),
  Div: elementwise((a, b) => (a - (a % b)) / b),
  FloorDiv: elementwise((a, b) => (a - floorMod(a, b)) / b),
  FloorMod: elementwise(floorMod),
  Maximum: elementwise(Math.max),
  Minimum: elementwise(Math.min),
  Equal: elementwise((a, b) => a === b),
  NotEqual: elementwise((a, b) => a !== b),
  Less: elementwise((a, b) => a < b),
  LessEqual: elementwise((a, b) => a <= b),
  Greater: elementwise((a, b) => a > b),
  GreaterEqual: elementwise((a, b) => a >= b),
};

function floorMod(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
}
