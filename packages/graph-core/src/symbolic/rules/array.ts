// Ops that make a tensor, pass one on, or lay its elements out anew.
import { formatDims, invalidArgument } from '@tensorweave/tensor';
import { ceilDivide, floorDivide, isAtLeast, maximum, neverEqual, select } from '../arithmetic.js';
import { add, type Expr, multiply, same, subtract, toExpr, within } from '../expression.js';
import type { Dims } from '../facts.js';
import {
  each,
  equal,
  equalDims,
  fromEnd,
  need,
  type Rule,
  type RuleContext,
  type RuleTable,
  show,
} from '../rule.js';

const isPositive = (size: Expr): boolean => isAtLeast(size, 1);

/** The size that a -1 stands for in a shape with these other sizes. */
function missingSize(c: RuleContext<unknown>, others: Dims): Expr | null {
  const have = [...c.dims(0)];
  const want = others.filter((size) => {
    const index = have.findIndex((dim) => same(dim, size));
    if (index >= 0) have.splice(index, 1);
    return index < 0;
  });
  const [dividend, divisor] = [multiply(...have), multiply(...want)];
  // Beside a 0, any size would do for -1. TensorFlow then leaves out the zeros of both shapes and divides the rest.
  if (!others.every(isPositive)) {
    const assumed = want.every(isPositive) ? dividend : multiply(...others);
    if (assumed.value === 0) return floorOfNonZero(c.dims(0), others);
    if (!isPositive(assumed)) {
      if (assumed.newestUnknown > 0) return null;
      c.assumeNotEmpty(assumed);
    }
  }
  const quotient = floorDivide(dividend, divisor);
  const fraction = subtract(dividend, multiply(quotient, divisor));
  if (divisor.value && others.every(isPositive) && neverEqual(fraction, 0))
    throw invalidArgument(`the size ${show(dividend)} must be a multiple of ${divisor.value}`);
  return quotient;
}

/** TensorFlow's -1, where it is known of each size whether it is 0. */
function floorOfNonZero(input: Dims, others: Dims): Expr | null {
  if (!others.some(({ value }) => value === 0)) return null;
  const nonZero = (dims: Dims): Expr => multiply(...dims.map((dim) => maximum(dim, 1)));
  return floorDivide(nonZero(input), nonZero(others));
}

const reshape: Rule<unknown> = (c) => {
  const { dims } = c.input(0);
  const target = c.items(1).map((size) => dims?.find((dim) => same(dim, size)) ?? size);
  const isFree = target.map((size) => !isAtLeast(size, 0));
  const wildcard = target.findIndex(({ value }) => value === -1);
  if (dims && !isFree.includes(true) && neverEqual(multiply(...dims), multiply(...target)))
    throw invalidArgument(
      `the sizes of the input and of ${formatDims(target.map(show) as never)} cannot be equal`,
    );
  const sizes = target.map((size, axis) => {
    if (!isFree[axis] || (wildcard >= 0 && axis !== wildcard)) return size;
    // A computed size may turn out to be -1, and then all the others are what they say.
    const others = target.toSpliced(axis, 1).map((other) => within(other, 0));
    const missing = dims && missingSize(c, others);
    if (!missing || axis === wildcard) return missing;
    const isImplied = others.every(isPositive) || same(missing, maximum(size, 0));
    return isImplied && isFree.indexOf(true) === isFree.lastIndexOf(true)
      ? missing
      : select(add(size, 1), size, missing);
  });
  return [sizes];
};

const shapeIn =
  (index: number): Rule<unknown> =>
  (c) => [c.items(index)];

const pad =
  (sign: number): Rule<unknown> =>
  (c) => {
    const amounts = c.items(1);
    return [c.dims(0).map((dim, i) => add(dim, multiply(sign, add(amounts[2 * i], amounts[2 * i + 1]))))];
  };

