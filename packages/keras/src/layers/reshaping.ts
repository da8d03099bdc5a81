// Layers that move, repeat, drop or pad elements.
import { invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { Config } from '../config.js';
import { quote } from '../errors.js';
import type { Forward, LayerBuilder, LayerClass, LayerTable } from '../layer.js';
import { forRanks, inDataFormat, isChannelsFirst, padSpatial, toChannelsLast } from './spatial.js';
import { dimOf, dimsOf, op, rankOf, upTo } from './support.js';

const mapping = (map: (x: Tensor) => Tensor): Forward => ({ call: ({ input }) => map(input) });

/** Reshapes each example. A -1 is worked out here if it can be, so that the shape is known whatever the batch. */
function reshapeExamples(x: Tensor, target: readonly number[]): Tensor {
  const dims = x.shape.dims?.slice(1);
  const size = dims?.every((dim) => dim !== null) ? sizeOf(dims) : undefined;
  const rest = sizeOf(target.filter((dim) => dim !== -1));
  const resolved = target.map((dim) => (dim === -1 && size !== undefined && rest > 0 ? size / rest : dim));
  if (size !== undefined && !(resolved.every(Number.isInteger) && sizeOf(resolved) === size))
    throw invalidArgument(`its input of shape ${x.shape} cannot have examples of shape ${quote(target)}`);
  const batch = size ? (x.shape.dim(0) ?? -1) : tf.gather(tf.shape(x), 0);
  return tf.reshape(x, [batch, ...resolved]);
}

const reshape: LayerClass = ({ config }) => {
  // TensorFlow.js writes -1 as null.
  const dims = config.list('target_shape').map((dim) => dim ?? -1);
  const target = new Config({ target_shape: dims }).integers('target_shape');
  return mapping((x) => reshapeExamples(x, target));
};

const flatten: LayerClass = ({ config }) => {
  const isFirst = isChannelsFirst(config);
  return mapping((x) => reshapeExamples(isFirst && rankOf(x) > 2 ? toChannelsLast(x) : x, [-1]));
};

/** A pair for each spatial axis, from one number, a number for each axis, or the pairs themselves. */
function pairsOf(config: Config, key: string, rank: number): number[][] {
  if (rank === 1) return [config.integers(key, 2, 1)];
  const given = config.get(key) ?? 1;
  const pairs = upTo(rank).map((axis) => (Array.isArray(given) ? given[axis] : given));
  return pairs.map((pair) => new Config({ [key]: pair }).integers(key, 2));
}

function zeroPadding({ config }: LayerBuilder, rank: number): Forward {
  const amounts = pairsOf(config, 'padding', rank);
  return mapping(inDataFormat(config, rank, (x) => padSpatial(x, amounts)));
}

function cropping({ config }: LayerBuilder, rank: number): Forward {
  const amounts = [[0, 0], ...pairsOf(config, 'cropping', rank)];
  const toTheEnd = amounts.reduce((mask, [, end], axis) => (end === 0 ? mask | (1 << axis) : mask), 0);
  const [begins, ends] = [amounts.map(([start]) => start), amounts.map(([, end]) => 0 - end)];
  return mapping(
    inDataFormat(config, rank, (x) =>
      tf.stridedSlice(
        x,
        begins,
        ends,
        amounts.map(() => 1),
        0,
        toTheEnd,
      ),
    ),
  );
}

const times = (dim: number | Tensor, factor: number): number | Tensor =>
  typeof dim === 'number' ? dim * factor : tf.mul(dim, factor);

function repeatAlong(x: Tensor, axis: number, count: number): Tensor {
  const dims = dimsOf(x);
  const tiled = tf.tile(
    tf.expandDims(x, axis + 1),
    upTo(dims.length + 1).map((other) => (other === axis + 1 ? count : 1)),
  );
  return tf.reshape(tiled, dims.with(axis, times(dims[axis], count)));
}

const INTERPOLATIONS = [
  'nearest',
  'bilinear',
  'bicubic',
  'area',
  'lanczos3',
  'lanczos5',
  'gaussian',
  'mitchellcubic',
] as const;

function upSampling({ config, dialect }: LayerBuilder, rank: number): Forward {
  const factors = config.integers('size', rank, 2);
  const method = config.choice('interpolation', INTERPOLATIONS, 'nearest');
  const resize = (x: Tensor): Tensor => {
    const size = factors.map((factor, i) => times(dimOf(x, i + 1), factor));
    if (method === 'nearest') return tf.image.resizeNearestNeighbor(x, size, false, true);
    if (method === 'bilinear') return tf.image.resizeBilinear(x, size, false, dialect !== 'tfjs');
    if (method === 'bicubic') return tf.image.resizeBicubic(x, size, false, true);
    // Antialiasing does nothing to an image that grows.
    return method === 'area' ? op('ResizeArea', [x, size]) : tf.image.resizeAntialiased(x, size, method);
  };
  const repeat = (x: Tensor): Tensor => factors.reduce((y, factor, i) => repeatAlong(y, i + 1, factor), x);
  return mapping(inDataFormat(config, rank, rank === 2 ? resize : repeat));
}

export const RESHAPING_LAYERS: LayerTable = {
  ...forRanks('Cropping#D', cropping),
  ...forRanks('UpSampling#D', upSampling),
  ...forRanks('ZeroPadding#D', zeroPadding),
  Flatten: flatten,
  Permute({ config }) {
    const order = [0, ...config.integers('dims')];
    return mapping((x) => tf.transpose(x, order));
  },
  RepeatVector({ config }) {
    const count = config.integer('n');
    return mapping((x) => tf.tile(tf.expandDims(x, 1), [1, count, 1]));
  },
  Reshape: reshape,
};
