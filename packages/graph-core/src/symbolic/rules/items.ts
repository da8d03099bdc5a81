// Shape arithmetic: the elements of small tensors, as expressions. Floats are followed as fractions with one divisor.
import { type Attrs, type OpAttrs, resolveStridedSlice } from '@tensorweave/op-defs';
import { sizeOf } from '@tensorweave/tensor';
import {
  absolute,
  ceilDivide,
  floorDivide,
  floorMod,
  marginOf,
  maximum,
  minimum,
  select,
  truncateDivide,
} from '../arithmetic.js';
import { add, type Expr, multiply, negate, type Operand, subtract, toExpr } from '../expression.js';
import { isReal, toDim, valuesOf } from '../facts.js';
import { broadcastDims, each, fromEnd, need, type RuleContext } from '../rule.js';

interface Fractions {
  readonly items: readonly Operand[];
  readonly divisor: number;
}

/** The output that is asked for, whose dims are numbers. */
interface Output {
  readonly index: number;
  readonly dims: readonly number[];
}

export type ItemRule = (c: RuleContext, output: Output) => readonly Operand[] | Fractions;

type Position = readonly number[];

const sizesOf = (c: RuleContext, input: number): number[] =>
  valuesOf(c.dims(input)).map((size) => need(size));

/** An item for each position in a tensor of these dims, in row-major order. */
function generate<T>(dims: Position, item: (position: Position) => T): T[] {
  return Array.from({ length: sizeOf(dims) }, (_, offset) =>
    item(dims.map((size, axis) => Math.floor(offset / sizeOf(dims.slice(axis + 1))) % size)),
  );
}

/** An input's items as they stand, whatever their divisor. */
const numerators = (c: RuleContext, input: number): readonly Expr[] => need(c.input(input).items);
const divisorOf = (c: RuleContext, input: number): number => c.input(input).divisor ?? 1;

/** A quotient by anything but a power of two has been rounded, so more arithmetic on it would not be exact. */
const exactDivisor = (c: RuleContext, input: number): number =>
  need(Number.isInteger(Math.log2(divisorOf(c, input))) && divisorOf(c, input));

/** The item at a position, which may have more axes than the input, and wraps round as in broadcasting or tiling. */
function itemAt(c: RuleContext, input: number, position: Position): Expr {
  const sizes = sizesOf(c, input);
  const skipped = position.length - sizes.length;
  return need(
    numerators(c, input)[
      sizes.reduce((offset, size, i) => offset * size + (position[skipped + i] % size), 0)
    ],
  );
}

/** A rule that takes each item from the position in an input that `source` gives. */
const moved =
  (input: number, source: (c: RuleContext, position: Position, output: Output) => Position): ItemRule =>
  (c, output) => ({
    items: generate(output.dims, (position) => itemAt(c, input, source(c, position, output))),
    divisor: divisorOf(c, input),
  });

const sameItems: ItemRule = (c) => ({ items: numerators(c, 0), divisor: divisorOf(c, 0) });

const elementwise =
  (compute: (...operands: Expr[]) => Operand): ItemRule =>
  (c, { dims }) => {
    need(c.inputs.every((_, i) => divisorOf(c, i) === 1));
    return generate(dims, (position) => compute(...c.inputs.map((_, i) => itemAt(c, i, position))));
  };

/** For an op that commutes with scaling, so that it works on fractions once they have a common divisor. */
const linear =
  (compute: (...operands: Expr[]) => Operand): ItemRule =>
  (c, { dims }) => {
    const divisor = Math.max(...c.inputs.map((_, i) => exactDivisor(c, i)));
    const scaled = (i: number, position: Position): Expr =>
      multiply(itemAt(c, i, position), divisor / divisorOf(c, i));
    return {
      items: generate(dims, (position) => compute(...c.inputs.map((_, i) => scaled(i, position)))),
      divisor,
    };
  };

const rounded =
  (divide: typeof floorDivide): ItemRule =>
  (c) =>
    numerators(c, 0).map((item) => divide(item, divisorOf(c, 0)));

const realDivide: ItemRule = (c, { dims }) => {
  const [by] = numerators(c, 1);
  need(numerators(c, 1).every(({ value }) => value !== null && value > 0 && value === by.value));
  return {
    items: generate(dims, (position) => multiply(itemAt(c, 0, position), exactDivisor(c, 1))),
    divisor: exactDivisor(c, 0) * need(by?.value),
  };
};

