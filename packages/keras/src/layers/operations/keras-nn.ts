// The functions of `keras.ops` for networks, images and signals.
import type { DType, Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { ACTIVATIONS } from '../activation-functions.js';
import { stft } from '../preprocessing/audio.js';
import { EPSILON } from '../preprocessing/numeric.js';
import { crop, type Extent, extentOf, onImages, padImages, resizeToFit } from '../preprocessing/resize.js';
import { dimOf, op, rankOf, upTo } from '../support.js';
import {
  type Axes,
  axesOf,
  gridOf,
  listOf,
  logSoftmaxOver,
  oneHot,
  repeat,
  softmaxOver,
  swapAxes,
  variance,
  vectorNorm,
} from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, toDType, toFloat, toTensor, truth } from './promotion.js';

const activation = (name: string): Operation => ['x', (x: Tensor) => ACTIVATIONS[name](toFloat(x), 'keras3')];

const alongAxis = (name: string): Operation => [
  'x axis',
  (x: Tensor, axis = -1) => swapAxes(ACTIVATIONS[name](swapAxes(x, axis, -1), 'keras3'), axis, -1),
];

const hot = (x: Operand, depth: number, axis = -1, dtype: DType = 'float32'): Tensor =>
  oneHot(x, depth, toDType(1, dtype), toDType(0, dtype), axis);

function normalize(x: Tensor, axes?: Axes, order = 2, epsilon = EPSILON): Tensor {
  if (order === 2) return tf.l2Normalize(x, axes, epsilon ** 2);
  return tf.div(x, tf.maximum(vectorNorm(x, order, axes, true), epsilon));
}

/** A parameter that has the given axes of `x`, in a shape that broadcasts against it. */
function onAxes(x: Tensor, axes: Axes, parameter: Operand): Tensor {
  const own = axesOf(x, axes);
  const dims = upTo(rankOf(x)).map((axis) => (own.includes(axis) ? dimOf(x, axis) : 1));
  const value = toDType(parameter, x.dtype);
  return rankOf(value) === rankOf(x) ? value : tf.reshape(value, dims);
}

function layerNorm(
  x: Tensor,
  gamma?: Operand,
  beta?: Operand,
  axes: Axes = -1,
  epsilon = EPSILON,
  onlyScales = false,
): Tensor {
  const [scale, offset] = [gamma, onlyScales ? undefined : beta].map((given) =>
    given === undefined ? null : onAxes(x, axes, given),
  );
  return tf.batchNorm(
    x,
    onlyScales ? 0 : tf.mean(x, axes, true),
    variance(x, axes, true),
    offset,
    scale,
    epsilon,
  );
}

function batchNorm(
  x: Tensor,
  axis: number,
  epsilon: number | undefined,
  ...parameters: (Operand | undefined)[]
): Tensor {
  const [mean, spread, offset, scale] = parameters.map((given) =>
    given === undefined ? null : onAxes(x, axis, given),
  );
  return tf.batchNorm(x, mean ?? 0, spread ?? 1, offset, scale, epsilon);
}

/** The operands are `[batch, steps, heads, size]`. */
function dotProductAttention(
  query: Tensor,
  key: Tensor,
  value: Tensor,
  bias?: Operand,
  mask?: Operand,
  scale?: Operand,
  isCausal = false,
): Tensor {
  const sharing = (query.shape.dim(2) ?? 1) / (key.shape.dim(2) ?? 1);
  const [keys, values] = [key, value].map((heads) => (sharing > 1 ? repeat(heads, sharing, 2) : heads));
  const factor = scale ?? tf.rsqrt(toDType(dimOf(key, -1), key.dtype));
  const scores = tf.add(
    tf.mul(tf.einsum('btnh,bsnh->bnts', query, keys), factor),
    toDType(bias ?? 0, key.dtype),
  );
  const causal = isCausal ? tf.greaterEqual(...gridOf(dimOf(query, 1), dimOf(key, 1))) : true;
  const visible = tf.where(tf.logicalAnd(truth(mask ?? true), causal), scores, -1e38);
  return tf.einsum('bnts,bsnh->btnh', tf.softmax(visible), values);
}

const logOfClipped = (x: Tensor): Tensor => tf.log(tf.clipByValue(x, EPSILON, 1 - EPSILON));

export function binaryCrossentropy(target: Operand, output: Tensor, isLogits = false): Tensor {
  const [yes, no] = isLogits
    ? [tf.logSigmoid(output), tf.logSigmoid(tf.neg(output))]
    : [logOfClipped(output), logOfClipped(tf.sub(1, output))];
  const share = toDType(target, output.dtype);
  return tf.neg(tf.add(tf.mul(share, yes), tf.mul(tf.sub(1, share), no)));
}

export function crossentropy(target: Operand, output: Tensor, isLogits = false, axis = -1): Tensor {
  const logs = isLogits
    ? tf.logSoftmax(output, axis)
    : logOfClipped(tf.div(output, tf.sum(output, axis, true)));
  return tf.neg(tf.sum(tf.mul(toDType(target, output.dtype), logs), axis));
}

