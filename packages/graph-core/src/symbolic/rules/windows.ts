// Ops that slide a window over images or sound, resize them, or move their blocks.
import { foldBatchAxes, isChannelsFirst, type WindowAttrs } from '@tensorweave/op-defs';
import { ceilDivide, floorDivide, maximum } from '../arithmetic.js';
import { add, type Expr, multiply, type Operand, subtract, toExpr } from '../expression.js';
import { type Dims, valuesOf } from '../facts.js';
import { broadcastDims, each, equal, need, type Rule, type RuleContext, type RuleTable } from '../rule.js';
import { matrixProduct } from './math.js';

const channelAxis = (attrs: { readonly data_format?: string }): number => (isChannelsFirst(attrs) ? 1 : -1);

/** The dims after sliding a window that has a number of taps along every axis of the input. */
function slide(input: Dims, taps: readonly Operand[], attrs: WindowAttrs): Expr[] {
  return input.map((size, axis) => {
    const stride = attrs.strides[axis];
    if (attrs.padding === 'SAME') return ceilDivide(size, stride);
    const extent = add(multiply(subtract(taps[axis], 1), attrs.dilations?.[axis] ?? 1), 1);
    const padded = add(size, ...(attrs.explicit_paddings?.slice(2 * axis, 2 * axis + 2) ?? []));
    const count = floorDivide(add(subtract(padded, extent), stride), stride);
    // TensorFlow rounds toward zero, so with a stride a window that is a little too large gives an empty output.
    return stride > 1 ? maximum(count, 0) : count;
  });
}

function convolved(input: Dims, spatial: Dims, channels: Expr, attrs: WindowAttrs): Expr[] {
  const taps = isChannelsFirst(attrs) ? [1, 1, ...spatial] : [1, ...spatial, 1];
  return slide(input, taps, attrs).with(channelAxis(attrs), channels);
}

type WindowContext = RuleContext<WindowAttrs>;

const convolution = (c: WindowContext): Expr[] =>
  convolved(c.dims(0), c.dims(1).slice(0, -2), need(c.dims(1).at(-1)), c.attrs);

function depthwise(c: WindowContext): Expr[] {
  const [channels, multiplier] = c.dims(1).slice(-2);
  equal('the channels of the input and the filter', need(c.dims(0).at(channelAxis(c.attrs))), channels);
  return convolved(c.dims(0), c.dims(1).slice(0, -2), multiply(channels, multiplier), c.attrs);
}

/** The product, broadcast with the operands of the ops that are fused to it. A vector has a value per channel. */
const fused =
  <A>(product: (c: RuleContext<A>) => Dims): Rule<A> =>
  (c) => [broadcastDims(product(c), ...c.allDims(2).filter(({ length }) => length > 1))];

const pool: Rule<WindowAttrs & { ksize: readonly number[] }> = (c) =>
  c.op.tensors.map(() => slide(c.dims(0), c.attrs.ksize, c.attrs));

/** The sum of the two amounts that the last input has for an axis. */
const amount = (c: RuleContext, axis: number): Expr => add(...c.items(-1).slice(2 * axis, 2 * axis + 2));
const blockOf = (c: RuleContext): Dims =>
  c.inputs.length > 2 ? c.items(1) : [0, 1].map(() => toExpr(c.attrs.block_size as number));

const moveDepth =
  (space: typeof floorDivide, depth: typeof floorDivide): Rule<{ block_size: number; data_format: string }> =>
  (c) => {
    const [dims, block] = [c.dims(0), c.attrs.block_size];
    const channels = need(dims.length === 4) && isChannelsFirst(c.attrs) ? 1 : 3;
    return [
      dims.map((dim, axis) =>
        axis === 0 ? dim : axis === channels ? depth(dim, block ** 2) : space(dim, block),
      ),
    ];
  };