const truth = (margin: Expr): Expr => select(margin, 1, 0);
const differs = (a: Expr, b: Operand): Expr => truth(absolute(subtract(a, b)));
const not = (x: Expr): Expr => truth(subtract(1, marginOf(x)));
const all = (...xs: Expr[]): Expr => (xs.length > 0 ? truth(minimum(...xs.map(marginOf))) : toExpr(1));
const any = (...xs: Expr[]): Expr => (xs.length > 0 ? truth(maximum(...xs.map(marginOf))) : toExpr(0));

const reduction =
  (combine: (...items: Expr[]) => Operand): ItemRule =>
  (c) => {
    const sizes = sizesOf(c, 0);
    const axes = c.ints(1).map((axis) => fromEnd(axis, sizes.length));
    const [kept, dropped] = [false, true].map((is) =>
      sizes.map((size, axis) => (axes.includes(axis) === is ? size : 1)),
    );
    need(divisorOf(c, 0) === 1);
    return generate(kept, (outer) =>
      combine(
        ...generate(dropped, (inner) =>
          itemAt(
            c,
            0,
            outer.map((start, axis) => start + inner[axis]),
          ),
        ),
      ),
    );
  };

/** Joins the inputs from `first` up to `end` along an axis of the output. */
function joined(c: RuleContext, { dims }: Output, first: number, end: number, axis: number): Expr[] {
  const rows = sizeOf(dims.slice(0, fromEnd(axis, dims.length)));
  const parts = Array.from({ length: end - first }, (_, i) => c.items(first + i));
  return generate([rows], ([row]) =>
    parts.flatMap((part) => part.slice((row * part.length) / rows, ((row + 1) * part.length) / rows)),
  ).flat();
}

const stridedSlice: ItemRule = (c) => {
  const masks = c.attrs as Attrs & OpAttrs['StridedSlice'];
  const { ranges } = resolveStridedSlice(sizesOf(c, 0), c.ints(1), c.ints(2), c.ints(3), masks);
  const pick = moved(0, (_, position) =>
    ranges.map(({ start, step }, axis) => start + position[axis] * step),
  );
  return pick(c, { index: 0, dims: ranges.map(({ count }) => count) });
};

const gather = moved(0, (c, position) => {
  const [axis, rank] = [c.inputs.length > 2 ? c.axis(2) : 0, c.dims(1).length];
  const index = need(itemAt(c, 1, position.slice(axis, axis + rank)).value);
  need(!c.attrs.batch_dims && index >= 0 && index < sizesOf(c, 0)[axis]);
  return position.toSpliced(axis, rank, index);
});

const shifted = (position: Position, axis: number, by: number): Position =>
  position.with(axis, position[axis] + by);

const splitV = moved(0, (c, position, { index }) => {
  const [axis, sizes] = [c.axis(2), c.ints(1)];
  const rest = sizesOf(c, 0)[axis] - sizes.reduce((sum, size) => sum + Math.max(size, 0), 0);
  return shifted(
    position,
    axis,
    sizes.slice(0, index).reduce((sum, size) => sum + (size < 0 ? rest : size), 0),
  );
});

const pad: ItemRule = (c, { dims }) => {
  const [sizes, amounts] = [sizesOf(c, 0), c.ints(1)];
  need(divisorOf(c, 0) === 1);
  return generate(dims, (position) => {
    const inner = position.map((index, axis) => index - amounts[2 * axis]);
    if (inner.every((index, axis) => index >= 0 && index < sizes[axis])) return itemAt(c, 0, inner);
    return c.inputs.length > 2 ? c.item(2) : 0;
  });
};

/** What gradients use to put the sizes of a reduction's result together. The last write to a place wins. */
const stitch: ItemRule = (c, { dims }) => {
  const count = c.inputs.length / 2;
  const writes = generate([count], ([i]) =>
    c.ints(i).map((index, k) => [index, c.items(count + i)[k]] as const),
  );
  const items = new Map(writes.flat());
  return generate(need(dims.length === 1 && dims), ([index]) => need(items.get(index)));
};