function sparseCrossentropy(target: Operand, output: Tensor, isLogits = false): Tensor {
  const given = toDType(target, 'int32');
  const classes = rankOf(given) === rankOf(output) ? tf.squeeze(given, -1) : given;
  const shares = tf.oneHot(classes, dimOf(output, -1), 1, 0, output.dtype);
  return crossentropy(shares, isLogits ? output : logOfClipped(output), true);
}

const onEachImage = (apply: (images: Tensor) => Tensor): Operation => [
  'images data_format',
  (x: Tensor, format?: string) => onImages(x, format, apply),
];

const inBlocks = (rearrange: (x: Tensor, size: number) => Tensor): Operation => [
  'x block_size data_format',
  (x: Tensor, size: number, format?: string) => onImages(x, format, (images) => rearrange(images, size)),
];

type Sides = (number | undefined)[];

/** What is added before and after each of the two axes. Of those two and the resulting size, one is left out. */
function marginsOf(images: Tensor, [top, left, bottom, right, ...target]: Sides, sign: 1 | -1): Tensor[] {
  const extent = tf.unstack(extentOf(images));
  const rest = (axis: number, other = 0): Tensor =>
    tf.sub(tf.mul(tf.sub(target[axis] ?? 0, extent[axis]), sign), other);
  const before = [top ?? rest(0, bottom), left ?? rest(1, right)];
  const after = [bottom ?? rest(0, top), right ?? rest(1, left)];
  return [toDType(before, 'int32'), toDType(after, 'int32')];
}

const perSide = (sizes: Axes): number[] => [1, listOf(sizes)[0], listOf(sizes)[1] ?? listOf(sizes)[0], 1];

const fromParts = ([real, imaginary]: readonly Tensor[]): Tensor => tf.complex(real, imaginary);
const toParts = (x: Tensor): Tensor[] => [tf.real(x), tf.imag(x)];
const fourier = (type: string): Operation => ['x', (x: Tensor[]) => toParts(op(type, [fromParts(x)]))];

