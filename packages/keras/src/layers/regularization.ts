// Layers that add noise in training, and do nothing otherwise. Their seeds are ignored: each call draws anew.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Config } from '../config.js';
import type { Forward, LayerBuilder, LayerClass, LayerTable } from '../layer.js';
import { forRanks, isChannelsFirst } from './spatial.js';
import { dimOf, keepingMask, upTo } from './support.js';

type NoiseShape = (number | null)[] | undefined;

/** `key` names the amount of noise in the config. */
function noisy(config: Config, key: string, addNoise: (x: Tensor, amount: number) => Tensor): Forward {
  const amount = config.number(key, 0);
  return {
    mask: 'keep',
    call: ({ input, training }) => (training && amount > 0 ? addNoise(input, amount) : input),
  };
}

const noiseDims = (x: Tensor, shape: NoiseShape): tf.TensorLike =>
  shape?.map((dim, axis) => dim ?? dimOf(x, axis)) ?? tf.shape(x);

const dropping = (config: Config, shape: NoiseShape): Forward =>
  noisy(config, 'rate', (x, rate) =>
    rate < 1 ? tf.dropout(x, rate, shape && noiseDims(x, shape)) : tf.zerosLike(x),
  );

function spatialDropout({ config }: LayerBuilder, rank: number): Forward {
  const ones = upTo(rank).map(() => 1);
  return dropping(config, isChannelsFirst(config) ? [null, null, ...ones] : [null, ...ones, null]);
}

/** What SELU tends to for very negative inputs. */
const SELU_FLOOR = -1.7580993408473766;

/** Drops to SELU's floor, and restores the mean and the variance. */
const alphaDropout: LayerClass = ({ config }) =>
  noisy(config, 'rate', (x, rate) => {
    const isKept = tf.greaterEqual(
      tf.randomUniform(noiseDims(x, config.get('noise_shape') as NoiseShape)),
      rate,
    );
    const scale = ((1 - rate) * (1 + rate * SELU_FLOOR ** 2)) ** -0.5;
    return tf.mul(tf.sub(tf.where(isKept, x, SELU_FLOOR), SELU_FLOOR * rate), scale);
  });

export const REGULARIZATION_LAYERS: LayerTable = {
  ...forRanks('SpatialDropout#D', spatialDropout),
  ActivityRegularization: () => keepingMask((x) => x),
  AlphaDropout: alphaDropout,
  Dropout: ({ config }) => dropping(config, config.get('noise_shape') as NoiseShape),
  GaussianDropout: ({ config }) =>
    noisy(config, 'rate', (x, rate) =>
      tf.mul(x, tf.randomNormal(tf.shape(x), 1, Math.sqrt(rate / (1 - rate)), x.dtype)),
    ),
  GaussianNoise: ({ config }) =>
    noisy(config, 'stddev', (x, stddev) => tf.add(x, tf.randomNormal(tf.shape(x), 0, stddev, x.dtype))),
};