export const itemRules = (): Readonly<Record<string, ItemRule>> => ({
  ...each<ItemRule>('Shape ShapeN', (c, { index }) => c.dims(index)),
  VariableShape: (c) => need(c.input(0).handleData?.shapeAndType[0]?.shape.dims).map(toDim),
  Rank: (c) => [c.dims(0).length],
  Size: (c) => [multiply(...c.dims(0))],
  ZerosLike: (_, { dims }) => generate(dims, () => 0),
  OnesLike: (_, { dims }) => generate(dims, () => 1),
  Range: (c, { dims }) => generate(dims, ([i]) => add(c.item(0), multiply(i, c.item(2)))),
  BroadcastArgs: (c) => broadcastDims(c.items(0).map(toDim), c.items(1).map(toDim)),
  ConcatOffset(c, { index }) {
    const axis = fromEnd(c.int(0), c.items(1).length);
    return c
      .items(1)
      .map((_, i) => (i === axis ? add(...generate([index], ([k]) => c.items(k + 1)[axis])) : 0));
  },

  ...each('Reshape Squeeze ExpandDims', sameItems),
  ...each(
    'Tile BroadcastTo',
    moved(0, (_, position) => position),
  ),
  Fill: moved(1, () => []),
  Pack: (c, output) => joined(c, output, 0, c.inputs.length, c.attrs.axis as number),
  Concat: (c, output) => joined(c, output, 1, c.inputs.length, c.int(0)),
  ConcatV2: (c, output) => joined(c, output, 0, c.inputs.length - 1, c.int(-1)),
  Unpack: moved(0, (c, at, { index }) =>
    at.toSpliced(fromEnd(c.attrs.axis as number, at.length + 1), 0, index),
  ),
  Split: moved(1, (c, at, { index, dims }) => shifted(at, c.axis(0, 1), index * dims[c.axis(0, 1)])),
  SplitV: splitV,
  Slice: moved(0, (c, at) => at.map((index, axis) => index + c.ints(1)[axis])),
  StridedSlice: stridedSlice,
  Transpose: moved(0, (c, at) => at.map((_, axis) => need(at[c.ints(1).indexOf(axis)]))),
  ReverseV2: moved(0, (c, at, { dims }) =>
    c
      .ints(1)
      .reduce((position, axis) => position.with(axis, need(dims.at(axis)) - 1 - need(at.at(axis))), at),
  ),
  ...each('Gather GatherV2', gather),
  ...each('Pad PadV2', pad),
  DynamicStitch: stitch,

  Cast(c, output) {
    const { dtype } = c.op.tensors[0];
    if (dtype === 'bool') return elementwise((x) => differs(x, 0))(c, output);
    return (isReal(dtype) ? sameItems : rounded(truncateDivide))(c, output);
  },
  Floor: rounded(floorDivide),
  Ceil: rounded(ceilDivide),
  ...each(
    'Round Rint',
    elementwise((x) => x),
  ),
  Neg: linear(negate),
  Abs: linear(absolute),
  ...each('Add AddV2 AddN', linear(add)),
  Sub: linear(subtract),
  Maximum: linear(maximum),
  Minimum: linear(minimum),
  Square: elementwise((x) => multiply(x, x)),
  Mul: (c, { dims }) => ({
    items: generate(dims, (position) => multiply(itemAt(c, 0, position), itemAt(c, 1, position))),
    divisor: exactDivisor(c, 0) * exactDivisor(c, 1),
  }),
  RealDiv: (c, output) => realDivide(need(isReal(c.op.tensors[0].dtype) && c), output),
  Div: (c, output) => (isReal(c.op.tensors[0].dtype) ? realDivide : elementwise(truncateDivide))(c, output),
  TruncateDiv: elementwise(truncateDivide),
  FloorDiv: elementwise(floorDivide),
  FloorMod: elementwise(floorMod),
  ...each(
    'Mod TruncateMod',
    elementwise((a, b) => subtract(a, multiply(b, truncateDivide(a, b)))),
  ),

  Less: elementwise((a, b) => truth(subtract(b, a))),
  Greater: elementwise((a, b) => truth(subtract(a, b))),
  LessEqual: elementwise((a, b) => truth(add(subtract(b, a), 1))),
  GreaterEqual: elementwise((a, b) => truth(add(subtract(a, b), 1))),
  // Operands that do not broadcast may give a scalar, which this would misread.
  NotEqual: (c, output) => elementwise(differs)(need(fitsOutput(c, output) && c), output),
  Equal: (c, output) => elementwise((a, b) => not(differs(a, b)))(need(fitsOutput(c, output) && c), output),
  ToBool: (c, output) => elementwise((x) => differs(x, 0))(need(c.dims(0).length === 0 && c), output),
  LogicalNot: elementwise(not),
  LogicalAnd: elementwise(all),
  LogicalOr: elementwise(any),
  SelectV2: elementwise((condition, a, b) => select(marginOf(condition), a, b)),
  Select: (c, output) =>
    elementwise((condition, a, b) => select(marginOf(condition), a, b))(
      need((c.dims(0).length !== 1 || output.dims.length === 1) && c),
      output,
    ),

  Sum: reduction(add),
  Prod: reduction(multiply),
  Max: reduction((...items) => maximum(need(items[0]), ...items)),
  Min: reduction((...items) => minimum(need(items[0]), ...items)),
  All: reduction(all),
  Any: reduction(any),
});

const fitsOutput = (c: RuleContext, { dims }: Output): boolean =>
  c.allDims().every(({ length }) => length <= dims.length);
