// The functions that a config names as an `activation`.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { quote } from '../errors.js';
import type { Dialect, LayerBuilder } from '../layer.js';
import { isRecord } from '../nest.js';

export type Activation = (x: Tensor) => Tensor;

const gateOf = (x: Tensor): Tensor => tf.mul(tf.relu6(tf.add(x, 3)), 1 / 6);
const hardSwish: Activation = (x) => tf.mul(x, gateOf(x));

/** As Keras computes it. Its threshold adds up the partial sums of the support, where the paper's takes the last. */
function sparsemax(x: Tensor): Tensor {
  const sorted = tf.sort(x, 'descending');
  const sums = tf.cumsum(sorted, -1);
  const support = tf.cast(
    tf.greater(sorted, tf.div(tf.sub(sums, 1), tf.cumsum(tf.onesLike(x), -1))),
    x.dtype,
  );
  const total = tf.sum(tf.mul(sums, support), -1, true);
  return tf.relu(tf.sub(x, tf.div(tf.sub(total, 1), tf.sum(support, -1, true))));
}

export const ACTIVATIONS: Readonly<Record<string, (x: Tensor, dialect: Dialect) => Tensor>> = {
  celu: (x) => tf.elu(x),
  elu: (x) => tf.elu(x),
  exponential: (x) => tf.exp(x),
  gelu: (x) => tf.gelu(x),
  gelu_new: (x) => tf.gelu(x, true),
  glu(x) {
    const [value, gate] = tf.split(x, 2, -1);
    return tf.mul(value, tf.sigmoid(gate));
  },
  hard_shrink: (x) => tf.where(tf.greater(tf.abs(x), 0.5), x, 0),
  hard_sigmoid: (x, dialect) =>
    dialect === 'keras3' ? gateOf(x) : tf.clipByValue(tf.add(tf.mul(x, 0.2), 0.5), 0, 1),
  hard_silu: hardSwish,
  hard_swish: hardSwish,
  hard_tanh: (x) => tf.clipByValue(x, -1, 1),
  leaky_relu: (x) => tf.leakyRelu(x, 0.2),
  linear: (x) => x,
  log_sigmoid: (x) => tf.logSigmoid(x),
  log_softmax: (x) => tf.logSoftmax(x),
  mish: (x) => tf.mul(x, tf.tanh(tf.softplus(x))),
  relu: (x) => tf.relu(x),
  relu6: (x) => tf.relu6(x),
  selu: (x) => tf.selu(x),
  sigmoid: (x) => tf.sigmoid(x),
  silu: (x) => tf.swish(x),
  soft_shrink: (x) => tf.sub(x, tf.clipByValue(x, -0.5, 0.5)),
  softmax: (x) => tf.softmax(x),
  softplus: (x) => tf.softplus(x),
  softsign: (x) => tf.softsign(x),
  sparse_plus: (x) => tf.where(tf.less(x, 1), tf.mul(tf.square(tf.relu(tf.add(x, 1))), 0.25), x),
  sparse_sigmoid: (x) => tf.clipByValue(tf.mul(tf.add(x, 1), 0.5), 0, 1),
  sparsemax,
  squareplus: (x) => tf.mul(tf.add(x, tf.sqrt(tf.add(tf.square(x), 4))), 0.5),
  swish: (x) => tf.swish(x),
  tanh: (x) => tf.tanh(x),
  tanh_shrink: (x) => tf.sub(x, tf.tanh(x)),
};

/** The name of the function under `key`, which may be serialized. */
function functionName({ config }: LayerBuilder, key: string): unknown {
  const json = config.get(key);
  return isRecord(json) ? json.config : json;
}

/** A Python function of the user's, which the option `layers` stands in for by its name. */
export function customFunction(layer: LayerBuilder, key: string): Activation {
  const given = functionName(layer, key);
  const class_name = typeof given === 'string' ? given : quote(given);
  const spec = { class_name, module: 'function', config: { name: `${layer.name}/${key}` } };
  const custom = layer.sublayer(spec, { path: key, scope: key });
  return (x) => custom.apply([x]) as Tensor;
}

/** The activation under `key` in a layer's config: a name, a serialized function or a layer. */
export function activationOf(layer: LayerBuilder, key = 'activation', fallback = 'linear'): Activation {
  const json = layer.config.get(key);
  if (isRecord(json) && isRecord(json.config)) {
    const inner = layer.sublayer(json, { path: key });
    return (x) => inner.apply([x]) as Tensor;
  }
  const given = functionName(layer, key) ?? fallback;
  // TensorFlow.js has `hardSigmoid`, and a function of `tf.nn` may be saved as `softmax_v2`.
  const name = String(given)
    .replace(/(?<=[a-z])[A-Z]/g, '_$&')
    .toLowerCase()
    .replace(/_v2$/, '');
  if (Object.hasOwn(ACTIVATIONS, name)) return (x) => ACTIVATIONS[name](x, layer.dialect);
  return customFunction(layer, key);
}
