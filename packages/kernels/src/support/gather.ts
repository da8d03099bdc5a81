// Reads slices of a tensor of any dtype by index, for the gather ops of tensors and of variables.
import { gatherNdDims, replacedDims, resolveGather } from '@tensorweave/op-defs';
import { allocate, formatDims, invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import { copyElements, takeBlocks } from './move.js';
import { indicesOf, requireMinRank } from './operands.js';
import { reshaped, zeros } from './results.js';
import { borrowed } from './versions.js';

/** The elements of an integer tensor, which must all be in `[0, limit)`. */
export function indicesBelow(indices: Tensor, limit: number, what = 'indices'): ArrayLike<number> {
  const values = indicesOf(indices);
  for (let i = 0; i < values.length; i++) {
    if (values[i] < 0 || values[i] >= limit)
      throw invalidArgument(`${what}[${i}] = ${indices.values[i]} is not in [0, ${limit})`);
  }
  return values;
}

/**
 * The slices of `x` at valid `positions` along an axis in `[0, rank)`. With several `batches`, which the
 * leading axes of `x` make up, each has its own equal share of the positions.
 */
export function takeAlong(x: Tensor, axis: number, positions: ArrayLike<number>, batches = 1): Tensor {
  const count = batches && positions.length / batches;
  const result = zeros(x.dtype, replacedDims(x.dims, axis, count));
  if (result.size === 0) return result;
  const [outer, size, inner] = [sizeOf(x.dims.slice(0, axis)), x.dims[axis], sizeOf(x.dims.slice(axis + 1))];
  const source = borrowed(x);
  for (let row = 0, to = 0; row < outer; row++) {
    const first = Math.floor(row / (outer / batches)) * count;
    for (let i = 0; i < count; i++, to += inner)
      copyElements(source, (row * size + positions[first + i]) * inner, result, to, inner);
  }
  return result;
}

/** GatherV2. `axis` and `batchDims` may count from the end. */
export function gather(params: Tensor, indices: Tensor, axis = 0, batchDims = 0): Tensor {
  const plan = resolveGather(requireMinRank(params, 1, 'params'), indices.dims, axis, batchDims);
  // TensorFlow does not look at indices that select nothing.
  if (sizeOf(plan.dims) === 0) return zeros(params.dtype, plan.dims);
  const positions = indicesBelow(indices, params.dims[plan.axis]);
  return reshaped(
    takeAlong(params, plan.axis, positions, sizeOf(plan.dims.slice(0, plan.batchDims))),
    plan.dims,
  );
}

/**
 * Turns `count` runs of coordinates into positions among the slices that the first axes of `dims` index.
 * By the ops' `bad_indices_policy`, one that is out of bounds is refused, or with 'IGNORE' becomes -1.
 */
export function slicePositions(
  indices: Tensor,
  count: number,
  dims: readonly number[],
  policy = '',
): Float64Array {
  if (!['', 'DEFAULT', 'ERROR', 'IGNORE'].includes(policy))
    throw invalidArgument(`bad_indices_policy must be DEFAULT, ERROR or IGNORE, got "${policy}"`);
  const coordinates = indicesOf(indices);
  const depth = count && indices.size / count;
  const positions = allocate('float64', count);
  for (let i = 0; i < count; i++) {
    let position = 0;
    for (let axis = 0; axis < depth && position >= 0; axis++) {
      const coordinate = coordinates[i * depth + axis];
      position = coordinate >= 0 && coordinate < dims[axis] ? position * dims[axis] + coordinate : -1;
    }
    if (position < 0 && policy !== 'IGNORE') {
      const index = formatDims(Array.from(coordinates.subarray(i * depth, (i + 1) * depth)));
      throw invalidArgument(`indices[${i}] = ${index} is outside shape ${formatDims(dims)}`);
    }
    positions[i] = position;
  }
  return positions;
}

/** GatherNd: the last axis of `indices` holds coordinates along the first axes of `params`. */
export function gatherNd(params: Tensor, indices: Tensor, policy = ''): Tensor {
  const outer = requireMinRank(indices, 1, 'indices').slice(0, -1);
  const depth = indices.dims[outer.length];
  const dims = gatherNdDims(requireMinRank(params, 1, 'params'), outer, depth);
  if (params.size === 0 && sizeOf(outer) > 0)
    throw invalidArgument(`cannot gather from an empty tensor, of shape ${params.shape}`);
  const positions = slicePositions(indices, sizeOf(outer), params.dims, policy);
  return takeBlocks(borrowed(params), dims, positions, sizeOf(params.dims.slice(depth)));
}
