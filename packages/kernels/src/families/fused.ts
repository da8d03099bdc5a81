// The ops of TF.js graph models and of TensorFlow's optimized graphs: a product, then the ops in `fused_ops`.
import { broadcastDims } from '@tensorweave/op-defs';
import { invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { Kernel, KernelContext, KernelTable } from '../kernel.js';
import { broadcastTo } from '../support/move.js';
import { numbersOf } from '../support/operands.js';
import { fromNumbers, resultsFor } from '../support/results.js';
import { conv2D, depthwise } from './convolution.js';
import { matMul } from './matmul.js';
import { biasAdd } from './nn.js';
import { activate, elu, leakyRelu, rectify, softplus } from './nn-activations.js';
import { batchNorm } from './nn-normalization.js';

interface FusedAttrs {
  readonly num_args: number;
  readonly fused_ops: readonly string[];
  readonly epsilon: number;
  readonly leakyrelu_alpha: number;
  readonly data_format?: string;
}

function combine(a: Tensor, b: Tensor, operation: (a: number, b: number) => number): Tensor {
  const dims = broadcastDims(a.dims, b.dims);
  const stretched = broadcastTo(a, dims);
  const [left, right, output] = [numbersOf(stretched), numbersOf(broadcastTo(b, dims)), resultsFor(stretched)];
  for (let i = 0; i < output.length; i++) output[i] = operation(left[i], right[i]);
  return fromNumbers(a.dtype, dims, output);
}

const prelu = ([x, alpha]: readonly Tensor[]): Tensor =>
  combine(x, alpha, (value, slope) => (value < 0 ? value * slope : value));

const geluApproximate = (x: number): number =>
  0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/** A fused op takes the result so far, and the next `args` of the node's extra inputs. */
type Step = readonly [args: number, apply: (inputs: readonly Tensor[], attrs: FusedAttrs) => Tensor];

/** By lower-case name, since TF.js ignores case. Its converter writes NoOp where there is no bias. */
const STEPS = new Map<string, Step>([
  ['noop', [0, ([x]) => x]],
  ['biasadd', [1, biasAdd]],
  ['fusedbatchnorm', [4, (inputs, attrs) => batchNorm(inputs, { ...attrs, is_training: false })[0]]],
  ['add', [1, ([x, y]) => combine(x, y, (a, b) => a + b)]],
  ['prelu', [1, prelu]],
  ['relu', [0, ([x]) => rectify(x, Number.POSITIVE_INFINITY)]],
  ['relu6', [0, ([x]) => rectify(x, 6)]],
  ['leakyrelu', [0, ([x], attrs) => leakyRelu(x, attrs.leakyrelu_alpha)]],
  ['elu', [0, ([x]) => activate(x, elu)]],
  ['softplus', [0, ([x]) => activate(x, softplus)]],
  ['sigmoid', [0, ([x]) => activate(x, (value) => 1 / (1 + Math.exp(-value)))]],
  ['tanh', [0, ([x]) => activate(x, Math.tanh)]],
  ['geluapproximate', [0, ([x]) => activate(x, geluApproximate)]],
]);

function stepOf(name: string): Step {
  const step = STEPS.get(name.toLowerCase());
  if (step) return step;
  throw new TensorweaveError('UNIMPLEMENTED', `"${name}" cannot be fused; these can: ${[...STEPS.keys()].join(', ')}`);
}

const fused =
  <A>(product: (inputs: readonly Tensor[], attrs: A, context: KernelContext) => Tensor): Kernel<A & FusedAttrs> =>
  (inputs, attrs, context) => {
    const steps = attrs.fused_ops.map(stepOf);
    const args = inputs.slice(2);
    const needed = steps.reduce((sum, [count]) => sum + count, 0);
    if (args.length !== needed)
      throw invalidArgument(`fused_ops [${attrs.fused_ops.join(', ')}] take ${needed} args, got ${args.length}`);
    let result = product(inputs, attrs, context);
    for (const [count, apply] of steps) result = apply([result, ...args.splice(0, count)], attrs);
    return result;
  };

export const fusedKernels: KernelTable = {
  _FusedConv2D: fused(conv2D.output),
  _FusedMatMul: fused(matMul),
  FusedDepthwiseConv2dNative: fused(depthwise.output),
  _FusedDepthwiseConv2dNative: fused(depthwise.output),
  Prelu: prelu,
};
