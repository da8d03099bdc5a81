// A session whose graph runs on TensorFlow's own distributed runtime.
import type { Graph, Operation } from '@tensorweave/graph-core';
import { type CreateSessionResponse, type Int64, int64ToNumber } from '@tensorweave/protos';
import type { SessionRunOptions, TensorRef } from '@tensorweave/runtime';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { type CallOptions, checkTimeout, Deadline } from '@tensorweave/unified-api';
import type { ChannelOptions } from './channel.js';
import {
  adviceOnConnecting,
  adviceOnSentStep,
  adviceOnSession,
  closedError,
  explained,
  statusError,
} from './errors.js';
import { Master } from './master.js';
import { SentGraph } from './sent-graph.js';
import { Step } from './step.js';

/** `timeoutMs`, 20 seconds by default, and `signal` are for connecting alone. */
export interface ConnectOptions extends ChannelOptions, CallOptions {
  /** The time limit of later calls that give none. Default: 10 minutes. */
  readonly defaultTimeoutMs?: number | undefined;
  /** Moves an op to another device if its own is absent or has no kernel for it, which is otherwise an error. */
  readonly allowSoftPlacement?: boolean | undefined;
  /** Gives the session variables of its own, freed by `close`. By default all sessions share them by name. */
  readonly isolate?: boolean | undefined;
}

export interface RemoteRunOptions extends Omit<SessionRunOptions, 'timeoutMs'>, CallOptions {}

export interface Device {
  /** Such as `/job:worker/replica:0/task:1/device:CPU:0`. */
  readonly name: string;
  /** Such as `CPU` or `GPU`. */
  readonly type: string;
  /** In bytes. */
  readonly memoryLimit: number;
  readonly description: string;
}

export const DEFAULT_TIMEOUT_MS = 600_000;
const CONNECT_TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 5000;

/** The graph may grow between runs. Variables stay on the cluster, and runs may overlap. */
export class RemoteSession {
  readonly #master: Master;
  readonly #sent: SentGraph;
  readonly #sessionHandle: string;
  readonly #defaultTimeoutMs: number;
  #graphVersion: Int64;
  /** Settles after the latest extension. Each must name the version that the one before it made. */
  #extensions: Promise<unknown> = Promise.resolve();
  #closing: Promise<void> | undefined;

  private constructor(
    readonly target: string,
    readonly graph: Graph,
    { master, sent, defaultTimeoutMs }: { master: Master; sent: SentGraph; defaultTimeoutMs: number },
    created: CreateSessionResponse,
  ) {
    this.#master = master;
    this.#sent = sent;
    this.#defaultTimeoutMs = defaultTimeoutMs;
    this.#sessionHandle = created.sessionHandle;
    this.#graphVersion = created.graphVersion;
  }

  /**
   * Sends the graph to any one task, which then drives the whole cluster.
   *
   * @example const session = await RemoteSession.connect('grpc://10.0.0.5:2222', graph);
   */
  static async connect(target: string, graph: Graph, options: ConnectOptions = {}): Promise<RemoteSession> {
    if (typeof graph?.getTensor !== 'function')
      throw invalidArgument(`a session needs a Graph, got ${String(graph)}`);
    const deadline = new Deadline(options, CONNECT_TIMEOUT_MS);
    const defaultTimeoutMs = checkTimeout(options.defaultTimeoutMs ?? DEFAULT_TIMEOUT_MS, 'defaultTimeoutMs');
    const sent = new SentGraph(graph);
    const { graphDef, commit } = sent.extensionFor(graph.operations);
    const config = {
      allowSoftPlacement: options.allowSoftPlacement,
      isolateSessionState: options.isolate,
      // A function's ops can be on other tasks than its call only once it is inlined.
      graphOptions: { optimizerOptions: { doFunctionInlining: true } },
    };
    const master = new Master(target, options);
    try {
      const created = await master.call('CreateSession', { graphDef, config }, deadline);
      commit();
      return new RemoteSession(target, graph, { master, sent, defaultTimeoutMs }, created);
    } catch (cause) {
      master.close();
      throw explained(`cannot create a session on ${target}`, cause, adviceOnConnecting);
    }
  }

  /**
   * Runs the ops that `fetches` and `targets` need, and no others. The step is sent once, and never again.
   *
   * @example const [y] = await session.run(['y:0'], { feeds: { 'x:0': x }, timeoutMs: 5000 });
   */
  async run(fetches: readonly TensorRef[], options: RemoteRunOptions = {}): Promise<Tensor[]> {
    const deadline = this.#begin(options);
    const step = new Step(this.graph, fetches, options);
    if (step.isEmpty) return step.results([]);
    let isSent = false;
    try {
      if (!this.#sent.covers(step.operations)) await deadline.race(this.#extend(step.operations));
      if (this.#closing) throw closedError();
      const request = {
        ...step.toRequest(),
        sessionHandle: this.#sessionHandle,
        // The cluster then ends the step even if it never hears from us again.
        options: { timeoutInMs: deadline.remainingMs },
      };
      const response = await this.#master.call('RunStep', request, deadline, () => {
        isSent = true;
      });
      if (!response.statusCode) return step.results(response.tensor);
      // A step that the cluster ended at the deadline fails alike whichever of us noticed first.
      deadline.check();
      throw statusError(response.statusCode, response.statusErrorMessage);
    } catch (cause) {
      throw explained(this.target, cause, isSent ? adviceOnSentStep : adviceOnSession);
    }
  }

  /** The devices of every task, by name. */
  async listDevices(options: CallOptions = {}): Promise<Device[]> {
    const { localDevice, remoteDevice } = await this.#master
      .call('ListDevices', { sessionHandle: this.#sessionHandle }, this.#begin(options))
      .catch((cause) => Promise.reject(explained(this.target, cause, adviceOnSession)));
    const byName = new Map(localDevice.concat(remoteDevice).map((device) => [device.name, device]));
    return [...byName.values()]
      .map(({ name, deviceType, memoryLimit, physicalDeviceDesc }) => ({
        name,
        type: deviceType,
        memoryLimit: int64ToNumber(memoryLimit),
        description: physicalDeviceDesc,
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  }

  /** Cancels the calls in flight and frees the session. It resolves within 5 seconds even if the cluster is gone. */
  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #begin(options: CallOptions): Deadline {
    if (this.#closing) throw closedError();
    const deadline = new Deadline(options, this.#defaultTimeoutMs);
    deadline.check();
    return deadline;
  }

  /** It goes on if its caller gives up, since a cancelled extension would leave the graph's version in doubt. */
  #extend(ops: readonly Operation[]): Promise<void> {
    const extended = this.#extensions.then(async () => {
      if (this.#sent.covers(ops)) return;
      const { graphDef, commit } = this.#sent.extensionFor(ops);
      if (graphDef.node?.length === 0) return;
      const request = {
        sessionHandle: this.#sessionHandle,
        graphDef,
        currentGraphVersion: this.#graphVersion,
      };
      const deadline = this.#begin({ timeoutMs: Math.max(this.#defaultTimeoutMs, DEFAULT_TIMEOUT_MS) });
      this.#graphVersion = (await this.#master.call('ExtendSession', request, deadline)).newGraphVersion;
      commit();
    });
    this.#extensions = extended.catch(() => undefined);
    return extended;
  }

  async #close(): Promise<void> {
    this.#master.cancelAll();
    const request = { sessionHandle: this.#sessionHandle };
    // An error here would hide the one that made the caller close.
    await this.#master
      .call('CloseSession', request, new Deadline({}, CLOSE_TIMEOUT_MS))
      .catch(() => undefined);
    this.#master.close();
  }
}
