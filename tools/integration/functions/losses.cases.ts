import { any, constant, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';
import { HALVES } from './inputs.js';

const probabilities = (dims, dtype = 'float32') => any(dtype, dims, [0.05, 0.95]);
const REDUCTIONS = ['none', 'sum', 'mean', 'sumByNonzeroWeights'];

/** Labels, outputs and weights, for a loss of each element. */
const ELEMENTWISE = [
  [probabilities([2, 3]), probabilities([2, 3])],
  [probabilities([2, 3]), probabilities([2, 3]), fed([[2], [0]])],
  [probabilities([]), probabilities([]), 3],
  [fed([0, 1, 1], 'int32'), probabilities([3]), fed([true, false, true], 'bool')],
  [fed([false, true], 'bool'), probabilities([2]), fed([2, 3], 'int32')],
  [
    [false, true],
    [0.25, 0.5],
    [true, false],
  ],
  [fed([0, 1], 'int32'), [0.25, 0.5]],
  [fed([0, 1, 1, 0], 'int32'), fed([0, 0, 1, 1], 'int32')],
  [fed([0, 1], 'uint8'), fed([1, 0], 'uint8')],
  ...HALVES.map((dtype) => [probabilities([3], dtype), probabilities([3], dtype), f32([3], [1, 2])]),
  [f32([0, 3]), f32([0, 3])],
  [probabilities([3]), probabilities([3, 1])],
  [probabilities([1]), probabilities([3])],
  [probabilities([3]), probabilities([3]), f32([3, 1])],
  [probabilities([3, 1]), probabilities([3, 1]), f32([3])],
];

/** TensorFlow stops the gradient of these labels, so they are constants. */
const hot = constant(
  [
    [0, 1, 0],
    [0.5, 0, 0.5],
  ],
  'float32',
);
const classes = fed([0, 2, 1], 'int32');

// biome-ignore format: one case a line
export default [
  twin('losses.computeWeightedLoss', 'lambda x, *rest: v1.losses.compute_weighted_loss(x, **weighing(*rest))', [
    ...REDUCTIONS.flatMap((reduction) => [
      [f32([2, 3]), null, reduction],
      [f32([2, 3]), fed([[2, 0, 0.5]]), reduction],
      [f32([2, 3]), 0, reduction],
      [f32([0]), null, reduction],
      [f32([0]), f32([0]), reduction],
      [f32([3]), f32([3, 1]), reduction],
      [f32([2, 1]), f32([2, 3]), reduction],
    ]),
    [f32([2]), fed([1, -1]), 'mean'],
    [fed([60000, 60000], 'float16'), fed([1, 1], 'float16')],
    [fed([3, 8], 'int32'), [0.5, 1.5]],
    [f32([]), f32([2])],
    [f32([3]), f32([2])],
    [f32([3]), null, 'average'],
  ]),
  // Python wants weights of the losses' rank.
  twin('losses.computeWeightedLoss', 'lambda x, w: v1.losses.compute_weighted_loss(x, tf.reshape(w, [1] * (x.shape.rank - 1) + [-1]))', [
    [f32([2, 3]), fed([2, 0, 1])],
    [f32([3]), fed([[2, 0, 1]])],
  ]),
  twin('losses.absoluteDifference', 'lambda y, p, *rest: v1.losses.absolute_difference(y, p, **weighing(*rest))', [
    ...ELEMENTWISE,
    [fed([1, 2]), fed([1, 3]), null, 'none'],
  ]),
  twin('losses.meanSquaredError', 'lambda y, p, *rest: v1.losses.mean_squared_error(y, p, **weighing(*rest))', [
    ...ELEMENTWISE,
    [fed([300, 0], 'float16'), fed([-300, 1], 'float16'), null, 'sum'],
    [fed([100000, 0], 'int64'), fed([0, 1], 'int64')],
    [f32([2, 3]), f32([3, 2])],
  ]),
  // Python's losses would round these to float32.
  twin('losses.meanSquaredError', 'lambda y, p: tf.reduce_mean(tf.math.squared_difference(tf.cast(y, p.dtype), p))', [
    [any('float64', [3]), any('float64', [3])],
    [f32([3]), any('float64', [3])],
  ]),
  twin('losses.huberLoss', 'lambda y, p, w=None, delta=1, *rest: v1.losses.huber_loss(y, p, delta=delta, **weighing(w, *rest))', [
    ...ELEMENTWISE,
    [fed([0, 0, 0, 0]), fed([0.25, -0.5, 3, 1e30]), null, 0.5, 'none'],
  ]),
  twin('losses.hingeLoss', 'lambda y, p, *rest: v1.losses.hinge_loss(y, p, **weighing(*rest))', [
    ...ELEMENTWISE,
    [fed([0, 1, 1, 0]), fed([-1, 1, 3, 2]), null, 'none'],
  ]),
  twin('losses.logLoss', 'lambda y, p, w=None, e=1e-7, *rest: v1.losses.log_loss(y, p, epsilon=e, **weighing(w, *rest))', [
    ...ELEMENTWISE,
    [fed([0, 1, 1, 0]), fed([0, 1, 0, 1]), null, 0.01, 'none'],
    [fed([0, 1], 'float16'), fed([1, 0], 'float16')],
  ]),
  twin('losses.cosineDistance', 'lambda y, p, axis=None, *rest: v1.losses.cosine_distance(y, p, axis, **weighing(*rest))', [
    [f32([2, 3]), f32([2, 3]), 1],
    [f32([2, 3]), f32([2, 3]), -1, f32([2, 1]), 'none'],
    [any('int32', [2, 3]), any('int32', [2, 3]), 0],
    [any('float16', [2, 3]), any('float16', [2, 3]), 1],
    [f32([0, 3]), f32([0, 3]), 1],
    [f32([2, 3]), f32([2, 3]), 1, f32([2])],
    [f32([2, 3]), f32([2, 3]), 2],
    [f32([2, 3]), f32([2, 3])],
  ]),
  twin('losses.sigmoidCrossEntropy', 'lambda y, x, w=None, s=0, *rest: v1.losses.sigmoid_cross_entropy(y, x, label_smoothing=s, **weighing(w, *rest))', [
    ...ELEMENTWISE,
    [probabilities([3]), f32([3]), null, 0.2, 'sum'],
    [fed([1, 0, 1, 0, 1]), fed([-200, 200, 1e30, -1e30, 0]), null, 0, 'none'],
    [fed([1, 0]), fed([20, -20]), null, 0, 'none'],
    [probabilities([3]), f32([3]), null, 'none'],
  ]),
  twin('losses.softmaxCrossEntropy', 'lambda y, x, w=None, s=0, *rest: v1.losses.softmax_cross_entropy(y, x, label_smoothing=s, **weighing(w, *rest))', [
    [hot, f32([2, 3])],
    [hot, f32([2, 3]), f32([2]), 0.2, 'none'],
    ...HALVES.map((dtype) => [hot, any(dtype, [2, 3]), null, 0.1]),
    [hot, fed([[60000, -60000, 0], [0, 1, 2]], 'float16'), null, 0, 'none'],
    [hot, fed([[1000, -1000, 0], [0, -1e30, 2]]), null, 0, 'none'],
    [constant([0, 1, 0], 'int32'), f32([3])],
    [constant([[[0, 1]], [[1, 0]]], 'bool'), f32([2, 1, 2]), f32([2, 1])],
    [constant([], 'float32', [0, 3]), f32([0, 3])],
    [hot, any('int32', [2, 3])],
    [hot, f32([2, 3]), f32([2, 1])],
    [hot, f32([2, 1])],
    [hot, f32([2, 3]), null, 'none'],
  ]),
  twin('losses.softmaxCrossEntropy', 'lambda y, x: tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(y, x))', [
    [fed([[0, 1, 0], [0.5, 0, 0.5]], 'float64'), any('float64', [2, 3])],
  ]),
  twin('losses.sparseSoftmaxCrossEntropy', 'lambda y, x, *rest: v1.losses.sparse_softmax_cross_entropy(y, x, **weighing(*rest))', [
    [classes, f32([3, 4])],
    [classes, f32([3, 4]), fed([1, 0, 2]), 'none'],
    [classes, f32([3, 4]), fed([[1], [0], [1]])],
    [fed([[0], [2], [1]], 'int64'), f32([3, 4]), fed([[1], [0], [1]]), 'none'],
    [fed([[0, 1, 1], [1, 0, 1]], 'int32'), f32([2, 3, 2]), f32([2, 1]), 'none'],
    [fed([[[0], [1]]], 'int32'), f32([1, 2, 2]), f32([1, 2, 1]), 'none'],
    [1, f32([3])],
    ...HALVES.map((dtype) => [classes, any(dtype, [3, 4])]),
    [[0, 1], fed([[1000, -1000], [-Infinity, 2]]), null, 'none'],
    [fed([], 'int32'), f32([0, 3])],
    [fed([[0, 1], [1, 1], [0, 1]], 'int32'), f32([2, 3, 2])],
    [classes, f32([3, 2])],
    [classes, f32([2, 4])],
    [fed([0, 1]), f32([2, 4])],
    [classes, any('int32', [3, 4])],
    [classes, f32([3, 4]), f32([3, 3])],
  ]),
  // Python takes no vector of labels for logits of a higher rank.
  twin('losses.sparseSoftmaxCrossEntropy', 'lambda y, x: v1.losses.sparse_softmax_cross_entropy(y, tf.reshape(x, [4, -1]))', [[[0, 1, 2, 1], f32([2, 2, 3])]]),
];
