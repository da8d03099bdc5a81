// Gathering, ordering and counting.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { indexingCountKernels } from './indexing/count.js';
import { indexingGatherKernels } from './indexing/gather.js';
import { indexingOrderKernels } from './indexing/order.js';

export const indexingKernels: KernelTable = defineFamily(
  indexingGatherKernels,
  indexingCountKernels,
  indexingOrderKernels,
);
