// The dims of what is gathered from a tensor, and of what is scattered into one.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import { mergeDims, normalizeAxis } from './axes.js';

export interface Gather<D extends Dim = number> {
  /** These two are not negative. */
  readonly axis: number;
  readonly batchDims: number;
  readonly dims: D[];
}

/** `indices` take the place of `axis` in `params`, less the first `batchDims` axes, which the two share. */
export function resolveGather<D extends Dim>(
  params: readonly D[],
  indices: readonly D[],
  givenAxis: number,
  givenBatchDims: number,
): Gather<D> {
  const axis = normalizeAxis(givenAxis, params.length);
  const batchDims = givenBatchDims < 0 ? givenBatchDims + indices.length : givenBatchDims;
  if (batchDims < 0 || batchDims > Math.min(indices.length, axis)) {
    throw invalidArgument(
      `batch_dims must be within the rank of indices, ${indices.length}, and not past the axis, ${axis}, got ${givenBatchDims}`,
    );
  }
  const outer = params
    .slice(0, axis)
    .map((dim, i) => (i < batchDims ? mergeDims(dim, indices[i], 'batch dimensions') : dim));
  return { axis, batchDims, dims: outer.concat(indices.slice(batchDims), params.slice(axis + 1)) };
}

/** The slices of `params` that a tensor of coordinates selects, each of the coordinates being `depth` long. */
export function gatherNdDims<D extends Dim>(params: readonly D[], outer: readonly D[], depth: number): D[] {
  if (depth <= params.length) return outer.concat(params.slice(depth));
  throw invalidArgument(`an index of ${depth} coordinates is too long for shape ${formatDims(params)}`);
}
