// Ops that write slices into a tensor by their coordinates.

import type { Tensor } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import {
  dimsFrom,
  intsOf,
  requireDims,
  requireMinRank,
  requireRank,
  stringsOf,
} from '../support/operands.js';
import { type ScatterOperation, scatterNd, scatterNdPositions, withBlocks } from '../support/scatter.js';
import { sumOfBlocks } from '../support/sparse-rows.js';
import { buildStrings, joinBytes } from '../support/strings.js';

/** Only the ops on variables read a vector as one coordinate for each update. */
function coordinateRows(indices: Tensor): Tensor {
  if (indices.size > 0) requireMinRank(indices, 2, 'indices');
  return indices;
}

/** Strings add up by concatenation. */
function scatterStrings(dims: readonly number[], positions: Float64Array, updates: Tensor): Tensor {
  const width = updates.size / positions.length;
  const parts = new Map<number, Uint8Array[]>();
  for (const [i, update] of stringsOf(updates).entries()) {
    const to = positions[Math.floor(i / width)] * width + (i % width);
    if (!parts.get(to)?.push(update)) parts.set(to, [update]);
  }
  return buildStrings(dims, (i) => joinBytes(parts.get(i) ?? []));
}

const tensorScatter =
  (operation: ScatterOperation): Kernel<{ bad_indices_policy: string }> =>
  ([x, indices, updates], { bad_indices_policy }) =>
    scatterNd(x, coordinateRows(indices), updates, operation, bad_indices_policy);

/** Changes rows of a copy: tensors are immutable. Positions wrap around. */
const inplace =
  (operation: ScatterOperation): Kernel<unknown> =>
  ([x, positions, rows]) => {
    const [count, ...dims] = requireMinRank(x, 1, 'x');
    requireDims(rows, [...requireRank(positions, 1, 'i'), ...dims], 'v');
    if (x.size === 0) return x;
    return withBlocks(
      x,
      intsOf(positions).map((i) => ((i % count) + count) % count),
      rows,
      operation,
    );
  };

export const scatterKernels: KernelTable = defineFamily({
  ScatterNd([indices, updates, shape], { T, bad_indices_policy }) {
    const dims = dimsFrom(shape, T);
    const positions = scatterNdPositions(dims, coordinateRows(indices), updates, bad_indices_policy);
    if (T === 'string') return scatterStrings(dims, positions, updates);
    return sumOfBlocks(dims, positions, updates, indices.dims.at(-1));
  },
  ScatterNdNonAliasingAdd: tensorScatter('add'),
  TensorScatterUpdate: tensorScatter('update'),
  TensorScatterAdd: tensorScatter('add'),
  TensorScatterSub: tensorScatter('subtract'),
  TensorScatterMin: tensorScatter('min'),
  TensorScatterMax: tensorScatter('max'),
  InplaceUpdate: inplace('update'),
  InplaceAdd: inplace('add'),
  InplaceSub: inplace('subtract'),
});
