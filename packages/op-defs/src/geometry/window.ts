// Where the window of a convolution or a pooling goes, for any number of spatial axes.
import { type Dim, formatDims, invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import { mergeDims } from './axes.js';

/** The attrs that place a window. Each list has an item (for paddings, a pair) per axis of the input. */
export interface WindowAttrs {
  readonly strides: readonly number[];
  readonly padding: string;
  readonly dilations?: readonly number[];
  readonly explicit_paddings?: readonly number[];
  readonly data_format?: string;
}

/** Along one spatial axis, tap `k` of output `o` reads input `o * stride + k * dilation - padBefore`. */
export interface WindowAxis<D extends Dim = number> {
  readonly input: D;
  readonly taps: D;
  readonly stride: number;
  readonly dilation: number;
  readonly padBefore: D;
  readonly padAfter: D;
  readonly output: D;
}

export interface SlidingWindow<D extends Dim = number> {
  /** NCHW or NCDHW, as opposed to NHWC or NDHWC. */
  readonly channelsFirst: boolean;
  readonly batch: D;
  readonly channels: D;
  readonly axes: readonly WindowAxis<D>[];
}

export function isChannelsFirst({ data_format }: { readonly data_format?: string }): boolean {
  return data_format?.startsWith('NC') ?? false;
}

/** The spatial items of a list that has one per input axis, such as `strides` or `ksize`. The others must be 1. */
function spatialItems(name: string, list: readonly number[], rank: number, channelsFirst: boolean): number[] {
  if (list.length !== rank) throw invalidArgument(`${name} must have ${rank} items, got ${formatDims(list)}`);
  if (list.some((item) => item < 1))
    throw invalidArgument(`${name} must be positive, got ${formatDims(list)}`);
  if (list[0] !== 1 || list[channelsFirst ? 1 : rank - 1] !== 1) {
    throw new TensorweaveError(
      'UNIMPLEMENTED',
      `${name} must be 1 along the batch and channel axes, got ${formatDims(list)}`,
    );
  }
  return channelsFirst ? list.slice(2) : list.slice(1, -1);
}

function explicitPaddings(attrs: WindowAttrs, rank: number, channelsFirst: boolean): number[] {
  const pads = attrs.explicit_paddings ?? [];
  const length = attrs.padding === 'EXPLICIT' ? 2 * rank : 0;
  if (pads.length !== length) {
    throw invalidArgument(
      `explicit_paddings must have ${length} items for ${attrs.padding} padding, got ${pads.length}`,
    );
  }
  const start = channelsFirst ? 4 : 2;
  const end = start + 2 * (rank - 2);
  if (pads.some((pad, i) => pad < 0 || (pad > 0 && (i < start || i >= end)))) {
    throw invalidArgument(
      `explicit_paddings must not be negative, nor pad the batch or channels, got ${formatDims(pads)}`,
    );
  }
  return pads.slice(start, end);
}

/** Slides a window with `taps` along each spatial axis over `input`, which has batch and channel axes too. */
export function slidingWindow<D extends Dim>(
  input: readonly D[],
  taps: readonly D[],
  attrs: WindowAttrs,
): SlidingWindow<D> {
  const rank = taps.length + 2;
  if (input.length !== rank)
    throw invalidArgument(`the input must have rank ${rank}, got ${formatDims(input)}`);
  const channelsFirst = isChannelsFirst(attrs);
  const strides = spatialItems('strides', attrs.strides, rank, channelsFirst);
  const dilations = attrs.dilations && spatialItems('dilations', attrs.dilations, rank, channelsFirst);
  const pads = explicitPaddings(attrs, rank, channelsFirst);

  const axes = taps.map((count, axis): WindowAxis<Dim> => {
    const size: Dim = input[axis + (channelsFirst ? 2 : 1)];
    const [stride, dilation] = [strides[axis], dilations?.[axis] ?? 1];
    const extent = count === null ? null : (count - 1) * dilation + 1;
    const placed = (padBefore: Dim, padAfter: Dim, output: Dim) => ({
      input: size,
      taps: count,
      stride,
      dilation,
      padBefore,
      padAfter,
      output,
    });
    if (attrs.padding === 'SAME') {
      const output = size === null ? null : Math.ceil(size / stride);
      if (size === null || output === null || extent === null) return placed(null, null, output);
      const total = Math.max(0, (output - 1) * stride + extent - size);
      return placed(Math.floor(total / 2), Math.ceil(total / 2), output);
    }
    const [padBefore = 0, padAfter = 0] = pads.slice(2 * axis, 2 * axis + 2);
    if (size === null || extent === null) return placed(padBefore, padAfter, null);
    // TensorFlow's kernels truncate here, so a window that is a little too large gives an empty output.
    const output = Math.trunc((size + padBefore + padAfter - extent + stride) / stride) + 0;
    if (output < 0) throw invalidArgument(`a window of ${extent} does not fit an input of ${size}`);
    return placed(padBefore, padAfter, output);
  });
  return {
    channelsFirst,
    batch: input[0],
    channels: input[channelsFirst ? 1 : rank - 1],
    axes: axes as WindowAxis<D>[],
  };
}

/** The window of a pooling op, whose `ksize` has an item per input axis. */
export function poolingWindow<D extends Dim>(
  input: readonly D[],
  attrs: WindowAttrs & { readonly ksize: readonly number[] },
): SlidingWindow<D> {
  return slidingWindow(
    input,
    spatialItems('ksize', attrs.ksize, input.length, isChannelsFirst(attrs)) as D[],
    attrs,
  );
}

/** The dims of the result, in the layout of the input. */
export function windowOutputDims<D extends Dim>(
  window: SlidingWindow<D>,
  channels: D = window.channels,
): D[] {
  const spatial = window.axes.map((axis) => axis.output);
  return window.channelsFirst ? [window.batch, channels, ...spatial] : [window.batch, ...spatial, channels];
}

/** Whether a MaxPool takes its maximum over runs of channels, in place of over pixels. */
export function poolsChannels(attrs: WindowAttrs & { readonly ksize: readonly number[] }): boolean {
  return attrs.ksize.length === 4 && attrs.ksize[isChannelsFirst(attrs) ? 1 : 3] > 1;
}

/** The attrs of the image ops that call their dilations `rates`. */
type RatedAttrs = Pick<WindowAttrs, 'strides' | 'padding'> & { readonly rates: readonly number[] };

/** The window of ExtractImagePatches. */
export function patchWindow<D extends Dim>(
  input: readonly D[],
  { ksizes, strides, rates, padding }: RatedAttrs & { readonly ksizes: readonly number[] },
): SlidingWindow<D> {
  return poolingWindow(input, { ksize: ksizes, strides, dilations: rates, padding });
}

/** The window of Dilation2D, whose filter has a height, a width and the input's channels. */
export function dilationWindow<D extends Dim>(
  input: readonly D[],
  [height, width, channels]: readonly D[],
  { strides, rates, padding }: RatedAttrs,
): SlidingWindow<D> {
  const window = slidingWindow(input, [height, width], { strides, dilations: rates, padding });
  return {
    ...window,
    channels: mergeDims(window.channels, channels, 'the channels of the input and the filter'),
  };
}
