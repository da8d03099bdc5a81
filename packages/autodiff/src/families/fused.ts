// The ops of TF.js graph models and of TensorFlow's optimized graphs, differentiated through the ops they stand for.
import type { OpName } from '@tensorweave/op-defs';
import { TensorweaveError } from '@tensorweave/tensor';
import { add, erfc, less, mul, square, type TensorHandle, tanh, where } from '@tensorweave/unified-api';
import type { Gradient, GradientTable } from '../gradient.js';
import { throughFormula } from '../recording.js';
import { castTo, dtypeOf, run } from '../support/ops.js';

interface FusedAttrs {
  readonly fused_ops: readonly string[];
  readonly epsilon: number;
  readonly leakyrelu_alpha: number;
  readonly data_format?: string;
}

/** Takes the result so far, and removes from `args` those of the node's extra inputs that it uses. */
type Stage = (x: TensorHandle, args: TensorHandle[], attrs: FusedAttrs) => TensorHandle;

const prelu = (x: TensorHandle, alpha: TensorHandle): TensorHandle => where(less(x, 0), mul(x, alpha), x);

function plain(op: OpName, argCount = 0): Stage {
  return (x, args) => run(op, [x, ...args.splice(0, argCount)]);
}

/** By lower-case name, since TF.js ignores case. */
const STAGES = new Map<string, Stage>([
  ['noop', (x) => x],
  ['add', plain('AddV2', 1)],
  ['relu', plain('Relu')],
  ['relu6', plain('Relu6')],
  ['elu', plain('Elu')],
  ['softplus', plain('Softplus')],
  ['sigmoid', plain('Sigmoid')],
  ['tanh', plain('Tanh')],
  ['leakyrelu', (x, _, attrs) => run('LeakyRelu', [x], { alpha: attrs.leakyrelu_alpha })],
  ['prelu', (x, args, attrs) => prelu(x, alongChannels(args.splice(0, 1)[0], attrs))],
  ['geluexact', (x) => mul(mul(x, 0.5), erfc(mul(x, -Math.SQRT1_2)))],
  ['geluapproximate', geluApproximate],
  ['biasadd', (x, args, attrs) => add(x, alongChannels(args.splice(0, 1)[0], attrs))],
  ['fusedbatchnorm', batchNorm],
]);

function geluApproximate(x: TensorHandle): TensorHandle {
  const cubic = mul(x, add(1, mul(square(x), 0.044715)));
  return mul(mul(x, 0.5), add(1, tanh(mul(cubic, Math.sqrt(2 / Math.PI)))));
}

/** A vector has a value per channel, wherever the channels are. Any other operand broadcasts as it is. */
function alongChannels(operand: TensorHandle, { data_format }: FusedAttrs): TensorHandle {
  const isVector = (operand.shape.rank ?? 1) === 1;
  return isVector && data_format === 'NCHW' ? run('Reshape', [operand, [-1, 1, 1]]) : operand;
}

/** Spelled out, so that the mean and variance get gradients too. */
function batchNorm(x: TensorHandle, args: TensorHandle[], attrs: FusedAttrs): TensorHandle {
  const perChannel = attrs.data_format === 'NCHW' ? [-1, 1, 1] : [-1];
  const [scale, offset, mean, variance] = args.splice(0, 4).map((arg) => run('Reshape', [arg, perChannel]));
  return add(mul(run('Sub', [x, mean]), mul(scale, run('Rsqrt', [add(variance, attrs.epsilon)]))), offset);
}

function stageOf(name: string): Stage {
  const stage = STAGES.get(name.toLowerCase());
  if (stage) return stage;
  throw new TensorweaveError('UNIMPLEMENTED', `the fused op "${name}" has no gradient`);
}

/** `product` takes the first two inputs and the attrs that are named; the ops in `fused_ops` follow it. */
function fused(product: OpName, attrNames: readonly string[]): Gradient<FusedAttrs> {
  return (c) => {
    const attrs = Object.fromEntries(Object.entries(c.attrs).filter(([name]) => attrNames.includes(name)));
    return throughFormula(c, ([a, b, ...args]) => [
      c.attrs.fused_ops.reduce((x, name) => stageOf(name)(x, args, c.attrs), run(product, [a, b], attrs)),
    ]);
  };
}

const WINDOW_ATTRS = ['strides', 'padding', 'explicit_paddings', 'data_format', 'dilations'];

function padAndConvolve(
  [x, paddings, filter]: readonly TensorHandle[],
  { mode, strides, padding }: { mode: string; strides: readonly number[]; padding: string },
): TensorHandle[] {
  return [run('Conv2D', [run('MirrorPad', [x, paddings], { mode }), filter], { strides, padding })];
}

export const fusedGradients: GradientTable = {
  _FusedMatMul: fused('MatMul', ['transpose_a', 'transpose_b']),
  _FusedConv2D: fused('Conv2D', WINDOW_ATTRS),
  _FusedDepthwiseConv2dNative: fused('DepthwiseConv2dNative', WINDOW_ATTRS),
  FusedDepthwiseConv2dNative: fused('DepthwiseConv2dNative', WINDOW_ATTRS),
  Prelu: (c) => throughFormula(c, ([x, alpha]) => [prelu(x, alpha)]),

  FusedPadConv2D: (c) => throughFormula(c, (inputs) => padAndConvolve(inputs, c.attrs)),
  FusedResizeAndPadConv2D: (c) =>
    throughFormula(c, ([x, size, ...others]) => {
      const resized = run('ResizeBilinear', [x, size], { align_corners: c.attrs.resize_align_corners });
      return padAndConvolve([castTo(resized, dtypeOf(x)), ...others], c.attrs);
    }),
};
