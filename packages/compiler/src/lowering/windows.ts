// What convolution and pooling share: image layouts, patches, and running a window backwards.
import type { SliceRange, SlidingWindow, WindowAxis } from '@tensorweave/op-defs';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import { WINDOW_COMBINERS, type Window } from '../ir/step.js';
import type { Padding, StepBuilder } from '../ir/step-builder.js';
import { moveAxis, newView, range, restride, slice, type View, whole } from '../ir/view.js';
import { only } from './lowering.js';

/** The window kernel has code for each tap of a row and for each tile at an edge, so both are limited. */
const MAX_ROW_TAPS = 128;
const MAX_EDGE_PIXELS = 16;
/** Each phase is a step or more. */
const MAX_PHASES = 1024;

export function toChannelsLast(x: View, { channelsFirst }: SlidingWindow): View {
  return channelsFirst ? moveAxis(x, 1, x.dims.length - 1) : x;
}

export function fromChannelsLast(x: View, { channelsFirst }: SlidingWindow): View {
  return channelsFirst ? moveAxis(x, x.dims.length - 1, 1) : x;
}

/** The gradient of a window's output, checked, with its channels last. */
export function outputGradient(dy: View, window: SlidingWindow, channels: number): View {
  only(dy.dims.length === window.axes.length + 2);
  const gradient = toChannelsLast(dy, window);
  only(sameDims(gradient.dims, [window.batch, ...window.axes.map(({ output }) => output), channels]));
  return gradient;
}

/** How far the windows reach past each end of the input. */
export function overhang({ input, output, stride, taps, dilation, padBefore }: WindowAxis): Padding {
  const reach = (output - 1) * stride + (taps - 1) * dilation + 1 - padBefore;
  return [Math.max(0, padBefore), Math.max(0, reach - input)];
}

/** A copy of the image with a border of `fill`, if it needs one, and the same windows over that. */
function withBorder(
  b: StepBuilder,
  image: View,
  axes: readonly WindowAxis[],
  fill: Expr,
): [View, WindowAxis[]] {
  const paddings = axes.map(overhang);
  const padded = b.pad(image, [[0, 0], ...paddings, [0, 0]], fill);
  return [
    padded,
    axes.map((axis, i) => ({
      ...axis,
      input: padded.dims[i + 1],
      padBefore: axis.padBefore - paddings[i][0],
    })),
  ];
}

/** The pixels under every window, as an overlapping view: `[batch, ...outputs, ...taps, channels]`. */
export function patchesOf(b: StepBuilder, image: View, windows: readonly WindowAxis[], fill: Expr = 0): View {
  const [padded, axes] = withBorder(b, image, windows, fill);
  const [batchStride, ...strides] = padded.strides;
  const offset = axes.reduce((sum, { padBefore }, i) => sum - padBefore * strides[i], padded.offset);
  const outputs = axes.map(({ output }) => output);
  const dims = [image.dims[0], ...outputs, ...axes.map(({ taps }) => taps), image.dims[axes.length + 1]];
  const outputStrides = axes.map(({ stride }, i) => stride * strides[i]);
  const tapStrides = axes.map(({ dilation }, i) => dilation * strides[i]);
  return restride(padded, dims, [batchStride, ...outputStrides, ...tapStrides, strides[axes.length]], offset);
}

export const canSlide = (axes: readonly WindowAxis[]): boolean =>
  axes.length === 2 && axes[1].taps <= MAX_ROW_TAPS;

/** The sum, weighted sum or maximum of each window, channel by channel. */
export function slide(
  b: StepBuilder,
  image: View,
  axes: readonly WindowAxis[],
  combine: Window['combine'],
  weights?: View,
): View {
  only(canSlide(axes));
  if (Math.max(...overhang(axes[1])) <= MAX_EDGE_PIXELS) return b.window(image, axes, combine, weights);
  return b.window(...withBorder(b, image, axes, WINDOW_COMBINERS[combine].identity), combine, weights);
}

/**
 * Going backwards along an axis, every `stride`-th pixel of the input hears from the same taps.
 * For those pixels, the gradient is an ordinary window of stride 1 over the gradient of the output.
 */
interface PhaseAxis {
  readonly pixels: SliceRange;
  /** The taps of the forward window, in the order in which `window` meets them. */
  readonly taps: SliceRange;
  readonly window: WindowAxis;
}

function phaseAlong(
  { input, output, stride, taps, dilation, padBefore }: WindowAxis,
  first: number,
): PhaseAxis {
  // Tap t of output o reads pixel o * stride + t * dilation - padBefore.
  const outputOf = (tap: number): number => (first + padBefore - tap * dilation) / stride;
  const heard = range(taps)
    .filter((tap) => Number.isInteger(outputOf(tap)))
    .reverse();
  const step = heard.length > 1 ? heard[1] - heard[0] : -stride;
  const count = Math.ceil((input - first) / stride);
  return {
    pixels: { start: first, step: stride, count },
    taps: { start: heard[0], step, count: heard.length },
    window: {
      input: output,
      output: count,
      taps: heard.length,
      stride: 1,
      dilation: (-step * dilation) / stride,
      padBefore: 0 - outputOf(heard[0]),
      padAfter: 0,
    },
  };
}

/** Every way to pick one item from each list. */
export function combinations<Item>(lists: readonly (readonly Item[])[]): Item[][] {
  return lists.reduce<Item[][]>(
    (heads, list) => heads.flatMap((head) => list.map((item) => [...head, item])),
    [[]],
  );
}

/** The gradient of a window's input. `gradientOf` gives that of one phase, from its window and its taps. */
export function backwards(
  b: StepBuilder,
  window: SlidingWindow,
  gradientOf: (axes: WindowAxis[], taps: SliceRange[]) => View,
): View {
  const { batch, channels, axes } = window;
  only(sizeOf(axes.map(({ stride }) => stride)) <= MAX_PHASES);
  const phases = combinations(
    axes.map((axis) => range(Math.min(axis.stride, axis.input)).map((first) => phaseAlong(axis, first))),
  );
  const compute = (phase: PhaseAxis[]): View =>
    gradientOf(
      phase.map((axis) => axis.window),
      phase.map((axis) => axis.taps),
    );
  if (axes.every(({ stride }) => stride === 1)) return fromChannelsLast(compute(phases[0]), window);

  const result = newView([batch, ...axes.map(({ input }) => input), channels]);
  for (const phase of phases) {
    const pixels = slice(result, [whole(batch), ...phase.map((axis) => axis.pixels), whole(channels)]);
    b.store(pixels, phase.some(({ taps }) => taps.count === 0) ? 0 : compute(phase));
  }
  return fromChannelsLast(result, window);
}
