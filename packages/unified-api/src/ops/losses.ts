// Losses. Each takes the labels first, then the model's output, then weights that broadcast against the losses.
import type { Tensor } from '@tensorweave/tensor';
import { convertAll, convertToTensor, op } from '../execute.js';
import { dtypeOf, type TensorLike } from '../values.js';
import { broadcastTo, reshape, shape } from './array.js';
import { add, div, divNoNan, minimum, mul, squaredDifference, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { notEqual } from './elementwise-logic.js';
import { abs, log, neg, square } from './elementwise-unary.js';
import { logSoftmax, relu, softplus } from './nn-activations.js';
import { mean, sum } from './reduction.js';
import { argumentError, dimOf } from './support.js';

/**
 * How weighted losses become the result. `mean` divides their sum by that of the weights, and the default,
 * `sumByNonzeroWeights`, by the number of weights that are not 0. With no weights, both give the plain mean.
 */
export type Reduction = 'none' | 'sum' | 'mean' | 'sumByNonzeroWeights';

/** Weighs and reduces losses that you have computed. */
export function computeWeightedLoss(
  losses: TensorLike,
  weights?: TensorLike | null,
  reduction: Reduction = 'sumByNonzeroWeights',
): Tensor {
  const isWeighted = weights !== undefined && weights !== null;
  const weighted = isWeighted ? mul(losses, weights) : convertToTensor(losses);
  if (reduction === 'none') return weighted;
  if (reduction === 'sum') return sum(weighted);
  if (reduction !== 'mean' && reduction !== 'sumByNonzeroWeights') {
    throw argumentError(
      `the reduction must be 'none', 'sum', 'mean' or 'sumByNonzeroWeights', got '${reduction}'`,
    );
  }
  if (!isWeighted) return mean(weighted);
  const dtype = dtypeOf(weighted);
  const each = broadcastTo(convertToTensor(weights, dtype), shape(weighted));
  return divNoNan(sum(weighted), sum(reduction === 'mean' ? each : cast(notEqual(each, 0), dtype)));
}

/** The labels in the dtype of the outputs. Shapes that differ would broadcast to a wrong loss, and are refused. */
function paired(labels: TensorLike, outputs: TensorLike): [labels: Tensor, outputs: Tensor] {
  const [actual, given] = convertAll([outputs, labels]);
  if (given.shape.isCompatibleWith(actual.shape)) return [cast(given, dtypeOf(actual)), actual];
  throw argumentError(`labels and outputs must have the same shape, got ${given.shape} and ${actual.shape}`);
}

/** `abs(label - prediction)` */
export function absoluteDifference(
  labels: TensorLike,
  predictions: TensorLike,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  return computeWeightedLoss(abs(sub(...paired(labels, predictions))), weights, reduction);
}

/** `(label - prediction) ** 2` */
export function meanSquaredError(
  labels: TensorLike,
  predictions: TensorLike,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  return computeWeightedLoss(squaredDifference(...paired(labels, predictions)), weights, reduction);
}

/** Half the squared error up to `delta`, and linear beyond. */
export function huberLoss(
  labels: TensorLike,
  predictions: TensorLike,
  weights?: TensorLike | null,
  delta = 1,
  reduction?: Reduction,
): Tensor {
  const error = abs(sub(...paired(labels, predictions)));
  const quadratic = minimum(error, delta);
  return computeWeightedLoss(
    add(mul(square(quadratic), 0.5), mul(sub(error, quadratic), delta)),
    weights,
    reduction,
  );
}

/** `max(0, 1 - sign * prediction)`, where a label of 0 has sign -1, and one of 1 has sign 1. */
export function hingeLoss(
  labels: TensorLike,
  predictions: TensorLike,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  const [y, scores] = paired(labels, predictions);
  return computeWeightedLoss(relu(sub(1, mul(sub(mul(y, 2), 1), scores))), weights, reduction);
}

/** The cross-entropy of labels in [0, 1] and predicted probabilities. */
export function logLoss(
  labels: TensorLike,
  predictions: TensorLike,
  weights?: TensorLike | null,
  epsilon = 1e-7,
  reduction?: Reduction,
): Tensor {
  const [y, p] = paired(labels, predictions);
  const likelihood = add(mul(y, log(add(p, epsilon))), mul(sub(1, y), log(add(sub(1, p), epsilon))));
  return computeWeightedLoss(neg(likelihood), weights, reduction);
}

/** One less the dot product along an axis, of vectors that have unit length. */
export function cosineDistance(
  labels: TensorLike,
  predictions: TensorLike,
  axis: number,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  return computeWeightedLoss(
    sub(1, sum(mul(...paired(labels, predictions)), axis, true)),
    weights,
    reduction,
  );
}

/** The cross-entropy of labels in [0, 1] and `sigmoid(logits)`. Smoothing moves the labels towards 0.5. */
export function sigmoidCrossEntropy(
  labels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  labelSmoothing = 0,
  reduction?: Reduction,
): Tensor {
  const [given, x] = paired(labels, logits);
  const y = labelSmoothing === 0 ? given : add(mul(given, 1 - labelSmoothing), labelSmoothing / 2);
  // Neither term cancels the other, so a confident right answer keeps its small loss.
  return computeWeightedLoss(add(mul(y, softplus(neg(x))), mul(sub(1, y), softplus(x))), weights, reduction);
}

/** The cross-entropy of distributions along the last axis and `softmax(logits)`. Smoothing evens the labels out. */
export function softmaxCrossEntropy(
  oneHotLabels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  labelSmoothing = 0,
  reduction?: Reduction,
): Tensor {
  const [given, x] = paired(oneHotLabels, logits);
  const y =
    labelSmoothing === 0
      ? given
      : add(mul(given, 1 - labelSmoothing), div(labelSmoothing, cast(dimOf(x, -1), dtypeOf(x))));
  return computeWeightedLoss(neg(sum(mul(y, logSoftmax(x)), -1)), weights, reduction);
}

/** Like `softmaxCrossEntropy`, with each label given as the index of its class. */
export function sparseSoftmaxCrossEntropy(
  labels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  const x = convertToTensor(logits);
  const classes = convertToTensor(labels, 'int32');
  const type = 'SparseSoftmaxCrossEntropyWithLogits';
  const losses =
    x.shape.rank === 2
      ? op(type, [x, classes])
      : reshape(op(type, [reshape(x, [-1, dimOf(x, -1)]), reshape(classes, [-1])]), shape(classes));
  return computeWeightedLoss(losses, weights, reduction);
}
