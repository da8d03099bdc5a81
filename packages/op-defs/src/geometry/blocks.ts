// The dims that result from moving blocks of space into the batch or the channels, and back.
import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import { paddedDims } from './array.js';

const times = (a: Dim, b: Dim): Dim => (a === null || b === null ? null : a * b);

function over(dim: Dim, divisor: Dim, what: string): Dim {
  if (dim === null || divisor === null) return null;
  if (dim % divisor === 0) return dim / divisor;
  throw invalidArgument(`${what} must be a multiple of ${divisor}, got ${dim}`);
}

function checkBlock(dims: readonly Dim[], block: readonly Dim[]): void {
  if (block.some((size) => (size ?? 1) < 1))
    throw invalidArgument(`the block's sizes must be positive, got ${formatDims(block)}`);
  if (dims.length <= block.length)
    throw invalidArgument(
      `the input must have rank ${block.length + 1} or more, got shape ${formatDims(dims)}`,
    );
}

/** `block` has a size, and `paddings` two amounts, for each spatial axis. Those follow the batch axis. */
export function spaceToBatchDims<D extends Dim>(
  dims: readonly D[],
  block: readonly D[],
  paddings: readonly number[] | undefined,
): D[] {
  checkBlock(dims, block);
  const padded = paddings && paddedDims(dims.slice(1, block.length + 1), paddings);
  const spatial = block.map((size, axis) => over(padded?.[axis] ?? null, size, 'a padded spatial axis'));
  return [block.reduce(times, dims[0]), ...spatial, ...dims.slice(block.length + 1)] as D[];
}

/** Undoes `spaceToBatchDims`. */
export function batchToSpaceDims<D extends Dim>(
  dims: readonly D[],
  block: readonly D[],
  crops: readonly number[] | undefined,
): D[] {
  checkBlock(dims, block);
  const whole = block.map((size, axis) => times(dims[axis + 1], size));
  const spatial = crops ? paddedDims(whole, crops, -1) : whole.map(() => null);
  const batch = over(dims[0], block.reduce(times, 1), 'the batch size');
  return [batch, ...spatial, ...dims.slice(block.length + 1)] as D[];
}

/** Both `dims` and the result are in NHWC order. */
export function spaceToDepthDims<D extends Dim>(
  [batch, height, width, depth]: readonly D[],
  size: number,
): D[] {
  return [
    batch,
    over(height, size, 'the height'),
    over(width, size, 'the width'),
    times(depth, size * size),
  ] as D[];
}

/** Undoes `spaceToDepthDims`. */
export function depthToSpaceDims<D extends Dim>(
  [batch, height, width, depth]: readonly D[],
  size: number,
): D[] {
  return [batch, times(height, size), times(width, size), over(depth, size * size, 'the depth')] as D[];
}