export const windowRules = (): RuleTable => ({
  Conv2D: (c) => [convolution(c)],
  Conv3D: (c) => [convolution(c)],
  Conv(c) {
    const [input, filter] = c.allDims();
    const { batch, attrs } = foldBatchAxes(valuesOf(input), valuesOf(filter), c.attrs);
    const image = [toExpr(1), ...input.slice(batch.length)];
    const [, ...rest] = convolved(image, filter.slice(0, -2), need(filter.at(-1)), attrs);
    return [[...input.slice(0, batch.length), ...rest]];
  },
  DepthwiseConv2dNative: (c) => [depthwise(c)],
  _FusedConv2D: fused<WindowAttrs>(convolution),
  ...each('FusedDepthwiseConv2dNative _FusedDepthwiseConv2dNative', fused(depthwise)),
  _FusedMatMul: fused((c) => matrixProduct(c.dims(0), c.attrs.transpose_a, c.dims(1), c.attrs.transpose_b)),
  Conv2DBackpropInput(c) {
    const sizes = c.items(0);
    if (sizes.length === 4) return [sizes];
    const [batch, channels] = [c.dims(2)[0], c.dims(1)[2]];
    return [isChannelsFirst(c.attrs) ? [batch, channels, ...sizes] : [batch, ...sizes, channels]];
  },

  ...each('AvgPool AvgPool3D MaxPool MaxPool3D MaxPoolWithArgmax', pool),
  MaxPoolV2: (c) => [slide(c.dims(0), c.ints(1), { ...c.attrs, strides: c.ints(2) })],
  Dilation2D: (c) => [
    convolved(c.dims(0), c.dims(1).slice(0, 2), c.dims(1)[2], { ...c.attrs, dilations: c.attrs.rates }),
  ],
  ExtractVolumePatches: (c) => [
    slide(c.dims(0), c.attrs.ksizes, c.attrs).with(4, multiply(c.dims(0)[4], ...c.attrs.ksizes)),
  ],
  ExtractImagePatches(c) {
    const { ksizes, rates } = c.attrs;
    return [
      slide(c.dims(0), ksizes, { ...c.attrs, dilations: rates }).with(3, multiply(c.dims(0)[3], ...ksizes)),
    ];
  },

  ...each<Rule>(
    'ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor ResizeNearestNeighborGrad ScaleAndTranslate',
    (c) => [[c.dims(0)[0], ...c.items(1), c.dims(0)[3]]],
  ),
  ...each<Rule>('ImageProjectiveTransformV2 ImageProjectiveTransformV3', (c) => [
    [c.dims(0)[0], ...c.items(2), c.dims(0)[3]],
  ]),
  ...each<Rule>('ResizeBicubicGrad ResizeBilinearGrad ScaleAndTranslateGrad', (c) => [c.dims(1)]),
  CropAndResize: (c) => [[c.dims(1)[0], ...c.items(3), c.dims(0)[3]]],
  NonMaxSuppressionV4: (c) => [[c.attrs.pad_to_max_output_size ? c.item(2) : null]],
  NonMaxSuppressionV5: (c) => [0, 1].map(() => [c.attrs.pad_to_max_output_size ? c.item(2) : null]),
  CombinedNonMaxSuppression(c) {
    const [batch] = c.dims(0);
    const size = c.attrs.pad_per_class ? null : c.item(3);
    return [[batch, size, 4], [batch, size], [batch, size], [batch]];
  },

  ...each<Rule>('SpaceToBatch SpaceToBatchND', (c) => {
    const [[batch, ...rest], block] = [c.dims(0), blockOf(c)];
    const moved = rest.map((dim, i) => (block[i] ? floorDivide(add(dim, amount(c, i)), block[i]) : dim));
    return [[multiply(batch, ...block), ...moved]];
  }),
  ...each<Rule>('BatchToSpace BatchToSpaceND', (c) => {
    const [[batch, ...rest], block] = [c.dims(0), blockOf(c)];
    const moved = rest.map((dim, i) => (block[i] ? subtract(multiply(dim, block[i]), amount(c, i)) : dim));
    return [[floorDivide(batch, multiply(...block)), ...moved]];
  }),
  SpaceToDepth: moveDepth(floorDivide, multiply),
  DepthToSpace: moveDepth(multiply, floorDivide),

  AudioSpectrogram(c) {
    const [[samples, channels], { window_size, stride }] = [c.dims(0), c.attrs];
    return [[channels, maximum(floorDivide(add(samples, stride - window_size), stride), 0), null]];
  },
  Mfcc: (c) => [[...c.dims(0).slice(0, 2), null]],
});
