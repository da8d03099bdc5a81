// Runs prepared calls. Each local variable has a twin, whose value may be only on the device, and which calls change.
import type { GraphFunction } from '@tensorweave/graph-core';
import { handleTo, LookupTable, VariableResource } from '@tensorweave/kernels';
import { Environment, foldWithKernels, Runner } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import {
  type CallOptions,
  Mirror,
  Mirrors,
  type State,
  stateOf,
  type ValueCall,
  type Variable,
} from '@tensorweave/unified-api';
import { type PlanOptions, type Queue, workOf } from './queue.js';

class Twin extends Mirror {
  readonly copy: State;
  readonly handle: Tensor;
  #tokenAtPush: number | undefined;

  constructor(state: State) {
    super(state);
    const { resource } = state;
    this.copy = stateOf(
      resource instanceof VariableResource
        ? new VariableResource(resource.name, resource.dtype, resource.shape)
        : new LookupTable(resource.name, resource),
    );
    this.handle = handleTo(this.copy.resource);
  }

  /** Whether calls have given the copy other content than it received. */
  get hasChanged(): boolean {
    const token = this.copy.token();
    return token !== undefined && token !== this.#tokenAtPush;
  }

  receive(content: readonly Tensor[]): void {
    this.copy.set(content);
    this.#tokenAtPush = this.copy.token();
  }
}

/** What cannot change needs no twin, and what only the host's kernels use, such as an iterator, gets none. */
function needsTwin({ dtype, size, values }: Tensor): boolean {
  const resource = dtype === 'resource' && size === 1 && values[0];
  return resource instanceof VariableResource || (resource instanceof LookupTable && resource.isMutable);
}

export class Functions {
  readonly #owner = { isDisposed: false };
  readonly #twins = new Mirrors<Twin>();
  readonly #runners = new WeakMap<GraphFunction, Runner>();

  constructor(
    private readonly queue: Queue,
    private readonly options: PlanOptions,
  ) {}

  async run({ graphFunction: fn, inputs }: ValueCall<unknown>, options: CallOptions): Promise<Tensor[]> {
    const twins = inputs.map((input) =>
      needsTwin(input) ? this.#twins.of(input, (resource) => new Twin(stateOf(resource))) : undefined,
    );
    this.#push(twins);
    const args = inputs.map((input, i) => twins[i]?.handle ?? input);
    const outputs = await this.queue.run(options, workOf(this.#runnerOf(fn), args));
    // A handle that the function gives back is the caller's own.
    const localOf = ({ values }: Tensor): Tensor | undefined =>
      inputs.find((_, i) => twins[i]?.copy.resource === values[0]);
    return outputs.map((output) => (output.dtype === 'resource' && localOf(output)) || output);
  }

  /** If it fails, no local variable has changed. */
  async pull(variables: readonly Variable[] | undefined, options: CallOptions): Promise<void> {
    const pulls = this.#twins.toPull(variables).map((twin) => ({ twin, end: twin.beginPull() }));
    let changed = pulls;
    const contents = await this.queue.run(options, () => {
      changed = pulls.filter(({ twin }) => twin.hasChanged);
      return changed.flatMap(({ twin }) => twin.copy.get());
    });
    for (const { twin, end } of changed) end(contents.splice(0, twin.copy.dtypes.length));
  }

  dispose(): void {
    this.queue.release(this.#owner);
  }

  #runnerOf(fn: GraphFunction): Runner {
    let runner = this.#runners.get(fn);
    if (!runner) {
      const environment = new Environment(...this.queue.settingsFor(this.#owner, this.options));
      runner = new Runner(foldWithKernels(fn.graph), environment, (lowerer) => lowerer.lowerFunction(fn));
      this.#runners.set(fn, runner);
    }
    return runner;
  }

  /** Local assignments take their place among the calls, whatever becomes of the call that follows. */
  #push(twins: readonly (Twin | undefined)[]): void {
    const pushes = twins.flatMap((twin) => (twin?.isStale ? { twin, content: twin.push() } : []));
    if (pushes.length === 0) return;
    void this.queue.inTurn(() => {
      for (const { twin, content } of pushes) twin.receive(content);
    });
  }
}
