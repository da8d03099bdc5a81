import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { DTYPES, EXTREMES, FLOATS, HALVES } from './inputs.js';

const ACTIVATED = [...DTYPES.map((dtype) => [any(dtype, [4])]), [f32([0])], [fed(EXTREMES)]];
const without = (dtype) => ACTIVATED.filter(([{ label }]) => !label.startsWith(dtype));
const positive = (dims, dtype = 'float32') => any(dtype, dims, [0.5, 2]);

// biome-ignore format: one case a line
export default [
  ...['relu', 'relu6', 'elu', 'selu', 'sigmoid', 'softplus', 'softsign'].map((name) => twin(name, `tf.nn.${name}`, [[f32([5], [-8, 8])]])),
  twin('leakyRelu', 'tf.nn.leaky_relu', [...ACTIVATED, [f32([4]), 0.5], [f32([4]), 2]]),
  twin('prelu', 'lambda x, alpha: tf.nn.relu(x) - alpha * tf.nn.relu(-x)', [
    ...FLOATS.map((dtype) => [any(dtype, [2, 3]), any(dtype, [3])]),
    [fed(EXTREMES), 0.25],
    [f32([0, 3]), f32([3])],
    [f32([2, 3]), f32([2])],
  ]),
  twin('logSigmoid', 'tf.math.log_sigmoid', [...ACTIVATED, [fed([30])]]),
  twin('swish', 'tf.nn.silu', [...without('complex64'), [fed([-30])]]),
  // The gradient of tf.nn.silu forgets to conjugate.
  twin('swish', 'lambda x: x * tf.sigmoid(x)', [[any('complex64', [4])]]),
  twin('gelu', 'tf.nn.gelu', [
    ...without('float64'),
    ...[-4, -5.25, -7, -12].map((x) => [fed([x])]),
    [fed([-3.5], 'float16')],
    ...['float32', ...HALVES].map((dtype) => [any(dtype, [4]), true]),
    [fed([-100, -0, 100]), true],
    [any('int32', [2]), true],
  ]),
  // tf.nn.gelu rounds its constants to float32.
  twin('gelu', 'lambda x: x / 2 * tf.math.erfc(-x / np.sqrt(2))', [[any('float64', [4])], [fed([-20], 'float64')]]),
  ...[['softmax', 'softmax'], ['logSoftmax', 'log_softmax']].map(([name, python]) =>
    twin(name, `tf.nn.${python}`, [
      ...[-1, 0, 1, 2, -3, null].map((axis) => [f32([2, 3, 2]), axis]),
      ...DTYPES.map((dtype) => [any(dtype, [2, 2]), 0]),
      [fed([[1000, 0], [-Infinity, 1]]), 0],
      [f32([0, 3]), 0],
      [f32([2, 3]), 2],
      [f32([2, 3]), 0.5],
      [f32([])],
    ])),
  twin('biasAdd', 'tf.nn.bias_add', [[f32([2, 3]), f32([3])], [f32([2, 3]), f32([1])]]),
  twin('batchNorm', 'lambda x, m, v, b=None, g=None, e=0.001: tf.nn.batch_normalization(x, m, v, b, g, e)', [
    [f32([2, 3]), f32([3]), positive([3])],
    ...FLOATS.map((dtype) => [any(dtype, [2, 2]), any(dtype, [2]), positive([2], dtype), any(dtype, [2]), positive([2], dtype), 0.1]),
    [any('float16', [2, 3]), f32([3]), positive([3]), f32([3]), f32([3])],
    [fed([500, -300], 'float16'), fed([10]), fed([100000])],
    [f32([2, 3]), f32([2, 1]), fed([[0], [1]]), null, f32([])],
    [f32([0, 3]), f32([3]), positive([3])],
    [f32([2, 3]), f32([2]), positive([2])],
  ]),
  twin('layerNorm', 'in_float32(lambda x, b=None, g=None, e=0.001: tf.nn.batch_normalization(x, *tf.nn.moments(x, -1, keepdims=True), b, g, e))', [
    [f32([2, 3])],
    [f32([2, 3]), f32([3]), f32([3]), 0.1],
    ...HALVES.map((dtype) => [any(dtype, [2, 3]), any(dtype, [3]), any(dtype, [3])]),
    [any('float16', [2, 3]), f32([3]), f32([3])],
    [fed([[500, -20, 3, 7], [60000, -60000, 0, 1]], 'float16')],
    [fed([[2, 2, 2]])],
    [f32([0, 3])],
    [f32([2, 3]), f32([2])],
    [any('int32', [2, 3])],
  ]),
  twin('layerNorm', 'lambda x: tf.keras.layers.LayerNormalization(dtype=x.dtype.name)(x)', [[any('float64', [2, 4])], [any('float16', [2, 4], [-900, 900])]]),
  twin('l2Normalize', 'tf.math.l2_normalize', [
    ...DTYPES.map((dtype) => [any(dtype, [2, 3]), 1]),
    [f32([2, 3])],
    [f32([2, 3]), [0, -1], 100],
    [fed([0, 0])],
    [f32([0, 3]), 0],
    [f32([2, 3]), 2],
  ]),
  // In float16, Python's squares overflow and its epsilon is 0.
  twin('l2Normalize', 'in_float32(tf.math.l2_normalize)', [[fed([300, -400], 'float16')], [constant([0, 0], 'float16')]]),
  twin('localResponseNormalization', 'batched(4, tf.nn.local_response_normalization)', [[f32([1, 1, 2, 4])], [f32([1, 2, 4]), 1, 2, 0.5, 0.75], [f32([2, 4])]]),
  twin('dropout', 'lambda x, rate, noise=None, seed=0: tf.nn.experimental.stateless_dropout(x, rate, seeded(seed), noise_shape=noise)', [
    ...FLOATS.map((dtype) => [any(dtype, [2, 4]), 0.4, null, 7]),
    [f32([3, 2, 2]), 0.5, [null, 1, null], 7],
    [f32([3, 4]), 0.5, [4], [3, 4]],
    [f32([3, 4]), 0.5, fed([3, 1], 'int32'), 7],
    [fed(EXTREMES), 0.5, null, 1],
    [f32([3]), 0],
    [f32([0, 3]), 0.5, [null, 1], 7],
    [any('int32', [4]), 0.4, null, 7],
    [f32([3, 4]), 0.5, [3], 7],
    ...[1, -0.1, null, '0.5'].map((rate) => [f32([3]), rate]),
  ]),
  twin('inTopK', 'lambda p, targets, k=1: tf.math.in_top_k(targets, p, k)', [[f32([3, 4]), [0, 1, 3]], [f32([3, 4]), fed([0, 1, 3], 'int64'), 2], [f32([3, 4]), [0]]]),
];
