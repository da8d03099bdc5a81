// Runs parts of a graph, and holds its variables and tables between runs.
import type { Graph } from '@tensorweave/graph-core';
import type { ResourceManager } from '@tensorweave/kernels';
import { invalidArgument, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { RuntimeOptions } from './configuration.js';
import { Environment, type RuntimeDefaults } from './environment.js';
import { checkList, checkObject } from './errors.js';
import type { RunOptions } from './execute/run.js';
import type { Request } from './lower/lower.js';
import { missingOpsError } from './lower/missing-ops.js';
import { DEAD } from './program.js';
import {
  type CallableSpec,
  checkFeed,
  type FeedValue,
  findMissingKernels,
  type Lists,
  listsOf,
  nameIn,
  resolveRequest,
  type TargetRef,
  type TensorRef,
  unknownOpOf,
} from './request.js';
import { Runner } from './runner.js';

export interface SessionRunOptions extends RunOptions {
  /** Values for any tensors of the graph. Ops that are needed only upstream of a feed are pruned. */
  readonly feeds?: Readonly<Record<string, FeedValue>> | ReadonlyMap<TensorRef, FeedValue> | undefined;
  /** Ops to run for their effect. */
  readonly targets?: readonly TargetRef[] | undefined;
}

/** Takes a value for each feed of its spec, and gives one for each fetch. */
export type Callable = (values: readonly FeedValue[], options?: RunOptions) => Tensor[];

const MAX_CACHED_CALLABLES = 64;

const sameItems = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, i) => item === b[i]);

export function checkLive(results: Tensor[], { fetches }: Request): Tensor[] {
  const dead = results.indexOf(DEAD);
  if (dead < 0) return results;
  throw invalidArgument(`"${fetches[dead].name}" has no value: it is on a branch that was not taken`);
}

/** A `Session` that is handed its kernels and default back end, and so imports neither. */
export class BareSession {
  private environment: Environment;
  /** Least recently made first. */
  private readonly callables = new Map<string, Callable>();
  /** Most runs ask for what the last one did, and comparing lists is faster than building a key. */
  private latest: (Lists & { readonly callable: Callable }) | undefined;
  /** Callables reach their plans through this, so that `dispose` frees those of one that is still held. */
  private runners: WeakMap<Request, Runner> | undefined = new WeakMap();
  /** How many edits the graph had when `callables` was last emptied. An edit may give a name to another op. */
  private edits = 0;

  readonly graph: Graph;

  /** @internal */
  constructor(graph: Graph, options: RuntimeOptions, defaults: RuntimeDefaults) {
    if (typeof graph?.getTensor !== 'function')
      throw invalidArgument(`a session needs a Graph, got ${String(graph)}`);
    this.environment = new Environment(options, defaults);
    this.graph = graph;
  }

  /** The session's variables and tables, by name. */
  get resources(): ResourceManager {
    return this.environment.resources;
  }

  /**
   * Runs the ops that `fetches` and `targets` need, and no others.
   *
   * @example const [y] = session.run(['y:0'], { feeds: { 'x:0': x }, targets: ['update'] });
   */
  run(fetches: readonly TensorRef[], options: SessionRunOptions = {}): Tensor[] {
    checkObject(options, 'the options');
    const { feeds = {}, targets = [] } = options;
    checkObject(feeds, 'feeds');
    checkList(fetches, 'fetches');
    checkList(targets, 'targets');
    const [fed, values] =
      feeds instanceof Map
        ? [[...feeds.keys()], [...feeds.values()]]
        : [Object.keys(feeds), Object.values(feeds)];
    if (this.edits !== this.graph.edits) {
      this.edits = this.graph.edits;
      this.callables.clear();
      this.latest = undefined;
    }
    const { latest } = this;
    if (
      latest &&
      sameItems(latest.feeds, fed) &&
      sameItems(latest.fetches, fetches) &&
      sameItems(latest.targets, targets)
    ) {
      return latest.callable(values, options);
    }
    const spec = { feeds: fed, fetches: [...fetches], targets: [...targets] };
    this.latest = { ...spec, callable: this.cachedCallable(spec) };
    return this.latest.callable(values, options);
  }

  /** Looks the names up once, for a run that is repeated. It follows an op that is renamed, or replaced by a namesake. */
  makeCallable(spec: CallableSpec): Callable {
    if (listsOf(spec).fetches.some((ref) => unknownOpOf(this.graph, ref))) {
      const missing = findMissingKernels(this.graph, spec, this.environment.kernels);
      if (missing.length > 0) throw missingOpsError(missing);
    }
    let request = this.prepare(spec);
    let { edits } = this.graph;
    return (values, options) => {
      if (edits !== this.graph.edits) {
        request = this.prepare(request);
        edits = this.graph.edits;
      }
      const { feeds } = request;
      const runner = this.runners?.get(request);
      if (!runner) throw new TensorweaveError('FAILED_PRECONDITION', 'the session has been disposed');
      checkList(values, 'the values to feed');
      if (values.length !== feeds.length)
        throw invalidArgument(`expected ${feeds.length} values to feed, got ${values.length}`);
      const inputs = feeds.map((feed, i) => checkFeed(feed, values[i]));
      return this.execute(runner, inputs, request, options);
    };
  }

  /** Frees the session's memory now, without waiting for the garbage collector. It cannot run afterwards. */
  dispose(): void {
    this.runners = undefined;
    this.callables.clear();
    this.latest = undefined;
    this.environment.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal A session on another graph, with the same variables, tables and back end. `heirs` take over ops' state. */
  over(graph: Graph, heirs: Iterable<[op: object, heir: object]> = []): BareSession {
    const session = new BareSession(graph, { backend: 'reference' }, { kernels: this.environment.kernels });
    session.environment = this.environment;
    for (const [op, heir] of heirs) this.environment.passOn(op, heir);
    return session;
  }

  /** @internal A session on a device queues the run instead. */
  protected execute(runner: Runner, inputs: Tensor[], request: Request, options?: RunOptions): Tensor[] {
    return checkLive(runner.run(inputs, options), request);
  }

  private prepare(spec: CallableSpec): Request {
    const request = resolveRequest(this.graph, spec);
    this.runners?.set(request, new Runner(this.graph, this.environment, (lowerer) => lowerer.lower(request)));
    return request;
  }

  private cachedCallable(spec: Lists): Callable {
    const key = JSON.stringify(
      [spec.feeds, spec.fetches, spec.targets].map((refs) => refs.map((ref) => nameIn(this.graph, ref))),
    );
    let callable = this.callables.get(key);
    if (!callable) {
      callable = this.makeCallable(spec);
      if (this.callables.size >= MAX_CACHED_CALLABLES)
        this.callables.delete(this.callables.keys().next().value as string);
      this.callables.set(key, callable);
    }
    return callable;
  }
}
