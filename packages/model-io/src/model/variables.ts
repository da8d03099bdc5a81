// A model's variables: a resource for each variable op, and the `Variable`s that stand for them.
import type { Operation } from '@tensorweave/graph-core';
import { VariableResource } from '@tensorweave/kernels';
import type { Session } from '@tensorweave/runtime';
import { type DType, invalidArgument, type TensorShape } from '@tensorweave/tensor';
import type { Variable } from '@tensorweave/unified-api';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import type { Setup } from './setup.js';
import type { Frontend } from './toolkit.js';
import { isVariableOp } from './walk.js';

export type Resources = ReadonlyMap<Operation, VariableResource>;

/** The ops of the resources that were left as they were, each with the ops that restoring it lacked. */
export type Unrestored = ReadonlyMap<Operation, readonly string[]>;

export interface NamedResource {
  readonly resource: VariableResource;
  readonly name: string;
  readonly trainable: boolean;
}

/** What a format knows of its variables. */
export interface VariableBinding {
  /** Gives the variables their values. It is called once. */
  restore(): Unrestored;
  /** The model's own variables, in order. */
  list(): NamedResource[];
  /** What a checkpoint must hold for the graph's own saver to restore the present state. */
  save?(): BundleItem[];
  /** The variable at a path through the model's objects. */
  findByPath?(path: string): VariableResource | undefined;
  /** The op of the variable or table that has this id in the object graph. */
  opOf?(id: number): Operation | undefined;
  /** Lets go of the resources that it holds other than by their ops. */
  release?(): void;
}

export type BindVariables = (resources: Resources, setup: Setup) => VariableBinding;

function resourceOf(op: Operation, session: Session): VariableResource {
  const { container, shared_name, dtype, shape } = op.attrs;
  const name = (shared_name as string) || op.name;
  const create = (): object => new VariableResource(name, dtype as DType, shape as TensorShape);
  const resource = session.resources.getOrCreate(container as string, name, create);
  if (resource instanceof VariableResource) return resource;
  throw invalidArgument(`${op} shares the name "${name}" with a resource that is not a variable`);
}

export class ModelVariables {
  readonly resources = new Map<Operation, VariableResource>();
  unrestored: Unrestored = new Map();
  readonly binding: VariableBinding;
  readonly #frontend: Frontend;
  readonly #wrappers = new Map<VariableResource, Variable>();
  #listed: readonly Variable[] | undefined;

  constructor(setup: Setup, frontend: Frontend, bind: BindVariables) {
    const { session } = setup;
    for (const op of session.graph.operations)
      if (isVariableOp(op)) this.resources.set(op, resourceOf(op, session));
    this.#frontend = frontend;
    this.binding = bind(this.resources, setup);
  }

  restore(): void {
    this.unrestored = this.binding.restore();
  }

  save(): BundleItem[] {
    return this.binding.save?.() ?? [];
  }

  /** The model's own variables, in the order of their creation. Those that only serve its saver are left out. */
  list(): readonly Variable[] {
    if (this.#listed) return this.#listed;
    const names = new Set<string>();
    for (const { resource, name: wanted, trainable } of this.binding.list()) {
      if (this.#wrappers.has(resource) || !resource.value) continue;
      let name = wanted;
      for (let suffix = 1; names.has(name); suffix++) name = `${wanted}_${suffix}`;
      names.add(name);
      // Old graphs declare no shape in a way that reads as a scalar's.
      const shape = resource.shape.isCompatibleWith(resource.value.dims) ? resource.shape : null;
      this.#wrappers.set(resource, this.#frontend.createVariable(resource, { name, trainable, shape }));
    }
    this.#listed = Object.freeze([...this.#wrappers.values()]);
    return this.#listed;
  }

  /** The one `Variable` that stands for a resource, whether or not it is listed. */
  variableOf(resource: VariableResource): Variable {
    this.list();
    const variable =
      this.#wrappers.get(resource) ?? this.#frontend.createVariable(resource, { trainable: false });
    this.#wrappers.set(resource, variable);
    return variable;
  }

  /** By its name, or else by its path. */
  find(name: string): Variable | undefined {
    const named = this.list().find((variable) => variable.name === name);
    const resource = named ? undefined : this.binding.findByPath?.(String(name));
    return resource ? this.variableOf(resource) : named;
  }

  /** Lets go of the variables. Those that the user or a traced function holds keep their values. */
  release(): void {
    this.resources.clear();
    this.binding.release?.();
    this.#wrappers.clear();
    this.#listed = [];
  }
}
