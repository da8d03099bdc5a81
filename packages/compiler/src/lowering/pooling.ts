// Pooling and its gradients.
import { poolingWindow, type SlidingWindow, type WindowAttrs, type WindowAxis } from '@tensorweave/op-defs';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { range, selectAxes, sliceAxis, type View } from '../ir/view.js';
import { integersOf, type Lowerings, only } from './lowering.js';
import {
  backwards,
  combinations,
  fromChannelsLast,
  outputGradient,
  overhang,
  patchesOf,
  slide,
  toChannelsLast,
} from './windows.js';

type PoolAttrs = WindowAttrs & { readonly ksize: readonly number[] };

/** The gradient of a maximum has an operand for each tap. */
const MAX_GRADIENT_TAPS = 25;

function windowOf(input: readonly number[], attrs: PoolAttrs): SlidingWindow {
  const window = poolingWindow(input, attrs);
  // No window may be all padding.
  only(
    window.axes.length === 2 &&
      window.axes.every((axis) => Math.max(axis.padBefore, axis.padAfter) < axis.taps),
  );
  return window;
}

const isPadded = ({ axes }: SlidingWindow): boolean => axes.flatMap(overhang).some((pixels) => pixels > 0);

/** The first tap of an output's window that is not padding, and the tap after the last one. */
function tapsWithin(
  { input, stride, taps, padBefore }: WindowAxis,
  output: number,
): [first: number, end: number] {
  const start = output * stride - padBefore;
  return [Math.max(0, -start), Math.min(taps, input - start)];
}

/** A constant `[height, width, 1]` table with an item for each output pixel, made from the taps that it has. */
function perPixel(
  b: StepBuilder,
  { axes }: SlidingWindow,
  item: (rows: number[], columns: number[]) => number,
): View {
  const [rows, columns] = axes.map((axis) => range(axis.output).map((output) => tapsWithin(axis, output)));
  const items = rows.flatMap((row) => columns.map((column) => item(row, column)));
  return b.constant([rows.length, columns.length, 1], Float32Array.from(items));
}

/** An average leaves padding out of its count. */
function tapCounts(b: StepBuilder, window: SlidingWindow): View {
  if (!isPadded(window)) return b.scalar(sizeOf(window.axes.map(({ taps }) => taps)));
  return perPixel(b, window, ([top, bottom], [left, right]) => (bottom - top) * (right - left));
}

function maxPool(b: StepBuilder, x: View, attrs: PoolAttrs): View {
  const window = windowOf(x.dims, attrs);
  return fromChannelsLast(slide(b, toChannelsLast(x, window), window.axes, 'max'), window);
}

function avgPool(b: StepBuilder, [x]: View[], attrs: PoolAttrs): View {
  const window = windowOf(x.dims, attrs);
  const image = toChannelsLast(x, window);
  const isGlobal =
    window.axes.every(({ input, taps, output }) => taps === input && output === 1) && !isPadded(window);
  const sums = isGlobal ? b.reduce('reduceSum', image, [1, 2]) : slide(b, image, window.axes, 'sum');
  return fromChannelsLast(b.map(['div', sums, tapCounts(b, window)]), window);
}

/** For each tap in row-major order, the pixel that it reads for every output. */
function pixelsByTap(b: StepBuilder, image: View, axes: readonly WindowAxis[], fill: Expr): View[] {
  const patches = patchesOf(b, image, axes, fill);
  return combinations(axes.map(({ taps }) => range(taps))).map(([row, column]) =>
    selectAxes(sliceAxis(sliceAxis(patches, 3, row, 1), 4, column, 1), [0, 1, 2, 5]),
  );
}

/** For each window, the number of the first tap that has its maximum. */
function winningTaps(b: StepBuilder, image: View, window: SlidingWindow): View {
  const [first, ...others] = pixelsByTap(b, image, window.axes, Number.NEGATIVE_INFINITY);
  const firstReal =
    isPadded(window) && perPixel(b, window, ([top], [left]) => top * window.axes[1].taps + left);
  let best: Expr = first;
  let winner: Expr = 0;
  for (const [i, pixel] of others.entries()) {
    const isGreater: Expr = ['less', best, pixel];
    const wins: Expr = firstReal ? ['or', isGreater, ['equal', firstReal, i + 1]] : isGreater;
    best = ['select', wins, pixel, best];
    winner = ['select', wins, i + 1, winner];
  }
  return b.map(winner, first.dims);
}

function maxPoolGrad(b: StepBuilder, [x, y, dy]: View[], attrs: PoolAttrs): View {
  const window = windowOf(x.dims, attrs);
  const [height, width] = window.axes.map(({ taps }) => taps);
  only(height * width <= MAX_GRADIENT_TAPS && sameDims(y.dims, dy.dims));
  const gradient = outputGradient(dy, window, window.channels);
  const winners = winningTaps(b, toChannelsLast(x, window), window);
  return backwards(b, window, (axes, taps) => {
    const [gradients, winnersByTap] = [gradient, winners].map((view) => pixelsByTap(b, view, axes, 0));
    const shares = combinations(
      taps.map(({ start, step, count }) => range(count).map((i) => start + i * step)),
    ).map(
      ([row, column], i): Expr => ['and', ['equal', winnersByTap[i], row * width + column], gradients[i]],
    );
    return b.map(shares.reduce((sum, share) => ['add', sum, share]));
  });
}

/** The second versions take these two as operands. */
const withOperands = (attrs: Omit<PoolAttrs, 'ksize' | 'strides'>, [ksize, strides]: View[]): PoolAttrs => ({
  ...attrs,
  ksize: integersOf(ksize),
  strides: integersOf(strides),
});

export const pooling: Lowerings = {
  MaxPool: (b, [x], attrs) => maxPool(b, x, attrs),
  MaxPoolV2: (b, [x, ...operands], attrs) => maxPool(b, x, withOperands(attrs, operands)),
  MaxPoolGrad: maxPoolGrad,
  MaxPoolGradV2: (b, inputs, attrs) => maxPoolGrad(b, inputs, withOperands(attrs, inputs.slice(3))),
  AvgPool: avgPool,
  AvgPoolGrad: (b, [inputDims, dy], attrs) => {
    const window = windowOf(integersOf(inputDims), attrs);
    const shares = b.map(['div', outputGradient(dy, window, window.channels), tapCounts(b, window)]);
    return backwards(b, window, (axes) => slide(b, shares, axes, 'sum'));
  },
};
