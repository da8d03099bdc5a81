// Ops that treat each element by itself.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { elementwiseBinaryKernels } from './elementwise/binary.js';
import { elementwiseCastKernels } from './elementwise/cast.js';
import { elementwiseLogicKernels } from './elementwise/logic.js';
import { elementwiseUnaryKernels } from './elementwise/unary.js';

export const elementwiseKernels: KernelTable = defineFamily(
  elementwiseBinaryKernels,
  elementwiseCastKernels,
  elementwiseLogicKernels,
  elementwiseUnaryKernels,
);
