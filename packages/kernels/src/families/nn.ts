// The layers of neural networks, but for convolution and pooling.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { nnActivationKernels } from './nn/activations.js';
import { nnBasicsKernels } from './nn/basics.js';
import { nnNormalizationKernels } from './nn/normalization.js';

export const nnKernels: KernelTable = defineFamily(
  nnBasicsKernels,
  nnActivationKernels,
  nnNormalizationKernels,
);
