// The one interface behind which ops either run or are traced.
import type { AttrsLike } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import type { TensorHandle } from '../values.js';

/** Where ops go. An `ImmediateContext` runs them at once, and a `GraphContext` adds them to a graph. */
export abstract class ExecutionContext {
  abstract readonly isTracing: boolean;

  /**
   * Runs or traces one op, or a call to the function of that name.
   * An attr that names a function may be given as the `GraphFunction` itself.
   */
  abstract execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly TensorHandle[];

  /** A value as a tensor of this context, with no tie to the original: no gradient flows back to it. */
  abstract constant(value: Tensor): TensorHandle;
}
