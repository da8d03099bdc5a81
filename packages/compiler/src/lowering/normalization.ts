// Ops that work per channel: bias and normalization, with their gradients.
import { isChannelsFirst, type OpAttrs } from '@tensorweave/op-defs';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { constantFloats, range, regroup, sliceAxis, type View } from '../ir/view.js';
import { rsqrt, square } from './elementwise.js';
import { type Lowering, type Lowerings, only } from './lowering.js';

/** Each neighbour is an operand of one loop. */
const MAX_RADIUS = 8;

/** Goes between `x` and vectors with an item for each of its channels. */
interface Channels {
  /** Elements per channel. */
  readonly count: number;
  /** Lines a vector up with `x`. */
  spread(vector: View): View;
  sum(value: Expr): View;
}

function channelsOf(b: StepBuilder, x: View, attrs: { data_format?: string }): Channels {
  only(x.dims.length >= 2);
  const axis = isChannelsFirst(attrs) ? 1 : x.dims.length - 1;
  const dims = [x.dims[axis]];
  return {
    count: sizeOf(x.dims) / x.dims[axis],
    spread(vector) {
      only(sameDims(vector.dims, dims));
      return regroup(
        vector,
        x.dims.map((dim, other) => (other === axis ? dim : 1)),
      );
    },
    sum: (value) => regroup(b.reduce('reduceSum', value, range(x.dims.length).toSpliced(axis, 1)), dims),
  };
}

const biasAdd: Lowering<{ T: string; data_format?: string }> = (b, [x, bias], attrs) =>
  b.map(['add', x, channelsOf(b, x, attrs).spread(bias)]);

/** `(x - mean) * scale / sqrt(variance + epsilon) + offset`, in steps that `foldScales` can absorb. */
export function normalize(
  b: StepBuilder,
  [x, scale, offset, mean, variance]: View[],
  attrs: { epsilon: number; data_format?: string },
): View {
  const { spread } = channelsOf(b, x, attrs);
  only(sameDims(scale.dims, variance.dims));
  const [scales, variances] = [scale, variance].map(constantFloats);
  const factor =
    scales && variances
      ? b.constant(
          scale.dims,
          scales.map((value, i) => value / Math.sqrt(variances[i] + attrs.epsilon)),
        )
      : b.map(['mul', scale, rsqrt(['add', variance, attrs.epsilon])]);
  const centred = b.map(['sub', x, spread(mean)]);
  return b.map(['add', b.map(['mul', centred, spread(factor)]), spread(offset)]);
}

const hasRankOfFormat = (x: View, { data_format }: { data_format: string }): boolean =>
  x.dims.length === data_format.length;

const batchNorm: Lowering<Omit<OpAttrs['FusedBatchNormV3'], 'U'>> = (b, inputs, attrs) => {
  const [x, scale, offset, runningMean, runningVariance] = inputs;
  only(hasRankOfFormat(x, attrs));
  if (!attrs.is_training)
    return [normalize(b, inputs, attrs), runningMean, runningVariance, runningMean, runningVariance];

  const { count, spread, sum } = channelsOf(b, x, attrs);
  const mean = b.map(['div', sum(x), b.scalar(count)]);
  const variance = b.map(['div', sum(square(['sub', x, spread(mean)])), b.scalar(count)]);
  const unbiased = b.map(['mul', variance, b.scalar(count / Math.max(count - 1, 1))]);
  const weight = attrs.exponential_avg_factor;
  const update = (running: View, value: View): View => {
    if (weight === 1) return value;
    only(sameDims(running.dims, value.dims));
    return b.map(['add', ['mul', running, 1 - weight], ['mul', value, weight]]);
  };
  const y = normalize(b, [x, scale, offset, mean, variance], attrs);
  return [y, update(runningMean, mean), update(runningVariance, unbiased), mean, variance];
};

const batchNormGrad: Lowering<Omit<OpAttrs['FusedBatchNormGradV3'], 'U'>> = (
  b,
  [dy, x, scale, mean, variance],
  attrs,
) => {
  only(hasRankOfFormat(x, attrs) && sameDims(dy.dims, x.dims) && sameDims(scale.dims, variance.dims));
  const { count, spread, sum } = channelsOf(b, x, attrs);
  const centred: Expr = ['sub', x, spread(mean)];
  const inverse = b.map(rsqrt(['add', variance, attrs.epsilon]));
  const dOffset = sum(dy);
  const dScale = b.map(['mul', sum(['mul', dy, centred]), inverse]);
  const perElement = (total: Expr): View => spread(b.map(['div', total, b.scalar(count)]));
  // In training, the mean and the variance depend on x too.
  const direction: Expr = attrs.is_training
    ? ['sub', ['sub', dy, perElement(dOffset)], ['mul', centred, perElement(['mul', dScale, inverse])]]
    : dy;
  return [b.map(['mul', direction, spread(b.map(['mul', scale, inverse]))]), dScale, dOffset];
};

/** Local response normalization: x over a power of the sum of squares of its neighbours along the channels. */
const localResponse: Lowering<OpAttrs['LRN']> = (b, [x], { depth_radius: radius, bias, alpha, beta }) => {
  only(
    x.dims.length === 4 &&
      radius >= 0 &&
      radius <= MAX_RADIUS &&
      bias > 0 &&
      alpha >= 0 &&
      beta > 0 &&
      beta <= 1,
  );
  const squares = b.pad(
    b.map(square(x)),
    x.dims.map((_, axis) => (axis === 3 ? [radius, radius] : [0, 0])),
  );
  const neighbours = range(2 * radius + 1).map((start): Expr => sliceAxis(squares, 3, start, x.dims[3]));
  const norm: Expr = ['add', bias, ['mul', alpha, neighbours.reduce((sum, next) => ['add', sum, next])]];
  return b.map(['mul', x, beta === 0.5 ? rsqrt(norm) : ['exp', ['mul', ['log', norm], -beta]]]);
};

export const normalization: Lowerings = {
  BiasAdd: biasAdd,
  BiasAddV1: biasAdd,
  BiasAddGrad: (b, [dy], attrs) => channelsOf(b, dy, attrs).sum(dy),
  LRN: localResponse,
  BatchNormWithGlobalNormalization: (b, [x, mean, variance, offset, scale], attrs) => {
    only(x.dims.length === 4);
    const factor = attrs.scale_after_normalization
      ? scale
      : b.constant(scale.dims, new Float32Array(sizeOf(scale.dims)).fill(1));
    return normalize(b, [x, factor, offset, mean, variance], { epsilon: attrs.variance_epsilon });
  },
  FusedBatchNorm: batchNorm,
  FusedBatchNormV2: batchNorm,
  FusedBatchNormV3: batchNorm,
  FusedBatchNormGrad: batchNormGrad,
  FusedBatchNormGradV2: batchNormGrad,
  FusedBatchNormGradV3: batchNormGrad,
};
