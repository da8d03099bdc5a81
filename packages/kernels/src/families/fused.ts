// The ops of TF.js graph models and of TensorFlow's optimized graphs: a product, then the ops in `fused_ops`.
import { invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { erfc } from '../algorithms/error-function.js';
import { linear } from '../algorithms/resample.js';
import { defineFamily } from '../built-in.js';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { binary, unary } from '../support/elementwise.js';
import { reshaped } from '../support/results.js';
import { mirrorPad } from './array-layout.js';
import { conv2D, depthwise } from './convolution.js';
import { add } from './elementwise/binary.js';
import { resizeImages } from './image/resize.js';
import { matMul } from './matmul.js';
import { elu, leakyRelu, relu, relu6, softplus } from './nn/activations.js';
import { biasAdd } from './nn/basics.js';
import { batchNorm } from './nn/normalization.js';

interface FusedAttrs {
  readonly num_args: number;
  readonly fused_ops: readonly string[];
  readonly epsilon: number;
  readonly leakyrelu_alpha: number;
  readonly data_format?: string;
}

/** A vector has a value per channel, wherever the channels are. Any other operand broadcasts as it is. */
const alongChannels = (operand: Tensor, { data_format }: FusedAttrs): Tensor =>
  operand.rank === 1 && data_format === 'NCHW' ? reshaped(operand, [operand.size, 1, 1]) : operand;

/** The TF.js converter turns any Add after a product into a fused bias, so it may have any shape that broadcasts. */
function addBias([x, bias]: readonly Tensor[], attrs: FusedAttrs): Tensor {
  const channels = x.dims.at(attrs.data_format === 'NCHW' ? 1 : -1);
  return bias.rank === 1 && bias.size === channels
    ? biasAdd([x, bias], attrs)
    : add([x, alongChannels(bias, attrs)]);
}

const prelu = binary({ float: (x, alpha) => (x < 0 ? x * alpha : x) });

const geluApproximate = (x: number): number =>
  0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** A fused op takes the result so far, and the next `args` of the node's extra inputs. */
type Step = readonly [args: number, apply: (inputs: readonly Tensor[], attrs: FusedAttrs) => Tensor];

/** By lower-case name, since TF.js ignores case. Its converter writes NoOp where there is no bias. */
const STEPS = new Map<string, Step>([
  ['noop', [0, ([x]) => x]],
  ['biasadd', [1, addBias]],
  ['fusedbatchnorm', [4, (inputs, attrs) => batchNorm(inputs, { ...attrs, is_training: false })[0]]],
  ['add', [1, add]],
  ['prelu', [1, ([x, alpha], attrs) => prelu([x, alongChannels(alpha, attrs)])]],
  ['relu', [0, relu]],
  ['relu6', [0, relu6]],
  ['leakyrelu', [0, (inputs, attrs) => leakyRelu(inputs, attrs.leakyrelu_alpha)]],
  ['elu', [0, elu]],
  ['softplus', [0, softplus]],
  ['sigmoid', [0, unary({ float: (x) => 1 / (1 + Math.exp(-x)) })]],
  ['tanh', [0, unary({ float: Math.tanh })]],
  ['geluapproximate', [0, unary({ float: geluApproximate })]],
  ['geluexact', [0, unary({ float: (x) => 0.5 * x * erfc(-x * Math.SQRT1_2) })]],
]);

function stepOf(name: string): Step {
  const step = STEPS.get(name.toLowerCase());
  if (step) return step;
  throw new TensorweaveError(
    'UNIMPLEMENTED',
    `"${name}" cannot be fused; these can: ${[...STEPS.keys()].join(', ')}`,
  );
}

const fused =
  <A>(
    product: (inputs: readonly Tensor[], attrs: A, context: KernelContext) => Tensor,
  ): Kernel<A & FusedAttrs> =>
  (inputs, attrs, context) => {
    const steps = attrs.fused_ops.map(stepOf);
    const args = inputs.slice(2);
    const needed = steps.reduce((sum, [count]) => sum + count, 0);
    if (args.length !== needed)
      throw invalidArgument(
        `fused_ops [${attrs.fused_ops.join(', ')}] take ${needed} args, got ${args.length}`,
      );
    let result = product(inputs, attrs, context);
    for (const [count, apply] of steps) result = apply([result, ...args.splice(0, count)], attrs);
    return result;
  };

export const fusedKernels: KernelTable = defineFamily({
  _FusedConv2D: fused(conv2D.output),
  _FusedMatMul: fused(matMul),
  FusedDepthwiseConv2dNative: fused(depthwise.output),
  _FusedDepthwiseConv2dNative: fused(depthwise.output),
  Prelu: prelu,

  FusedPadConv2D: ([x, paddings, filter], attrs, context) =>
    conv2D.output([mirrorPad(x, paddings, attrs.mode), filter], attrs, context),

  FusedResizeAndPadConv2D([x, size, paddings, filter], attrs, context) {
    const resized = resizeImages(linear, [x, size], { align_corners: attrs.resize_align_corners }, x.dtype);
    return conv2D.output([mirrorPad(resized, paddings, attrs.mode), filter], attrs, context);
  },
});
