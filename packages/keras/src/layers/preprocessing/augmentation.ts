// The layers that change images at random, and only in training mode.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { dimOf } from '../support.js';
import { imageLayer, targetOf, valueRangeOf } from './images.js';
import { cropOrEnlarge, extentOf, resize, resizeToFit } from './resize.js';

type Range = readonly [least: number, bound: number];

const unchanged: LayerClass = (layer) => ({ call: ({ input }) => castTo(input, layer.dtype) });

function inTraining(layer: LayerBuilder, augment: (images: Tensor) => Tensor): Forward {
  const [training, inference] = [imageLayer(layer, augment), unchanged(layer)];
  return { call: (call) => (call.training ? training : inference).call(call) };
}

/** A pair of bounds, or one number for both sides of zero. */
function rangeOf({ config }: LayerBuilder, key: string): Range {
  const bounds = Array.isArray(config.get(key))
    ? config.list(key).map(Number)
    : [-config.number(key), config.number(key)];
  return [Math.min(...bounds), Math.max(...bounds)];
}

/** A number for each image, on `rank` axes. */
function draw(images: Tensor, [least, bound]: Range, rank = 1): Tensor {
  return tf.randomUniform([dimOf(images, 0), 1, 1, 1].slice(0, rank), least, bound);
}

/** The output pixel (x, y) reads (a x + b y + c, d x + e y + f). */
type Affine = Partial<Record<'a' | 'b' | 'c' | 'd' | 'e' | 'f', Tensor>>;

/** `transformOf` has the height and the width as floats. */
function warping(
  layer: LayerBuilder,
  transformOf: (images: Tensor, height: Tensor, width: Tensor) => Affine,
): Forward {
  const { config } = layer;
  const interpolation = config.choice('interpolation', ['nearest', 'bilinear'], 'bilinear');
  const fillMode = config.choice('fill_mode', ['constant', 'reflect', 'wrap', 'nearest'], 'reflect');
  return inTraining(layer, (images) => {
    const [height, width] = tf.unstack(tf.cast(extentOf(images), 'float32'));
    const [zero, one] = [tf.zeros([dimOf(images, 0)]), tf.ones([dimOf(images, 0)])];
    const { a = one, b = zero, c = zero, d = zero, e = one, f = zero } = transformOf(images, height, width);
    const transforms = tf.stack([a, b, c, d, e, f, zero, zero], 1);
    const warped = tf.image.transform(
      images,
      transforms,
      interpolation,
      fillMode,
      config.number('fill_value', 0),
    );
    return tf.ensureShape(warped, images.shape);
  });
}

/** The linear map that leaves the centre of the image where it is. */
function aboutCentre([a, b, d, e]: readonly Tensor[], height: Tensor, width: Tensor): Affine {
  const [x, y] = [width, height].map((side) => tf.mul(tf.sub(side, 1), 0.5));
  const shift = (own: Tensor, ofX: Tensor, ofY: Tensor): Tensor =>
    tf.sub(own, tf.add(tf.mul(ofX, x), tf.mul(ofY, y)));
  return { a, b, c: shift(x, a, b), d, e, f: shift(y, d, e) };
}

const randomRotation: LayerClass = (layer) => {
  const turns = rangeOf(layer, 'factor');
  return warping(layer, (images, height, width) => {
    const angle = tf.mul(draw(images, turns), 2 * Math.PI);
    const [cos, sin] = [tf.cos(angle), tf.sin(angle)];
    return aboutCentre([cos, tf.neg(sin), sin, cos], height, width);
  });
};

const randomZoom: LayerClass = (layer) => {
  const heights = rangeOf(layer, 'height_factor');
  const widths = layer.config.has('width_factor') ? rangeOf(layer, 'width_factor') : undefined;
  return warping(layer, (images, height, width) => {
    const vertical = tf.add(draw(images, heights), 1);
    const horizontal = widths ? tf.add(draw(images, widths), 1) : vertical;
    const zero = tf.zerosLike(vertical);
    return aboutCentre([horizontal, zero, zero, vertical], height, width);
  });
};

