// Activation functions and their gradients.
import { allocate, type NumberArray, Tensor } from '@tensorweave/tensor';
import type { KernelTable } from '../kernel.js';
import { bigintsOf, isBigInt, numbersOf, requireDims } from '../support/operands.js';
import { fromNumbers, scalar } from '../support/results.js';

const SELU_SCALE = 1.0507009873554805;
const SELU_SCALE_ALPHA = 1.7580993408473768;

/** An array in which results for `x` lose nothing before they are converted to its dtype. */
const resultsFor = (x: Tensor): NumberArray => allocate(x.dtype === 'float32' ? 'float32' : 'float64', x.size);

/** Applies a function to each element of a tensor that is not of 64-bit integers. */
export function activate(x: Tensor, activation: (x: number) => number): Tensor {
  const [input, output] = [numbersOf(x), resultsFor(x)];
  for (let i = 0; i < input.length; i++) output[i] = activation(input[i]);
  return fromNumbers(x.dtype, x.dims, output);
}

/** `rule` takes the gradient of an output, and that element's input or output. */
function backpropagate([gradient, x]: readonly Tensor[], rule: (dy: number, x: number) => number): Tensor {
  requireDims(x, gradient.dims, 'the second input');
  const [dy, input, output] = [numbersOf(gradient), numbersOf(x), resultsFor(x)];
  for (let i = 0; i < input.length; i++) output[i] = rule(dy[i], input[i]);
  return fromNumbers(x.dtype, x.dims, output);
}

/** Clamps to `[0, ceiling]`, and passes NaN on. */
export function rectify(x: Tensor, ceiling: number): Tensor {
  if (isBigInt(x.dtype)) {
    const clamped = bigintsOf(x).map((value) => (value < 0 ? 0n : value > ceiling ? BigInt(ceiling) : value));
    return new Tensor(x.dtype, x.dims, clamped);
  }
  const [input, output] = [numbersOf(x), resultsFor(x)];
  for (let i = 0; i < input.length; i++) output[i] = input[i] < 0 ? 0 : input[i] > ceiling ? ceiling : input[i];
  return fromNumbers(x.dtype, x.dims, output);
}

function rectifyGradient([gradient, x]: readonly Tensor[], isPassed: (x: number | bigint) => boolean): Tensor {
  if (!isBigInt(x.dtype)) return backpropagate([gradient, x], (dy, value) => dy * Number(isPassed(value)));
  requireDims(x, gradient.dims, 'the second input');
  const input = bigintsOf(x);
  const passed = bigintsOf(gradient).map((dy, i) => (isPassed(input[i]) ? dy : 0n));
  return new Tensor(x.dtype, x.dims, passed);
}

/** TensorFlow rounds a float attr to float32, and then to the dtype of the op. */
const slopeFor = (x: Tensor, alpha: number): number => numbersOf(scalar(x.dtype, Math.fround(alpha)))[0];

export function leakyRelu(x: Tensor, alpha: number): Tensor {
  const slope = slopeFor(x, alpha);
  return activate(x, (value) => (value > 0 ? value : value * slope));
}

export const elu = (x: number): number => (x < 0 ? Math.expm1(x) : x);
export const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

export const nnActivationKernels: KernelTable = {
  Relu: ([x]) => rectify(x, Number.POSITIVE_INFINITY),
  Relu6: ([x]) => rectify(x, 6),
  LeakyRelu: ([x], { alpha }) => leakyRelu(x, alpha),
  Elu: ([x]) => activate(x, elu),
  Selu: ([x]) => activate(x, (value) => (value < 0 ? SELU_SCALE_ALPHA * Math.expm1(value) : SELU_SCALE * value)),
  Softplus: ([x]) => activate(x, softplus),
  Softsign: ([x]) => activate(x, (value) => value / (Math.abs(value) + 1)),

  ReluGrad: (inputs) => rectifyGradient(inputs, (x) => x > 0),
  Relu6Grad: (inputs) => rectifyGradient(inputs, (x) => x > 0 && x < 6),
  EluGrad: (inputs) => backpropagate(inputs, (dy, y) => (y < 0 ? dy * (y + 1) : dy)),
  SeluGrad: (inputs) => backpropagate(inputs, (dy, y) => dy * (y < 0 ? y + SELU_SCALE_ALPHA : SELU_SCALE)),
  SoftplusGrad: (inputs) => backpropagate(inputs, (dy, x) => dy / (Math.exp(-x) + 1)),
  SoftsignGrad: (inputs) => backpropagate(inputs, (dy, x) => dy / (Math.abs(x) + 1) ** 2),

  LeakyReluGrad(inputs, { alpha }) {
    const slope = slopeFor(inputs[0], alpha);
    return backpropagate(inputs, (dy, x) => (x > 0 ? dy : dy * slope));
  },
};
