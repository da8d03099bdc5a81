// Layers that are an activation function.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerClass, LayerTable } from '../layer.js';
import { castTo } from '../state.js';
import { activationOf } from './activation-functions.js';
import { keepingMask } from './support.js';

const above = (x: Tensor, threshold: number): Tensor => tf.where(tf.greater(x, threshold), x, 0);

const relu: LayerClass = ({ config }) => {
  const max = config.number('max_value', Infinity);
  const slope = config.number('negative_slope', 0);
  const threshold = config.number('threshold', 0);
  return keepingMask((x) => {
    if (threshold === 0 && max === Infinity) return slope === 0 ? tf.relu(x) : tf.leakyRelu(x, slope);
    if (threshold === 0 && max === 6 && slope === 0) return tf.relu6(x);
    const positive = threshold === 0 ? tf.relu(x) : above(x, threshold);
    const clipped = max === Infinity ? positive : tf.clipByValue(positive, 0, max);
    return slope === 0 ? clipped : tf.sub(clipped, tf.mul(tf.relu(tf.sub(threshold, x)), slope));
  });
};

const elu: LayerClass = ({ config }) => {
  const alpha = config.number('alpha', 1);
  return keepingMask((x) =>
    alpha === 1 ? tf.elu(x) : tf.where(tf.greater(x, 0), x, tf.mul(tf.elu(x), alpha)),
  );
};

/** What Keras gives the logits that are masked out. */
const MASKED_LOGIT = -1e9;

const softmax: LayerClass = ({ config, dialect }) => {
  const axes = config.integers('axis', undefined, -1);
  const normalize = (x: Tensor): Tensor =>
    axes.length === 1 ? tf.softmax(x, axes[0]) : tf.exp(tf.sub(x, tf.logSumExp(x, axes, true)));
  return {
    mask: 'keep',
    call({ input, mask: carried, argument }) {
      const mask = (argument(1, 'mask') as Tensor | undefined) ?? carried;
      if (!mask) return normalize(input);
      const weights = castTo(mask, input.dtype);
      if (dialect !== 'keras3') return normalize(tf.add(input, tf.mul(tf.sub(1, weights), MASKED_LOGIT)));
      const isKept = tf.greater(weights, 0.5);
      return tf.where(isKept, normalize(tf.where(isKept, input, MASKED_LOGIT)), 0);
    },
  };
};

export const ACTIVATION_LAYERS: LayerTable = {
  Activation: (layer) => keepingMask(activationOf(layer)),
  ELU: elu,
  LeakyReLU({ config }) {
    const slope = config.number('negative_slope', config.number('alpha', 0.3));
    return keepingMask((x) => tf.leakyRelu(x, slope));
  },
  PReLU(layer) {
    const alpha = layer.weight('alpha');
    return keepingMask((x) => tf.prelu(x, alpha.read()));
  },
  ReLU: relu,
  Softmax: softmax,
  ThresholdedReLU({ config }) {
    const theta = config.number('theta', 1);
    return keepingMask((x) => above(x, theta));
  },
};
