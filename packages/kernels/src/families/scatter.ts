// Ops that write slices into a tensor by their coordinates.
import type { Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { dimsFrom, requireMinRank } from '../support/operands.js';
import { zeros } from '../support/results.js';
import { combineBlocks, type ScatterOperation, scatterNd, scatterNdPositions } from '../support/scatter.js';

/** Only the ops on variables read a vector as one coordinate for each update. */
function coordinateRows(indices: Tensor): Tensor {
  if (indices.size > 0) requireMinRank(indices, 2, 'indices');
  return indices;
}

const tensorScatter =
  (operation: ScatterOperation): Kernel<{ bad_indices_policy: string }> =>
  ([x, indices, updates], { bad_indices_policy }) =>
    scatterNd(x, coordinateRows(indices), updates, operation, bad_indices_policy);

export const scatterKernels: KernelTable = defineFamily({
  ScatterNd([indices, updates, shape], { T, bad_indices_policy }) {
    const dims = dimsFrom(shape, T);
    const positions = scatterNdPositions(dims, coordinateRows(indices), updates, bad_indices_policy);
    return combineBlocks(zeros(T, dims), positions, updates, 'add');
  },
  ScatterNdNonAliasingAdd: tensorScatter('add'),
  TensorScatterUpdate: tensorScatter('update'),
  TensorScatterAdd: tensorScatter('add'),
  TensorScatterSub: tensorScatter('subtract'),
  TensorScatterMin: tensorScatter('min'),
  TensorScatterMax: tensorScatter('max'),
});
