// Convolutions and matrix products. Each multiplies the steps of its input by real weights. The compiler folds the
// scale that is left into those, so a quantized layer costs only a clamp and a rounding more than a float one.
import type { GraphTensor } from '@tensorweave/graph-core';
import { type Dim, isInteger, sizeOf, Tensor } from '@tensorweave/tensor';
import type { Held, Operands } from '../convert/operands.js';
import { type Rules, rule } from '../convert/rule.js';
import { corrupt, unsupported } from '../errors.js';
import { withFirstAxisAt } from '../file/constants.js';
import { bool, int32, uint8, withDefault } from '../file/flatbuffer.js';
import type { Builder, Input } from '../graph/builder.js';
import { scaled } from '../graph/quantization.js';

const dilation = withDefault(int32, 1);
const STRIDES = { isValid: bool, strideW: int32, strideH: int32 };
const DILATIONS = { dilationW: dilation, dilationH: dilation };
const CONV_3D = {
  isValid: bool,
  strideD: int32,
  strideW: int32,
  strideH: int32,
  activation: uint8,
  dilationD: dilation,
  ...DILATIONS,
};

export const paddingOf = (isValid: boolean): 'VALID' | 'SAME' => (isValid ? 'VALID' : 'SAME');

type WindowAttrs = {
  readonly padding: 'VALID' | 'SAME';
  readonly strides: number[];
  readonly dilations: number[];
};

const windowOf = (isValid: boolean, strides: number[], dilations = strides.map(() => 1)): WindowAttrs => ({
  padding: paddingOf(isValid),
  strides: [1, ...strides, 1],
  dilations: [1, ...dilations, 1],
});

function window3d(x: Operands): WindowAttrs {
  const o = x.options(CONV_3D);
  return windowOf(o.isValid, [o.strideD, o.strideH, o.strideW], [o.dilationD, o.dilationH, o.dilationW]);
}

/** The second input, a filter whose first axis is its output channels, with that axis moved to `axis`. */
export function filterWithOutputsAt(b: Builder, x: Operands, axis: number): GraphTensor {
  const source = x.values.sourceOf(x.info(1));
  if (!source) return b.op('Transpose', [x.weights(1), [1, 2, 3].toSpliced(axis, 0, 0)]);
  x.fixedDims(1, 4);
  return x.values.rearranged(source, `outputs at ${axis}`, (weights) => withFirstAxisAt(weights, axis));
}

function reshapedFilter(b: Builder, x: Operands, dims: number[]): GraphTensor {
  const source = x.values.sourceOf(x.info(1));
  if (!source) return b.op('Reshape', [x.weights(1), dims]);
  return x.values.rearranged(source, String(dims), ({ values }) => new Tensor('float32', dims, values));
}

/** A bias, in the units of a product of the steps of `input`. */
function biasOf(b: Builder, x: Operands, input: number, bias: number): GraphTensor {
  const [info, { quantization }] = [x.info(bias), x.info(1)];
  if (!isInteger(info.dtype) || quantization.length === 0 || x.values.sourceOf(info) !== info) {
    const vector = x.dims(bias).length === 1 ? x.weights(bias) : b.op('Reshape', [x.weights(bias), [-1]]);
    return scaled(b, vector, 1 / x.scale(input));
  }
  // TFLite adds the integers to its sums as they are, even where the file gives them another scale.
  const scales = quantization.map(({ scale }) => ({ scale, zeroPoint: 0 }));
  return x.values.weights({ ...info, dims: [sizeOf(info.dims)], quantization: scales, quantizedAxis: 0 });
}

function layer(b: Builder, x: Operands, product: GraphTensor, activation: number, input = 0, bias = 2): Held {
  const sum = x.has(bias) ? b.op('BiasAdd', [product, biasOf(b, x, input, bias)]) : product;
  return x.result(sum, { scale: x.scale(input), activation });
}

