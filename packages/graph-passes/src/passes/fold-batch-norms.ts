// Folds batch normalization, fused or spelled out, into the weights and the bias of the product before it:
// (x·W + b) * scale + shift = x·(W * scale) + (b * scale + shift), with one scale and shift for each channel.

import {
  type BareGraph,
  type GraphTensor,
  MAX_GROWTH_ELEMENTS,
  type Operation,
} from '@tensorweave/graph-core';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { pattern } from '../pattern.js';
import { type Replacement, type RewriteOptions, rewrite, rule } from '../rewrite.js';
import type { RewriteSite } from '../site.js';
import { standardOp, typeThatMeans } from '../standard-ops.js';

/** The least rank of each product's result. */
const RANKS: Readonly<Record<string, number>> = {
  MatMul: 2,
  BatchMatMulV2: 2,
  Conv2D: 4,
  DepthwiseConv2dNative: 4,
  Conv3D: 5,
};

interface Layer {
  readonly x: GraphTensor;
  readonly weights: Tensor;
  readonly product: Operation;
  readonly bias?: Tensor | undefined;
  readonly biased?: Operation | undefined;
}

type PerChannel = (channel: number) => number;

const isChannelsFirst = ({ attrs }: Operation): boolean => String(attrs.data_format).startsWith('NC');
const floatsOf = ({ values }: Tensor): Float32Array => values as Float32Array;

/** Where a product's channels are, in its weights and in its result. */
class Channels {
  readonly count: number;
  /** How many axes of the result come after them. */
  readonly trailingAxes: number;
  readonly #weightsPerRun: number;
  readonly #rank: number;

  constructor({ product, weights: { dims } }: Layer) {
    const isTransposed = product.attrs.transpose_b || product.attrs.adj_y;
    const [rows, columns] = dims.slice(-2);
    this.#rank = dims.length;
    this.count = product.type === 'DepthwiseConv2dNative' ? rows * columns : isTransposed ? rows : columns;
    this.#weightsPerRun = isTransposed ? columns : 1;
    this.trailingAxes = isChannelsFirst(product) ? dims.length - 2 : 0;
  }

  ofWeight(index: number): number {
    return Math.floor(index / this.#weightsPerRun) % this.count;
  }

  /** The constant that `op` applies to the result, if it varies only by channel and does not change the shape. */
  read(value: Tensor, op: Operation): PerChannel | undefined {
    const floats = floatsOf(value);
    const { rank, size, dims } = value;
    // These take a vector, and say in an attr where it goes.
    const fits =
      'data_format' in op.attrs
        ? rank === 1 && size === this.count && isChannelsFirst(op) === this.trailingAxes > 0
        : rank <= this.#rank &&
          (size === 1 || (size === this.count && dims.at(-1 - this.trailingAxes) === size));
    return fits ? (channel) => floats[channel % size] : undefined;
  }
}

function fold(
  layer: Layer,
  site: RewriteSite,
  channels: Channels,
  scale: PerChannel,
  shift?: PerChannel,
): Replacement {
  const { x, weights, product, bias, biased } = layer;
  const { dtype, dims, size } = weights;
  const before = bias && biased ? channels.read(bias, biased) : () => 0;
  if (!before || dims.length !== RANKS[product.type]) return undefined;
  if (['AddV2', 'BiasAdd'].some((type) => !typeThatMeans(product.graph, type))) return undefined;
  if (!site.hasOneUser(product) || (biased && !site.hasOneUser(biased))) return undefined;
  // Weights that other ops read would be stored twice.
  if (size > MAX_GROWTH_ELEMENTS && !site.hasOneUser(product.inputs[1].op)) return undefined;
  const scales = Array.from({ length: channels.count }, (_, channel) => scale(channel));
  const biases = scales.map((factor, channel) => before(channel) * factor + (shift?.(channel) ?? 0));
  const scaled = floatsOf(weights).map((weight, index) => weight * scales[channels.ofWeight(index)]);
  // An infinity would turn sums that were finite into NaN.
  if (!scaled.every(Number.isFinite) || !biases.every(Number.isFinite)) return undefined;

  const y = site.add(product.type, [x, site.constant(tensor(scaled, { dtype, shape: dims }))], product.attrs);
  if (!bias && !shift) return y;
  const shape = [channels.count, ...new Array(channels.trailingAxes).fill(1)];
  return site.add(shape.length > 1 ? 'AddV2' : 'BiasAdd', [
    y,
    site.constant(tensor(biases, { dtype, shape })),
  ]);
}

/**
 * Folds inference-mode batch normalization, and other arithmetic with per-channel constants, into the convolution or
 * matrix product before it. Results change by rounding. Gives the number of ops that it folded.
 */
export function foldBatchNorms(graph: BareGraph, options?: RewriteOptions): number {
  const { any, constant, oneOf } = pattern;
  const op = standardOp;
  const weights = constant('weights', ({ dtype }) => dtype === 'float32' || dtype === 'float64');
  const product = op(Object.keys(RANKS), [any('x'), weights], { as: 'product' });
  const additions = ['BiasAdd', 'AddV2', 'Add'];
  const biased = op(additions, [product, constant('bias')], { as: 'biased' });
  const layer = oneOf(product, biased);

  const fused = op(
    ['FusedBatchNorm', 'FusedBatchNormV2', 'FusedBatchNormV3'],
    [layer, constant('gamma'), constant('beta'), constant('mean'), constant('variance')],
    { where: ({ attrs }) => !attrs.is_training },
  );
  const foldFused = rule(fused, (found, site) => {
    const channels = new Channels(found);
    const [gamma, beta, mean, variance] = [found.gamma, found.beta, found.mean, found.variance].map((value) =>
      channels.read(value, site.op),
    );
    if (!gamma || !beta || !mean || !variance) return undefined;
    const scale: PerChannel = (c) => gamma(c) / Math.sqrt(variance(c) + (site.op.attrs.epsilon as number));
    return fold(found, site, channels, scale, (c) => beta(c) - mean(c) * scale(c));
  });

  const step = oneOf(
    op(['Mul', 'RealDiv', 'Sub'], [layer, constant('operand')]),
    op(additions, [biased, constant('operand')]),
  );
  const foldStep = rule(step, (found, site) => {
    const channels = new Channels(found);
    const operand = channels.read(found.operand, site.op);
    if (!operand) return undefined;
    const { type } = site.op;
    if (type === 'Mul') return fold(found, site, channels, operand);
    if (type === 'RealDiv') return fold(found, site, channels, (c) => 1 / operand(c));
    return fold(found, site, channels, () => 1, type === 'Sub' ? (c) => -operand(c) : operand);
  });
  return rewrite(graph, [foldFused, foldStep], options);
}
