// The layers that change images in the same way on every call.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Call, Forward, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { dimOf } from '../support.js';
import { equalizeAdaptively } from './clahe.js';
import { cropOrEnlarge, extentOf, onImages, resizeToFit } from './resize.js';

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
  if (layer.dialect === 'tfjs') {
    // It never crops, and takes that option to mean that the corners are not aligned.
    const resize = interpolation === 'nearest' ? tf.image.resizeNearestNeighbor : tf.image.resizeBilinear;
    return imageLayer(layer, (images) => resize(images, target, !crops));
  }
  const options = {
    interpolation,
    antialias: config.boolean('antialias'),
    fit: crops ? 'crop' : config.boolean('pad_to_aspect_ratio') ? 'pad' : undefined,
    fillValue: config.number('fill_value', 0),
  } as const;
  return imageLayer(layer, (images) => resizeToFit(images, target, options));
};

/** TensorFlow.js samples a box that is a pixel larger than the target, and starts it no further left than the second column. */
function sampleCentre(images: Tensor, target: [number, number]): Tensor {
  const extent = tf.cast(extentOf(images), 'float32');
  const room = tf.sub(extent, target);
  const margins = tf.floor(tf.mul(room, 0.5));
  const start = tf.maximum(margins, tf.mul(tf.sign(room), [0, 1]));
  const box = tf.concat([tf.div(start, extent), tf.div(tf.add(start, target), extent)]);
  const count = dimOf(images, 0);
  const sampled = tf.image.cropAndResize(
    images,
    tf.broadcastTo(box, [count, 4]),
    tf.range(0, count, 1, 'int32'),
    target,
    'nearest',
  );
  return tf.where(tf.all(tf.greaterEqual(room, 0)), sampled, tf.image.resizeBilinear(images, target));
}

const centerCrop: LayerClass = (layer) => {
  const target = targetOf(layer);
  return imageLayer(layer, (images) =>
    (layer.dialect === 'tfjs' ? sampleCentre : cropOrEnlarge)(images, target),
  );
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
