// Winograd's minimal filtering for 3x3 convolutions. Tiles of the image and the filter are transformed, so that each
// position of a tile is a matrix product of its own, and the products are transformed back into pixels.
import type { WindowAxis } from '@tensorweave/op-defs';
import { sizeOf } from '@tensorweave/tensor';
import type { Expr } from '../ir/expression.js';
import type { StepBuilder } from '../ir/step-builder.js';
import { isContiguous, newView, range, regroup, slice, sliceAxis, type View, whole } from '../ir/view.js';
import { patchesOf } from './windows.js';

/** Below these, the extra steps cost more than they save. */
const MIN_MULTIPLICATIONS = 2 ** 20;
const MIN_CHANNELS = 8;
/** It takes more memory and rounds more, so it may cost only this share of the direct convolution. */
const MAX_SHARE = 0.9;
/** Elements of transformed weights and tiles: 512 MiB. */
const MAX_COPIED = 2 ** 27;

type Transform = (items: Expr[]) => Expr[];

/** Along one axis: `filter.length` multiplications give `outputs` pixels. */
interface Algorithm {
  readonly stride: number;
  readonly outputs: number;
  readonly input: Transform;
  /** For each multiplication, the share of each tap. */
  readonly filter: readonly (readonly number[])[];
  readonly output: Transform;
}

const add = (x: Expr, y: Expr): Expr => ['add', x, y];
const sub = (x: Expr, y: Expr): Expr => ['sub', x, y];
const mul = (x: Expr, factor: number): Expr => ['mul', x, factor];
const sumAndDifference = (x: Expr, y: Expr): Expr[] => [add(x, y), sub(x, y)];

const [A, B] = [Math.SQRT1_2, Math.SQRT2];

const ALGORITHMS: readonly Algorithm[] = [
  // F(2, 3), at the points 0, 1, -1 and infinity.
  {
    stride: 1,
    outputs: 2,
    input: ([d0, d1, d2, d3]) => [sub(d0, d2), ...sumAndDifference(d2, d1), sub(d3, d1)],
    filter: [
      [1, 0, 0],
      [0.5, 0.5, 0.5],
      [0.5, -0.5, 0.5],
      [0, 0, 1],
    ],
    output: ([m0, m1, m2, m3]) => [add(m0, add(m1, m2)), add(sub(m1, m2), m3)],
  },
  // F(4, 3), at 0, ±A, ±B and infinity, which round less than the usual ±1 and ±2.
  {
    stride: 1,
    outputs: 4,
    input: ([d0, d1, d2, d3, d4, d5]) => [
      sub(add(d0, d4), mul(d2, 2.5)),
      ...sumAndDifference(sub(d4, mul(d2, 2)), mul(sub(d3, mul(d1, 2)), A)),
      ...sumAndDifference(sub(d4, mul(d2, 0.5)), mul(sub(d3, mul(d1, 0.5)), B)),
      sub(add(d1, d5), mul(d3, 2.5)),
    ],
    filter: [
      [1, 0, 0],
      [-2 / 3, -B / 3, -1 / 3],
      [-2 / 3, B / 3, -1 / 3],
      [1 / 6, B / 6, 1 / 3],
      [1 / 6, -B / 6, 1 / 3],
      [0, 0, 1],
    ],
    output: ([m0, m1, m2, m3, m4, m5]) => {
      const [[evenA, oddA], [evenB, oddB]] = [sumAndDifference(m1, m2), sumAndDifference(m3, m4)];
      return [
        add(m0, add(evenA, evenB)),
        add(mul(oddA, A), mul(oddB, B)),
        add(mul(evenA, 0.5), mul(evenB, 2)),
        add(add(mul(oddA, A / 2), mul(oddB, 2 * B)), m5),
      ];
    },
  },
  // With a stride of 2, the outer taps are F(2, 2) on every other pixel, and the middle one is multiplied as it is.
  {
    stride: 2,
    outputs: 2,
    input: ([d0, d1, d2, d3, d4]) => [sub(d0, d2), d1, d2, d3, sub(d4, d2)],
    filter: [
      [1, 0, 0],
      [0, 1, 0],
      [1, 0, 1],
      [0, 1, 0],
      [0, 0, 1],
    ],
    output: ([m0, m1, m2, m3, m4]) => [add(add(m0, m1), m2), add(add(m4, m3), m2)],
  },
];

