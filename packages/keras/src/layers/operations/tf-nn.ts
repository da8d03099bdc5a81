// TensorFlow's functions for networks, images and signals, by the name that a TFOpLambda has for each.
import { type DType, integerRange, isFloating, isInteger, type Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { unimplemented } from '../../errors.js';
import { centreCrop, crop, extentOf, onImages, padImages, resize } from '../preprocessing/resize.js';
import { op } from '../support.js';
import { rot90 } from './keras-arrays.js';
import { saturateCast } from './keras-math.js';
import { binaryCrossentropy, crossentropy } from './keras-nn.js';
import { deviation, tensordot } from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, toDType } from './promotion.js';

const onEachImage = (apply: (images: Tensor) => Tensor): Operation => [
  'image',
  (x: Tensor) => onImages(x, undefined, apply),
];

const ints = (...values: Operand[]): Tensor => toDType(values, 'int32');

function resizeImages(
  x: Tensor,
  size: Operand,
  method?: string,
  keepsRatio = false,
  antialias = false,
): Tensor {
  return onImages(x, undefined, (images) => {
    const target = toDType(size, 'int32');
    if (!keepsRatio) return resize(images, target, method, antialias);
    const extent = tf.cast(extentOf(images), 'float32');
    const fitted = tf.round(tf.mul(extent, tf.min(tf.div(tf.cast(target, 'float32'), extent))));
    return resize(images, tf.cast(fitted, 'int32'), method, antialias);
  });
}

/** Cuts and pads evenly on both sides. */
function cropOrPad(images: Tensor, target: Tensor): Tensor {
  const cropped = centreCrop(images, tf.minimum(extentOf(images), target));
  const missing = tf.sub(target, extentOf(cropped));
  const before = tf.floorDiv(missing, 2);
  return padImages(cropped, before, tf.sub(missing, before));
}

function resizeWithPad(images: Tensor, target: Tensor, method?: string, antialias?: boolean): Tensor {
  const [extent, room] = [extentOf(images), target].map((sides) => tf.cast(sides, 'float32'));
  const exact = tf.div(extent, tf.max(tf.div(extent, room)));
  const size = tf.cast(exact, 'int32');
  const before = tf.relu(tf.cast(tf.mul(tf.sub(room, exact), 0.5), 'int32'));
  return padImages(resize(images, size, method, antialias), before, tf.sub(target, tf.add(before, size)));
}

function centralCrop(images: Tensor, fraction: number): Tensor {
  const extent = tf.cast(extentOf(images), 'float64');
  const margins = tf.cast(tf.mul(tf.sub(extent, tf.mul(extent, fraction)), 0.5), 'int32');
  return crop(images, margins, tf.sub(extentOf(images), tf.mul(margins, 2)));
}

/** TensorFlow 1's, whose pixels have no half-pixel centres by default. */
const legacyResize = (apply: typeof tf.image.resizeBilinear): Operation => [
  'images size align_corners half_pixel_centers',
  apply,
];

/** An integer dtype's greatest value stands for 1. */
function convertImage(x: Tensor, dtype: DType, saturates = false): Tensor {
  const greatest = (type: DType): number => Number(integerRange(type)[1]);
  if (x.dtype === dtype || (isFloating(x.dtype) && isFloating(dtype))) return tf.cast(x, dtype);
  if (isInteger(x.dtype) && isInteger(dtype)) throw unimplemented('it converts between two integer dtypes');
  if (isFloating(dtype)) return tf.mul(tf.cast(x, dtype), 1 / greatest(x.dtype));
  return (saturates ? saturateCast : tf.cast)(tf.mul(x, greatest(dtype) + 0.5), dtype);
}

function standardize(input: Tensor): Tensor {
  const images = tf.cast(input, 'float32');
  const axes = [1, 2, 3];
  const least = tf.rsqrt(tf.cast(tf.prod(tf.slice(tf.shape(images), 1)), 'float32'));
  return tf.div(
    tf.sub(images, tf.mean(images, axes, true)),
    tf.maximum(deviation(images, axes, true), least),
  );
}

/** ITU-R BT.470, with a row for each of red, green and blue. */
const RGB_TO_YUV = [
  [0.299, -0.14714119, 0.61497538],
  [0.587, -0.28886916, -0.51496512],
  [0.114, 0.43601035, -0.10001026],
];

