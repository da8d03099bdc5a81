// The GPU as a place: it makes asynchronous twins of models, sessions and functions.
import type { Graph } from '@tensorweave/graph-core';
import type { KernelRegistry } from '@tensorweave/kernels';
import {
  type AsyncModel,
  type AsyncSession,
  type LoadOptions,
  loadModel,
  type Place,
  type Source,
} from '@tensorweave/model-io';
import { type Profile, startProfile, withDefaults } from '@tensorweave/runtime';
import { checkNotNull, invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import {
  type CallOptions,
  checkOptions,
  type Runnable,
  twinOf,
  type Variable,
} from '@tensorweave/unified-api';
import { connect, type Gpu } from './device/adapter.js';
import { Device } from './device/device.js';
import { Functions } from './functions.js';
import { modelOn } from './model.js';
import { type PlanOptions, Queue } from './queue.js';
import { sessionOn } from './session.js';

export interface WebGpuOptions {
  /** Default: the host's `navigator.gpu`, or in Node that of the package `webgpu`. */
  readonly gpu?: Gpu | undefined;
  /** `auto` leaves small work on the host, and `always` sends the GPU all that it can run. Default: as configured. */
  readonly compile?: 'auto' | 'always' | undefined;
  /** For the ops that run on the host. Default: `standardKernels`. */
  readonly kernels?: KernelRegistry | undefined;
}

/**
 * A GPU. Its calls run one at a time, in the order in which they were made. A variable is sent when a call first needs
 * it, and again only if it is assigned locally. Calls change it on the GPU alone, until `pull` reads it back.
 */
export class WebGpu implements Place {
  readonly #queue: Queue;
  readonly #options: PlanOptions;
  readonly #functions: Functions;

  private constructor(queue: Queue, options: PlanOptions) {
    this.#queue = queue;
    this.#options = options;
    this.#functions = new Functions(queue, options);
  }

  /**
   * Fails with `UNAVAILABLE` where there is no GPU.
   *
   * @example const gpu = await WebGpu.open();
   */
  static async open(options: WebGpuOptions = {}): Promise<WebGpu> {
    checkOptions(options, 'WebGpu.open', ['gpu', 'compile', 'kernels']);
    const { gpu, kernels } = options;
    const { compile } = withDefaults({ compile: options.compile });
    return new WebGpu(new Queue(new Device(await connect(gpu))), { compile, kernels });
  }

  /** @example const { probabilities } = await (await gpu.loadModel(url)).signatures.serving_default({ image }); */
  async loadModel(source: Source, options: LoadOptions = {}): Promise<AsyncModel> {
    this.#queue.checkOpen();
    const {
      compile = this.#options.compile,
      kernels = this.#options.kernels,
      threads,
    } = checkNotNull(options);
    const model = await loadModel(source, { ...options, kernels });
    return modelOn(this.#queue, model, { compile, threads });
  }

  /** A session whose variables are on the GPU. */
  session(graph: Graph): AsyncSession {
    this.#queue.checkOpen();
    return sessionOn(this.#queue, graph, this.#options);
  }

  /**
   * The same function, run on the GPU. This is cheap, so call it again for other options.
   *
   * @example const loss = await gpu.function(trainStep)(images, labels);
   */
  function<Args extends unknown[], Result>(
    fn: Runnable<Args, Result>,
    options: CallOptions = {},
  ): (...args: Args) => Promise<Result> {
    checkNotNull(options);
    return twinOf(fn, 'on a GPU', (call) => this.#functions.run(call, options));
  }

  /** Gives local variables the values that they have on the GPU. By default: all that functions have used, and tables. */
  async pull(variables?: readonly Variable[], options: CallOptions = {}): Promise<void> {
    await this.#functions.pull(variables, checkNotNull(options));
  }

  /**
   * Times the calls that are made until `run` settles. The `backend` of what ran on the GPU is `webgpu`.
   * Call it once beforehand, to leave planning out.
   *
   * @example console.table((await gpu.profile(() => model.signatures.serving_default({ image }))).ops);
   */
  async profile<Result>(run: () => Promise<Result>): Promise<Profile<Result>> {
    if (typeof run !== 'function') throw invalidArgument(`profile() takes a function, got ${String(run)}`);
    if (this.#queue.recorder)
      throw new TensorweaveError('FAILED_PRECONDITION', 'another profile of this WebGpu is still running');
    const { recorder, finish } = startProfile();
    this.#queue.recorder = recorder;
    try {
      return finish(await run());
    } finally {
      this.#queue.recorder = undefined;
    }
  }

  /** Cancels the calls in flight and frees the device, so `pull` first. */
  close(): Promise<void> {
    return this.#queue.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
