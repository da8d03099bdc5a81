// Convolutions and their gradients. Beyond TensorFlow's CPU kernels, all take channels-first images, groups,
// dilations and unequal strides, since models made for a GPU or for TF.js have them.
import {
  backpropInputDims,
  type Convolution,
  type ConvolutionRule,
  convolution,
  depthwiseConvolution,
  isChannelsFirst,
  type WindowAttrs,
  windowOutputDims,
} from '@tensorweave/op-defs';
import { allocate, formatDims, invalidArgument, sizeOf, type Tensor } from '@tensorweave/tensor';
import { type Convolver, denseConvolver, depthwiseConvolver } from '../algorithms/convolve.js';
import { channelsLastDims, computeImage, toChannelsLast } from '../algorithms/windows.js';
import { defineFamily } from '../built-in.js';
import type { KernelContext, KernelTable } from '../kernel.js';
import { dimsFrom, numbersOf, requireDims, requireRank } from '../support/operands.js';
import { fromNumbers } from '../support/results.js';

type ConvolutionKernel = (inputs: readonly Tensor[], attrs: WindowAttrs, context: KernelContext) => Tensor;

/** The kernels of one kind of convolution. A gradient takes the dims of its result in place of that operand. */
function kernelsOf(rank: number, rule: ConvolutionRule, convolver: Convolver) {
  function geometryOf(input: readonly number[], filter: readonly number[], attrs: WindowAttrs): Convolution {
    if (filter.length !== rank)
      throw invalidArgument(`the filter must have rank ${rank}, got shape ${formatDims(filter)}`);
    return rule(input, filter, attrs);
  }

  function gradientOf(gradient: Tensor, geometry: Convolution) {
    requireDims(gradient, windowOutputDims(geometry, geometry.outputChannels), 'out_backprop');
    return numbersOf(toChannelsLast(gradient, geometry));
  }

  const output: ConvolutionKernel = ([input, filter], attrs, context) => {
    const geometry = geometryOf(input.dims, filter.dims, attrs);
    // In two dimensions, TensorFlow looks at the filter only if there is something to compute.
    const isRefused = (): boolean =>
      rank === 5 ||
      (rule === convolution &&
        input.size > 0 &&
        sizeOf(windowOutputDims(geometry, geometry.outputChannels)) > 0);
    if (filter.size === 0 && isRefused())
      throw invalidArgument(`the filter must not be empty, got shape ${filter.shape}`);
    const job = { dtype: input.dtype, geometry, context };
    return computeImage(
      input,
      geometry,
      channelsLastDims(geometry, 'output', geometry.outputChannels),
      (sums) => {
        if (input.size > 0 && filter.size > 0)
          convolver.output(job, numbersOf(toChannelsLast(input, geometry)), numbersOf(filter), sums);
      },
    );
  };

  function inputGradient(
    dims: readonly number[],
    [, filter, gradient]: readonly Tensor[],
    attrs: WindowAttrs,
    context: KernelContext,
  ): Tensor {
    const geometry = geometryOf(dims, filter.dims, attrs);
    const outputs = gradientOf(gradient, geometry);
    return computeImage(filter, geometry, channelsLastDims(geometry, 'input'), (sums) => {
      if (filter.size > 0 && gradient.size > 0)
        convolver.inputGradient({ dtype: filter.dtype, geometry, context }, numbersOf(filter), outputs, sums);
    });
  }

  function filterGradient(
    dims: readonly number[],
    [input, , gradient]: readonly Tensor[],
    attrs: WindowAttrs,
    context: KernelContext,
  ): Tensor {
    const geometry = geometryOf(input.dims, dims, attrs);
    const outputs = gradientOf(gradient, geometry);
    const sums = allocate('float64', sizeOf(dims));
    if (input.size > 0 && gradient.size > 0 && sums.length > 0) {
      const image = numbersOf(toChannelsLast(input, geometry));
      convolver.filterGradient({ dtype: input.dtype, geometry, context }, image, outputs, sums);
    }
    return fromNumbers(input.dtype, dims, sums);
  }

  return { output, inputGradient, filterGradient };
}

export const conv2D = kernelsOf(4, convolution, denseConvolver);
export const depthwise = kernelsOf(4, depthwiseConvolution, depthwiseConvolver);
export const conv3D = kernelsOf(5, convolution, denseConvolver);

const inputSizes = ([sizes, filter]: readonly Tensor[]): number[] =>
  dimsFrom(sizes, filter.dtype, 'input_sizes');
const filterSizes = ([input, sizes]: readonly Tensor[]): number[] =>
  dimsFrom(sizes, input.dtype, 'filter_sizes');

function conv2DInputSizes(inputs: readonly Tensor[], attrs: WindowAttrs): readonly number[] {
  const [filter, gradient] = [
    requireRank(inputs[1], 4, 'the filter'),
    requireRank(inputs[2], 4, 'out_backprop'),
  ];
  return backpropInputDims(inputSizes(inputs), filter, gradient, isChannelsFirst(attrs));
}

const withDims =
  (
    gradient: typeof conv2D.inputGradient,
    dimsOf: (inputs: readonly Tensor[], attrs: WindowAttrs) => readonly number[],
  ): ConvolutionKernel =>
  (inputs, attrs, context) =>
    gradient(dimsOf(inputs, attrs), inputs, attrs, context);

export const convolutionKernels: KernelTable = defineFamily({
  Conv2D: conv2D.output,
  Conv2DBackpropInput: withDims(conv2D.inputGradient, conv2DInputSizes),
  Conv2DBackpropFilter: withDims(conv2D.filterGradient, filterSizes),
  DepthwiseConv2dNative: depthwise.output,
  DepthwiseConv2dNativeBackpropInput: withDims(depthwise.inputGradient, inputSizes),
  DepthwiseConv2dNativeBackpropFilter: withDims(depthwise.filterGradient, filterSizes),
  Conv3D: conv3D.output,
  Conv3DBackpropInputV2: withDims(conv3D.inputGradient, inputSizes),
  Conv3DBackpropFilterV2: withDims(conv3D.filterGradient, filterSizes),
});
