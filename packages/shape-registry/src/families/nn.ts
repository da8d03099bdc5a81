// Activations, biases and normalizations.
import { isChannelsFirst, mergeDims } from '@tensorweave/op-defs';
import type { Dim, TensorShape } from '@tensorweave/tensor';
import { unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withMinRank, withRank } from '../vocabulary.js';

export interface LayoutAttrs {
  readonly data_format?: string;
}

export const channelAxis = (attrs: LayoutAttrs): number => (isChannelsFirst(attrs) ? 1 : -1);

/** `dims`, with what vectors that have an item per channel say of the channels. */
export function withChannels(
  dims: readonly Dim[],
  vectors: readonly TensorShape[],
  attrs: LayoutAttrs,
): Dim[] {
  const axis = isChannelsFirst(attrs) ? 1 : dims.length - 1;
  const merged = [...dims];
  for (const vector of vectors) {
    const [length] = withRank(vector, 1, 'an input with a value per channel');
    merged[axis] = mergeDims(merged[axis], length, 'the channel counts');
  }
  return merged;
}

export const biasedDims = (shape: TensorShape, attrs: LayoutAttrs): readonly Dim[] | null =>
  withMinRank(shape, isChannelsFirst(attrs) ? 3 : 2);

function biasAddDims([value, bias]: readonly TensorShape[], attrs: LayoutAttrs): Dim[] | null {
  const dims = biasedDims(value, attrs);
  withRank(bias, 1, 'the bias');
  return dims && withChannels(dims, [bias], attrs);
}

/** The layout's name has a letter per axis. */
export const imageDims = (shape: TensorShape, { data_format = 'NHWC' }: LayoutAttrs): readonly Dim[] =>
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

const softmax: ShapeFunction<unknown> = (c) => [withMinRank(c.input(0), 1, 'the logits')];

export const nnShapes: ShapeTable = {
  Elu: unchangedShape,
  LeakyRelu: unchangedShape,
  Relu: unchangedShape,
  Relu6: unchangedShape,
  Selu: unchangedShape,
  Softplus: unchangedShape,
  Softsign: unchangedShape,
  Softmax: softmax,
  LogSoftmax: softmax,
  BiasAdd: (c) => [biasAddDims(c.inputs, c.attrs)],
  BiasAddV1: (c) => [biasAddDims(c.inputs, {})],
  FusedBatchNorm: batchNorm,
  FusedBatchNormV2: batchNorm,
  FusedBatchNormV3: batchNorm,
  BatchNormWithGlobalNormalization: (c) => [withChannels(withRank(c.input(0), 4), c.inputs.slice(1), {})],
  LRN: (c) => [withRank(c.input(0), 4)],
};
