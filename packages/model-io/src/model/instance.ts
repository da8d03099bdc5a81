import { currentName } from '@tensorweave/graph-core';
import {
  type CallableSpec,
  findMissingKernels,
  type RunOptions,
  type RuntimeOptions,
  type Session,
  type TargetRef,
  type TensorRef,
} from '@tensorweave/runtime';
import {
  baseDType,
  type DType,
  errorAt,
  invalidArgument,
  isTensor,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { activeRecorders, isTracing, type PreparedCall, type TensorLike } from '@tensorweave/unified-api';
import { unimplemented } from '../errors.js';
import type { LoadContext } from '../formats/context.js';
import type { PlannedFunction } from '../objects/function.js';
import type { LiftedCalls } from '../tracing/lifted-calls.js';
import type { Description } from './description.js';
import type { ModelStore } from './file-kernels.js';
import { givenVariables } from './given-variables.js';
import { Initializers } from './initializers.js';
import type { Twin } from './inner-runs.js';
import { currentFeeds } from './setup.js';
import type { FeedList, Invoker } from './signature.js';
import type { Frontend, Toolkit } from './toolkit.js';
import { ModelVariables } from './variables.js';
import { ancestorsOf, nameOf, operationNamed } from './walk.js';

export interface ModelRunOptions extends RunOptions {
  /** Values for any tensors of the graph. The ops upstream of a feed are pruned. */
  readonly feeds?: Readonly<Record<string, TensorLike>> | ReadonlyMap<TensorRef, TensorLike> | undefined;
  /** Ops to run for their effect. */
  readonly targets?: readonly TargetRef[] | undefined;
}

const DEFAULT_SETUP_TIMEOUT_MS = 60_000;

/** Whether a trace or a tape must see the call, which the model's own session would hide from it. */
export const isObserved = (): boolean => isTracing() || activeRecorders().length > 0;

function areTensors(feeds: ModelRunOptions['feeds']): feeds is Record<string, Tensor> | undefined {
  if (feeds instanceof Map) return false;
  for (const name in feeds) if (!isTensor((feeds as Record<string, unknown>)[name])) return false;
  return true;
}

export class Instance {
  readonly session: Session;
  readonly runtimeOptions: RuntimeOptions;
  readonly toolkit: Toolkit;
  readonly store: ModelStore;
  /** The paths of the assets, for the tensors that name them. */
  readonly assetFeeds: ReadonlyMap<string, Tensor>;
  readonly variables: ModelVariables;
  readonly initializers: Initializers;
  /** What plans the functions of `model.object`, by their names. */
  readonly runners = new Map<string, PlannedFunction>();
  /** Made by the first run that names a tensor inside a function. */
  inlined: Twin | undefined;
  #isDisposed = false;
  #lifted: LiftedCalls | undefined;

  constructor(
    readonly description: Description,
    { toolkit, store, options }: Pick<LoadContext, 'toolkit' | 'store' | 'options'>,
    readonly frontend: Frontend,
  ) {
    const { backend, threads, compile, timeoutMs = DEFAULT_SETUP_TIMEOUT_MS } = options;
    const { graph, kernels, imported } = description;
    this.runtimeOptions = { backend, threads, compile, kernels };
    this.session = toolkit.createSession(graph, this.runtimeOptions);
    this.toolkit = toolkit;
    this.store = store;
    this.assetFeeds = imported.assetFeeds ?? new Map();
    const setup = { toolkit, session: this.session, kernels, feeds: this.assetFeeds, timeoutMs };
    this.variables = new ModelVariables(
      setup,
      frontend,
      imported.bindVariables ?? givenVariables(imported.variables),
    );
    this.initializers = new Initializers(setup);
  }

  run(fetches: readonly TensorRef[], options: ModelRunOptions = {}): Tensor[] {
    const { feeds: given, targets = [], timeoutMs } = options;
    if (isObserved()) return this.liftedCalls().run(this.prepareCall(fetches, options));
    const feeds = this.#isDirect() && areTensors(given) ? given : this.#checkedFeeds(fetches, options);
    return this.session.run(fetches, { feeds, targets, timeoutMs });
  }

  prepareCall(fetches: readonly TensorRef[], options: ModelRunOptions = {}): PreparedCall<Tensor[]> {
    return this.liftedCalls().prepare(this.#checkedFeeds(fetches, options), fetches, options.targets ?? []);
  }

  /** Looks the names of a signature up once. They are those of the graph's version `since`. */
  prepare(request: { feeds: string[]; fetches: string[]; targets: string[] }, since = 0): Invoker {
    const now = (names: string[]): string[] =>
      names.map((name) => currentName(this.session.graph, name, since));
    const { feeds, fetches, targets } = request;
    const callable = this.session.makeCallable({
      feeds: now(feeds),
      fetches: now(fetches),
      targets: now(targets),
    });
    const named = (values: FeedList): Map<string, Tensor> =>
      new Map(now(feeds).flatMap((name, i) => (values[i] ? [[name, values[i]]] : [])));
    return {
      run: (values, options) =>
        this.#isDirect() && !values.includes(undefined)
          ? callable(values as Tensor[], options)
          : this.run(now(fetches), { ...options, feeds: named(values), targets: now(targets) }),
      prepareCall: (values) =>
        this.prepareCall(now(fetches), { feeds: named(values), targets: now(targets) }),
    };
  }

  /** The ops without a kernel that a run needs, itself or to have its tables filled. */
  missingOps(request: CallableSpec): string[] {
    const own = findMissingKernels(this.session.graph, request, this.description.kernels);
    return [...new Set([...own, ...this.#missingInitializers(request)])].sort();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.inlined = undefined;
    this.session.dispose();
    this.variables.release();
    this.store.assets.clear();
    this.runners.clear();
    this.#lifted = undefined;
  }

  checkAlive(): void {
    if (this.#isDisposed) throw new TensorweaveError('FAILED_PRECONDITION', 'the model has been disposed');
  }

  checkNotSlim(): void {
    if (this.frontend.createLiftedCalls) return;
    throw unimplemented(
      "a model from 'tensorweave/slim' only runs; load it from 'tensorweave' to trace, differentiate, save or place it",
    );
  }

  liftedCalls(): LiftedCalls {
    this.checkNotSlim();
    this.#lifted ??= this.frontend.createLiftedCalls?.(this);
    return this.#lifted as LiftedCalls;
  }

  /** Whether a call can go to the session as it is. */
  #isDirect(): boolean {
    return this.assetFeeds.size === 0 && this.#isSetUp() && !isObserved();
  }

  #checkedFeeds(
    fetches: readonly TensorRef[],
    { feeds: given, targets = [] }: ModelRunOptions,
  ): Map<string, Tensor> {
    if (!Array.isArray(fetches) || !Array.isArray(targets))
      throw invalidArgument('fetches and targets must be arrays of names');
    this.checkAlive();
    const feeds = this.#allFeeds(given);
    this.checkReady({ feeds: [...feeds.keys()], fetches, targets });
    return feeds;
  }

  /** By the tensors' full names, with the assets' paths unless the caller feeds others. */
  #allFeeds(given: ModelRunOptions['feeds'] = {}): Map<string, Tensor> {
    const feeds = currentFeeds(this.session.graph, this.assetFeeds);
    for (const [ref, value] of given instanceof Map ? given : Object.entries(given)) {
      const { name, dtype } = this.session.graph.getTensor(nameOf(ref));
      try {
        feeds.set(
          name,
          this.frontend.toTensor(value, dtype === 'unknown' ? undefined : (baseDType(dtype) as DType)),
        );
      } catch (cause) {
        throw errorAt(`feed "${name}"`, cause);
      }
    }
    return feeds;
  }

  checkReady(request: CallableSpec): void {
    if (this.initializers.waiting.length > 0) this.initializers.resume();
    if (this.#missingInitializers(request).length === 0) return;
    throw unimplemented(
      `there is no kernel for ${this.missingOps(request).join(', ')}, which this call or the setting up of its ` +
        'resources needs. You can add your own with standardKernels.register(); do so before loading the model.',
    );
  }

  #missingInitializers({ fetches = [], targets = [] }: CallableSpec): string[] {
    if (this.#isSetUp()) return [];
    const needed = ancestorsOf(
      [...fetches, ...targets].map((ref) => operationNamed(this.session.graph, nameOf(ref))),
    );
    const unrestored = [...this.variables.unrestored].flatMap(([op, missing]) =>
      needed.has(op) ? missing : [],
    );
    return [...this.initializers.missingFor(needed), ...unrestored];
  }

  /** False if some variable or table lacks its content for want of a kernel. */
  #isSetUp(): boolean {
    return this.initializers.waiting.length === 0 && this.variables.unrestored.size === 0;
  }
}
