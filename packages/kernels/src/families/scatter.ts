// Ops that write slices into a tensor by their coordinates.
import type { Kernel, KernelTable } from '../kernel.js';
import { dimsFrom } from '../support/operands.js';
import { zeros } from '../support/results.js';
import { combineBlocks, type ScatterOperation, scatterNd, scatterNdPositions } from '../support/scatter.js';

const tensorScatter =
  (operation: ScatterOperation): Kernel<{ bad_indices_policy: string }> =>
  ([x, indices, updates], { bad_indices_policy }) =>
    scatterNd(x, indices, updates, operation, bad_indices_policy);

export const scatterKernels: KernelTable = {
  ScatterNd([indices, updates, shape], { T, bad_indices_policy }) {
    const dims = dimsFrom(shape, T);
    const positions = scatterNdPositions(dims, indices, updates, bad_indices_policy);
    return combineBlocks(zeros(T, dims), positions, updates, 'add');
  },
  ScatterNdNonAliasingAdd: tensorScatter('add'),
  TensorScatterUpdate: tensorScatter('update'),
  TensorScatterAdd: tensorScatter('add'),
  TensorScatterSub: tensorScatter('subtract'),
  TensorScatterMin: tensorScatter('min'),
  TensorScatterMax: tensorScatter('max'),
};