export const TF_NN: Operations = {
  'nn.relu': ['features', tf.relu],
  'nn.relu6': ['features', tf.relu6],
  'nn.leaky_relu': ['features alpha', tf.leakyRelu],
  'nn.elu': ['features', tf.elu],
  'nn.selu': ['features', tf.selu],
  'nn.gelu': ['features approximate', tf.gelu],
  'nn.silu': [
    'features beta',
    (x: Tensor, beta = 1) => (beta === 1 ? tf.swish(x) : tf.mul(x, tf.sigmoid(tf.mul(x, beta)))),
  ],
  'nn.softsign': ['features', tf.softsign],
  'nn.crelu': ['features axis', (x: Tensor, axis = -1) => tf.relu(tf.concat([x, tf.neg(x)], axis))],
  'nn.softmax': ['logits axis|dim', tf.softmax],
  'nn.log_softmax': ['logits axis|dim', tf.logSoftmax],
  'nn.bias_add': [
    'value bias data_format',
    (x: Tensor, bias: Operand, format = '') =>
      op('BiasAdd', [x, bias], { data_format: format.startsWith('NC') ? 'NCHW' : 'NHWC' }),
  ],
  'nn.batch_normalization': ['x mean variance offset scale variance_epsilon', tf.batchNorm],
  'nn.local_response_normalization': ['input depth_radius bias alpha beta', tf.localResponseNormalization],
  'nn.dropout': [
    'x rate noise_shape seed',
    (x: Tensor, rate: number, noiseShape?: number[]) => tf.dropout(x, rate, noiseShape),
  ],
  'nn.l2_loss': ['t', (x: Tensor) => op('L2Loss', [x])],
  'nn.sigmoid_cross_entropy_with_logits': [
    'labels logits',
    (labels: Operand, logits: Tensor) => binaryCrossentropy(labels, logits, true),
  ],
  'nn.softmax_cross_entropy_with_logits_v2': [
    'labels logits axis|dim',
    (labels: Operand, logits: Tensor, axis?: number) => crossentropy(labels, logits, true, axis),
  ],
  'nn.depth_to_space': ['input block_size data_format', tf.depthToSpace],
  'nn.space_to_depth': ['input block_size data_format', tf.spaceToDepth],

  'image.resize': ['images size method preserve_aspect_ratio antialias', resizeImages],
  'image.resize_images': [
    'images size method align_corners preserve_aspect_ratio',
    (x: Tensor, size: Operand, method: number | string = 0, alignsCorners = false, keepsRatio = false) => {
      if (keepsRatio) throw unimplemented('its argument "preserve_aspect_ratio" is not supported');
      const index =
        typeof method === 'number' ? method : ['bilinear', 'nearest', 'bicubic', 'area'].indexOf(method);
      const type = ['ResizeBilinear', 'ResizeNearestNeighbor', 'ResizeBicubic', 'ResizeArea'][index];
      return onImages(x, undefined, (images) =>
        op(type, [images, toDType(size, 'int32')], { align_corners: alignsCorners }),
      );
    },
  ],
  'image.resize_bilinear': legacyResize(tf.image.resizeBilinear),
  'image.resize_bicubic': legacyResize(tf.image.resizeBicubic),
  'image.resize_nearest_neighbor': legacyResize(tf.image.resizeNearestNeighbor),
  'image.crop_to_bounding_box': [
    'image offset_height offset_width target_height target_width',
    (x: Tensor, top: Operand, left: Operand, height: Operand, width: Operand) =>
      onImages(x, undefined, (images) => crop(images, ints(top, left), ints(height, width))),
  ],
  'image.pad_to_bounding_box': [
    'image offset_height offset_width target_height target_width',
    (x: Tensor, top: Operand, left: Operand, height: Operand, width: Operand) =>
      onImages(x, undefined, (images) =>
        padImages(
          images,
          ints(top, left),
          tf.sub(ints(height, width), tf.add(ints(top, left), extentOf(images))),
        ),
      ),
  ],
  'image.resize_with_pad': [
    'image target_height target_width method antialias',
    (x: Tensor, height: Operand, width: Operand, method?: string, antialias?: boolean) =>
      onImages(x, undefined, (images) => resizeWithPad(images, ints(height, width), method, antialias)),
  ],
  'image.resize_with_crop_or_pad': [
    'image target_height target_width',
    (x: Tensor, height: Operand, width: Operand) =>
      onImages(x, undefined, (images) => cropOrPad(images, ints(height, width))),
  ],
  'image.central_crop': [
    'image central_fraction',
    (x: Tensor, fraction: number) => onImages(x, undefined, (images) => centralCrop(images, fraction)),
  ],
  'image.rot90': ['image k', (x: Tensor, turns?: number) => rot90(x, turns, [-3, -2])],
  'image.extract_patches': [
    'images sizes strides rates padding',
    (x: Tensor, ksizes: number[], strides: number[], rates: number[], padding: string) =>
      op('ExtractImagePatches', [x], { ksizes, strides, rates, padding }),
  ],
  'image.convert_image_dtype': ['image dtype saturate', convertImage],
  'image.per_image_standardization': onEachImage(standardize),
  'image.flip_left_right': onEachImage(tf.image.flipLeftRight),
  'image.flip_up_down': onEachImage(tf.image.flipUpDown),
  'image.rgb_to_grayscale': ['images', tf.image.rgbToGrayscale],
  'image.grayscale_to_rgb': ['images', tf.image.grayscaleToRGB],
  'image.rgb_to_yuv': ['images', (x: Tensor) => tensordot(x, toDType(RGB_TO_YUV, x.dtype), 1)],
  'image.rgb_to_hsv': ['images', tf.image.rgbToHSV],
  'image.hsv_to_rgb': ['images', tf.image.hsvToRGB],

  'signal.frame': ['signal frame_length frame_step pad_end pad_value axis', tf.frame],
  'signal.stft': [
    'signals frame_length frame_step fft_length pad_end',
    (x: Tensor, length: number, step: number, fftLength?: number, padsEnd?: boolean) =>
      tf.stft(x, length, step, fftLength, undefined, padsEnd),
  ],
  'signal.fft': ['input', tf.fft],
  'signal.ifft': ['input', tf.ifft],
  'signal.rfft': ['input_tensor fft_length', (x: Tensor, length?: number[]) => tf.rfft(x, length?.[0])],
  'signal.irfft': ['input_tensor fft_length', (x: Tensor, length?: number[]) => tf.irfft(x, length?.[0])],
};
