// The losses of neural networks, and the gradients of the layers in `nn`.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { activationGradientKernels } from './nn/activation-gradients.js';
import { layerGradientKernels } from './nn/layer-gradients.js';
import { lossKernels } from './nn/losses.js';

export const nnTrainingKernels: KernelTable = defineFamily(
  lossKernels,
  activationGradientKernels,
  layerGradientKernels,
);
