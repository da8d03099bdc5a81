// The layers that change images in the same way on every call. TensorFlow.js cannot run its own Resizing or CenterCrop
// within a model, so a layers model that has one came from Keras, and gets Keras's.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Call, Forward, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { equalizeAdaptively } from './clahe.js';
import { cropOrEnlarge, onImages, resizeToFit } from './resize.js';

/** A layer from a function on `[batch, height, width, channels]`, in the layer's dtype. */
export function imageLayer(layer: LayerBuilder, apply: (images: Tensor, call: Call) => Tensor): Forward {
  const format = layer.config.string('data_format', '');
  return {
    call: (call) =>
      onImages(castTo(call.input, layer.dtype), format, (images) => castTo(apply(images, call), layer.dtype)),
  };
}

export const targetOf = ({ config }: LayerBuilder): [number, number] => [
  config.integer('height'),
  config.integer('width'),
];

export function valueRangeOf({ config }: LayerBuilder): number[] {
  return config.list('value_range', [0, 255]).map(Number);
}

const resizing: LayerClass = (layer) => {
  const { config } = layer;
  const target = targetOf(layer);
  const interpolation = config.string('interpolation', 'bilinear');
  const crops = config.boolean('crop_to_aspect_ratio');
  const options = {
    interpolation,
    antialias: config.boolean('antialias'),
    fit: crops ? 'crop' : config.boolean('pad_to_aspect_ratio') ? 'pad' : undefined,
    fillValue: config.number('fill_value', 0),
  } as const;
  return imageLayer(layer, (images) => resizeToFit(images, target, options));
};

const centerCrop: LayerClass = (layer) => {
  const target = targetOf(layer);
  return imageLayer(layer, (images) => cropOrEnlarge(images, target));
};

/** Stretches each channel of each image over the whole range of values. */
const autoContrast: LayerClass = (layer) => {
  const [least, greatest] = valueRangeOf(layer);
  return imageLayer(layer, (images) => {
    const low = tf.min(images, [1, 2], true);
    const span = tf.sub(tf.max(images, [1, 2], true), low);
    const stretched = tf.add(tf.mul(tf.divNoNan(tf.sub(images, low), span), greatest - least), least);
    return tf.where(tf.equal(span, 0), images, stretched);
  });
};

const adaptiveEqualization: LayerClass = (layer) => {
  const [least, greatest] = valueRangeOf(layer);
  const grid = layer.config.integers('tile_grid_size', 2, 8);
  const limit = layer.config.number('clip_limit', 4);
  const unit = (greatest - least) / 255;
  return imageLayer(layer, (images) =>
    tf.add(tf.mul(equalizeAdaptively(tf.div(tf.sub(images, least), unit), grid, limit), unit), least),
  );
};

export const IMAGE_LAYERS: LayerTable = {
  AutoContrast: autoContrast,
  CenterCrop: centerCrop,
  ContrastLimitedAdaptiveHistogramEqualization: adaptiveEqualization,
  Resizing: resizing,
};