export const arrayRules = (): RuleTable => ({
  ...each<Rule>(
    `Identity IdentityN StopGradient PreventGradient Snapshot DeepCopy GuaranteeConst Enter RefEnter Exit RefExit
     NextIteration RefNextIteration RefIdentity LoopCond`,
    (c) => c.inputs,
  ),
  ...each<Rule>('Switch RefSwitch', (c) => [c.input(0), c.input(0)]),
  Print: (c) => [c.input(0)],
  StackPushV2: (c) => [c.input(1)],
  EnsureShape(c) {
    for (const [axis, size] of c.attrs.shape.dims?.entries() ?? [])
      if (size !== null) equal('the sizes of the input and the attr', c.dims(0)[axis], size);
    return [c.input(0)];
  },

  ...each<Rule>(
    `ZerosLike Conj Reverse ReverseV2 ReverseSequence Roll InvertPermutation TensorStridedSliceUpdate
     StatelessShuffle InplaceAdd InplaceSub InplaceUpdate`,
    (c) => [c.dims(0)],
  ),
  ...each(
    `Fill Empty StridedSliceGrad RandomUniform RandomUniformInt RandomStandardNormal TruncatedNormal
     StatelessRandomUniform StatelessRandomNormal StatelessTruncatedNormal StatelessRandomUniformInt
     StatelessRandomUniformFullInt StatelessRandomUniformV2 StatelessRandomNormalV2 StatelessTruncatedNormalV2
     StatelessRandomUniformIntV2 StatelessRandomUniformFullIntV2 ParameterizedTruncatedNormal AvgPoolGrad
     AvgPool3DGrad DepthwiseConv2dNativeBackpropInput Conv3DBackpropInputV2`,
    shapeIn(0),
  ),
  ...each('Conv2DBackpropFilter DepthwiseConv2dNativeBackpropFilter Conv3DBackpropFilterV2', shapeIn(1)),
  ...each(
    'ScatterNd StatefulStandardNormalV2 StatefulTruncatedNormal StatefulUniform StatefulUniformFullInt StatefulUniformInt',
    shapeIn(2),
  ),
  CropAndResizeGradImage: shapeIn(3),
  ...each<Rule>('Multinomial StatelessMultinomial', (c) => [[c.dims(0)[0], c.item(1)]]),
  ...each<Rule>('RandomGamma RandomPoisson RandomPoissonV2', (c) => [[...c.items(0), ...c.dims(1)]]),

  BroadcastTo(c) {
    const [dims, target] = [c.input(0).dims ?? [], c.items(1)];
    for (const [axis, dim] of dims.entries())
      if (neverEqual(dim, 1))
        equal('the sizes of the input and the target', dim, need(target.at(axis - dims.length)));
    return [target];
  },

  LinSpace: (c) => [[c.item(2)]],
  Range(c) {
    const delta = c.item(2);
    const length = ceilDivide(subtract(c.item(1), c.item(0)), delta);
    // Limits that are the wrong way round are an error, so the length needs no clamp.
    return [[length]];
  },

  Reshape: reshape,
  ExpandDims: (c) => [c.dims(0).toSpliced(fromEnd(c.int(1), c.dims(0).length + 1), 0, toExpr(1))],
  Squeeze(c) {
    const dims = c.dims(0);
    const axes = c.attrs.squeeze_dims.map((axis) => fromEnd(axis, dims.length));
    for (const axis of axes) equal('the size of a squeezed axis and 1', dims[axis], 1);
    if (axes.length > 0) return [dims.filter((_, axis) => !axes.includes(axis))];
    return [dims.filter((dim) => dim.value !== 1 && need(neverEqual(dim, 1)))];
  },

  ...each('Pad PadV2 MirrorPad', pad(1)),
  MirrorPadGrad: pad(-1),
  Tile: (c) => [c.dims(0).map((dim, axis) => multiply(dim, c.items(1)[axis]))],
  ...each<Rule>('Transpose ConjugateTranspose', (c) => [c.ints(1).map((axis) => need(c.dims(0).at(axis)))]),
  Bitcast(c) {
    // Any axis that it adds or takes away is the last, whose size is a number.
    const [from, to] = [c.attrs.T, c.attrs.type].map((dtype) => Number(/\d+/.exec(dtype)?.[0] ?? 8));
    return [from > to ? [...c.dims(0), null] : from < to ? c.dims(0).slice(0, -1) : c.dims(0)];
  },
  Pack(c) {
    const dims = equalDims('the sizes of the inputs', ...c.allDims());
    return [dims.toSpliced(fromEnd(c.attrs.axis, dims.length + 1), 0, toExpr(c.inputs.length))];
  },
  Unpack(c) {
    const axis = fromEnd(c.attrs.axis, c.dims(0).length);
    equal('the size of the axis and num', c.dims(0)[axis], c.attrs.num);
    return c.op.tensors.map(() => c.dims(0).toSpliced(axis, 1));
  },
});