/** Applies a transform across the `from` axis of `source`, and gives its results along the `to` axis of a new buffer. */
function transformAxis(b: StepBuilder, source: View, from: number, to: number, transform: Transform): View {
  const partsOf = (view: View, axis: number): View[] =>
    range(view.dims[axis]).map((i) => regroup(sliceAxis(view, axis, i, 1), view.dims.toSpliced(axis, 1)));
  const values = transform(partsOf(source, from));
  const target = newView(source.dims.toSpliced(from, 1).toSpliced(to, 0, values.length));
  b.storeAll(partsOf(target, to).map((view, i) => ({ view, value: values[i] })));
  return target;
}

/** Windows of one pixel, over so many. */
const pixels = (input: number, output = input, padBefore = 0): WindowAxis => ({
  input,
  output,
  padBefore,
  padAfter: 0,
  taps: 1,
  stride: 1,
  dilation: 1,
});

/** The algorithm that saves most, if any saves enough. Costs are counted in multiplications. */
function choose(
  image: View,
  filter: View,
  axes: readonly WindowAxis[],
  copyCost: number,
): Algorithm | undefined {
  const [, , channels, columns] = filter.dims;
  const weights = channels * columns;
  const tilesOf = (outputs: number): number =>
    image.dims[0] * sizeOf(axes.map(({ output }) => Math.ceil(output / outputs)));
  const multiplications = 9 * tilesOf(1) * weights;
  if (multiplications < MIN_MULTIPLICATIONS || channels < MIN_CHANNELS) return undefined;

  let best: Algorithm | undefined;
  let bestCost = MAX_SHARE * (multiplications + 9 * weights * copyCost);
  for (const algorithm of ALGORITHMS) {
    const [tiles, positions] = [tilesOf(algorithm.outputs), algorithm.filter.length ** 2];
    const copied = positions * (weights + tiles * (channels + columns));
    const cost = positions * tiles * weights + copied * copyCost;
    if (cost < bestCost && copied <= MAX_COPIED && axes.every(({ stride }) => stride === algorithm.stride))
      [best, bestCost] = [algorithm, cost];
  }
  return best;
}

/** Undefined where a direct convolution is about as fast, or the target wants no other. */
export function winograd(
  b: StepBuilder,
  image: View,
  filter: View,
  axes: readonly WindowAxis[],
): View | undefined {
  const [, , channels, columns] = filter.dims;
  const is3x3 = axes.length === 2 && axes.every(({ taps, dilation }) => taps === 3 && dilation === 1);
  const isFixed = filter.buffer.constant && isContiguous(filter);
  const algorithm = is3x3 && isFixed && b.copyCost && choose(image, filter, axes, b.copyCost);
  if (!algorithm) return undefined;
  const { input, output, outputs, stride } = algorithm;
  const size = algorithm.filter.length;
  const [batch] = image.dims;
  const [down, across] = axes.map((axis) => ({
    ...axis,
    taps: size,
    stride: stride * outputs,
    output: Math.ceil(axis.output / outputs),
  }));
  const width = (across.output - 1) * across.stride + size;

  // One axis at a time: a loop with all the pixels of a tile as operands is no faster, and far more code.
  const rows = patchesOf(b, image, [down, pixels(across.input, width, across.padBefore)]);
  const bands = regroup(transformAxis(b, rows, 3, 0, input), [size * batch, down.output, width, channels]);
  const tiles = patchesOf(b, bands, [pixels(down.output), { ...across, input: width, padBefore: 0 }]);
  const left = regroup(transformAxis(b, tiles, 4, 0, input), [
    size * size,
    batch * down.output * across.output,
    channels,
  ]);

  // A tile's positions are now in column-major order, and the taps of the filter are in row-major order.
  const mix = algorithm.filter.flatMap((column) =>
    algorithm.filter.map((row) => row.flatMap((y) => column.map((x) => x * y))),
  );
  const products = b.mixedProduct(left, regroup(filter, [9, channels, columns]), mix);

  const byPosition = regroup(products, [size, size, batch * down.output, across.output, columns]);
  const sums = transformAxis(b, byPosition, 0, 3, output);
  const result = regroup(transformAxis(b, sums, 0, 1, output), [
    batch,
    down.output * outputs,
    across.output * outputs,
    columns,
  ]);
  return slice(result, [batch, axes[0].output, axes[1].output, columns].map(whole));
}
