import * as families from './families/index.js';
import type { Kernel } from './kernel.js';
import { KernelRegistry } from './registry.js';

const builtIn: Record<string, Kernel> = Object.assign({}, ...Object.values(families));

/** The kernels of TensorFlow's ops. To add or replace some for one session or model, `extend()` it. */
export const standardKernels: KernelRegistry = new KernelRegistry(builtIn);

/** False for a kernel that a user registered, which no faster code may stand in for. */
export function isBuiltInKernel(op: string, kernel: Kernel | undefined): boolean {
  return kernel !== undefined && builtIn[op] === kernel;
}
