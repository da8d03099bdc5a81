// What the layers over sequences, images and volumes share. They compute with channels last.
import type { Tensor } from '@tensorweave/tensor';
import { invalidArgument } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Config } from '../config.js';
import type { Forward, LayerBuilder, LayerTable } from '../layer.js';
import { rankOf, upTo } from './support.js';

/** A class for each number of spatial axes: `{ Conv1D, Conv2D, Conv3D }` for `Conv#D`. */
export function forRanks(
  pattern: string,
  build: (layer: LayerBuilder, rank: number) => Forward,
  ranks = [1, 2, 3],
): LayerTable {
  return Object.fromEntries(
    ranks.map((rank) => [pattern.replace('#', String(rank)), (layer) => build(layer, rank)]),
  );
}

export const isChannelsFirst = (config: Config): boolean =>
  /^channels_?first$/i.test(config.string('data_format', ''));

export const toChannelsLast = (x: Tensor): Tensor => tf.transpose(x, [0, ...upTo(rankOf(x)).slice(2), 1]);

export const toChannelsFirst = (x: Tensor): Tensor =>
  tf.transpose(x, [0, rankOf(x) - 1, ...upTo(rankOf(x)).slice(1, -1)]);

/** Makes a function of a batch with channels last and `rank` spatial axes take and give the layer's `data_format`. */
export function inDataFormat(
  config: Config,
  rank: number,
  map: (x: Tensor) => Tensor,
): (x: Tensor) => Tensor {
  const isFirst = isChannelsFirst(config);
  return (given) => {
    if ((given.shape.rank ?? rank + 2) !== rank + 2)
      throw invalidArgument(`its input must have ${rank + 2} axes, got the shape ${given.shape}`);
    const x = given.shape.rank === null ? tf.ensureShape(given, new Array(rank + 2).fill(null)) : given;
    return isFirst ? toChannelsFirst(map(toChannelsLast(x))) : map(x);
  };
}

/** Applies a function of images to sequences, as images of one row. */
export const asRow = (x: Tensor, map: (image: Tensor) => Tensor): Tensor =>
  tf.squeeze(map(tf.expandDims(x, 1)), 1);

/** `amounts` has a pair for each spatial axis. */
export const padSpatial = (x: Tensor, amounts: readonly (readonly number[])[]): Tensor =>
  tf.pad(x, [[0, 0], ...amounts, [0, 0]]);

/** The dims of the spatial axes, for a layer that needs to know them. */
export function knownSpatialDims(x: Tensor): number[] {
  const dims = x.shape.dims?.slice(1, -1);
  if (dims?.every((dim) => dim !== null)) return dims;
  throw invalidArgument(`the size of its input must be known, got the shape ${x.shape}`);
}
