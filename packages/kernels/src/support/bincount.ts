// Histograms of integers, for dense and ragged tensors.
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { filled } from './move.js';
import { indicesOf } from './operands.js';
import { scalar, zeros } from './results.js';
import { combineBlocks } from './scatter.js';

/**
 * Rows of bins, of `dims`. Element `i` of `x` adds its weight, or 1 if `weights` is empty, to the bin that it
 * names in row `rowOf(i)`, if there is such a bin. With `isBinary`, it sets that bin to 1.
 */
export function countInBins(
  x: Tensor,
  weights: Tensor,
  dims: readonly number[],
  rowOf: (i: number) => number,
  isBinary: boolean,
): Tensor {
  if (weights.size > 0 && weights.size !== x.size)
    throw invalidArgument(`weights must be empty or of shape ${x.shape}, got ${weights.shape}`);
  const size = dims[dims.length - 1];
  const positions = Float64Array.from(indicesOf(x), (bin, i) => {
    if (bin < 0) throw invalidArgument(`the values to count must not be negative, got ${bin}`);
    return bin < size ? rowOf(i) * size + bin : -1;
  });
  const amounts = isBinary || weights.size === 0 ? filled(scalar(weights.dtype, 1), x.dims) : weights;
  return combineBlocks(zeros(weights.dtype, dims), positions, amounts, isBinary ? 'update' : 'add');
}
