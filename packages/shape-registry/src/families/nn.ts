// Activations, biases, normalizations and losses.
import { isChannelsFirst, mergeDims } from '@tensorweave/op-defs';
import type { Dim, TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { broadcastShapes, mergeShapes, withMinRank, withRank } from '../vocabulary.js';

interface LayoutAttrs {
  readonly data_format?: string;
}

const channelAxis = (attrs: LayoutAttrs): number => (isChannelsFirst(attrs) ? 1 : -1);

/** `dims`, with what vectors that have an item per channel say of the channels. */
function withChannels(dims: readonly Dim[], vectors: readonly TensorShape[], attrs: LayoutAttrs): Dim[] {
  const axis = isChannelsFirst(attrs) ? 1 : dims.length - 1;
  const merged = [...dims];
  for (const vector of vectors) {
    const [length] = withRank(vector, 1, 'an input with a value per channel');
    merged[axis] = mergeDims(merged[axis], length, 'the channel counts');
  }
  return merged;
}

const biasedDims = (shape: TensorShape, attrs: LayoutAttrs) =>
  withMinRank(shape, isChannelsFirst(attrs) ? 3 : 2);

function biasAddDims([value, bias]: readonly TensorShape[], attrs: LayoutAttrs): Dim[] | null {
  const dims = biasedDims(value, attrs);
  withRank(bias, 1, 'the bias');
  return dims && withChannels(dims, [bias], attrs);
}

/** The layout's name has a letter per axis. */
const imageDims = (shape: TensorShape, { data_format = 'NHWC' }: LayoutAttrs) =>
  withRank(shape, data_format.length, 'x');

const batchNorm: ShapeFunction<LayoutAttrs & { is_training: boolean; exponential_avg_factor: number }> = (
  c,
) => {
  const usesRunningStatistics = !c.attrs.is_training || c.attrs.exponential_avg_factor !== 1;
  const vectors = c.inputs.slice(1, usesRunningStatistics ? 5 : 3);
  const y = withChannels(imageDims(c.input(0), c.attrs), vectors, c.attrs);
  const vector = [y.at(channelAxis(c.attrs)) ?? null];
  // TensorFlow leaves the last reserved output's shape open, for GPUs. On a CPU it is a scalar.
  return [y, vector, vector, vector, vector, c.mayAssume ? null : []].slice(0, c.outputCount);
};

const batchNormGrad: ShapeFunction<LayoutAttrs> = (c) => {
  const x = imageDims(c.input(0).merge(c.input(1)), c.attrs);
  const dx = withChannels(x, c.inputs.slice(2, 5), c.attrs);
  const vector = [dx.at(channelAxis(c.attrs)) ?? null];
  return [dx, vector, vector, [0], [0]];
};

const activationGrad: ShapeFunction<unknown> = (c) => [mergeShapes(c.inputs)];
const softmax: ShapeFunction<unknown> = (c) => [withMinRank(c.input(0), 1, 'the logits')];

/** The batch and the classes of a matrix of scores that has a label for each row. */
function labelledDims([scores, labels]: readonly TensorShape[]): Dim[] {
  const [batch, classes] = withRank(scores, 2, 'the scores');
  return [mergeDims(batch, withRank(labels, 1, 'the labels')[0], 'the batch sizes'), classes];
}

const inTopK: ShapeFunction<unknown> = (c) => [labelledDims(c.inputs).slice(0, 1)];

export const nnShapes: ShapeTable = {
  Elu: unchangedShape,
  LeakyRelu: unchangedShape,
  Relu: unchangedShape,
  Relu6: unchangedShape,
  Selu: unchangedShape,
  Softplus: unchangedShape,
  Softsign: unchangedShape,
  EluGrad: activationGrad,
  LeakyReluGrad: activationGrad,
  ReluGrad: activationGrad,
  Relu6Grad: activationGrad,
  SeluGrad: activationGrad,
  SoftplusGrad: activationGrad,
  SoftsignGrad: activationGrad,
  Softmax: softmax,
  LogSoftmax: softmax,
  L2Loss: scalarShapes,
  InTopK: inTopK,
  InTopKV2: inTopK,
  BiasAdd: (c) => [biasAddDims(c.inputs, c.attrs)],
  BiasAddV1: (c) => [biasAddDims(c.inputs, {})],
  BiasAddGrad: (c) => [[biasedDims(c.input(0), c.attrs)?.at(channelAxis(c.attrs)) ?? null]],
  FusedBatchNorm: batchNorm,
  FusedBatchNormV2: batchNorm,
  FusedBatchNormV3: batchNorm,
  FusedBatchNormGrad: batchNormGrad,
  FusedBatchNormGradV2: batchNormGrad,
  FusedBatchNormGradV3: batchNormGrad,
  BatchNormWithGlobalNormalization: (c) => [withChannels(withRank(c.input(0), 4), c.inputs.slice(1), {})],
  LRN: (c) => [withRank(c.input(0), 4)],
  LRNGrad: (c) => [withRank(mergeShapes(c.inputs), 4)],

  SoftmaxCrossEntropyWithLogits(c) {
    // As in TensorFlow, logits and labels that could be of one shape are taken to be.
    const [logits, labels] = c.inputs;
    const isSame =
      c.mayAssume && logits.isCompatibleWith(labels) && logits.merge(labels).isCompatibleWith([null, null]);
    const dims = withRank(
      isSame ? logits.merge(labels) : broadcastShapes(logits, labels),
      2,
      'the logits and labels',
    );
    return [dims.slice(0, 1), dims];
  },

  SparseSoftmaxCrossEntropyWithLogits(c) {
    const dims = labelledDims(c.inputs);
    return [dims.slice(0, 1), dims];
  },
};
