// Contrast-limited adaptive histogram equalization (CLAHE).
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { toDType } from '../operations/promotion.js';
import { dimsOf, type Size } from '../support.js';
import { extentOf } from './resize.js';

const LEVELS = 256;

const upToSize = (size: Size): Tensor => tf.range(0, size, 1, 'int32');

/** What each level becomes in each tile, as `[batch, rows, columns, channels, levels]`. */
function mappingsOf(levels: Tensor, grid: readonly number[], tile: Tensor, clipLimit: number): Tensor {
  const [batch, , , channels] = dimsOf(levels);
  const [height, width] = tf.unstack(tile);
  const [below, right] = tf.unstack(tf.sub(tf.mul(tile, grid), extentOf(levels)));
  const padded = tf.mirrorPad(
    levels,
    toDType(
      [
        [0, 0],
        [0, below],
        [0, right],
        [0, 0],
      ],
      'int32',
    ),
    'symmetric',
  );
  const tiles = tf.transpose(
    tf.reshape(padded, [batch, grid[0], height, grid[1], width, channels]),
    [0, 1, 3, 5, 2, 4],
  );
  const [counts] = tf.executeOp('DenseBincount', [
    tf.reshape(tiles, [-1, tf.prod(tile)]),
    LEVELS,
    toDType([], 'float32'),
  ]);
  const area = tf.cast(tf.prod(tile), 'float32');
  // What is clipped off is spread over all levels.
  const clipped = clipLimit > 0 ? tf.minimum(counts, tf.mul(area, clipLimit / LEVELS)) : counts;
  const sums = tf.cumsum(tf.add(clipped, tf.mean(tf.sub(counts, clipped), -1, true)), -1);
  const first = tf.min(sums, -1, true);
  const mappings = tf.divNoNan(tf.mul(tf.sub(sums, first), LEVELS - 1), tf.sub(area, first));
  return tf.reshape(tf.clipByValue(mappings, 0, LEVELS - 1), [batch, ...grid, channels, LEVELS]);
}

/** For each pixel along an axis, the two tiles whose centres it is between, and their shares. */
function neighbours(length: Size, tile: Tensor, count: number, shape: readonly number[]) {
  const position = tf.reshape(
    tf.sub(tf.div(tf.cast(upToSize(length), 'float32'), tf.cast(tile, 'float32')), 0.5),
    shape,
  );
  return [0, 1].map((side) => {
    const centre = tf.add(tf.floor(position), side);
    return {
      index: tf.clipByValue(tf.cast(centre, 'int32'), 0, count - 1),
      share: tf.sub(1, tf.abs(tf.sub(position, centre))),
    };
  });
}

/** For a batch of images from 0 to 255, cut into `grid` rows and columns of tiles. */
export function equalizeAdaptively(images: Tensor, grid: readonly number[], clipLimit: number): Tensor {
  const levels = tf.cast(tf.clipByValue(images, 0, LEVELS - 1), 'int32');
  const tile = tf.neg(tf.floorDiv(tf.neg(extentOf(images)), grid));
  const mappings = mappingsOf(levels, grid, tile, clipLimit);
  const [batch, height, width, channels] = dimsOf(images);
  const [tileHeight, tileWidth] = tf.unstack(tile);
  const image = tf.reshape(upToSize(batch), [-1, 1, 1, 1]);
  const terms = neighbours(height, tileHeight, grid[0], [-1, 1, 1]).flatMap((row) =>
    neighbours(width, tileWidth, grid[1], [-1, 1]).map((column) => {
      const coordinates = [image, row.index, column.index, upToSize(channels), levels].map((x) =>
        tf.broadcastTo(x, dimsOf(images)),
      );
      return tf.mul(tf.gatherND(mappings, tf.stack(coordinates, -1)), tf.mul(row.share, column.share));
    }),
  );
  return tf.addN(terms);
}
