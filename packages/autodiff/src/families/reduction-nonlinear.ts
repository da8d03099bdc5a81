// Norms, order statistics, and running products and log-sums.
import type { DType } from '@tensorweave/tensor';
import {
  add,
  div,
  divNoNan,
  equal,
  exp,
  greater,
  log,
  mul,
  neg,
  sub,
  type TensorHandle,
  where,
} from '@tensorweave/unified-api';
import type { GradientTable } from '../gradient.js';
import { castTo, dtypeOf, run, scalarLike } from '../support/ops.js';
import { unreduced } from './reduction.js';

/** Stands for the logarithm of 0. An infinity would make NaN when another is taken from it. */
const LOWEST: Partial<Record<DType, number>> = {
  float16: -65504,
  bfloat16: -(2 ** 128 - 2 ** 120),
  float32: -(2 ** 128 - 2 ** 104),
};

export const reductionNonlinearGradients: GradientTable = {
  EuclideanNorm: (c) => div(c.inputs[0], unreduced(c, div(c.outputs[0], c.dy))),

  // Elements that tie share the gradient equally.
  NthElement({ dy, inputs: [x], outputs: [y] }) {
    const isChosen = castTo(equal(x, run('ExpandDims', [y, -1])), dtypeOf(x));
    return mul(isChosen, run('ExpandDims', [div(dy, run('Sum', [isChosen, -1])), -1]));
  },

  // As in TensorFlow, an element that is zero gets zero.
  Cumprod: ({ dy, inputs: [x, axis], outputs: [y], attrs: { exclusive, reverse } }) =>
    divNoNan(run('Cumsum', [mul(y, dy), axis], { exclusive, reverse: !reverse }), x),

  // dxᵢ is the sum of dyⱼ exp(xᵢ - yⱼ) over the results that xᵢ is in. Each sign of dy is summed as logarithms.
  CumulativeLogsumexp({ dy, inputs: [x, axis], outputs: [y], attrs: { exclusive, reverse } }) {
    const lowest = scalarLike(LOWEST[dtypeOf(x)] ?? -Number.MAX_VALUE, x);
    const positivePart = (weights: TensorHandle): TensorHandle => {
      const terms = sub(where(greater(weights, 0), log(weights), lowest), y);
      return exp(add(run('CumulativeLogsumexp', [terms, axis], { exclusive, reverse: !reverse }), x));
    };
    return sub(positivePart(dy), positivePart(neg(dy)));
  },
};
