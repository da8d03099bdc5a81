// The one interface behind which ops either run or are traced.
import type { GraphFunction, GraphOptions } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import type { TensorHandle } from '../values.js';
import { runOpByOp } from './op-by-op.js';

/**
 * Where ops go. An `ImmediateContext` runs them at once, and a `GraphContext` adds them to a graph. A back end of your
 * own extends this class; traced functions and gradients then run on it too.
 */
export abstract class ExecutionContext {
  abstract readonly isTracing: boolean;
  /** The op set that functions are traced with here, as `defineOps` gives it. Default: TensorFlow's. */
  declare readonly graphOptions?: GraphOptions | undefined;

  /**
   * Runs or traces one op, or a call to the function of that name.
   * An attr that names a function may be given as the `GraphFunction` itself.
   */
  abstract execute(type: string, inputs: readonly TensorHandle[], attrs?: AttrsLike): readonly TensorHandle[];

  /** A value as a tensor of this context, with no tie to the original: no gradient flows back to it. */
  abstract constant(value: Tensor): TensorHandle;

  /** Runs a function on all of its inputs, unless the context is tracing. A back end that compiles overrides this. */
  runFunction(fn: GraphFunction, inputs: readonly Tensor[]): readonly Tensor[] {
    return runOpByOp(this, fn, inputs);
  }

  /** @internal Whether `execute` tells the recorders of its ops. */
  get recordsItsOps(): boolean {
    return this.isTracing;
  }
}
