// Ops that move blocks of space into the batch or the channels, and back. Each is a transposition.

import {
  batchToSpaceDims,
  depthToSpaceDims,
  paddedDims,
  spaceToBatchDims,
  spaceToDepthDims,
  stridesOf,
} from '@tensorweave/op-defs';
import { sizeOf, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelTable } from '../kernel.js';
import { readStrided, transposed } from '../support/move.js';
import { intsOf, intVectorOf, requireDims, requireRank } from '../support/operands.js';
import { reshaped, zeros } from '../support/results.js';
import { offsetOf, placed } from '../support/slice.js';
import { rearrangeFormatKernels } from './rearrange/formats.js';

/** The amounts before and after each spatial axis in turn. */
function amountsOf(amounts: Tensor, block: readonly number[], what: string): number[] {
  requireDims(amounts, [block.length, 2], what);
  return intsOf(amounts);
}

/** Where the data starts in `[batch, ...spatial, rest]`. */
function originOf(amounts: readonly number[]): number[] {
  return [0, ...amounts.filter((_, i) => i % 2 === 0), 0];
}

function spaceToBatch(x: Tensor, block: readonly number[], paddings: Tensor): Tensor {
  const amounts = amountsOf(paddings, block, 'paddings');
  const dims = spaceToBatchDims(x.dims, block, amounts);
  const [batch, ...spatial] = x.dims.slice(0, block.length + 1);
  const rest = sizeOf(x.dims.slice(block.length + 1));
  const background = zeros(x.dtype, [batch, ...paddedDims(spatial, amounts), rest]);
  const padded = placed(reshaped(x, [batch, ...spatial, rest]), background, originOf(amounts));
  // [batch, blocks 1, size 1, blocks 2, size 2, ..., rest] becomes [...sizes, batch, ...blocks, rest].
  const parts = [batch, ...block.flatMap((size, i) => [dims[i + 1], size]), rest];
  const order = [...block.map((_, i) => 2 * i + 2), 0, ...block.map((_, i) => 2 * i + 1), parts.length - 1];
  return reshaped(transposed(reshaped(padded, parts), order), dims);
}

function batchToSpace(x: Tensor, block: readonly number[], crops: Tensor): Tensor {
  const amounts = amountsOf(crops, block, 'crops');
  const dims = batchToSpaceDims(x.dims, block, amounts);
  const [batch, ...spatial] = dims.slice(0, block.length + 1);
  const rest = sizeOf(dims.slice(block.length + 1));
  // [...sizes, batch, ...blocks, rest] becomes [batch, blocks 1, size 1, blocks 2, size 2, ..., rest].
  const parts = [...block, batch, ...x.dims.slice(1, block.length + 1), rest];
  const order = [block.length, ...block.flatMap((_, i) => [block.length + 1 + i, i]), parts.length - 1];
  const strides = stridesOf([batch, ...paddedDims(spatial, amounts), rest]);
  const whole = transposed(reshaped(x, parts), order);
  return reshaped(
    readStrided(whole, [batch, ...spatial, rest], strides, offsetOf(originOf(amounts), strides)),
    dims,
  );
}

const square =
  (move: typeof spaceToBatch): Kernel<{ block_size: number }> =>
  ([x, amounts], { block_size }) => {
    requireRank(x, 4);
    return move(x, [block_size, block_size], amounts);
  };

/** Both directions swap the same two axes of six. */
const moveDepth =
  (toDepth: boolean): Kernel<{ block_size: number; data_format: string }> =>
  ([input], { block_size: size, data_format }) => {
    if (data_format === 'NCHW_VECT_C')
      throw new TensorweaveError('UNIMPLEMENTED', 'NCHW_VECT_C is a format for GPUs');
    requireRank(input, 4);
    const x = data_format === 'NCHW' ? transposed(input, [0, 2, 3, 1]) : input;
    const dims = (toDepth ? spaceToDepthDims : depthToSpaceDims)(x.dims, size);
    const parts = toDepth
      ? [dims[0], dims[1], size, dims[2], size, x.dims[3]]
      : [dims[0], x.dims[1], x.dims[2], size, size, dims[3]];
    const result = reshaped(transposed(reshaped(x, parts), [0, 1, 3, 2, 4, 5]), dims);
    return data_format === 'NCHW' ? transposed(result, [0, 3, 1, 2]) : result;
  };

export const rearrangeKernels: KernelTable = defineFamily(rearrangeFormatKernels, {
  SpaceToBatch: square(spaceToBatch),
  BatchToSpace: square(batchToSpace),
  SpaceToBatchND: ([x, block, paddings]) => spaceToBatch(x, intVectorOf(block, 'block_shape'), paddings),
  BatchToSpaceND: ([x, block, crops]) => batchToSpace(x, intVectorOf(block, 'block_shape'), crops),
  SpaceToDepth: moveDepth(true),
  DepthToSpace: moveDepth(false),
});
