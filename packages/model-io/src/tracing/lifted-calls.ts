// A model's runs as calls of graph functions, which is how traces, tapes and clusters take them.
import type { Operation } from '@tensorweave/graph-core';
import type { TargetRef, TensorRef } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import { callFunction, type PreparedCall } from '@tensorweave/unified-api';
import type { Instance } from '../model/instance.js';
import { nameOf, operationNamed } from '../model/walk.js';
import { type GraphRequest, type Lifted, Lifter } from './lift.js';

export class LiftedCalls {
  #lifter: Lifter | undefined;
  readonly #lifted = new Map<string, Lifted>();
  readonly #tables = new Map<Operation, Tensor>();

  constructor(private readonly instance: Instance) {}

  /** The part of the graph that a run needs, as a function of the feeds and the model's state. */
  prepare(
    feeds: ReadonlyMap<string, Tensor>,
    fetches: readonly TensorRef[],
    targets: readonly TargetRef[],
  ): PreparedCall<Tensor[]> {
    const { graph } = this.instance.session;
    const { fn, resources } = this.#lift({
      feeds: [...feeds.keys()].map((name) => graph.getTensor(name)),
      fetches: fetches.map((ref) => graph.getTensor(nameOf(ref))),
      targets: targets.map((ref) => operationNamed(graph, nameOf(ref))),
    });
    const inputs = [...feeds.values(), ...resources.map((op) => this.#handleOf(op))];
    return { graphFunction: fn, inputs, pack: (outputs) => [...outputs] };
  }

  /** In the current context. */
  run({ graphFunction, inputs }: PreparedCall<Tensor[]>): Tensor[] {
    return callFunction(graphFunction, inputs);
  }

  /** For the graph as it is now. */
  get lifter(): Lifter {
    const { description, variables, store } = this.instance;
    if (this.#lifter?.version === description.graph.version) return this.#lifter;
    this.#lifted.clear();
    this.#lifter = new Lifter(description, (id) => variables.binding.opOf?.(id), store.assets);
    return this.#lifter;
  }

  #lift(request: GraphRequest): Lifted {
    const { lifter } = this;
    const key = JSON.stringify(
      [request.feeds, request.fetches, request.targets].map((refs) => refs.map(nameOf)),
    );
    const lifted = this.#lifted.get(key) ?? lifter.lift(request);
    this.#lifted.set(key, lifted);
    return lifted;
  }

  #handleOf(op: Operation): Tensor {
    const { session, variables } = this.instance;
    const resource = variables.resources.get(op);
    if (resource) return variables.variableOf(resource).handle;
    const table = this.#tables.get(op) ?? session.run(op.outputs)[0];
    this.#tables.set(op, table);
    return table;
  }
}
