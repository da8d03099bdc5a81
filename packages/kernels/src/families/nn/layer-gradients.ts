// The gradients of biases and normalizations.
import type { Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { numbersOf, requireDims } from '../../support/operands.js';
import { fromNumbers, resultsFor, vector, zeros } from '../../support/results.js';
import { channelLayout } from './basics.js';
import {
  type BatchNormAttrs,
  inverseDeviations,
  layoutOf,
  lrnNorms,
  neighbourSums,
  perChannel,
  sumByChannel,
} from './normalization.js';

/** The last inputs are the mean and variance that x was normalized by. */
function batchNormGrad(
  [gradient, x, scale, savedMean, savedVariance]: readonly Tensor[],
  attrs: BatchNormAttrs,
): Tensor[] {
  const layout = layoutOf(x, attrs);
  requireDims(gradient, x.dims, 'y_backprop');
  const scales = perChannel(scale, layout, 'scale');
  const mean = perChannel(savedMean, layout, 'reserve_space_1');
  const inverse = inverseDeviations(perChannel(savedVariance, layout, 'reserve_space_2'), attrs.epsilon);
  const [dy, input, dx] = [numbersOf(gradient), numbersOf(x), resultsFor(x)];
  const dOffset = sumByChannel(x, layout, (i) => dy[i]);
  const dScale = sumByChannel(x, layout, (i, c) => dy[i] * (input[i] - mean[c]) * inverse[c]);

  const { channels, run } = layout;
  const count = x.size / channels;
  for (let i = 0, c = 0; i < x.size; c = (c + 1) % channels) {
    for (const end = i + run; i < end; i++) {
      // In training, x also reaches y through the mean and the variance.
      const indirect = attrs.is_training
        ? (dOffset[c] + (input[i] - mean[c]) * inverse[c] * dScale[c]) / count
        : 0;
      dx[i] = scales[c] * inverse[c] * (dy[i] - indirect);
    }
  }
  const unused = zeros('float32', [0]);
  return [
    fromNumbers(x.dtype, x.dims, dx),
    vector('float32', dScale),
    vector('float32', dOffset),
    unused,
    unused,
  ];
}

export const layerGradientKernels: KernelTable = {
  FusedBatchNormGrad: batchNormGrad,
  FusedBatchNormGradV2: batchNormGrad,
  FusedBatchNormGradV3: batchNormGrad,

  BiasAddGrad([gradient], attrs) {
    const { channels, run } = channelLayout(gradient, attrs);
    const { add, filled, read, toTensor, zero } = arithmeticOf(gradient.dtype);
    const [input, sums] = [read(gradient), filled(channels, zero)];
    for (let i = 0, c = 0; i < gradient.size; c = (c + 1) % channels) {
      for (const end = i + run; i < end; i++) sums[c] = add(sums[c], input[i]);
    }
    return toTensor([channels], sums);
  },

  LRNGrad([gradient, x, y], attrs, context) {
    requireDims(gradient, x.dims, 'input_grads');
    requireDims(y, x.dims, 'output_image');
    const [dy, input, output] = [gradient, x, y].map(numbersOf);
    const { alpha, beta, depth_radius } = attrs;
    const norms = lrnNorms(x, attrs, context);
    const throughNorms = norms.map((norm, i) => (dy[i] * output[i]) / norm);
    const dx = neighbourSums(throughNorms, x.dims[3], depth_radius, context).map(
      (sum, i) => dy[i] * norms[i] ** -beta - 2 * alpha * beta * input[i] * sum,
    );
    return fromNumbers(x.dtype, x.dims, dx);
  },
};
