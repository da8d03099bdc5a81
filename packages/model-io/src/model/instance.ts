// A model's graph together with its state: the session, the assets and the variables.
import type { Operation } from '@tensorweave/graph-core';
import {
  type CallableSpec,
  findMissingOps,
  Session,
  type SessionRunOptions,
  type TensorRef,
} from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import { unimplemented } from '../errors.js';
import type { ModelStore } from './file-kernels.js';
import { Initializers, operationNamed } from './initializers.js';
import type { LoadOptions } from './load.js';
import type { MetaGraph } from './meta-graph.js';
import type { Invoke } from './signature.js';
import { ModelVariables } from './variables.js';

const DEFAULT_SETUP_TIMEOUT_MS = 60_000;

export class Instance {
  readonly session: Session;
  readonly variables: ModelVariables;
  readonly initializers: Initializers;
  /** The time limit of the model's own ops that restore, initialize and save it. */
  readonly setupTimeoutMs: number;

  constructor(
    readonly metaGraph: MetaGraph,
    readonly store: ModelStore,
    /** The paths of the assets, for the tensors that name them. */
    readonly assetFeeds: ReadonlyMap<string, Tensor>,
    { backend, threads, timeoutMs = DEFAULT_SETUP_TIMEOUT_MS }: LoadOptions,
  ) {
    const { kernels } = metaGraph;
    this.session = new Session(metaGraph.graph, { backend, threads, kernels });
    this.variables = new ModelVariables(metaGraph.def, this.session);
    this.initializers = new Initializers(this.session, kernels, assetFeeds, timeoutMs);
    this.setupTimeoutMs = timeoutMs;
  }

  run(fetches: readonly TensorRef[], options: SessionRunOptions = {}): Tensor[] {
    if (this.initializers.waiting.length === 0 && this.assetFeeds.size === 0)
      return this.session.run(fetches, options);
    const { graph } = this.session;
    const feeds = new Map<TensorRef, Tensor>(this.assetFeeds);
    for (const [ref, value] of options.feeds instanceof Map
      ? options.feeds
      : Object.entries(options.feeds ?? {})) {
      feeds.set(graph.getTensor(typeof ref === 'string' ? ref : ref.name).name, value);
    }
    this.checkReady({ feeds: [...feeds.keys()], fetches, targets: options.targets });
    return this.session.run(fetches, { ...options, feeds });
  }

  prepare(request: { feeds: string[]; fetches: string[]; targets: string[] }): Invoke {
    const { feeds, fetches, targets } = request;
    const callable = this.assetFeeds.size === 0 ? this.session.makeCallable(request) : undefined;
    return (values, options) => {
      if (callable && this.initializers.waiting.length === 0 && !values.includes(undefined)) {
        return callable(values as Tensor[], options);
      }
      const given = feeds.flatMap((name, i) => (values[i] ? [[name, values[i]] as const] : []));
      return this.run(fetches, { ...options, feeds: new Map(given), targets });
    };
  }

  /** The ops without a kernel that a run needs, itself or to have its tables filled. */
  missingOps(request: CallableSpec): string[] {
    const own = findMissingOps(this.session.graph, request, this.metaGraph.kernels);
    return [...new Set([...own, ...this.initializers.missingFor(this.#resultsOf(request))])].sort();
  }

  checkReady(request: CallableSpec): void {
    if (this.initializers.waiting.length > 0) this.initializers.resume();
    if (
      this.initializers.waiting.length === 0 ||
      this.initializers.missingFor(this.#resultsOf(request)).length === 0
    )
      return;
    throw unimplemented(
      `there is no kernel for ${this.missingOps(request).join(', ')}, which this call or the initializer of its ` +
        'resources needs. You can add your own with standardKernels.register().',
    );
  }

  #resultsOf({ fetches = [], targets = [] }: CallableSpec): Operation[] {
    return [...fetches, ...targets].map((ref) =>
      operationNamed(this.session.graph, typeof ref === 'string' ? ref : ref.name),
    );
  }
}
