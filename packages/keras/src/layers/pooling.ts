// Pooling over windows, over whole axes, and to a given size.
import { allocate, Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerTable } from '../layer.js';
import { asRow, forRanks, inDataFormat, isChannelsFirst, knownSpatialDims } from './spatial.js';
import { upTo } from './support.js';

type Pooling = (layer: LayerBuilder, rank: number) => Forward;

export function poolWindows(
  x: Tensor,
  size: number[],
  strides: number[],
  padding: 'same' | 'valid',
  isMax: boolean,
): Tensor {
  if (size.length === 1)
    return asRow(x, (image) => poolWindows(image, [1, ...size], [1, ...strides], padding, isMax));
  const [images, volumes] = isMax ? [tf.maxPool, tf.maxPool3d] : [tf.avgPool, tf.avgPool3d];
  return (size.length === 2 ? images : volumes)(x, size, strides, padding);
}

const windowed =
  (isMax: boolean): Pooling =>
  ({ config }, rank) => {
    const size = config.integers('pool_size', rank, 2);
    const strides = config.integers('strides', rank, size);
    const padding = config.choice('padding', ['same', 'valid'], 'valid');
    const pool = inDataFormat(config, rank, (x) => poolWindows(x, size, strides, padding, isMax));
    return { call: ({ input }) => pool(input) };
  };

const global =
  (reduce: typeof tf.mean): Pooling =>
  ({ config, dialect }, rank) => {
    const isFirst = isChannelsFirst(config);
    const axes = upTo(rank).map((axis) => axis + (isFirst ? 2 : 1));
    const keepDims = config.boolean('keepdims');
    const skipsMasked = reduce === tf.mean && rank === 1 && dialect !== 'tfjs';
    return {
      call({ input, mask }) {
        if (!mask || !skipsMasked) return reduce(input, axes, keepDims);
        const isKept = tf.expandDims(tf.cast(mask, 'bool'), isFirst ? 1 : 2);
        const count = tf.sum(tf.cast(isKept, input.dtype), axes, keepDims);
        return tf.div(tf.sum(tf.where(isKept, input, 0), axes, keepDims), count);
      },
    };
  };

/** Window `i` of `count` covers `i * length / count` to `(i + 1) * length / count`, rounded outwards. */
function poolAxis(x: Tensor, axis: number, length: number, count: number, isMax: boolean): Tensor {
  const width = Math.ceil(length / count) + 1;
  const [indices, shares] = [allocate('int32', count * width), allocate('float32', count * width)];
  for (let i = 0; i < count; i++) {
    const [start, end] = [Math.floor((i * length) / count), Math.ceil(((i + 1) * length) / count)];
    // A shorter window repeats its last element, with no share in the mean.
    for (let step = 0; step < width; step++) {
      indices[i * width + step] = Math.min(start + step, end - 1);
      shares[i * width + step] = start + step < end ? 1 / (end - start) : 0;
    }
  }
  const windows = tf.gather(x, new Tensor('int32', [count, width], indices), axis);
  if (isMax) return tf.max(windows, axis + 1);
  const ones = upTo((x.shape.rank ?? 0) - axis - 1).map(() => 1);
  return tf.sum(
    tf.mul(windows, tf.cast(new Tensor('float32', [count, width, ...ones], shares), x.dtype)),
    axis + 1,
  );
}

export const poolAdaptively = (input: Tensor, size: readonly number[], isMax: boolean): Tensor =>
  knownSpatialDims(input).reduce((x, length, i) => poolAxis(x, i + 1, length, size[i], isMax), input);

const adaptive =
  (isMax: boolean): Pooling =>
  ({ config }, rank) => {
    const size = config.integers('output_size', rank);
    const pool = inDataFormat(config, rank, (x) => poolAdaptively(x, size, isMax));
    return { call: ({ input }) => pool(input) };
  };

export const POOLING_LAYERS: LayerTable = {
  ...forRanks('AdaptiveAveragePooling#D', adaptive(false)),
  ...forRanks('AdaptiveMaxPooling#D', adaptive(true)),
  ...forRanks('AveragePooling#D', windowed(false)),
  ...forRanks('MaxPooling#D', windowed(true)),
  ...forRanks('GlobalAveragePooling#D', global(tf.mean)),
  ...forRanks('GlobalMaxPooling#D', global(tf.max)),
};
