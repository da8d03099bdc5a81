// Dense layers, embeddings and masks.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Call, LayerBuilder, LayerClass, LayerTable, Weight } from '../layer.js';
import { isRecord } from '../nest.js';
import { castTo } from '../state.js';
import { activationOf } from './activation-functions.js';
import { keepingMask } from './support.js';

/** Declares the bias, if the layer has one, and gives what adds it along the last axis. */
export function biasOf(layer: LayerBuilder, size: number | null): (x: Tensor) => Tensor {
  const bias = layer.config.boolean('use_bias', true) ? layer.weight('bias', [size]) : undefined;
  return (x) => (bias ? tf.biasAdd(x, bias.read()) : x);
}

const INT8_MAX = 127;

/** What is left of `x` after Keras's `quantize('int8')` rounds each row to int8 steps of its greatest magnitude. */
function quantizedInput({ config }: LayerBuilder, x: Tensor): Tensor {
  const settings = Object(config.get('quantization_config')).config;
  if (isRecord(settings) && settings.activation_quantizer === null) return x;
  const scale = tf.div(INT8_MAX, tf.add(tf.max(tf.abs(x), -1, true), 1e-7));
  return tf.div(tf.round(tf.mul(x, scale)), scale);
}

/** Declares the scale of an int8 matrix, if the layer is quantized, and gives what reads the matrix as floats. */
function dequantized(layer: LayerBuilder, matrix: Weight, scaledAxis: 0 | 1): () => Tensor {
  if (!layer.isInt8) return () => matrix.read();
  const scale = layer.weight(`${matrix.name}_scale`, [null], { trainable: false });
  return () => tf.div(tf.cast(matrix.read(), layer.dtype), tf.expandDims(scale.read(), 1 - scaledAxis));
}

const dense: LayerClass = (layer) => {
  const units = layer.config.integer('units');
  const matrix = layer.weight('kernel', [null, units], { trainable: !layer.isInt8 });
  const addBias = biasOf(layer, units);
  const kernel = dequantized(layer, matrix, 1);
  const activation = activationOf(layer);
  return keepingMask((input) => {
    const x = castTo(input, layer.dtype);
    return activation(addBias(tf.matMul(layer.isInt8 ? quantizedInput(layer, x) : x, kernel())));
  });
};

function embeddingsOf(layer: LayerBuilder): () => Tensor {
  const shape = ['input_dim', 'output_dim'].map((key) => layer.config.integer(key));
  return dequantized(layer, layer.weight('embeddings', shape, { trainable: !layer.isInt8 }), 0);
}

/** Keras 3 counts a negative index from the end. */
function lookUp({ dialect }: LayerBuilder, embeddings: Tensor, ids: Tensor): Tensor {
  const indices = ids.dtype === 'int64' ? ids : castTo(ids, 'int32');
  if (dialect !== 'keras3') return tf.gather(embeddings, indices);
  return tf.gather(
    embeddings,
    tf.where(tf.less(indices, 0), tf.add(indices, embeddings.shape.dim(0) ?? 0), indices),
  );
}

const embedding: LayerClass = (layer) => {
  const embeddings = embeddingsOf(layer);
  return {
    autocast: false,
    call: ({ input }) => lookUp(layer, embeddings(), input),
    mask: layer.config.boolean('mask_zero') ? ({ input }) => tf.notEqual(input, 0) : undefined,
  };
};

const reversibleEmbedding: LayerClass = (layer) => {
  const { config } = layer;
  const embeddings = embeddingsOf(layer);
  const reversed = config.boolean('tie_weights', true)
    ? () => tf.transpose(embeddings())
    : dequantized(layer, layer.weight('reverse_embeddings', [null, null], { trainable: !layer.isInt8 }), 1);
  const cap = config.number('logit_soft_cap', 0);
  const isReverse = (call: Call): boolean => Boolean(call.argument(1, 'reverse'));
  return {
    call(call) {
      if (!isReverse(call)) return lookUp(layer, embeddings(), call.input);
      const logits = tf.matMul(layer.isInt8 ? quantizedInput(layer, call.input) : call.input, reversed());
      return cap ? tf.mul(tf.tanh(tf.div(logits, cap)), cap) : logits;
    },
    mask: (call) =>
      config.boolean('mask_zero') && !isReverse(call) ? tf.notEqual(call.input, 0) : undefined,
  };
};

const masking: LayerClass = ({ config }) => {
  const value = config.number('mask_value', 0);
  const maskOf = (x: Tensor): Tensor => tf.any(tf.notEqual(x, value), -1);
  return {
    call: ({ input }) => tf.where(tf.expandDims(maskOf(input), -1), input, 0),
    mask: ({ input }) => maskOf(input),
  };
};

const randomFourierFeatures: LayerClass = (layer) => {
  const scale = layer.weight('kernel_scale', [1]);
  const kernel = layer.weight('unscaled_kernel', [null, layer.config.integer('output_dim')], {
    trainable: false,
  });
  const bias = layer.weight('bias', [null], { trainable: false });
  return {
    call: ({ input }) =>
      tf.cos(
        tf.biasAdd(tf.matMul(castTo(input, layer.dtype), tf.div(kernel.read(), scale.read())), bias.read()),
      ),
  };
};

/** It passes on any structure of tensors. */
const identity: LayerClass = () => ({
  autocast: false,
  call: ({ args }) => args[0] as Tensor,
  mask: ({ masks }) => masks,
});

export const CORE_LAYERS: LayerTable = {
  Dense: dense,
  Embedding: embedding,
  Identity: identity,
  InputLayer: identity,
  Masking: masking,
  RandomFourierFeatures: randomFourierFeatures,
  ReversibleEmbedding: reversibleEmbedding,
};

/** The classes that read the weights of Keras's `quantize('int8')`. */
export const INT8_LAYERS: readonly string[] = ['Dense', 'Embedding', 'ReversibleEmbedding'];
