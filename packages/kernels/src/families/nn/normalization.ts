// Batch normalization and local response normalization.
import {
  allocate,
  invalidArgument,
  isFloating,
  type NumberArray,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { filled } from '../../support/move.js';
import { numbersOf, requireDims, requireRank } from '../../support/operands.js';
import { fromNumbers, resultsFor, scalar, vector } from '../../support/results.js';
import { type ChannelLayout, channelLayout } from './basics.js';

export interface BatchNormAttrs {
  readonly epsilon: number;
  readonly data_format?: string;
  readonly is_training: boolean;
}

export function layoutOf(x: Tensor, attrs: BatchNormAttrs): ChannelLayout {
  if (!isFloating(x.dtype)) throw new TensorweaveError('NOT_FOUND', `there is no kernel for ${x.dtype}`);
  if (x.rank !== 4 && x.rank !== 5) throw invalidArgument(`x must have rank 4 or 5, got shape ${x.shape}`);
  return channelLayout(x, attrs);
}

export function perChannel(x: Tensor, { channels }: ChannelLayout, what: string): Float64Array {
  requireDims(x, [channels], what);
  return new Float64Array(numbersOf(x));
}

/** The sum over each channel of `term`, which takes an element's position and its channel. */
export function sumByChannel(
  x: Tensor,
  layout: ChannelLayout,
  term: (i: number, c: number) => number,
): Float64Array {
  const { channels, run } = layout;
  const sums = allocate('float64', channels);
  for (let i = 0; i < x.size; ) {
    for (let c = 0; c < channels; c++) for (const end = i + run; i < end; i++) sums[c] += term(i, c);
  }
  return sums;
}

/** `(x - mean) * factor + offset`, with the last three by channel. */
function rescale(
  x: Tensor,
  { channels, run }: ChannelLayout,
  mean: Float64Array,
  factor: Float64Array,
  offset: Float64Array,
): Tensor {
  const [input, output] = [numbersOf(x), resultsFor(x)];
  for (let i = 0; i < input.length; ) {
    for (let c = 0; c < channels; c++) {
      for (const end = i + run; i < end; i++) output[i] = (input[i] - mean[c]) * factor[c] + offset[c];
    }
  }
  return fromNumbers(x.dtype, x.dims, output);
}

export const inverseDeviations = (variance: Float64Array, epsilon: number): Float64Array =>
  variance.map((value) => 1 / Math.sqrt(value + Math.fround(epsilon)));

/** Gives y, the new running mean and variance, and the mean and variance that y was normalized by. */
export function batchNorm(
  [x, scale, offset, runningMean, runningVariance]: readonly Tensor[],
  attrs: BatchNormAttrs & { readonly exponential_avg_factor?: number },
): Tensor[] {
  const layout = layoutOf(x, attrs);
  const [scales, offsets] = [perChannel(scale, layout, 'scale'), perChannel(offset, layout, 'offset')];
  const normalize = (mean: Float64Array, variance: Float64Array): Tensor => {
    const factors = inverseDeviations(variance, attrs.epsilon).map((inverse, c) => inverse * scales[c]);
    return rescale(x, layout, mean, factors, offsets);
  };
  if (!attrs.is_training) {
    const y = normalize(
      perChannel(runningMean, layout, 'mean'),
      perChannel(runningVariance, layout, 'variance'),
    );
    return [y, runningMean, runningVariance, runningMean, runningVariance];
  }

  const input = numbersOf(x);
  const count = x.size / layout.channels;
  const mean = sumByChannel(x, layout, (i) => input[i]).map((sum) => sum / count);
  const variance = sumByChannel(x, layout, (i, c) => (input[i] - mean[c]) ** 2).map((sum) => sum / count);
  const unbiased = variance.map((value) => (value * count) / Math.max(count - 1, 1));
  const weight = Math.fround(attrs.exponential_avg_factor ?? 1);
  const blend = (running: Tensor, batch: Float64Array, what: string): Float64Array =>
    weight === 1
      ? batch
      : perChannel(running, layout, what).map((old, c) => (1 - weight) * old + weight * batch[c]);
  const statistics = [
    blend(runningMean, mean, 'mean'),
    blend(runningVariance, unbiased, 'variance'),
    mean,
    variance,
  ];
  return [normalize(mean, variance), ...statistics.map((values) => vector(scale.dtype, values))];
}

interface LrnAttrs {
  readonly depth_radius: number;
  readonly bias: number;
  readonly alpha: number;
  readonly beta: number;
}

/** For each element, the sum of `values` over the channels within `radius` of its own. */
export function neighbourSums(
  values: NumberArray,
  channels: number,
  radius: number,
  context: KernelContext,
): Float64Array {
  if (radius < 0) throw invalidArgument(`depth_radius must not be negative, got ${radius}`);
  const sums = allocate('float64', values.length);
  for (let row = 0; row < values.length; row += channels) {
    for (let c = 0; c < channels; c++) {
      const last = row + Math.min(channels - 1, c + radius);
      for (let i = row + Math.max(0, c - radius); i <= last; i++) sums[row + c] += values[i];
      if ((row + c) % 1024 === 0) context.checkDeadline();
    }
  }
  return sums;
}

/** LRN divides x by these to the power beta. */
export function lrnNorms(
  x: Tensor,
  { depth_radius, bias, alpha }: LrnAttrs,
  context: KernelContext,
): Float64Array {
  const squares = new Float64Array(numbersOf(x)).map((value) => value * value);
  return neighbourSums(squares, requireRank(x, 4)[3], depth_radius, context).map((sum) => bias + alpha * sum);
}

export const nnNormalizationKernels: KernelTable = {
  FusedBatchNorm: batchNorm,
  FusedBatchNormV2: batchNorm,
  FusedBatchNormV3: (inputs, attrs) => [...batchNorm(inputs, attrs), scalar(attrs.U, 0)],

  // Only graphs from before TensorFlow 1.0 have this op, the frozen Inception models among them.
  BatchNormWithGlobalNormalization([x, mean, variance, offset, scale], attrs) {
    const scales = attrs.scale_after_normalization ? scale : filled(scalar(x.dtype, 1), scale.dims);
    return batchNorm([x, scales, offset, mean, variance], {
      epsilon: attrs.variance_epsilon,
      is_training: false,
    })[0];
  },

  LRN([x], attrs, context) {
    const input = numbersOf(x);
    const output = lrnNorms(x, attrs, context).map((norm, i) => input[i] * norm ** -attrs.beta);
    return fromNumbers(x.dtype, x.dims, output);
  },
};
