// Losses. Each takes the labels first, then the model's output, then weights that broadcast to the losses' shape.
// They are worked out in float32, unless the outputs are float64.
import { type DType, isComplex, isFloating, isInteger, type Tensor } from '@tensorweave/tensor';
import { convertToTensor, op, ownDType } from '../execute.js';
import { describe, dtypeOf, type TensorLike } from '../values.js';
import { broadcastTo, reshape, shape, size, squeeze } from './array.js';
import { choice, fitTo, shapedLike } from './checks.js';
import { add, div, divNoNan, minimum, mul, squaredDifference, sub } from './elementwise-binary.js';
import { cast } from './elementwise-cast.js';
import { notEqual } from './elementwise-logic.js';
import { abs, log, neg, square } from './elementwise-unary.js';
import { logSoftmax, relu, softplus } from './nn-activations.js';
import { narrowed, toDType, widened } from './precision.js';
import { mean, sum } from './reduction.js';
import { argumentError, dimOf } from './support.js';

/**
 * How weighted losses become the result. `mean` divides their sum by that of the weights, and the default,
 * `sumByNonzeroWeights`, by the number of weights that are not 0. With no weights, both give the plain mean.
 */
export type Reduction = 'none' | 'sum' | 'mean' | 'sumByNonzeroWeights';

const REDUCTIONS: readonly Reduction[] = ['none', 'sum', 'mean', 'sumByNonzeroWeights'];

const precisionFor = (dtype: DType | undefined): DType =>
  dtype && (dtype === 'float64' || isComplex(dtype)) ? dtype : 'float32';

/** Weighs and reduces losses that you have computed. The result has their dtype, and is 0 if none counts. */
export function computeWeightedLoss(
  losses: TensorLike,
  weights?: TensorLike | null,
  reduction: Reduction = 'sumByNonzeroWeights',
): Tensor {
  const how = choice(reduction, 'the reduction', REDUCTIONS);
  const given = convertToTensor(
    losses,
    ownDType(losses) ?? precisionFor(weights ? ownDType(weights) : undefined),
  );
  const precise = cast(given, isInteger(dtypeOf(given)) ? 'float64' : precisionFor(dtypeOf(given)));
  const result =
    weights === undefined || weights === null ? reduced(precise, how) : weighed(precise, weights, how);
  return cast(result, dtypeOf(given));
}

function reduced(losses: Tensor, reduction: Reduction): Tensor {
  if (reduction === 'none') return losses;
  if (reduction === 'sum') return sum(losses);
  const mayBeEmpty = !losses.shape.size;
  return mayBeEmpty ? divNoNan(sum(losses), cast(size(losses), dtypeOf(losses))) : mean(losses);
}

function weighed(losses: Tensor, given: TensorLike, reduction: Reduction): Tensor {
  const dtype = dtypeOf(losses);
  const weights = fitTo(toDType(given, dtype), losses, 'the weights');
  const weighted = mul(losses, weights);
  if (reduction === 'none' || reduction === 'sum') return reduced(weighted, reduction);
  const each = broadcastTo(weights, shape(weighted));
  return divNoNan(sum(weighted), sum(reduction === 'mean' ? each : cast(notEqual(each, 0), dtype)));
}

/** Both in the dtype of the loss. Shapes that differ would broadcast to a wrong loss, and are refused. */
function paired(labels: TensorLike, outputs: TensorLike): [labels: Tensor, outputs: Tensor] {
  const dtype = precisionFor(ownDType([outputs, labels]));
  const actual = toDType(outputs, dtype);
  return [shapedLike(toDType(labels, dtype), actual, 'labels and outputs must have the same shape'), actual];
}

/** Weighs and reduces what `lossesOf` makes of the logits, and gives the result in their dtype. */
function crossEntropy(
  logits: Tensor,
  lossesOf: (logits: Tensor) => Tensor,
  weights: TensorLike | null | undefined,
  reduction: Reduction | undefined,
): Tensor {
  if (!isFloating(dtypeOf(logits))) throw argumentError(`logits must be floats, got ${describe(logits)}`);
  return narrowed(computeWeightedLoss(lossesOf(widened(logits)), weights, reduction), logits);
}

