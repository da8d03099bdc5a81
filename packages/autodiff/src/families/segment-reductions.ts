// Means, products and extremes of segments, and the sums of sorted and of sparse ones.
import type { OpName } from '@tensorweave/op-defs';
import { div, equal, greater, mul, onesLike, type TensorHandle, where } from '@tensorweave/unified-api';
import type { Gradient, GradientContext, GradientTable } from '../gradient.js';
import { castTo, dtypeOf, keepWhere, run, scalarLike, zeroWhere } from '../support/ops.js';
import { dimOf } from '../support/shapes.js';
import { rowsOfSegments } from './segment.js';

type Context = GradientContext<unknown>;

/** Reduces another tensor over the op's segments. An unsorted op has their count as a third input. */
const reduce = ({ inputs }: Context, how: 'Sum' | 'Prod', x: TensorHandle): TensorHandle =>
  run(inputs.length === 3 ? `UnsortedSegment${how}` : `Segment${how}`, [x, ...inputs.slice(1)]);

/** For each row of the op's input, its segment's row of `y`. */
const spread = ({ inputs }: Context, y: TensorHandle): TensorHandle =>
  inputs.length === 3 ? rowsOfSegments(y, inputs[1]) : run('GatherV2', [y, inputs[1], 0]);

/** Elements that tie share the gradient equally. */
const extreme: Gradient<unknown> = (c) => {
  const isChosen = equal(c.inputs[0], spread(c, c.outputs[0]));
  const ties = reduce(c, 'Sum', castTo(isChosen, dtypeOf(c.dy)));
  return keepWhere(isChosen, spread(c, div(c.dy, ties)));
};

/** The product of the others is the whole over the element, except at a zero: there it is that of the rest. */
const product: Gradient<unknown> = (c) => {
  const [x] = c.inputs;
  const isZero = equal(x, 0);
  const hasManyZeros = greater(reduce(c, 'Sum', castTo(isZero, 'int32')), 1);
  const nonzero = where(isZero, scalarLike(1, x), x);
  const others = where(isZero, spread(c, reduce(c, 'Prod', nonzero)), div(spread(c, c.outputs[0]), nonzero));
  return mul(spread(c, zeroWhere(hasManyZeros, c.dy)), others);
};

function sparse(backprop: OpName): Gradient<unknown> {
  return ({ dy, inputs: [x, indices, ids] }) => run(backprop, [dy, indices, ids, dimOf(x, 0)]);
}

export const segmentReductionGradients: GradientTable = {
  SegmentSum: (c) => spread(c, c.dy),
  SegmentMean: (c) => spread(c, div(c.dy, reduce(c, 'Sum', onesLike(c.inputs[0])))),
  SegmentProd: product,
  SegmentMax: extreme,
  SegmentMin: extreme,
  UnsortedSegmentProd: product,
  UnsortedSegmentMax: extreme,
  UnsortedSegmentMin: extreme,

  SparseSegmentSum: sparse('SparseSegmentSumGrad'),
  SparseSegmentSumWithNumSegments: sparse('SparseSegmentSumGrad'),
  SparseSegmentMean: sparse('SparseSegmentMeanGrad'),
  SparseSegmentMeanWithNumSegments: sparse('SparseSegmentMeanGrad'),
  SparseSegmentSqrtN: sparse('SparseSegmentSqrtNGrad'),
  SparseSegmentSqrtNWithNumSegments: sparse('SparseSegmentSqrtNGrad'),
};
