// Kernels by op name.
import { type Attrs, type OpAttrs, type OpName, type RegisterOptions, Registry } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import type { Kernel, KernelTable } from './kernel.js';

export class KernelRegistry extends Registry<Kernel> {
  constructor(kernels: KernelTable = {}, base?: KernelRegistry) {
    super('kernel', kernels as Record<string, Kernel>, base);
  }

  register<Op extends string>(
    op: Op,
    kernel: Kernel<Op extends OpName ? OpAttrs[Op] : Attrs>,
    options?: RegisterOptions,
  ): this {
    if (typeof kernel !== 'function')
      throw invalidArgument(`a kernel must be a function, got ${String(kernel)}`);
    return this.add(op, kernel as Kernel, options);
  }

  /** A registry that starts with all of this one's kernels. Registering in it leaves this one as it is. */
  extend(): KernelRegistry {
    return new KernelRegistry({}, this);
  }
}
