// Ops that move blocks of space into the batch or the channels, and back, and that translate between layouts.

import { batchToSpaceDims, depthToSpaceDims, spaceToBatchDims, spaceToDepthDims } from '@tensorweave/op-defs';
import { type Dim, invalidArgument } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { divideDim, productOfDims, withRank } from '../vocabulary.js';

/** The amounts to pad or crop by are the last input. */
function moveBatch(
  c: InferenceContext<unknown>,
  move: typeof spaceToBatchDims,
  dims: readonly Dim[] | null,
  block: readonly Dim[] | undefined,
): Dim[] | null {
  c.input(-1).merge([block?.length ?? null, 2]);
  if (!block) return null;
  // The block and the amounts are checked even if nothing is known of the input.
  const moved = move(dims ?? new Array<Dim>(block.length + 1).fill(null), block, c.ints(-1));
  return dims && moved;
}

const square =
  (move: typeof spaceToBatchDims): ShapeFunction<{ block_size: number }> =>
  (c) => [moveBatch(c, move, withRank(c.input(0), 4), [c.attrs.block_size, c.attrs.block_size])];

const anyBlock =
  (move: typeof spaceToBatchDims): ShapeFunction<unknown> =>
  (c) => {
    if (withRank(c.input(1), 1, 'block_shape')[0] === null)
      throw invalidArgument('the length of block_shape must be known');
    return [moveBatch(c, move, c.input(0).dims, c.partialInts(1))];
  };

const moveDepth =
  (move: typeof spaceToDepthDims): ShapeFunction<{ block_size: number; data_format: string }> =>
  (c) => {
    const { block_size, data_format } = c.attrs;
    if (data_format === 'NHWC') return [move(withRank(c.input(0), 4), block_size)];
    // NCHW_VECT_C keeps groups of channels in a fifth axis.
    const [batch, groups, height, width, ...group] = withRank(c.input(0), data_format === 'NCHW' ? 4 : 5);
    const [, rows, columns, depth] = move(
      [batch, height, width, productOfDims([groups, ...group])],
      block_size,
    );
    return [[batch, divideDim(depth, productOfDims(group), 'the depth'), rows, columns, ...group]];
  };

export const rearrangeShapes: ShapeTable = {
  SpaceToBatch: square(spaceToBatchDims),
  BatchToSpace: square(batchToSpaceDims),
  SpaceToBatchND: anyBlock(spaceToBatchDims),
  BatchToSpaceND: anyBlock(batchToSpaceDims),
  SpaceToDepth: moveDepth(spaceToDepthDims),
  DepthToSpace: moveDepth(depthToSpaceDims),
  DataFormatDimMap: unchangedShape,
  DataFormatVecPermute: unchangedShape,
};
