// What a worker holds, by the ids that its pool gave, and the requests that it answers.
import { type Graph, importGraphDef, type Operation } from '@tensorweave/graph-core';
import { handleTo, LookupTable, type LookupTableOptions, VariableResource } from '@tensorweave/kernels';
import {
  type LoadOptions,
  loadModel,
  type Model,
  type ModelDescription,
  type Progress,
} from '@tensorweave/model-io';
import { type Configuration, FunctionRunner, foldWithKernels, Session } from '@tensorweave/runtime';
import { type DType, type Tensor, type TensorShape, TensorweaveError } from '@tensorweave/tensor';
import { type State, stateOf } from '@tensorweave/unified-api';
import { type PortableSource, sourceFrom } from '../source.js';
import { heirsOf, runChangesState, summaryOf } from './inspect.js';

export interface RequestContext {
  /** For the ids of the variables and tables that the request changes. */
  readonly changed: number[];
  readonly signal: AbortSignal | undefined;
  onProgress(progress: Progress): void;
}

export interface LoadArgs {
  readonly id: number;
  readonly source: PortableSource;
  readonly options: LoadOptions;
}

export interface ModelSummary
  extends Pick<ModelDescription, 'format' | 'tags' | 'tensorflowVersion' | 'signatureSpecs'> {
  /** The signatures that change state. */
  readonly writers: readonly string[];
  readonly weightBytes: number;
  /** Differs if the model's files were replaced between two loads. */
  readonly fingerprint: number;
}

export interface GraphArgs {
  readonly id: number;
  readonly graphDef: Uint8Array;
  /** An op has the same serial in every version of its graph. Its name may change, or pass to another. */
  readonly serials: readonly (readonly [serial: number, name: string])[];
}

export interface RunNames {
  readonly id: number;
  readonly feeds: readonly string[];
  readonly fetches: readonly string[];
  readonly targets: readonly string[];
}

export type PortableState = {
  readonly id: number;
  readonly name: string;
  readonly content: readonly Tensor[] | undefined;
} & ({ readonly variable: { dtype: DType; shape: TensorShape } } | { readonly table: LookupTableOptions });

export class Store {
  readonly #models = new Map<number, Model>();
  readonly #sessions = new Map<number, Session>();
  readonly #opsBySerial = new WeakMap<Session, Map<number, Operation>>();
  readonly #functions = new Map<number, FunctionRunner>();
  readonly #states = new Map<number, { readonly state: State; readonly handle: Tensor }>();

  constructor(private readonly options: LoadOptions) {}

  configure(options: Configuration): void {
    Object.assign(this.options, options);
  }

  drop(id: number): void {
    (this.#models.get(id) ?? this.#sessions.get(id))?.dispose();
    for (const held of [this.#models, this.#sessions, this.#functions, this.#states]) held.delete(id);
  }

  async loadModel(
    { id, source, options }: LoadArgs,
    { signal, onProgress }: RequestContext,
  ): Promise<ModelSummary> {
    const model = await loadModel(sourceFrom(source), {
      ...this.options,
      ...options,
      signal,
      onProgress,
    });
    const summary = summaryOf(model);
    this.#models.set(id, model);
    return summary;
  }

  callSignature({
    id,
    name,
    inputs,
  }: {
    id: number;
    name: string;
    inputs: unknown;
  }): Record<string, unknown> {
    return found(this.#models.get(id)).signatures[name](inputs as never);
  }

  /** A session that has an earlier version of the graph keeps its state. */
  setGraph({ id, graphDef, serials }: GraphArgs): void {
    const graph = this.#import(graphDef);
    const earlier = this.#sessions.get(id);
    const ops = new Map(serials.map(([serial, name]) => [serial, graph.getOperation(name)]));
    const session =
      earlier?.over(graph, heirsOf(found(this.#opsBySerial.get(earlier)), ops)) ??
      new Session(graph, this.options);
    this.#sessions.set(id, session);
    this.#opsBySerial.set(session, ops);
  }

  changesState(names: RunNames): boolean {
    return runChangesState(found(this.#models.get(names.id) ?? this.#sessions.get(names.id)), names);
  }

  run({ id, feeds, fetches, targets, values }: RunNames & { values: readonly unknown[] }): Tensor[] {
    const fed = Object.fromEntries(feeds.map((name, i) => [name, values[i] as Tensor]));
    return found(this.#models.get(id) ?? this.#sessions.get(id)).run(fetches, { feeds: fed, targets });
  }

  setFunction({ id, name, graphDef }: { id: number; name: string; graphDef: Uint8Array }): void {
    this.#functions.set(
      id,
      new FunctionRunner(found(this.#import(graphDef).getFunction(name)), this.options),
    );
  }

  /** A number among the inputs is the id of a variable or table. */
  callFunction(
    { id, inputs }: { id: number; inputs: readonly (Tensor | number)[] },
    { changed }: RequestContext,
  ): Tensor[] {
    const held = (id: number) => found(this.#states.get(id));
    const ids = inputs.filter((input) => typeof input === 'number');
    const tokens = ids.map((id) => held(id).state.token());
    try {
      return found(this.#functions.get(id)).run(
        inputs.map((input) => (typeof input === 'number' ? held(input).handle : input)),
      );
    } finally {
      for (const [i, id] of ids.entries()) if (held(id).state.token() !== tokens[i]) changed.push(id);
    }
  }

  /** A variable stays the same object, so that the plans that use it stay valid. */
  setStates(states: readonly PortableState[]): void {
    for (const portable of states) {
      const { id, name, content } = portable;
      if (!this.#states.has(id)) {
        const resource =
          'table' in portable
            ? new LookupTable(name, portable.table)
            : new VariableResource(name, portable.variable.dtype, portable.variable.shape);
        this.#states.set(id, { state: stateOf(resource), handle: handleTo(resource) });
      }
      if (content) found(this.#states.get(id)).state.set(content);
    }
  }

  getStates(ids: readonly number[]): Tensor[][] {
    return ids.map((id) => found(this.#states.get(id)).state.get());
  }

  #import(graphDef: Uint8Array): Graph {
    const { ops, shapes, evaluator } = this.options;
    return foldWithKernels(importGraphDef(graphDef, { ops, shapes, evaluator }));
  }
}

function found<Held>(held: Held | undefined): Held {
  if (held) return held;
  throw new TensorweaveError('INTERNAL', 'the worker lacks something that its pool has sent');
}
