// The convolution that takes any number of batch axes.
import { foldBatchAxes } from '@tensorweave/op-defs';
import { sizeOf } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { reshaped } from '../support/results.js';
import { conv2D, conv3D } from './convolution.js';

export const convolutionNdKernels: KernelTable = defineFamily({
  Conv([input, filter], given, context) {
    const { batch, image, attrs } = foldBatchAxes(input.dims, filter.dims, given);
    const { output } = filter.rank === 4 ? conv2D : conv3D;
    const result = output([reshaped(input, [sizeOf(batch), ...image]), filter], attrs, context);
    return reshaped(result, [...batch, ...result.dims.slice(1)]);
  },
});
