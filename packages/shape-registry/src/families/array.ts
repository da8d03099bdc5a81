// Ops that make a tensor, pass one on, describe its shape or give it another.
import { insertedDims, rangeLength, squeezedDims, stretchedDims } from '@tensorweave/op-defs';
import { type Dim, formatDims, invalidArgument, TensorShape, type TypedArray } from '@tensorweave/tensor';
import { sameElements, scalarShapes, unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { divideDim, productOfDims, withRank } from '../vocabulary.js';

const passOn: ShapeFunction<unknown> = (c) => [c.facts(0)];
const declaredShape: ShapeFunction<{ shape: TensorShape }> = (c) => [c.attrs.shape];
const shapeVectors: ShapeFunction<unknown> = (c) => c.inputs.map((shape) => [shape.rank]);

/** Fills in the one unknown dim of `target`, where the number of elements in `input` decides it. */
function reshapedShape(input: TensorShape, target: TensorShape): TensorShape {
  if (input.dims === null || target.dims === null) return target;
  const [have, want] = [productOfDims(input.dims), productOfDims(target.dims)];
  if (have !== null && want !== null && have !== want)
    throw invalidArgument(`cannot reshape ${input} (${have} elements) to ${target} (${want} elements)`);
  const knownSize = (dims: readonly Dim[]): Dim => productOfDims(dims.filter((dim) => dim !== null));
  if (have === null) divideDim(want, knownSize(input.dims), `the size of ${target}, made from ${input},`);
  if (have === null || want !== null) return target;
  const missing = divideDim(have, knownSize(target.dims), `the size of ${input}, to make ${target},`);
  const isDecided = missing === 1 || target.dims.indexOf(null) === target.dims.lastIndexOf(null);
  return isDecided ? new TensorShape(target.dims.map((dim) => dim ?? missing)) : target;
}

/** The shape in an input that, unlike Reshape's, has no use for -1. */
function exactShape(c: InferenceContext<unknown>, index: number): TensorShape {
  const dims = c.partialInts(index);
  if (dims?.includes(-1)) throw invalidArgument(`a shape must not be negative, got ${formatDims(dims)}`);
  return c.inputAsShape(index);
}

export const arrayShapes: ShapeTable = {
  Const: (c) => [c.attrs.value.shape],
  Placeholder: declaredShape,
  PlaceholderV2: declaredShape,
  PlaceholderWithDefault(c) {
    c.attrs.shape.merge(c.input(0));
    return [c.attrs.shape];
  },

  NoOp: () => [],
  Assert: () => [],
  PrintV2(c) {
    withRank(c.input(0), 0);
    return [];
  },

  Identity: passOn,
  IdentityN: (c) => c.inputs.map((_, i) => c.facts(i)),
  StopGradient: passOn,
  PreventGradient: passOn,
  Snapshot: passOn,
  DeepCopy: passOn,
  GuaranteeConst: passOn,
  Print: passOn,
  CheckNumerics: unchangedShape,
  EnsureShape: (c) => [sameElements(c, c.input(0).merge(c.attrs.shape))],

  ZerosLike: passOn,
  OnesLike: unchangedShape,
  Empty: (c) => [c.inputAsShape(0)],
  Fill(c) {
    withRank(c.input(1), 0, 'the value');
    return [sameElements(c, exactShape(c, 0), 1)];
  },

  Range(c) {
    const [start, limit, delta] = ['start', 'limit', 'delta'].map((name, i) => {
      withRank(c.input(i), 0, name);
      return (c.constant(i)?.values as TypedArray | undefined)?.[0];
    });
    const isKnown = start !== undefined && limit !== undefined && delta !== undefined;
    return [[isKnown ? rangeLength(c.attrs.Tidx, start, limit, delta) : null]];
  },

  LinSpace(c) {
    for (const [i, name] of ['start', 'stop', 'num'].entries()) withRank(c.input(i), 0, name);
    const count = c.int(2) ?? null;
    if (count !== null && count < 1) throw invalidArgument(`num must be positive, got ${count}`);
    return [[count]];
  },

  Shape: shapeVectors,
  ShapeN: shapeVectors,
  Rank: scalarShapes,
  Size: scalarShapes,

  Reshape: (c) => [sameElements(c, reshapedShape(c.input(0), c.inputAsShape(1)))],

  ExpandDims(c) {
    const [{ dims, rank }, axis] = [c.input(0), c.int(1)];
    if (dims && axis !== undefined) return [sameElements(c, insertedDims(dims, axis, 1))];
    return [sameElements(c, TensorShape.ofRank(rank === null ? null : rank + 1))];
  },

  Squeeze(c) {
    const [{ dims }, axes] = [c.input(0), c.attrs.squeeze_dims];
    const isRankKnown = dims && (axes.length > 0 || !dims.includes(null));
    return [sameElements(c, isRankKnown ? squeezedDims(dims, axes) : null)];
  },

  BroadcastTo(c) {
    const [{ dims }, target] = [c.input(0), c.inputAsShape(1)];
    return [sameElements(c, dims && target.dims ? stretchedDims(dims, target.dims) : target)];
  },

  BroadcastArgs(c) {
    const [[a], [b]] = c.inputs.map((shape) => withRank(shape, 1, 'a shape'));
    return [[a === null || b === null ? null : Math.max(a, b)]];
  },

  BroadcastGradientArgs: (c) => c.inputs.map((shape) => withRank(shape, 1, 'a shape').map(() => null)),
  InvertPermutation: (c) => [withRank(c.input(0), 1)],
};
