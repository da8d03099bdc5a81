// Average and max pooling, and their gradients.
import {
  isChannelsFirst,
  mergeDims,
  poolingWindow,
  poolsChannels,
  type WindowAttrs,
  windowOutputDims,
} from '@tensorweave/op-defs';
import type { Dim, TensorShape } from '@tensorweave/tensor';
import type { InferenceContext } from '../context.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';
import { fittingWindow, shapeFromInput } from './convolution.js';

type PoolAttrs = WindowAttrs & { readonly ksize: readonly number[] };

function pooledDims(input: TensorShape, rank: number, attrs: PoolAttrs): Dim[] {
  return windowOutputDims(fittingWindow(poolingWindow(withRank(input, rank), attrs)));
}

function maxPooledDims(input: TensorShape, attrs: PoolAttrs): Dim[] {
  if (!poolsChannels(attrs)) return pooledDims(input, 4, attrs);
  // With a batch and a channel axis of 1 added, the channels are one more spatial axis.
  const [batch, ...rest] = withRank(input, 4);
  const { ksize, strides, padding } = attrs;
  const window = poolingWindow([batch, ...rest, 1], {
    ksize: [...ksize, 1],
    strides: [...strides, 1],
    padding,
  });
  return windowOutputDims(fittingWindow(window)).slice(0, -1);
}

/** For the V2 of an op, which takes `ksize` and `strides` as its last inputs. */
function maxPooledDimsV2(c: InferenceContext<{ padding: string; data_format: string }>): Dim[] {
  const [batch, second] = withRank(c.input(0), 4);
  const [ksize, strides] = [-2, -1].map((index) => {
    mergeDims(withRank(c.input(index), 1, 'ksize and strides')[0], 4, 'the input rank and the window rank');
    return c.ints(index);
  });
  if (ksize && strides) return maxPooledDims(c.input(0), { ...c.attrs, ksize, strides });
  // Only NHWC can be pooled over its channels.
  if (isChannelsFirst(c.attrs)) return [batch, second, null, null];
  return [batch, null, null, ksize?.[3] === 1 ? c.input(0).dim(3) : null];
}

const pool =
  (rank: number): ShapeFunction<PoolAttrs> =>
  (c) => [pooledDims(c.input(0), rank, c.attrs)];

const likeInput =
  (rank: number): ShapeFunction<unknown> =>
  (c) => [withRank(c.input(0), rank)];

/** `grad` is shaped like the pooling's input, and the result like the input at `pooledIndex`. */
const gradGrad =
  (rank: number, gradIndex: number, pooledIndex: number): ShapeFunction<PoolAttrs> =>
  (c) => [c.input(pooledIndex).merge(pooledDims(c.input(0).merge(c.input(gradIndex)), rank, c.attrs))];

export const poolingShapes: ShapeTable = {
  AvgPool: pool(4),
  AvgPool3D: pool(5),
  AvgPoolGrad: shapeFromInput(0, 4),
  AvgPool3DGrad: shapeFromInput(0, 5),
  MaxPool: (c) => [maxPooledDims(c.input(0), c.attrs)],
  MaxPoolV2: (c) => [maxPooledDimsV2(c)],
  MaxPool3D: pool(5),
  MaxPoolGrad: likeInput(4),
  MaxPoolGradV2: likeInput(4),
  MaxPoolGradWithArgmax: likeInput(4),
  MaxPool3DGrad: likeInput(5),
  MaxPoolGradGrad: gradGrad(4, 2, 1),
  MaxPool3DGradGrad: gradGrad(5, 2, 1),
  MaxPoolGradGradWithArgmax: gradGrad(4, 1, 2),

  MaxPoolGradGradV2(c) {
    c.input(0).merge(c.input(2));
    return [c.input(1).merge(maxPooledDimsV2(c))];
  },

  MaxPoolWithArgmax(c) {
    const dims = pooledDims(c.input(0), 4, c.attrs);
    return [dims, dims];
  },
};
