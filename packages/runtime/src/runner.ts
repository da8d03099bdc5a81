// Lowers a request when first run, and again whenever its graph or its kernels have changed.
import type { Graph } from '@tensorweave/graph-core';
import type { Tensor } from '@tensorweave/tensor';
import type { Environment } from './environment.js';
import { Executable } from './execute/executable.js';
import { type RunOptions, startRun } from './execute/run.js';
import { Lowerer } from './lower/lower.js';
import { missingOps, missingOpsError } from './lower/missing-ops.js';
import type { Program } from './program.js';

export class Runner {
  private current: { readonly version: number; readonly executable: Executable } | undefined;

  constructor(
    private readonly graph: Graph,
    private readonly environment: Environment,
    private readonly lower: (lowerer: Lowerer) => Program,
  ) {}

  run(inputs: readonly Tensor[], options?: RunOptions): Tensor[] {
    const run = startRun(options);
    this.environment.runCount++;
    // Both only ever rise, so their sum tells of a change to either.
    const version = this.graph.version + this.environment.kernels.version;
    if (this.current?.version !== version) this.current = { version, executable: this.prepare() };
    return this.current.executable.run(inputs, run) as Tensor[];
  }

  private prepare(): Executable {
    const { kernels } = this.environment;
    const program = this.lower(new Lowerer(kernels));
    const missing = missingOps(program, kernels);
    if (missing.length > 0) throw missingOpsError(missing);
    return new Executable(program, this.environment);
  }
}
