// Losses, and the gradients of the layers in `nn`.
import { mergeDims } from '@tensorweave/op-defs';
import type { Dim, TensorShape } from '@tensorweave/tensor';
import { scalarShapes } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { broadcastShapes, mergeShapes, withRank } from '../vocabulary.js';
import { biasedDims, channelAxis, imageDims, type LayoutAttrs, withChannels } from './nn.js';

const batchNormGrad: ShapeFunction<LayoutAttrs> = (c) => {
  const x = imageDims(c.input(0).merge(c.input(1)), c.attrs);
  const dx = withChannels(x, c.inputs.slice(2, 5), c.attrs);
  const vector = [dx.at(channelAxis(c.attrs)) ?? null];
  return [dx, vector, vector, [0], [0]];
};

const activationGrad: ShapeFunction<unknown> = (c) => [mergeShapes(c.inputs)];

/** The batch and the classes of a matrix of scores that has a label for each row. */
function labelledDims([scores, labels]: readonly TensorShape[]): Dim[] {
  const [batch, classes] = withRank(scores, 2, 'the scores');
  return [mergeDims(batch, withRank(labels, 1, 'the labels')[0], 'the batch sizes'), classes];
}

const inTopK: ShapeFunction<unknown> = (c) => [labelledDims(c.inputs).slice(0, 1)];

export const nnTrainingShapes: ShapeTable = {
  EluGrad: activationGrad,
  LeakyReluGrad: activationGrad,
  ReluGrad: activationGrad,
  Relu6Grad: activationGrad,
  SeluGrad: activationGrad,
  SoftplusGrad: activationGrad,
  SoftsignGrad: activationGrad,
  L2Loss: scalarShapes,
  InTopK: inTopK,
  InTopKV2: inTopK,
  BiasAddGrad: (c) => [[biasedDims(c.input(0), c.attrs)?.at(channelAxis(c.attrs)) ?? null]],
  FusedBatchNormGrad: batchNormGrad,
  FusedBatchNormGradV2: batchNormGrad,
  FusedBatchNormGradV3: batchNormGrad,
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