function depthwise(b: Builder, x: Operands): Held {
  const o = x.options({ ...STRIDES, multiplier: int32, activation: uint8, ...DILATIONS });
  const attrs = windowOf(o.isValid, [o.strideH, o.strideW], [o.dilationH, o.dilationW]);
  const [, height, width, outputs] = x.fixedDims(1, 4);
  // The option comes last: TFLite ignores it, and some files have it wrong.
  const channels = x.dims(0)[3] ?? x.info(0).signature?.[3] ?? outputs / o.multiplier;
  if (outputs % channels !== 0)
    throw corrupt(`its filter has ${outputs} channels for an input of ${channels}`);
  // TensorFlow's op takes only equal strides. A convolution with a group for each channel takes any.
  const [op, groups] =
    o.strideH === o.strideW ? (['DepthwiseConv2dNative', channels] as const) : (['Conv2D', 1] as const);
  const filter = reshapedFilter(b, x, [height, width, groups, outputs / groups]);
  return layer(b, x, b.op(op, [x.steps(0), filter], attrs), o.activation);
}

/** The shape of `value` with `last` for its last dim. */
function shapeWithLast(b: Builder, value: GraphTensor, dims: readonly Dim[], last: number): Input {
  const leading = dims.slice(0, -1);
  if (dims.length > 0 && !leading.includes(null)) return [...(leading as number[]), last];
  return b.op('ConcatV2', [b.op('StridedSlice', [b.op('Shape', [value]), [0], [-1], [1]]), [last], -1]);
}

function fullyConnected(b: Builder, x: Operands): Held {
  const { activation, isShuffled, keepsRank } = x.options({
    activation: uint8,
    isShuffled: bool,
    keepsRank: bool,
  });
  if (isShuffled) throw unsupported('the shuffled format of weights');
  const [units, depth] = x.dims(1);
  const [input, weights, dims] = [x.steps(0), x.weights(1), x.dims(0)];
  const isMatrix = dims.length === 2 && dims[1] === depth;
  const rowShape = depth
    ? [-1, depth]
    : b.op('ConcatV2', [[-1], b.op('StridedSlice', [b.op('Shape', [weights]), [1], [2], [1]]), 0]);
  const rows = isMatrix ? input : b.op('Reshape', [input, rowShape]);
  const result = layer(b, x, b.op('MatMul', [rows, weights], { transpose_b: true }), activation);
  if (isMatrix || !keepsRank) return result;
  return { held: b.op('Reshape', [result.held, shapeWithLast(b, input, dims, units ?? -1)]) };
}

export const PRODUCTS: Rules = {
  BATCH_MATMUL: rule(['BatchMatMulV2'], (b, x) => {
    const product = b.op('BatchMatMulV2', [x.steps(0), x.steps(1)], x.options({ adj_x: bool, adj_y: bool }));
    return x.result(product, { scale: x.scale(0) * x.scale(1) });
  }),
  CONV_2D: rule(['Conv2D'], (b, x) => {
    const o = x.options({ ...STRIDES, activation: uint8, ...DILATIONS });
    const attrs = windowOf(o.isValid, [o.strideH, o.strideW], [o.dilationH, o.dilationW]);
    return layer(b, x, b.op('Conv2D', [x.steps(0), filterWithOutputsAt(b, x, 3)], attrs), o.activation);
  }),
  CONV_3D: rule(['Conv3D'], (b, x) =>
    layer(b, x, b.op('Conv3D', [x.steps(0), x.weights(1)], window3d(x)), x.options(CONV_3D).activation),
  ),
  CONV_3D_TRANSPOSE: rule(['Conv3DBackpropInputV2'], (b, x) => {
    const product = b.op('Conv3DBackpropInputV2', [x.real(0), x.weights(1), x.steps(2)], window3d(x));
    return layer(b, x, product, x.options(CONV_3D).activation, 2, 3);
  }),
  DEPTHWISE_CONV_2D: rule(['DepthwiseConv2dNative', 'Conv2D'], depthwise),
  FULLY_CONNECTED: rule(['MatMul'], fullyConnected),
  TRANSPOSE_CONV: rule(['Conv2DBackpropInput'], (b, x) => {
    const o = x.options({ ...STRIDES, activation: uint8 });
    const inputs = [x.real(0), filterWithOutputsAt(b, x, 2), x.steps(2)];
    return layer(
      b,
      x,
      b.op('Conv2DBackpropInput', inputs, windowOf(o.isValid, [o.strideH, o.strideW])),
      o.activation,
      2,
      3,
    );
  }),
};
