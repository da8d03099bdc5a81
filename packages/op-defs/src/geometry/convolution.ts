// How a filter fits its input. A filter's axes are the spatial ones, the input channels and the output channels.

import { type Dim, formatDims, invalidArgument } from '@tensorweave/tensor';
import type { OpAttrs } from '../attrs.generated.js';
import { mergeDims } from './axes.js';
import { type SlidingWindow, slidingWindow, type WindowAttrs } from './window.js';

export interface Convolution<D extends Dim = number> extends SlidingWindow<D> {
  /** The channels split into this many groups, and each group of outputs sees only its group of inputs. */
  readonly groups: D;
  readonly outputChannels: D;
}

export type ConvolutionRule = <D extends Dim>(
  input: readonly D[],
  filter: readonly D[],
  attrs: WindowAttrs,
) => Convolution<D>;

/** A filter with fewer input channels than the input has makes a grouped convolution. */
export function convolution<D extends Dim>(
  input: readonly D[],
  filter: readonly D[],
  attrs: WindowAttrs,
): Convolution<D> {
  const window = slidingWindow(input, filter.slice(0, -2), attrs);
  const [groupChannels, outputChannels] = filter.slice(-2);
  if (groupChannels === 0) throw invalidArgument(`the filter ${formatDims(filter)} has no input channels`);
  const groups = window.channels === null || groupChannels === null ? null : window.channels / groupChannels;
  if (groups !== null && !(Number.isInteger(groups) && groups > 0)) {
    throw invalidArgument(
      `the input's channels must be a positive multiple of the filter's ${groupChannels}, got ${window.channels}`,
    );
  }
  if (groups !== null && outputChannels !== null && outputChannels % groups !== 0) {
    throw invalidArgument(
      `the output channels must be a multiple of the ${groups} groups, got ${outputChannels}`,
    );
  }
  return { ...window, groups: groups as D, outputChannels };
}

/** Each channel is a group, and the filter's last axis counts the outputs of each. */
export function depthwiseConvolution<D extends Dim>(
  input: readonly D[],
  filter: readonly D[],
  attrs: WindowAttrs,
): Convolution<D> {
  const window = slidingWindow(input, filter.slice(0, -2), attrs);
  const [filterChannels, multiplier] = filter.slice(-2);
  const channels = mergeDims(window.channels, filterChannels, 'the channels of the input and the filter');
  const outputChannels = channels === null || multiplier === null ? null : channels * multiplier;
  return { ...window, channels, groups: channels, outputChannels: outputChannels as D };
}

/** The dims that Conv2DBackpropInput is asked for. Its `input_sizes` may hold just the height and width. */
export function backpropInputDims<D extends Dim>(
  sizes: readonly D[],
  filter: readonly D[],
  gradient: readonly D[],
  channelsFirst: boolean,
): readonly D[] {
  if (sizes.length === 4) return sizes;
  if (sizes.length !== 2) throw invalidArgument(`input_sizes must have 4 or 2 items, got ${sizes.length}`);
  return channelsFirst ? [gradient[0], filter[2], ...sizes] : [gradient[0], ...sizes, filter[2]];
}

/** Conv, as the Conv2D or Conv3D of a batch of images: the dims of that batch, those of an image, and the attrs. */
export function foldBatchAxes<D extends Dim>(
  input: readonly D[],
  filter: readonly D[],
  { batch_dims, groups, data_format, dilations, ...rest }: OpAttrs['Conv'],
): { batch: D[]; image: D[]; attrs: WindowAttrs } {
  const image = input.slice(batch_dims);
  if (batch_dims < 0 || image.length !== filter.length - 1 || (image.length !== 3 && image.length !== 4)) {
    throw invalidArgument(
      `after ${batch_dims} batch axes, ${formatDims(input)} and the filter ${formatDims(filter)} must have 2 or 3 spatial axes`,
    );
  }
  const isFirst = data_format === 'CHANNELS_FIRST';
  const [channels, perGroup] = [image.at(isFirst ? 0 : -1), filter.at(-2)];
  if (channels && perGroup)
    mergeDims(channels / perGroup, groups, 'the groups of channels and the attr groups');
  return {
    batch: input.slice(0, batch_dims),
    image,
    attrs: { ...rest, data_format: isFirst ? 'NC' : '', ...(dilations.length > 0 && { dilations }) },
  };
}
