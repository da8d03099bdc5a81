// Dense layers, embeddings and masks.
import { isInteger, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerBuilder, LayerClass, LayerTable } from '../layer.js';
import { castTo } from '../state.js';
import { type Activation, activationOf } from './activation-functions.js';
import { keepingMask } from './support.js';

/** Declares the bias, if the layer has one, and gives what follows its product: the bias along the last axis, and the activation. */
export function biasAndActivation(layer: LayerBuilder, size: number | null): Activation {
  const bias = layer.config.boolean('use_bias', true) ? layer.weight('bias', [size]) : undefined;
  const activation = activationOf(layer);
  return (x) => activation(bias ? tf.biasAdd(x, bias.read()) : x);
}

const dense: LayerClass = (layer) => {
  const units = layer.config.integer('units');
  const kernel = layer.weight('kernel', [null, units]);
  const finish = biasAndActivation(layer, units);
  return keepingMask((x) => finish(tf.matMul(castTo(x, layer.dtype), kernel.read())));
};

const indicesFrom = (x: Tensor): Tensor =>
  isInteger(x.dtype) && x.dtype.length === 5 ? x : tf.cast(x, 'int32');

const embedding: LayerClass = (layer) => {
  const { config } = layer;
  const embeddings = layer.weight('embeddings', [config.integer('input_dim'), config.integer('output_dim')]);
  return {
    autocast: false,
    call: ({ input }) => tf.gather(embeddings.read(), indicesFrom(input)),
    mask: config.boolean('mask_zero') ? ({ input }) => tf.notEqual(input, 0) : undefined,
  };
};

export const CORE_LAYERS: LayerTable = {
  Dense: dense,
  Embedding: embedding,
  Identity: () => keepingMask((x) => x),
  InputLayer: () => keepingMask((x) => x),
};
