// Gradients by op name.
import { type Attrs, type OpAttrs, type OpName, type RegisterOptions, Registry } from '@tensorweave/op-defs';
import { invalidArgument } from '@tensorweave/tensor';
import { type GradientEntry, type GradientTable, NOT_DIFFERENTIABLE } from './gradient.js';

export class GradientRegistry extends Registry<GradientEntry> {
  constructor(gradients: GradientTable = {}, base?: GradientRegistry) {
    super('gradient', gradients as Record<string, GradientEntry>, base);
  }

  /** @example registry.register('Cube', ({ dy, inputs: [x] }) => mul(dy, mul(3, square(x)))) */
  register<Op extends string>(
    op: Op,
    gradient: GradientEntry<Op extends OpName ? OpAttrs[Op] : Attrs>,
    options?: RegisterOptions,
  ): this {
    if (typeof gradient !== 'function' && gradient !== NOT_DIFFERENTIABLE)
      throw invalidArgument(`a gradient must be a function or NOT_DIFFERENTIABLE, got ${String(gradient)}`);
    return this.add(op, gradient as GradientEntry, options);
  }

  /** A registry that starts with all of this one's gradients. Registering in it leaves this one as it is. */
  extend(): GradientRegistry {
    return new GradientRegistry({}, this);
  }
}
