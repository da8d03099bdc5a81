// The calls of one `WebGpu`. They run one at a time, in the order in which they were made.
import type { KernelRegistry } from '@tensorweave/kernels';
import {
  type Configuration,
  type Recorder,
  type Run,
  type Runner,
  type RuntimeDefaults,
  type RuntimeOptions,
  STANDARD_DEFAULTS,
  within,
} from '@tensorweave/runtime';
import { Tensor, TensorweaveError } from '@tensorweave/tensor';
import { type CallOptions, CallOrder, Deadline } from '@tensorweave/unified-api';
import type { Device } from './device/device.js';
import type { Owner } from './device/values.js';
import { deviceLinker } from './run/linker.js';

export interface PlanOptions extends Pick<Configuration, 'compile' | 'threads'> {
  readonly kernels?: KernelRegistry | undefined;
}

type Work = (run: Run) => readonly Tensor[] | Promise<readonly Tensor[]>;

/** The work of one run of a runner whose plans the device's linker joins. */
export const workOf =
  (runner: Runner, inputs: readonly Tensor[]): Work =>
  (run) =>
    within(run, () => runner.run(inputs));

export class Queue {
  /** Hears the calls that are made while it is set. */
  recorder: Recorder | undefined;
  readonly #order = new CallOrder();
  #closed: Promise<void> | undefined;

  constructor(private readonly device: Device) {}

  /** What an `Environment` is made from. Its host engine takes what the GPU does not: constant folding, and work whose sizes no plan knows. */
  settingsFor(owner: Owner, { compile, threads, kernels }: PlanOptions): [RuntimeOptions, RuntimeDefaults] {
    return [
      { backend: 'wasm', compile: 'auto', threads, kernels },
      { ...STANDARD_DEFAULTS, deviceLinker: deviceLinker(this.device, owner, compile === 'always') },
    ];
  }

  checkOpen(): void {
    if (this.#closed) throw new TensorweaveError('FAILED_PRECONDITION', 'this WebGpu has been closed');
  }

  /** Runs `work` in its turn, as a transaction, and gives its results as ordinary tensors. */
  async run(options: CallOptions, work: Work): Promise<Tensor[]> {
    this.checkOpen();
    const { recorder } = this;
    const deadline = new Deadline(options);
    let abandonment: unknown;
    const checkDeadline = (): void => {
      if (abandonment) throw abandonment;
      if (this.#closed) throw new TensorweaveError('CANCELLED', 'the WebGpu was closed during the call');
      deadline.check();
    };
    const run: Run = { checkDeadline, callDepth: 0, recorder };
    try {
      const results = await deadline.race(
        this.inTurn(() => this.device.transact(() => work(run), checkDeadline)),
      );
      return results.map(({ dtype, dims, values }) => new Tensor(dtype, dims, values));
    } catch (error) {
      // A timer may fire a little before the clock says that it is due.
      abandonment = error;
      throw error;
    }
  }

  inTurn<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    return this.#order.run([this], 'writes', async () => task());
  }

  /** Frees what the device holds for an owner, after the calls that were made before. */
  release(owner: { isDisposed: boolean }): void {
    void this.inTurn(() => {
      owner.isDisposed = true;
      this.device.trim();
    });
  }

  close(): Promise<void> {
    this.#closed ??= this.inTurn(() => this.device.close());
    return this.#closed;
  }
}
