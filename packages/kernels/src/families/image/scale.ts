// Resizing with a separable filter, which is how `tf.image.resize` antialiases.
import type { OpAttrs } from '@tensorweave/op-defs';
import { allocate, invalidArgument, type NumberArray, sizeOf, type Tensor } from '@tensorweave/tensor';
import type { KernelContext, KernelTable } from '../../kernel.js';
import { indicesOf, intsOf, numbersOf, requireDims, requireRank } from '../../support/operands.js';
import { fromNumbers } from '../../support/results.js';

const { abs, ceil, floor, fround, max, min, PI, sin } = Math;

/** How far a filter reaches, and its weight at a distance. */
type Filter = readonly [radius: number, weight: (x: number) => number];

const lanczos = (radius: number): Filter => [
  radius,
  (x) => (x > radius ? 0 : x <= 1e-3 ? 1 : (radius * sin(PI * x) * sin((PI * x) / radius)) / (PI * x) ** 2),
];

/** Mitchell and Netravali's family. */
const cubic = (b: number, c: number): Filter => [
  2,
  (x) => {
    if (x < 1) return ((2 - 1.5 * b - c) * x + 2 * b + c - 3) * x * x + 1 - b / 3;
    return x < 2 ? (2 - x) ** 2 * ((b / 6) * (2 - x) + c * (1 - x)) : 0;
  },
];

const FILTERS: Record<string, (() => Filter) | undefined> = {
  lanczos1: () => lanczos(1),
  lanczos3: () => lanczos(3),
  lanczos5: () => lanczos(5),
  gaussian: () => [1.5, (x) => (x < 1.5 ? Math.exp(-2 * x * x) : 0)],
  box: () => [1, (x) => (x < 0.5 ? 1 : x === 0.5 ? 0.5 : 0)],
  triangle: () => [1, (x) => max(1 - x, 0)],
  keyscubic: () => cubic(0, 0.5),
  mitchellcubic: () => cubic(1 / 3, 1 / 3),
};

type FilterAttrs = OpAttrs['ScaleAndTranslate'];

/** The weights that one output gives to a run of inputs. */
interface Span {
  readonly start: number;
  readonly weights: readonly number[];
}

/** Positions are worked in float32, as in TensorFlow: a last bit can move the edge of a box. */
function spansOf(
  inputs: number,
  outputs: number,
  scale: number,
  translation: number,
  attrs: FilterAttrs,
): Span[] {
  const filter = FILTERS[attrs.kernel_type.toLowerCase()];
  if (!filter)
    throw invalidArgument(`kernel_type must be one of ${Object.keys(FILTERS)}, got "${attrs.kernel_type}"`);
  if (!(scale > 0)) throw invalidArgument(`scale must be positive, got ${scale}`);
  const [radius, weightAt] = filter();
  const step = fround(1 / scale);
  const stretch = attrs.antialias ? max(step, 1) : 1;
  const reach = fround(radius * stretch);
  return Array.from({ length: outputs }, (_, output) => {
    const center = fround(fround((output + 0.5) * step) - fround(step * translation));
    if (center < 0 || center > inputs || inputs === 0) return { start: 0, weights: [] };
    const [start, last] = [
      ceil(fround(fround(center - reach) - 0.5)),
      floor(fround(fround(center + reach) - 0.5)),
    ].map((position) => min(max(position, 0), inputs - 1));
    const weights = Array.from({ length: last - start + 1 }, (_, i) =>
      weightAt(abs(fround(fround(start + i + 0.5 - center) * fround(1 / stretch)))),
    );
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return { start, weights: abs(total) > 1e-35 ? weights.map((weight) => weight / total) : [] };
  });
}

/** Filters the rows and then the columns of `x` to `size`. The gradient applies the transpose of each filter. */
function resample(
  [x, , scale, translation]: readonly Tensor[],
  size: readonly number[],
  attrs: FilterAttrs,
  isGradient: boolean,
  context: KernelContext,
): Tensor {
  requireDims(scale, [2], 'scale');
  requireDims(translation, [2], 'translation');
  const dims = [...requireRank(x, 4, 'the images')];
  let source: NumberArray = indicesOf(x);
  for (const [i, length] of size.entries()) {
    const [outer, before, inner] = [sizeOf(dims.slice(0, i + 1)), dims[i + 1], sizeOf(dims.slice(i + 2))];
    dims[i + 1] = length;
    const target = allocate('float64', sizeOf(dims));
    const [inputs, outputs] = isGradient ? [length, before] : [before, length];
    const spans = spansOf(
      inputs,
      target.length && outputs,
      numbersOf(scale)[i],
      numbersOf(translation)[i],
      attrs,
    );
    for (let line = 0; line < outer && spans.length > 0; line++) {
      context.checkDeadline();
      for (let output = 0; output < outputs; output++) {
        const { start, weights } = spans[output];
        for (let tap = 0; tap < weights.length; tap++) {
          const from = (line * before + (isGradient ? output : start + tap)) * inner;
          const to = (line * length + (isGradient ? start + tap : output)) * inner;
          for (let j = 0; j < inner; j++) target[to + j] += weights[tap] * source[from + j];
        }
      }
    }
    source = target;
  }
  return fromNumbers('float32', dims, source);
}

export const imageScaleKernels: KernelTable = {
  ScaleAndTranslate(inputs, attrs, context) {
    requireDims(inputs[1], [2], 'size');
    const size = intsOf(inputs[1]);
    if ([...size, ...inputs[0].dims.slice(1)].some((dim) => dim <= 0))
      throw invalidArgument(`cannot resize images of shape ${inputs[0].shape} to [${size}]`);
    return resample(inputs, size, attrs, false, context);
  },

  ScaleAndTranslateGrad: (inputs, attrs, context) =>
    resample(inputs, requireRank(inputs[1], 4, 'original_image').slice(1, 3), attrs, true, context),
};
