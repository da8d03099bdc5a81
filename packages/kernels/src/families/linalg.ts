// Linear algebra, but for matrix products.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { linalgDiagonalKernels } from './linalg/diagonals.js';
import { linalgFactorizationsKernels } from './linalg/factorizations.js';

export const linalgKernels: KernelTable = defineFamily(linalgFactorizationsKernels, linalgDiagonalKernels);
