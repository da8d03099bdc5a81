// The layers that put features into numbered categories, and the encodings that they share.
import { type DType, isFloating, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { type Operand, toDType } from '../operations/promotion.js';
import { dimsOf, op, rankOf, upTo } from '../support.js';

const MODES = ['int', 'one_hot', 'multi_hot', 'count', 'tf_idf'] as const;

export type OutputMode = (typeof MODES)[number];

const OLD_MODES: Readonly<Record<string, OutputMode>> = {
  binary: 'multi_hot',
  'tf-idf': 'tf_idf',
  multiHot: 'multi_hot',
  oneHot: 'one_hot',
};

export function outputModeOf({ config }: LayerBuilder, fallback: OutputMode = 'int'): OutputMode {
  const given = config.string('output_mode', fallback);
  return Object.hasOwn(OLD_MODES, given) ? OLD_MODES[given] : config.choice('output_mode', MODES, fallback);
}

export interface Encoding {
  readonly mode: OutputMode;
  /** The number of categories. An index past them counts for none. */
  readonly depth: number;
  readonly dtype: DType;
}

/** For `tf_idf` it gives the counts. `weights` is what each index adds to its count. */
export function encode(categories: Tensor, { mode, depth, dtype }: Encoding, weights?: Tensor): Tensor {
  if (mode === 'int') return castTo(categories, dtype);
  const indices = castTo(categories, 'int64');
  const rank = rankOf(indices);
  const hot = (x: Tensor): Tensor => tf.oneHot(x, depth, 1, 0, dtype);
  if (mode === 'one_hot')
    return hot(rank > 1 && indices.shape.dim(-1) === 1 ? tf.squeeze(indices, -1) : indices);
  if (rank > 2) {
    const each = weights ? tf.mul(hot(indices), tf.expandDims(weights, -1)) : hot(indices);
    return (mode === 'multi_hot' ? tf.max : tf.sum)(each, 1);
  }
  const inputs = [indices, toDType(depth, 'int64'), weights ?? toDType([], 'float32')];
  return castTo(op('DenseBincount', inputs, { binary_output: mode === 'multi_hot' }), dtype);
}

function encodingOf(layer: LayerBuilder, depth: number, indexType: DType = 'int64'): Encoding {
  const mode = outputModeOf(layer);
  return { mode, depth, dtype: mode === 'int' && isFloating(layer.dtype) ? indexType : layer.dtype };
}

/** With a `salt`, which is one number or two, the hash is SipHash instead of FarmHash. */
export function hashed(values: Tensor, bucketCount: number, salt: unknown): Tensor {
  const text = values.dtype === 'string' ? values : tf.string.asString(castTo(values, 'int64'));
  if (salt === undefined) return tf.string.stringToHashBucketFast(text, bucketCount);
  return op('StringToHashBucketStrong', [text], {
    num_buckets: bucketCount,
    key: Array.isArray(salt) ? salt : [salt, salt],
  });
}

const categoryEncoding: LayerClass = (layer) => {
  const { config, dtype } = layer;
  const depth = config.integer(config.has('num_tokens') ? 'num_tokens' : 'max_tokens');
  const encoding = { mode: outputModeOf(layer, 'multi_hot'), depth, dtype };
  return {
    call({ input, argument }) {
      const weights = argument(1, 'count_weights') as Operand | undefined;
      return encode(input, encoding, weights === undefined ? undefined : toDType(weights, dtype));
    },
  };
};

/** The boundaries that `adapt` stands for in Keras 2: quantiles of a summary, which has sorted values and their weights. */
function quantilesOf(summary: Tensor, binCount: number): number[] {
  const [values, weights] = summary.array() as number[][];
  if (values.length < binCount) return values.slice(0, -1);
  const sums: number[] = [];
  for (const weight of weights) sums.push((sums.at(-1) ?? 0) + weight);
  return upTo(binCount - 1).map((bin) => {
    const wanted = (sums[sums.length - 1] * (bin + 1)) / binCount;
    const above = sums.findIndex((sum) => sum >= wanted);
    if (above === 0) return values[0];
    const share = (sums[above] - wanted) / weights[above];
    return values[above] - share * (values[above] - values[above - 1]);
  });
}

function boundariesOf(layer: LayerBuilder): () => number[] {
  const { config } = layer;
  const key = ['bin_boundaries', 'bins'].find((name) => config.has(name));
  if (key) return () => config.list(key).map(Number);
  const summary = layer.weight('summary', [2, null], { trainable: false });
  return () => quantilesOf(summary.value, config.integer('num_bins'));
}

const discretization: LayerClass = (layer) => {
  const readBoundaries = boundariesOf(layer);
  return {
    call({ input }) {
      const boundaries = readBoundaries();
      const x = ['float32', 'float64', 'int64'].includes(input.dtype) ? input : tf.cast(input, 'float64');
      const encoding = encodingOf(
        layer,
        boundaries.length + 1,
        layer.dialect === 'keras3' ? 'int32' : 'int64',
      );
      return encode(op('Bucketize', [x], { boundaries }), encoding);
    },
  };
};

const hashing: LayerClass = (layer) => {
  const { config } = layer;
  const encoding = encodingOf(layer, config.integer('num_bins'));
  const { depth } = encoding;
  const maskValue = depth > 1 ? (config.get('mask_value') as Operand | undefined) : undefined;
  return {
    autocast: false,
    call({ input }) {
      if (maskValue === undefined) return encode(hashed(input, depth, config.get('salt')), encoding);
      // The first bin is for the mask alone.
      const bins = tf.add(hashed(input, depth - 1, config.get('salt')), 1);
      return encode(tf.where(tf.equal(input, maskValue), 0, bins), encoding);
    },
  };
};

/** That of `tf.sparse.cross_hashed`. */
const CROSS_HASH_KEY = 0xdecafcaffe;

const hashedCrossing: LayerClass = (layer) => {
  const encoding = encodingOf(layer, layer.config.integer('num_bins'));
  return {
    call({ input, inputs }) {
      const columns = inputs.map((x) => tf.reshape(x.dtype === 'string' ? x : castTo(x, 'int64'), [-1, 1]));
      const [, bins] = tf.executeOp('SparseCross', columns, {
        N: 0,
        sparse_types: [],
        dense_types: columns.map(({ dtype }) => dtype),
        hashed_output: true,
        num_buckets: encoding.depth,
        hash_key: CROSS_HASH_KEY,
        out_type: 'int64',
        internal_type: 'int64',
      });
      return encode(tf.reshape(bins, dimsOf(input)), encoding);
    },
  };
};

export const CATEGORY_LAYERS: LayerTable = {
  CategoryEncoding: categoryEncoding,
  Discretization: discretization,
  HashedCrossing: hashedCrossing,
  Hashing: hashing,
};