export const KERAS_NN: Operations = {
  Relu: ['x', tf.relu],
  Relu6: activation('relu6'),
  ReLU: [
    'x negative_slope max_value threshold',
    (x: Tensor, slope = 0, greatest = Number.POSITIVE_INFINITY, threshold = 0) =>
      tf.where(tf.greater(x, threshold), tf.minimum(x, greatest), tf.mul(tf.sub(x, threshold), slope)),
  ],
  LeakyRelu: ['x negative_slope', tf.leakyRelu],
  Elu: ['x alpha', (x: Tensor, alpha = 1) => tf.where(tf.greater(x, 0), x, tf.mul(tf.elu(x), alpha))],
  Celu: [
    'x alpha',
    (x: Tensor, alpha = 1) => tf.add(tf.relu(x), tf.mul(tf.expm1(tf.div(tf.minimum(x, 0), alpha)), alpha)),
  ],
  Selu: activation('selu'),
  Gelu: ['x approximate', (x: Tensor, isApproximate = true) => tf.gelu(x, isApproximate)],
  Silu: activation('silu'),
  Mish: activation('mish'),
  Sigmoid: activation('sigmoid'),
  LogSigmoid: activation('log_sigmoid'),
  HardSigmoid: activation('hard_sigmoid'),
  SparseSigmoid: activation('sparse_sigmoid'),
  HardSilu: activation('hard_silu'),
  HardTanh: activation('hard_tanh'),
  TanhShrink: activation('tanh_shrink'),
  Softplus: activation('softplus'),
  Softsign: activation('softsign'),
  SparsePlus: activation('sparse_plus'),
  Squareplus: ['x b', (x: Tensor, b = 4) => tf.mul(tf.add(x, tf.sqrt(tf.add(tf.square(x), b))), 0.5)],
  SoftShrink: [
    'x threshold',
    (x: Tensor, threshold = 0.5) => tf.sub(x, tf.clipByValue(x, -threshold, threshold)),
  ],
  HardShrink: [
    'x threshold',
    (x: Tensor, threshold = 0.5) => tf.where(tf.greater(tf.abs(x), threshold), x, 0),
  ],
  Threshold: [
    'x threshold default_value',
    (x: Tensor, threshold: number, value: number) => tf.where(tf.greater(x, threshold), x, value),
  ],
  Glu: alongAxis('glu'),
  Sparsemax: alongAxis('sparsemax'),
  Softmax: ['x axis', softmaxOver],
  LogSoftmax: ['x axis', logSoftmaxOver],

  OneHot: ['x num_classes axis dtype', hot],
  MultiHot: [
    'inputs num_classes axis dtype',
    (x: Operand, depth: number, axis?: number, dtype: DType = 'float32') =>
      tf.cast(tf.max(hot(x, depth, axis), Math.min(1, rankOf(toTensor(x)) - 1)), dtype),
  ],
  Moments: [
    'x axes keepdims',
    (x: Tensor, axes: Axes, keepDims?: boolean) => Object.values(tf.moments(x, axes, keepDims)),
  ],
  Normalize: ['x axis order epsilon', normalize],
  RMSNorm: [
    'x scale axis epsilon',
    (x: Tensor, scale: Operand = 1, axes: Axes = -1, epsilon = EPSILON) =>
      tf.mul(
        tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), axes, true), epsilon))),
        toDType(scale, x.dtype),
      ),
  ],
  LayerNorm: ['x gamma beta axis epsilon rms_scaling', layerNorm],
  BatchNorm: [
    'x mean variance offset scale axis epsilon',
    (
      x: Tensor,
      mean: Operand,
      spread: Operand,
      offset: Operand,
      scale: Operand,
      axis: number,
      epsilon?: number,
    ) => batchNorm(x, axis, epsilon, mean, spread, offset, scale),
  ],
  DotProductAttention: ['query key value bias mask scale is_causal', dotProductAttention],
  BinaryCrossentropy: ['target output from_logits', binaryCrossentropy],
  CategoricalCrossentropy: ['target output from_logits axis', crossentropy],
  SparseCategoricalCrossentropy: ['target output from_logits', sparseCrossentropy],
  PSNR: [
    'x1 x2 max_val',
    (a: Operand, b: Operand, peak: number) =>
      tf.mul(tf.log(tf.div(peak ** 2, tf.mean(tf.squaredDifference(a, b)))), 10 / Math.LN10),
  ],

  DepthToSpace: inBlocks(tf.depthToSpace),
  SpaceToDepth: inBlocks(tf.spaceToDepth),
  Resize: [
    'images size interpolation antialias crop_to_aspect_ratio pad_to_aspect_ratio fill_value data_format',
    (
      x: Tensor,
      size: Extent,
      interpolation?: string,
      antialias?: boolean,
      crops = false,
      pads = false,
      fillValue = 0,
      format?: string,
    ) =>
      onImages(x, format, (images) =>
        resizeToFit(images, size, {
          interpolation,
          antialias,
          fillValue,
          fit: crops ? 'crop' : pads ? 'pad' : undefined,
        }),
      ),
  ],
  RGBToGrayscale: onEachImage((images) =>
    images.shape.dim(-1) === 1 ? images : tf.image.rgbToGrayscale(images),
  ),
  RGBToHSV: onEachImage(tf.image.rgbToHSV),
  HSVToRGB: onEachImage(tf.image.hsvToRGB),
  AffineTransform: [
    'images transform interpolation fill_mode fill_value data_format',
    (
      x: Tensor,
      transform: Operand,
      interpolation: 'nearest' | 'bilinear',
      fillMode: 'constant',
      fillValue: number,
      format?: string,
    ) =>
      onImages(x, format, (images) =>
        tf.image.transform(
          images,
          tf.reshape(toDType(transform, 'float32'), [-1, 8]),
          interpolation,
          fillMode,
          fillValue,
        ),
      ),
  ],
  ExtractPatches: [
    'images size strides dilation_rate padding data_format',
    (x: Tensor, size: Axes, strides = size, rates: Axes = 1, padding = 'valid', format?: string) =>
      onImages(x, format, (images) =>
        op('ExtractImagePatches', [images], {
          ksizes: perSide(size),
          strides: perSide(strides),
          rates: perSide(rates),
          padding: padding.toUpperCase(),
        }),
      ),
  ],
  PadImages: [
    'images data_format top_padding left_padding bottom_padding right_padding target_height target_width',
    (x: Tensor, format?: string, ...sides: Sides) =>
      onImages(x, format, (images) =>
        padImages(images, ...(marginsOf(images, sides, 1) as [Tensor, Tensor])),
      ),
  ],
  CropImages: [
    'images data_format top_cropping left_cropping bottom_cropping right_cropping target_height target_width',
    (x: Tensor, format?: string, ...sides: Sides) =>
      onImages(x, format, (images) => {
        const [before, after] = marginsOf(images, sides, -1);
        return crop(images, before, tf.sub(extentOf(images), tf.add(before, after)));
      }),
  ],

  ExtractSequences: ['x sequence_length sequence_stride', tf.frame],
  FFT: fourier('FFT'),
  FFT2: fourier('FFT2D'),
  IFFT2: fourier('IFFT2D'),
  RFFT: ['x fft_length', (x: Tensor, length?: number) => toParts(tf.rfft(x, length))],
  IRFFT: ['x fft_length', (x: Tensor[], length?: number) => tf.irfft(fromParts(x), length)],
  STFT: [
    'x sequence_length sequence_stride fft_length window center',
    (...args: Parameters<typeof stft>) => toParts(stft(...args)),
  ],
};
