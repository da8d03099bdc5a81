// Reductions, and the ops made of them: softmax and cross-entropy.
import { normalizeAxis, reducedDims } from '@tensorweave/op-defs';
import { type DType, sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr, Reducer } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { range, regroup, type View } from '../ir/view.js';
import { indicator, square } from './elementwise.js';
import { integersOf, type Lowering, type Lowerings, only } from './lowering.js';

function reduction(
  reducer: Reducer,
): (b: StepBuilder, inputs: View[], attrs: { keep_dims: boolean }) => View {
  return (b, [x, along], { keep_dims }) => {
    const axes = integersOf(along).map((axis) => normalizeAxis(axis, x.dims.length));
    only(along.dims.length <= 1 && new Set(axes).size === axes.length);
    return regroup(b.reduce(reducer, x, axes), reducedDims(x.dims, axes, keep_dims));
  };
}

const sum = reduction('reduceSum');

/** Along the last axis: the logits less their maximum, the exponentials of those, and the sum of those. */
export function softmaxParts(b: StepBuilder, logits: View): { shifted: View; powers: View; total: View } {
  only(logits.dims.length > 0);
  const last = [logits.dims.length - 1];
  // A NaN reaches the whole row through the sum.
  const shifted = b.map(['sub', logits, b.reduce('reduceAtLeast', logits, last)]);
  const powers = b.map(['exp', shifted]);
  return { shifted, powers, total: b.reduce('reduceSum', powers, last) };
}

/** Positions are counted in float32. */
const MAX_SEARCHED = 2 ** 24;

/** The position of the first greatest `key` along an axis. NaN is never that. */
function search(key: (x: View) => Expr): Lowering<{ T: DType }> {
  return (b, [x, along], { T }, dims) => {
    const [axis] = integersOf(along).map((item) => normalizeAxis(item, x.dims.length));
    const length = x.dims[axis];
    only(T === 'float32' && along.dims.length === 0 && length <= MAX_SEARCHED);
    const positions = b.constant(
      [length, ...x.dims.slice(axis + 1).fill(1)],
      Float32Array.from(range(length)),
    );
    const keys: Expr = ['atLeast', Number.NEGATIVE_INFINITY, key(x)];
    const isGreatest: Expr = ['equal', keys, b.reduce('reduceAtLeast', keys, [axis])];
    const first = b.reduce('reduceMin', ['select', isGreatest, positions, Number.POSITIVE_INFINITY], [axis]);
    return regroup(b.map(['floatToInt', first]), dims);
  };
}

/** Their int64 results are held as int32, and widened as they are copied out. */
export const searches: Lowerings = {
  ArgMax: search((x) => x),
  ArgMin: search((x) => ['neg', x]),
};

/** Whether any of the masks is set, or all are: their greatest or least indicator is 1. */
function logicalReduction(reducer: Reducer): Lowering<{ keep_dims: boolean }> {
  return (b, [x, along], attrs) =>
    b.map(['less', 0, reduction(reducer)(b, [b.map(indicator(x)), along], attrs)]);
}

export const logicalReductions: Lowerings = {
  Any: logicalReduction('reduceMax'),
  All: logicalReduction('reduceMin'),
};

export const reductions: Lowerings = {
  Sum: sum,
  Prod: reduction('reduceProduct'),
  Max: reduction('reduceMax'),
  Min: reduction('reduceMin'),
  Mean: (b, inputs, attrs) => {
    const total = sum(b, inputs, attrs);
    return b.map(['div', total, b.scalar(sizeOf(inputs[0].dims) / sizeOf(total.dims))]);
  },
  L2Loss: (b, [x]) =>
    regroup(b.map(['mul', b.reduce('reduceSum', square(x), range(x.dims.length)), 0.5]), []),

  Softmax: (b, [logits]) => {
    const { powers, total } = softmaxParts(b, logits);
    return b.map(['mul', powers, b.map(['div', 1, total])]);
  },
  LogSoftmax: (b, [logits]) => {
    const { shifted, total } = softmaxParts(b, logits);
    return b.map(['sub', shifted, b.map(['log', total])]);
  },
  SoftmaxCrossEntropyWithLogits: (b, [logits, labels]) => {
    only(logits.dims.length === 2 && sameDims(logits.dims, labels.dims));
    const { shifted, powers, total } = softmaxParts(b, logits);
    const loss = b.reduce('reduceSum', ['mul', labels, ['sub', b.map(['log', total]), shifted]], [1]);
    return [regroup(loss, [logits.dims[0]]), b.map(['sub', ['div', powers, total], labels])];
  },
};
