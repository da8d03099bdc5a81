// The place whose calls run on other threads.
import type { Graph } from '@tensorweave/graph-core';
import type { AsyncModel, AsyncSession, LoadOptions, Place, Source } from '@tensorweave/model-io';
import { type Backend, type Configuration, currentConfiguration, withDefaults } from '@tensorweave/runtime';
import { checkNotNull, describe, invalidArgument } from '@tensorweave/tensor';
import {
  type CallOptions,
  checkOptions,
  type Runnable,
  twinOf,
  type Variable,
} from '@tensorweave/unified-api';
import { Functions } from './functions.js';
import { loadModelOn } from './model.js';
import type { WorkerLike } from './port.js';
import type { Setup } from './protocol.js';
import { Scheduler } from './scheduler.js';
import { createSession } from './session.js';
import { portableOptions } from './source.js';
import { spawnWorker } from './spawn.js';

/** The rest are for all that the pool runs. They default to what `configure` has set when the pool is opened. */
export interface WorkerPoolOptions extends Omit<Configuration, 'backend'> {
  /** How many workers there are, and so how many calls run at once. Default: 1. With more, `threads` defaults to 1. */
  readonly size?: number | undefined;
  /** How many calls may wait beyond those that run. One more is refused with `RESOURCE_EXHAUSTED`. Default: 4096. */
  readonly maxQueued?: number | undefined;
  /** Starts a worker on a script of your own, which calls `serveWorkerPool`. */
  readonly worker?: (() => WorkerLike) | undefined;
  readonly backend?: Backend | undefined;
}

const DEFAULT_MAX_QUEUED = 4096;
const OPTION_NAMES = ['size', 'maxQueued', 'worker', 'backend', 'threads', 'compile'];

function setupFrom(given: Configuration, size: number): Setup {
  const options = portableOptions(given);
  checkOptions(options, 'WorkerPool.open', OPTION_NAMES);
  withDefaults(options);
  const { backend, threads, compile } = currentConfiguration();
  const defaults = {
    // An engine is code, so only a worker's script can choose one.
    backend: typeof backend === 'string' ? backend : undefined,
    // Otherwise each worker would take all the processors.
    threads: threads ?? (size > 1 ? 1 : undefined),
    compile,
  };
  return { defaults, options };
}

/**
 * Runs models, graphs and functions on workers, so that the calling thread stays free. Calls that only read are
 * spread over the workers. Those that change state keep their order, and one worker has the only copy of that state.
 */
export class WorkerPool implements Place {
  readonly size: number;
  readonly #scheduler: Scheduler;
  readonly #functions: Functions;

  private constructor(scheduler: Scheduler, size: number) {
    this.size = size;
    this.#scheduler = scheduler;
    this.#functions = new Functions(scheduler);
  }

  /**
   * Resolves once every worker has started. While no call is in flight, a pool does not keep Node from exiting.
   *
   * @example const pool = await WorkerPool.open({ size: 2 });
   */
  static async open(options: WorkerPoolOptions = {}): Promise<WorkerPool> {
    if (typeof checkNotNull(options) !== 'object') checkOptions(options, 'WorkerPool.open', OPTION_NAMES);
    const { size = 1, maxQueued = DEFAULT_MAX_QUEUED, worker: spawn = spawnWorker, ...others } = options;
    if (!(Number.isInteger(size) && size >= 1))
      throw invalidArgument(`size must be a whole number of at least 1, got ${describe(size)}`);
    if (!((Number.isInteger(maxQueued) || maxQueued === Infinity) && maxQueued >= 0))
      throw invalidArgument(`maxQueued must be a whole number or Infinity, got ${describe(maxQueued)}`);
    if (typeof spawn !== 'function')
      throw invalidArgument(`worker must be a function that returns a new Worker, got ${describe(spawn)}`);
    const scheduler = new Scheduler({ size, maxQueued, spawn, setup: setupFrom(others, size) });
    try {
      await scheduler.start();
    } catch (error) {
      await scheduler.close();
      throw error;
    }
    return new WorkerPool(scheduler, size);
  }

  /**
   * `loadModel`, on a worker. A relative path or URL is that of the caller.
   *
   * @example const { probabilities } = await model.signatures.serving_default({ image }, { signal });
   */
  loadModel(source: Source, options: LoadOptions = {}): Promise<AsyncModel> {
    return loadModelOn(this.#scheduler, source, options);
  }

  /** The graph may grow or be edited between runs. */
  session(graph: Graph): AsyncSession {
    return createSession(this.#scheduler, graph);
  }

  /**
   * The same function, traced here and run on a worker. Its variables go with it, and calls change them there alone,
   * until `pull`. This is cheap, so call it again for other options.
   */
  function<Args extends unknown[], Result>(
    fn: Runnable<Args, Result>,
    options: CallOptions = {},
  ): (...args: Args) => Promise<Result> {
    return twinOf(fn, 'on a worker', (call) => this.#functions.call(call, options));
  }

  /** Gives local variables the values that earlier calls have left. By default: all, and mutable tables too. */
  pull(variables?: readonly Variable[], options: CallOptions = {}): Promise<void> {
    return this.#functions.pull(variables, options);
  }

  /** Cancels the calls in flight and ends the workers, with all that they hold, so `pull` first. */
  close(): Promise<void> {
    return this.#scheduler.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
