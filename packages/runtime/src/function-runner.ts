// Runs a graph function.
import type { GraphFunction } from '@tensorweave/graph-core';
import { baseDType, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { RuntimeOptions } from './configuration.js';
import { Environment } from './environment.js';
import type { RunOptions } from './execute/run.js';
import { Runner } from './runner.js';
import { foldWithKernels, STANDARD_DEFAULTS } from './standard.js';

/** Plans a function once per input shapes, and runs it. A variable is passed as its resource tensor. */
export class FunctionRunner {
  private readonly environment: Environment;
  private readonly runner: Runner;
  private readonly dtypes: readonly string[];

  constructor(fn: GraphFunction, options?: RuntimeOptions);
  /** @internal It shares the engine of `sibling`, which has the same options. */
  constructor(fn: GraphFunction, options: RuntimeOptions, sibling: FunctionRunner | undefined);
  constructor(
    readonly fn: GraphFunction,
    options: RuntimeOptions = {},
    sibling?: FunctionRunner,
  ) {
    this.environment = new Environment(options, STANDARD_DEFAULTS, sibling?.environment);
    this.runner = new Runner(foldWithKernels(fn.graph), this.environment, (lowerer) =>
      lowerer.lowerFunction(fn),
    );
    this.dtypes = fn.inputs.map(({ dtype }) => baseDType(dtype));
  }

  run(inputs: readonly Tensor[], options?: RunOptions): Tensor[] {
    const { dtypes } = this;
    let fits = inputs.length === dtypes.length;
    for (let i = 0; fits && i < dtypes.length; i++) fits = inputs[i].dtype === dtypes[i];
    if (fits) return this.runner.run(inputs, options);
    throw invalidArgument(
      `function "${this.fn.name}" takes (${dtypes.join(', ')}), got (${inputs.map(({ dtype }) => dtype).join(', ')})`,
    );
  }
}
