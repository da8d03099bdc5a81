// Linear algebra, but for matrix products.

import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { linalgDiagonalKernels } from './linalg/diagonals.js';
import { linalgFactorizationsKernels } from './linalg/factorizations.js';
import { linalgSpectraKernels } from './linalg/spectra.js';
import { linalgVectorKernels } from './linalg/vectors.js';

export const linalgKernels: KernelTable = defineFamily(
  linalgFactorizationsKernels,
  linalgSpectraKernels,
  linalgDiagonalKernels,
  linalgVectorKernels,
);
