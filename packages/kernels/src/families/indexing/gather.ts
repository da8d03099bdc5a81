// Ops that select elements by index, or find the indices of elements.
import { insertedDims, stridesOf } from '@tensorweave/op-defs';
import {
  allocate,
  formatDims,
  invalidArgument,
  sizeOf,
  slotsPerElement,
  type Tensor,
} from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { gather, gatherNd, indicesBelow } from '../../support/gather.js';
import { copyElements, filled, takeBlocks } from '../../support/move.js';
import {
  countOf,
  indicesOf,
  intVectorOf,
  requireDims,
  requireMinRank,
  requirePrefix,
  requireRank,
  scalarOf,
} from '../../support/operands.js';
import { fromNumbers, zeros } from '../../support/results.js';
import { combineBlocks } from '../../support/scatter.js';

/** Rows that no index names are zeros. */
const stitch: Kernel<{ N: number }> = (inputs, { N }) => {
  const [indices, data] = [inputs.slice(0, N), inputs.slice(N)];
  const rowDims = requirePrefix(data[0], indices[0].dims, 'data');
  let rows = 0;
  for (const list of indices) for (const index of indicesOf(list)) rows = Math.max(rows, index + 1);
  const result = zeros(data[0].dtype, [rows, ...rowDims]);
  for (const [i, part] of data.entries()) {
    requireDims(part, indices[i].dims.concat(rowDims), `data[${i}]`);
    combineBlocks(result, indicesBelow(indices[i], rows), part, 'update');
  }
  return result;
};

/** The positions of the elements that are not zero. */
function nonzeroPositions(x: Tensor): Uint32Array {
  const [values, slots] = [indicesOf(x), slotsPerElement(x.dtype)];
  const positions = new Uint32Array(x.size);
  let count = 0;
  for (let i = 0; i < positions.length; i++)
    if (values[i * slots] !== 0 || values[(i + 1) * slots - 1] !== 0) positions[count++] = i;
  return positions.subarray(0, count);
}

export const indexingGatherKernels: KernelTable = {
  Gather: ([params, indices]) => gather(params, indices),
  GatherV2: ([params, indices, axis], { batch_dims }) =>
    gather(params, indices, scalarOf(axis, 'the axis'), batch_dims),
  GatherNd: ([params, indices], { bad_indices_policy }) => gatherNd(params, indices, bad_indices_policy),

  OneHot([indices, depthTensor, on, off], { axis }) {
    if (axis < -1) throw invalidArgument(`axis must be -1 or more, got ${axis}`);
    requireRank(on, 0, 'on_value');
    requireRank(off, 0, 'off_value');
    const depth = countOf(depthTensor, 'depth');
    const result = filled(off, insertedDims(indices.dims, axis, depth));
    const [hot, inner] = [indicesOf(indices), axis < 0 ? 1 : sizeOf(indices.dims.slice(axis))];
    for (let i = 0; i < hot.length; i++) {
      const within = i % inner;
      if (hot[i] >= 0 && hot[i] < depth)
        copyElements(on, 0, result, (i - within) * depth + hot[i] * inner + within, 1);
    }
    return result;
  },

  Where([x]) {
    const [dims, rank] = [requireMinRank(x, 1), x.rank];
    const positions = nonzeroPositions(x);
    const coordinates = allocate('float64', positions.length * rank);
    for (let i = 0; i < positions.length; i++) {
      for (let axis = rank - 1, rest = positions[i]; axis >= 0; axis--) {
        const quotient = Math.floor(rest / dims[axis]);
        coordinates[i * rank + axis] = rest - quotient * dims[axis];
        rest = quotient;
      }
    }
    return fromNumbers('int64', [positions.length, rank], coordinates);
  },

  UnravelIndex([indices, shape]) {
    if (indices.rank > 1) requireRank(indices, 1, 'indices');
    const dims = intVectorOf(shape, 'dims');
    if (dims.some((dim) => dim < 1)) throw invalidArgument(`dims must be positive, got ${formatDims(dims)}`);
    const [positions, strides] = [indicesBelow(indices, sizeOf(dims)), stridesOf(dims)];
    const coordinates = allocate('float64', dims.length * indices.size).map((_, i) => {
      const axis = Math.floor(i / indices.size);
      return Math.floor(positions[i % indices.size] / strides[axis]) % dims[axis];
    });
    return fromNumbers(indices.dtype, [dims.length, ...indices.dims], coordinates);
  },

  DynamicPartition([data, partitions], { num_partitions }) {
    const rowDims = requirePrefix(data, partitions.dims, 'data');
    const owners = indicesBelow(partitions, num_partitions, 'partitions');
    const members = Array.from({ length: num_partitions }, (): number[] => []);
    for (let row = 0; row < owners.length; row++) members[owners[row]].push(row);
    return members.map((rows) => takeBlocks(data, [rows.length, ...rowDims], rows, sizeOf(rowDims)));
  },

  DynamicStitch: stitch,
  ParallelDynamicStitch: stitch,
};
