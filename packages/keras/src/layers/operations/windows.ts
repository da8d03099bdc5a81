// Convolutions and pooling, as functions of `keras.ops` and of `tf.nn`.
import type { Tensor } from '@tensorweave/tensor';
import { unimplemented } from '../../errors.js';
import { convolve, convolveDepthwise, convolveTransposed, type Window } from '../convolve.js';
import { poolAdaptively, poolWindows } from '../pooling.js';
import { padSpatial, toChannelsFirst, toChannelsLast } from '../spatial.js';
import { rankOf, upTo } from '../support.js';
import { type Axes, listOf } from './numpy.js';
import type { Operation, Operations } from './operation.js';
import { type Operand, toDType } from './promotion.js';

/** A word, or in TensorFlow a pair of amounts for every axis. */
type Padding = string | readonly (readonly number[])[];

/** Where an input has its axes, by Keras's name for that or TensorFlow's. */
class Layout {
  readonly #isChannelsFirst: boolean;
  readonly #rank: number;

  constructor(
    private readonly input: Tensor,
    format = '',
  ) {
    this.#isChannelsFirst = /^NC|first/.test(format);
    this.#rank = rankOf(input) - 2;
  }

  /** From one item for all spatial axes, one for each, or one for every axis of the input. */
  spatial<Item>(given: Item | readonly Item[]): Item[] {
    const items = listOf(given);
    const start = items.length <= this.#rank ? 0 : this.#isChannelsFirst ? 2 : 1;
    return upTo(this.#rank).map((axis) => items[items.length === 1 ? 0 : start + axis]);
  }

  withChannelsLast(apply: (x: Tensor) => Tensor): Tensor {
    return this.#isChannelsFirst ? toChannelsFirst(apply(toChannelsLast(this.input))) : apply(this.input);
  }
}

const named = (padding: Padding) => (typeof padding === 'string' && /same/i.test(padding) ? 'same' : 'valid');

type Convolve = (x: Tensor, kernel: Tensor, window: Window, layout: Layout) => Tensor;

const convolution =
  (apply: Convolve) =>
  (
    input: Tensor,
    filter: Operand,
    strides: Axes = 1,
    padding: Padding = 'valid',
    format?: string,
    dilations: Axes = 1,
  ): Tensor => {
    const layout = new Layout(input, format);
    const kernel = toDType(filter, input.dtype);
    const window = {
      size: kernel.shape.dims?.slice(0, -2).map(Number) ?? [],
      strides: layout.spatial(strides),
      dilations: layout.spatial(dilations),
      padding: named(padding),
    } as const;
    return layout.withChannelsLast((x) =>
      apply(
        typeof padding === 'string' ? x : padSpatial(x, layout.spatial<readonly number[]>(padding)),
        kernel,
        window,
        layout,
      ),
    );
  };

const grouped = convolution((x, kernel, window) =>
  convolve(x, kernel, window, (x.shape.dim(-1) ?? 0) / (kernel.shape.dim(-2) ?? 1) || 1),
);
const depthwise = convolution(convolveDepthwise);

const pooling = (parameters: string, isMax: boolean): Operation => [
  parameters,
  (input: Tensor, size: Axes, strides = size, padding = 'valid', format?: string) => {
    const layout = new Layout(input, format);
    if (typeof padding !== 'string') throw unimplemented('explicit padding is not supported');
    return layout.withChannelsLast((x) =>
      poolWindows(x, layout.spatial(size), layout.spatial(strides), named(padding), isMax),
    );
  },
];

const adaptivePooling = (isMax: boolean): Operation => [
  'inputs output_size data_format',
  (input: Tensor, size: Axes, format?: string) => {
    const layout = new Layout(input, format);
    return layout.withChannelsLast((x) => poolAdaptively(x, layout.spatial(size), isMax));
  },
];

const KERAS_WINDOW = 'strides padding data_format dilation_rate';

export const KERAS_WINDOWS: Operations = {
  Conv: [`inputs kernel ${KERAS_WINDOW}`, grouped],
  DepthwiseConv: [`inputs kernel ${KERAS_WINDOW}`, depthwise],
  SeparableConv: [
    `inputs depthwise_kernel pointwise_kernel ${KERAS_WINDOW}`,
    (
      x: Tensor,
      spatial: Operand,
      pointwise: Operand,
      strides: Axes,
      padding: string,
      format: string,
      dilations: Axes,
    ) => grouped(depthwise(x, spatial, strides, padding, format, dilations), pointwise, 1, 'valid', format),
  ],
  ConvTranspose: [
    `inputs kernel ${KERAS_WINDOW} output_padding`,
    (
      input: Tensor,
      filter: Operand,
      strides: Axes,
      padding: string,
      format: string,
      dilations: Axes,
      extra?: Axes,
    ) =>
      convolution((x, kernel, window, layout) =>
        convolveTransposed(x, kernel, window, extra === undefined ? undefined : layout.spatial(extra)),
      )(input, filter, strides, padding, format, dilations),
  ],
  MaxPool: pooling('inputs pool_size strides padding data_format', true),
  AveragePool: pooling('inputs pool_size strides padding data_format', false),
  AdaptiveMaxPool: adaptivePooling(true),
  AdaptiveAveragePool: adaptivePooling(false),
};

const TF_CONVOLUTION =
  'input filters|filter strides|stride padding data_format dilations|dilation_rate|rate use_cudnn_on_gpu';
const TF_POOLING = 'input ksize strides padding data_format';

export const TF_WINDOWS: Operations = {
  'nn.convolution': [TF_CONVOLUTION, grouped],
  'nn.conv1d': [TF_CONVOLUTION, grouped],
  'nn.conv2d': [TF_CONVOLUTION, grouped],
  'nn.conv3d': [TF_CONVOLUTION, grouped],
  'nn.depthwise_conv2d': [TF_CONVOLUTION, depthwise],
  'nn.max_pool': pooling(TF_POOLING, true),
  'nn.max_pool1d': pooling(TF_POOLING, true),
  'nn.max_pool2d': pooling(TF_POOLING, true),
  'nn.max_pool3d': pooling(TF_POOLING, true),
  'nn.avg_pool': pooling(TF_POOLING, false),
  'nn.avg_pool1d': pooling(TF_POOLING, false),
  'nn.avg_pool2d': pooling(TF_POOLING, false),
  'nn.avg_pool3d': pooling(TF_POOLING, false),
};
