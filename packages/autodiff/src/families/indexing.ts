// Gathers. Their gradients are dense.
import { type GradientTable, NOT_DIFFERENTIABLE } from '../gradient.js';
import { ungather } from '../support/gather.js';
import { dtypeOf, ints, knownInts, run } from '../support/ops.js';
import { positiveAxes, shapeOf } from '../support/shapes.js';

export const indexingGradients: GradientTable = {
  Gather: ({ dy, inputs: [x, indices] }) => ungather(dy, shapeOf(x), indices, ints(0), 0),

  GatherV2({ dy, inputs: [x, indices, axis], attrs: { batch_dims } }) {
    const known = knownInts(axis)?.[0] ?? -1;
    return ungather(dy, shapeOf(x), indices, known < 0 ? positiveAxes(axis, x) : ints(known), batch_dims);
  },

  GatherNd: ({ dy, inputs: [x, indices], attrs: { bad_indices_policy } }) =>
    run('ScatterNd', [indices, dy, shapeOf(x, dtypeOf(indices))], { bad_indices_policy }),

  OneHot: NOT_DIFFERENTIABLE,
};
