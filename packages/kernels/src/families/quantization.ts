// Ops that round to a grid, or come back from one.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { quantizationFakeQuantKernels } from './quantization/fake-quant.js';
import { quantizationRangesKernels } from './quantization/ranges.js';

export const quantizationKernels: KernelTable = defineFamily(
  quantizationFakeQuantKernels,
  quantizationRangesKernels,
);
