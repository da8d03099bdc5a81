// Runs traced functions and the signatures of loaded models on a cluster, where their variables then stay.
import { Graph, type GraphTensor } from '@tensorweave/graph-core';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import {
  type CallOptions,
  Deadline,
  onlyReads,
  preparerOf,
  type Runnable,
  twinOf,
  type ValueCall,
  Variable,
} from '@tensorweave/unified-api';
import { CallSites } from './call-sites.js';
import { explained } from './errors.js';
import { type Batches, type MapOptions, mapBatches } from './map-batches.js';
import { ClusterMirrors } from './mirrors.js';
import { type ConnectOptions, DEFAULT_TIMEOUT_MS, type Device, RemoteSession } from './session.js';

export type ClusterOptions = Omit<ConnectOptions, 'isolate'>;

export interface RemoteFunctionOptions extends CallOptions {
  /** Where the ops and variables go that name no device of their own. Default: TensorFlow chooses. */
  readonly device?: string | undefined;
}

export interface ClusterMapOptions extends MapOptions {
  /** Default: every task of the job `worker`, or every task if there is no such job. */
  readonly devices?: readonly string[] | undefined;
  /** The time limit of each batch. */
  readonly timeoutMs?: number | undefined;
}

const WHERE = 'on a cluster';

function workersAmong(devices: readonly Device[]): string[] {
  const tasks = [...new Set(devices.map(({ name }) => name.replace(/\/device:.*/, '')))];
  const workers = tasks.filter((task) => task.startsWith('/job:worker/'));
  return workers.length > 0 ? workers : tasks;
}

/**
 * A connection for functions and models. A variable is sent when a call first needs it, and again only if it is
 * assigned locally. Calls change it on the cluster alone, until `pull` reads it back.
 */
export class Cluster {
  readonly #session: RemoteSession;
  readonly #mirrors: ClusterMirrors;
  readonly #callSites: CallSites;
  readonly #defaultTimeoutMs: number;

  private constructor(session: RemoteSession, defaultTimeoutMs: number) {
    this.#session = session;
    this.#mirrors = new ClusterMirrors(session);
    this.#callSites = new CallSites(session.graph);
    this.#defaultTimeoutMs = defaultTimeoutMs;
  }

  /** @example const cluster = await Cluster.connect('grpc://10.0.0.5:2222'); */
  static async connect(target: string, options: ClusterOptions = {}): Promise<Cluster> {
    const session = await RemoteSession.connect(target, new Graph(), { ...options, isolate: true });
    return new Cluster(session, options.defaultTimeoutMs ?? DEFAULT_TIMEOUT_MS);
  }

  /**
   * The same function, run on the cluster. This is cheap, so call it again for other options.
   *
   * @example const { probabilities } = await cluster.function(model.signatures.serving_default)({ image });
   */
  function<Args extends unknown[], Result>(
    fn: Runnable<Args, Result>,
    options: RemoteFunctionOptions = {},
  ): (...args: Args) => Promise<Result> {
    return twinOf(fn, WHERE, (call) => this.#run(call, options, false));
  }

  /**
   * Calls `fn` with each batch, spread over the workers as by `mapBatches`. If it changes no variable, each worker
   * reads a replica of its own.
   *
   * @example for await (const { probabilities } of cluster.map(model.signatures.serving_default, batches)) ...
   */
  async *map<Batch, Result>(
    fn: Runnable<[Batch], Result>,
    batches: Batches<Batch>,
    { devices, timeoutMs, maxInFlight, signal }: ClusterMapOptions = {},
  ): AsyncGenerator<Result, void, undefined> {
    const prepare = preparerOf(fn, WHERE);
    if (devices !== undefined && !(Array.isArray(devices) && devices.length > 0))
      throw invalidArgument(`devices must be an array of at least one name, got "${String(devices)}"`);
    const workers = (devices ?? workersAmong(await this.listDevices({ timeoutMs, signal }))).map(
      (device) => async (batch: Batch, options: CallOptions) => {
        const call = prepare(batch);
        return call.pack(await this.#run(call, { ...options, timeoutMs, device }, true));
      },
    );
    yield* mapBatches(workers, batches, { maxInFlight, signal });
  }

  /**
   * Gives local variables the values that they have on the cluster, to be read or saved as usual.
   * By default these are all the variables and mutable tables that calls have used.
   */
  async pull(variables?: readonly Variable[], options: CallOptions = {}): Promise<void> {
    await this.#mirrors.pull(variables, new Deadline(options, this.#defaultTimeoutMs));
  }

  listDevices(options?: CallOptions): Promise<Device[]> {
    return this.#session.listDevices(options);
  }

  /** Frees the variables on the cluster, so `pull` first. */
  close(): Promise<void> {
    return this.#session.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #run(
    { graphFunction, inputs }: ValueCall<unknown>,
    options: RemoteFunctionOptions,
    mayReplicate: boolean,
  ): Promise<Tensor[]> {
    const deadline = new Deadline(options, this.#defaultTimeoutMs);
    deadline.check();
    const { device = '' } = options;
    const mirrorOfInput = inputs.map((value) =>
      value.dtype === 'resource'
        ? this.#mirrors.of(value, Variable.ofHandle(value)?.device || device)
        : undefined,
    );
    const mirrors = [...new Set(mirrorOfInput.filter((mirror) => mirror !== undefined))];
    const isReader = onlyReads(graphFunction);
    const usesReplicas = mayReplicate && isReader;
    const handles = mirrorOfInput.map(
      (mirror) => (usesReplicas ? mirror?.replicaOn(device) : mirror?.home)?.handle,
    );
    const call = this.#callSites.of(graphFunction, handles, device);
    const feeds = new Map<GraphTensor, Tensor>(
      inputs.flatMap((value, i) => (handles[i] ? [] : [[call.inputs[i], value]])),
    );

    try {
      await deadline.race(this.#mirrors.push(mirrors));
      if (usesReplicas) await deadline.race(this.#mirrors.replicate(mirrors, device));
    } catch (cause) {
      throw explained(`"${graphFunction.name}" did not start, as its variables could not be sent`, cause);
    }
    try {
      return await this.#session.run(call.outputs, { ...deadline.rest, feeds, targets: [call] });
    } finally {
      if (!isReader) for (const mirror of mirrors) mirror.revision++;
    }
  }
}
