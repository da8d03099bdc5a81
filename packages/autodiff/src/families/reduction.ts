// Reductions and running sums.
import { div, mul, type TensorHandle } from '@tensorweave/unified-api';
import type { Gradient, GradientContext, GradientTable } from '../gradient.js';
import { castTo, conj, dtypeOf, run, scalarLike } from '../support/ops.js';
import {
  broadcastLike,
  invertPermutation,
  joinDims,
  positiveAxes,
  rangeTo,
  rankOf,
  reshapeLike,
  restoreAxes,
  shapeOf,
  sizeOf,
} from '../support/shapes.js';

type ReductionAttrs = { readonly keep_dims: boolean };

/** Makes a tensor of the result's shape broadcast against the input. */
export function unreduced(
  { inputs: [x, axes], attrs }: GradientContext<ReductionAttrs>,
  y: TensorHandle,
): TensorHandle {
  return restoreAxes(y, x, axes, attrs.keep_dims);
}

/** Elements that tie share the gradient equally. */
const extreme: Gradient<ReductionAttrs> = (c) => {
  const [x, axes] = c.inputs;
  const isChosen = castTo(run('Equal', [x, unreduced(c, c.outputs[0])]), dtypeOf(x));
  return mul(div(isChosen, run('Sum', [isChosen, axes], { keep_dims: true })), unreduced(c, c.dy));
};

/** How many elements of `x` make one of `y`. */
function countOf(x: TensorHandle, y: TensorHandle): TensorHandle {
  const [before, after] = [x.shape.size, y.shape.size];
  if (before !== null && after !== null) return scalarLike(before / Math.max(after, 1), x);
  return castTo(run('FloorDiv', [sizeOf(x), run('Maximum', [sizeOf(y), 1])]), dtypeOf(x));
}

/** For each element, the product of the others that it is reduced with. Dividing by it would fail at zero. */
function productOfOthers(x: TensorHandle, axes: TensorHandle): TensorHandle {
  const reduced = run('Reshape', [positiveAxes(axes, x), [-1]]);
  const kept = run('ListDiff', [rangeTo(rankOf(x)), reduced]);
  const order = joinDims(reduced, kept);
  const moved = run('Transpose', [x, order]);
  const sizes = [reduced, kept].map((some) => run('Prod', [run('GatherV2', [shapeOf(x), some, 0]), 0]));
  const columns = run('Reshape', [moved, run('Pack', sizes)]);
  const [before, after] = [false, true].map((reverse) =>
    run('Cumprod', [columns, 0], { exclusive: true, reverse }),
  );
  return reshapeLike(
    run('Transpose', [reshapeLike(mul(before, after), moved), invertPermutation(order, x)]),
    x,
  );
}

export const reductionGradients: GradientTable = {
  Sum: (c) => broadcastLike(unreduced(c, c.dy), c.inputs[0]),
  Mean: (c) => broadcastLike(unreduced(c, div(c.dy, countOf(c.inputs[0], c.outputs[0]))), c.inputs[0]),
  Max: extreme,
  Min: extreme,
  Prod: (c) => mul(unreduced(c, c.dy), conj(productOfOthers(c.inputs[0], c.inputs[1]))),
  Cumsum: ({ dy, inputs: [, axis], attrs: { exclusive, reverse } }) =>
    run('Cumsum', [dy, axis], { exclusive, reverse: !reverse }),
};
