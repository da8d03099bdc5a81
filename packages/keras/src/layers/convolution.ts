// Convolutional layers.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerTable } from '../layer.js';
import { castTo } from '../state.js';
import { activationOf } from './activation-functions.js';
import { convolve, convolveDepthwise, convolveTransposed, windowOf } from './convolve.js';
import { biasOf } from './core.js';
import { forRanks, inDataFormat } from './spatial.js';
import { dimsOf, rankOf } from './support.js';

/** Declares the bias. The activation sees the layer's own layout, which matters to a softmax. */
function convolutional(layer: LayerBuilder, rank: number, product: (x: Tensor) => Tensor): Forward {
  const addBias = biasOf(layer, null);
  const activation = activationOf(layer);
  const linear = inDataFormat(layer.config, rank, (x) => addBias(product(castTo(x, layer.dtype))));
  // Keras 2 takes any number of batch axes.
  const batched = (x: Tensor): Tensor => {
    const dims = dimsOf(x);
    const y = linear(tf.reshape(x, [-1, ...dims.slice(-rank - 1)]));
    return tf.reshape(y, [...dims.slice(0, -rank - 1), ...dimsOf(y).slice(1)]);
  };
  return {
    call: ({ input }) =>
      activation(input.shape.rank && rankOf(input) > rank + 2 ? batched(input) : linear(input)),
  };
}

function plain(layer: LayerBuilder, rank: number): Forward {
  const { config } = layer;
  const window = windowOf(config, rank);
  const kernel = layer.weight('kernel', [...window.size, null, config.integer('filters')]);
  const groups = config.integer('groups', 1);
  return convolutional(layer, rank, (x) => convolve(x, kernel.read(), window, groups));
}

function transposed(layer: LayerBuilder, rank: number): Forward {
  const { config } = layer;
  const window = windowOf(config, rank);
  const kernel = layer.weight('kernel', [...window.size, config.integer('filters'), null]);
  const extra = config.has('output_padding') ? config.integers('output_padding', rank) : undefined;
  return convolutional(layer, rank, (x) => convolveTransposed(x, kernel.read(), window, extra));
}

function depthwise(layer: LayerBuilder, rank: number): Forward {
  const window = windowOf(layer.config, rank);
  const kernel = layer.weight(layer.dialect === 'keras3' ? 'kernel' : 'depthwise_kernel', [
    ...window.size,
    null,
    null,
  ]);
  return convolutional(layer, rank, (x) => convolveDepthwise(x, kernel.read(), window));
}

function separable(layer: LayerBuilder, rank: number): Forward {
  const window = windowOf(layer.config, rank);
  const ones = window.size.map(() => 1);
  const spatial = layer.weight('depthwise_kernel', [...window.size, null, null]);
  const pointwise = layer.weight('pointwise_kernel', [...ones, null, layer.config.integer('filters')]);
  const point = { size: ones, strides: ones, dilations: ones, padding: 'valid' } as const;
  return convolutional(layer, rank, (x) =>
    convolve(convolveDepthwise(x, spatial.read(), window), pointwise.read(), point),
  );
}

export const CONVOLUTION_LAYERS: LayerTable = {
  ...forRanks('Conv#D', plain),
  ...forRanks('Conv#DTranspose', transposed),
  ...forRanks('DepthwiseConv#D', depthwise, [1, 2]),
  ...forRanks('SeparableConv#D', separable, [1, 2]),
};