/** Plain logits follow labels of float64. */
const logitsFor = (labels: TensorLike, logits: TensorLike): Tensor =>
  convertToTensor(logits, precisionFor(ownDType(labels)));

/** Takes a share of each label away, and spreads it evenly over the classes. */
function smoothed(labels: Tensor, share: number, classCount: () => number | Tensor): Tensor {
  if (typeof share !== 'number' || !(share >= 0))
    throw argumentError(`labelSmoothing must be a number that is not negative, got ${describe(share)}`);
  if (share === 0) return labels;
  const count = classCount();
  const spread = typeof count === 'number' ? share / count : div(share, cast(count, dtypeOf(labels)));
  return add(mul(labels, 1 - share), spread);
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
  const products = mul(...paired(labels, predictions));
  if ((axis === undefined || axis === null) && products.shape.rank !== 1)
    throw argumentError('cosineDistance needs the axis along which the vectors lie');
  return computeWeightedLoss(sub(1, sum(products, axis, true)), weights, reduction);
}

/** The cross-entropy of labels in [0, 1] and `sigmoid(logits)`. Smoothing moves the labels towards 0.5. */
export function sigmoidCrossEntropy(
  labels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  labelSmoothing = 0,
  reduction?: Reduction,
): Tensor {
  const lossesOf = (scores: Tensor): Tensor => {
    const [given, x] = paired(labels, scores);
    const y = smoothed(given, labelSmoothing ?? 0, () => 2);
    // Neither term cancels the other, so a confident right answer keeps its small loss.
    return add(mul(y, softplus(neg(x))), mul(sub(1, y), softplus(x)));
  };
  return crossEntropy(logitsFor(labels, logits), lossesOf, weights, reduction);
}

/** The cross-entropy of distributions along the last axis and `softmax(logits)`. Smoothing evens the labels out. */
export function softmaxCrossEntropy(
  oneHotLabels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  labelSmoothing = 0,
  reduction?: Reduction,
): Tensor {
  const lossesOf = (scores: Tensor): Tensor => {
    const [given, x] = paired(oneHotLabels, scores);
    const y = smoothed(given, labelSmoothing ?? 0, () => dimOf(x, -1));
    return neg(sum(mul(y, logSoftmax(x)), -1));
  };
  return crossEntropy(logitsFor(oneHotLabels, logits), lossesOf, weights, reduction);
}

/** Drops a last axis of size 1 that the losses of `logits` lack, as labels and weights in a column have. */
function withoutColumn(x: Tensor, logits: Tensor): Tensor {
  const isColumn = x.shape.rank && x.shape.rank === logits.shape.rank && (x.shape.dim(-1) ?? 1) === 1;
  return isColumn ? squeeze(x, -1) : x;
}

/** Like `softmaxCrossEntropy`, with each label given as the index of its class. Labels and weights may be columns. */
export function sparseSoftmaxCrossEntropy(
  labels: TensorLike,
  logits: TensorLike,
  weights?: TensorLike | null,
  reduction?: Reduction,
): Tensor {
  const x = convertToTensor(logits);
  const classes = withoutColumn(convertToTensor(labels, 'int32'), x);
  const lossesOf = (scores: Tensor): Tensor => {
    const type = 'SparseSoftmaxCrossEntropyWithLogits';
    if (scores.shape.rank === 2) return op(type, [scores, classes]);
    const rule = 'labels must be a vector, or have the shape of the logits less its last axis';
    const checked = classes.shape.rank === 1 ? classes : shapedLike(classes, scores, rule, 0, -1);
    const rows = reshape(scores, [-1, dimOf(scores, -1)]);
    return reshape(op(type, [rows, reshape(checked, [-1])]), shape(classes));
  };
  const weighting = weights && withoutColumn(toDType(weights, precisionFor(dtypeOf(x))), x);
  return crossEntropy(x, lossesOf, weighting, reduction);
}
