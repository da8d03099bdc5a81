// Constants, identities, shapes and checks.
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { arrayBasicsKernels } from './array/basics.js';
import { arrayDebugKernels } from './array/debug.js';

export const arrayKernels: KernelTable = defineFamily(arrayBasicsKernels, arrayDebugKernels);
