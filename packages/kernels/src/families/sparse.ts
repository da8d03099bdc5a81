// Ops on sparse tensors.

import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { sparseCrossKernels } from './sparse/cross.js';
import { sparseGroupKernels } from './sparse/groups.js';
import { sparseLayoutKernels } from './sparse/layout.js';
import { sparseMathKernels } from './sparse/math.js';
import { sparseSetKernels } from './sparse/sets.js';

export const sparseKernels: KernelTable = defineFamily(
  sparseLayoutKernels,
  sparseCrossKernels,
  sparseMathKernels,
  sparseGroupKernels,
  sparseSetKernels,
);
