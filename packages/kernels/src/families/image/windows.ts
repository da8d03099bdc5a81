// The image ops that slide a window: patches, and grayscale dilation with its gradients.
import {
  dilationWindow,
  type OpAttrs,
  patchWindow,
  poolingWindow,
  type SlidingWindow,
  windowOutputDims,
} from '@tensorweave/op-defs';
import { allocate, sizeOf, type Tensor } from '@tensorweave/tensor';
import { forEachWindow, lowestFinite, sumAt, tapCount } from '../../algorithms/windows.js';
import type { Kernel, KernelContext, KernelTable } from '../../kernel.js';
import { arithmeticOf, type Workspace } from '../../support/arithmetic.js';
import { copyElements } from '../../support/move.js';
import { requireDims, requireRank } from '../../support/operands.js';
import { zeros } from '../../support/results.js';

type DilationAttrs = OpAttrs['Dilation2D'];

/** The greatest sum of input and filter in each window, and where in those two it is from; -1 if from nowhere. */
function dilate([x, filter]: readonly Tensor[], attrs: DilationAttrs, context: KernelContext) {
  const window = dilationWindow(x.dims, requireRank(filter, 3, 'the filter'), attrs);
  const { channels } = window;
  const dims = windowOutputDims(window);
  const { add, filled, read } = arithmeticOf(x.dtype);
  const [input, weights, maxima] = [read(x), read(filter), filled(sizeOf(dims), lowestFinite(x.dtype))];
  const [inInput, inFilter] = [x, filter].map(() => allocate('int32', maxima.length).fill(-1));
  // Storing a sum here rounds or wraps it to the dtype, which decides ties.
  const sum = allocate(x.dtype, 1) as Workspace;
  forEachWindow(window, context, (output, count, pixels, taps) => {
    for (let i = 0; i < count; i++) {
      for (let c = 0, to = output * channels; c < channels; c++, to++) {
        sum[0] = add(input[pixels[i] * channels + c], weights[taps[i] * channels + c]);
        if (!(sum[0] > maxima[to])) continue;
        maxima[to] = sum[0];
        inInput[to] = pixels[i] * channels + c;
        inFilter[to] = taps[i] * channels + c;
      }
    }
  });
  return { dims, maxima, sources: [inInput, inFilter] };
}

/** The gradient by the input (operand 0) or by the filter (operand 1). */
const dilationGradient =
  (operand: 0 | 1): Kernel<DilationAttrs> =>
  (inputs, attrs, context) => {
    const { dims, sources } = dilate(inputs, attrs, context);
    requireDims(inputs[2], dims, 'out_backprop');
    return sumAt(inputs[2], sources[operand], inputs[operand].dims);
  };

function patchesOf(images: Tensor, window: SlidingWindow, context: KernelContext): Tensor {
  const { channels } = window;
  const patchSize = tapCount(window) * channels;
  const patches = zeros(images.dtype, windowOutputDims(window, patchSize));
  forEachWindow(window, context, (output, count, pixels, taps) => {
    for (let i = 0; i < count; i++)
      copyElements(images, pixels[i] * channels, patches, output * patchSize + taps[i] * channels, channels);
  });
  return patches;
}

export const imageWindowKernels: KernelTable = {
  Dilation2DBackpropInput: dilationGradient(0),
  Dilation2DBackpropFilter: dilationGradient(1),

  Dilation2D(inputs, attrs, context) {
    const { dims, maxima } = dilate(inputs, attrs, context);
    return arithmeticOf(inputs[0].dtype).toTensor(dims, maxima);
  },

  ExtractImagePatches: ([x], attrs, context) =>
    patchesOf(x, patchWindow(requireRank(x, 4, 'the images'), attrs), context),
  ExtractVolumePatches: ([x], attrs, context) =>
    patchesOf(x, poolingWindow(requireRank(x, 5), { ...attrs, ksize: attrs.ksizes }), context),
};
