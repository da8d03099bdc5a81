// Tells the kernels of this package from those of a user, without importing any.
import type { Kernel, KernelTable } from './kernel.js';

const builtIn = new Map<string, Kernel>();

/** Joins the tables of one family, and marks their kernels as built in. */
export function defineFamily(...tables: readonly KernelTable[]): KernelTable {
  const family: Record<string, Kernel> = Object.assign({}, ...tables);
  for (const op in family) builtIn.set(op, family[op]);
  return family;
}

/** False for a kernel that a user registered, which no faster code may stand in for. */
export function isBuiltInKernel(op: string, kernel: Kernel | undefined): boolean {
  return kernel !== undefined && builtIn.get(op) === kernel;
}