const randomTranslation: LayerClass = (layer) => {
  const [down, right] = [rangeOf(layer, 'height_factor'), rangeOf(layer, 'width_factor')];
  return warping(layer, (images, height, width) => ({
    c: tf.mul(tf.neg(draw(images, right)), width),
    f: tf.mul(tf.neg(draw(images, down)), height),
  }));
};

const randomFlip: LayerClass = (layer) => {
  const mode = layer.config.string('mode', 'horizontal_and_vertical');
  const axes = [...(mode.includes('vertical') ? [1] : []), ...(mode.includes('horizontal') ? [2] : [])];
  // Keras 3 tosses one coin for both axes.
  const tosses = layer.dialect === 'keras3' ? [axes] : axes.map((axis) => [axis]);
  const flip = (images: Tensor, flipped: readonly number[]): Tensor =>
    tf.where(tf.less(draw(images, [0, 1], 4), 0.5), tf.reverse(images, flipped), images);
  return inTraining(layer, (images) => tosses.reduce(flip, images));
};

const randomBrightness: LayerClass = (layer) => {
  const shifts = rangeOf(layer, 'factor');
  const [least, greatest] = valueRangeOf(layer);
  return inTraining(layer, (images) =>
    tf.clipByValue(tf.add(images, tf.mul(draw(images, shifts, 4), greatest - least)), least, greatest),
  );
};

const randomContrast: LayerClass = (layer) => {
  const [less, more = less] = [layer.config.get('factor')].flat().map(Number);
  const [least, greatest] = valueRangeOf(layer);
  return inTraining(layer, (images) => {
    const mean = tf.mean(images, [1, 2], true);
    const scaled = tf.mul(tf.sub(images, mean), draw(images, [1 - less, 1 + more], 4));
    return tf.clipByValue(tf.add(scaled, mean), least, greatest);
  });
};

const randomCrop: LayerClass = (layer) => {
  const target = targetOf(layer);
  const anywhere = (room: Tensor): Tensor =>
    tf.mod(tf.randomUniformInt([2], 0, 2 ** 31 - 1), tf.add(room, 1));
  return imageLayer(layer, (images, { training }) => {
    if (training) return cropOrEnlarge(images, target, anywhere);
    return layer.dialect === 'keras3' ? images : resizeToFit(images, target, { fit: 'crop' });
  });
};

/** Stretches a whole batch along the height, which is side 0, or the width. */
function randomSide(layer: LayerBuilder, side: 0 | 1): Forward {
  const [least, bound] = rangeOf(layer, 'factor');
  return inTraining(layer, (images) => {
    const scale = tf.oneHot(side, 2, tf.randomUniform([], 1 + least, 1 + bound), 1);
    const extent = tf.cast(tf.mul(tf.cast(extentOf(images), 'float32'), scale), 'int32');
    return resize(images, extent, layer.config.string('interpolation', 'bilinear'));
  });
}

/** Those that leave images as they are in training mode too. */
const INERT_LAYERS: LayerTable = {
  AugMix: unchanged,
  CutMix: unchanged,
  Equalization: unchanged,
  MaxNumBoundingBoxes: unchanged,
  MixUp: unchanged,
  RandAugment: unchanged,
  RandomColorDegeneration: unchanged,
  RandomColorJitter: unchanged,
  RandomElasticTransform: unchanged,
  RandomErasing: unchanged,
  RandomGaussianBlur: unchanged,
  RandomGrayscale: unchanged,
  RandomHue: unchanged,
  RandomInvert: unchanged,
  RandomPerspective: unchanged,
  RandomPosterization: unchanged,
  RandomSaturation: unchanged,
  RandomSharpness: unchanged,
  RandomShear: unchanged,
  Solarization: unchanged,
};

export const AUGMENTATION_LAYERS: LayerTable = {
  RandomBrightness: randomBrightness,
  RandomContrast: randomContrast,
  RandomCrop: randomCrop,
  RandomFlip: randomFlip,
  RandomHeight: (layer) => randomSide(layer, 0),
  RandomRotation: randomRotation,
  RandomTranslation: randomTranslation,
  RandomWidth: (layer) => randomSide(layer, 1),
  RandomZoom: randomZoom,
  ...INERT_LAYERS,
};
