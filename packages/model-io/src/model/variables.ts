// Finds a graph's variables, restores them, and works out their names.
import type { Graph, Operation } from '@tensorweave/graph-core';
import { handleTo, VariableResource } from '@tensorweave/kernels';
import {
  int64ToNumber,
  type MetaGraphDef,
  type SavedVariable,
  TrackableObjectGraph,
  VariableDef,
} from '@tensorweave/protos';
import type { Session } from '@tensorweave/runtime';
import {
  type DType,
  invalidArgument,
  isFloating,
  type Tensor,
  type TensorShape,
  tensor,
} from '@tensorweave/tensor';
import { Variable } from '@tensorweave/unified-api';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { cutSlice } from '../checkpoint/slices.js';
import { decode } from '../formats/messages.js';
import { OBJECT_GRAPH_KEY, VARIABLE_VALUE, VARIABLES_PREFIX } from '../names.js';
import type { ModelStore } from './file-kernels.js';
import { restoreInPart, type Unrestored } from './partial-restore.js';
import { lacksKernels, runOnce, type Setup } from './setup.js';
import { isVariableOp, operationNamed } from './walk.js';

interface NamedResource {
  readonly resource: VariableResource;
  readonly name: string;
  readonly trainable: boolean;
  /** In the object graph, if there is one. */
  readonly id?: number;
}

function resourceOf(op: Operation, session: Session): VariableResource {
  const { container, shared_name, dtype, shape } = op.attrs;
  const name = (shared_name as string) || op.name;
  const create = (): object => new VariableResource(name, dtype as DType, shape as TensorShape);
  const resource = session.resources.getOrCreate(container as string, name, create);
  if (resource instanceof VariableResource) return resource;
  throw invalidArgument(`${op} shares the name "${name}" with a resource that is not a variable`);
}

function variableDefs({ collectionDef }: MetaGraphDef, collection: string): Map<string, VariableDef> {
  const defs = collectionDef[collection]?.bytesList?.value.map((bytes) =>
    decode(VariableDef, bytes, `collection "${collection}"`),
  );
  return new Map(defs?.map((def) => [def.variableName.replace(/:0$/, ''), def]));
}

/**
 * Keras 3 exports each weight as two variables: the one that its functions use, and a copy that is initialized from
 * it and only saved. Gives the original of each such copy.
 */
function originalsOfCopies(graph: Graph): Map<Operation, Operation> {
  const originals = new Map<Operation, Operation>();
  for (const { type, inputs } of graph.operations) {
    if (type !== 'AssignVariableOp' || !/\/Initializer\/ReadVariableOp$/.test(inputs[1].op.name)) continue;
    const [copy, original] = [inputs[0].op, inputs[1].op.inputs[0]?.op];
    if (original && isVariableOp(copy) && isVariableOp(original)) originals.set(copy, original);
  }
  return originals;
}

export class ModelVariables {
  readonly resources = new Map<Operation, VariableResource>();
  unrestored: Unrestored = new Map();
  /** Where in the checkpoint each variable was. */
  readonly #keys = new Map<VariableResource, string>();
  readonly #originals: ReadonlyMap<Operation, Operation>;
  readonly #wrappers = new Map<VariableResource, Variable>();
  #objectGraph: Tensor | undefined;
  #listed: readonly Variable[] | undefined;

  constructor(
    private readonly def: MetaGraphDef,
    private readonly setup: Setup,
    private readonly store: ModelStore,
  ) {
    const { session } = setup;
    for (const op of session.graph.operations)
      if (isVariableOp(op)) this.resources.set(op, resourceOf(op, session));
    this.#originals = def.objectGraphDef ? originalsOfCopies(session.graph) : new Map();
  }

  /** Whether the graph has the ops of a saver, which a pruned graph may name and lack. */
  get hasSaver(): boolean {
    const name = this.def.saverDef?.restoreOpName;
    return (
      name !== undefined && this.setup.session.graph.findOperation(name.replace(/:0$/, '')) !== undefined
    );
  }

  /** The model's own saver knows about slices and tables. With none, variables are stored under their names. */
  restore(checkpoint: ReadonlyMap<string, Tensor>): void {
    const { store } = this;
    store.checkpoint = checkpoint;
    try {
      if (this.hasSaver) this.#restoreBySaver();
      else this.#restoreByName(checkpoint);
    } finally {
      store.checkpoint = undefined;
    }
    const keyOfValue = new Map([...checkpoint].map(([key, value]) => [value as Tensor | undefined, key]));
    for (const resource of this.resources.values()) {
      const key = keyOfValue.get(resource.value);
      if (key !== undefined) this.#keys.set(resource, key);
    }
    this.#objectGraph = checkpoint.get(OBJECT_GRAPH_KEY);
    for (const [copy, original] of this.#pairs()) original.value ??= copy.value;
  }

  /** What a checkpoint must hold for `restore`, or TensorFlow, to bring back the present state. */
  save(): BundleItem[] {
    const { store } = this;
    for (const [copy, original] of this.#pairs()) copy.value = original.value ?? copy.value;
    if (!this.hasSaver) {
      return this.#byName().flatMap(({ resource, name, partOf }) =>
        resource.value ? { name, value: resource.value, partOf } : [],
      );
    }
    store.saved = [];
    try {
      runOnce({ ...this.setup, feeds: this.#saverFeeds }, [this.def.saverDef?.saveTensorName as string]);
      return store.saved;
    } finally {
      store.saved = undefined;
    }
  }

  /** The model's own variables, in the order of their creation. Those that only serve its saver are left out. */
  list(): readonly Variable[] {
    if (this.#listed) return this.#listed;
    const names = new Set<string>();
    for (const { resource, name: wanted, trainable } of this.def.objectGraphDef
      ? this.#fromObjectGraph()
      : this.#fromCollections()) {
      if (this.#wrappers.has(resource) || !resource.value) continue;
      let name = wanted;
      for (let suffix = 1; names.has(name); suffix++) name = `${wanted}_${suffix}`;
      names.add(name);
      // Old graphs declare no shape in a way that reads as a scalar's.
      const shape = resource.shape.isCompatibleWith(resource.value.dims) ? resource.shape : null;
      this.#wrappers.set(resource, Variable.fromHandle(handleTo(resource), { name, trainable, shape }));
    }
    this.#listed = Object.freeze([...this.#wrappers.values()]);
    return this.#listed;
  }

  /** The one `Variable` that stands for a resource, whether or not it is listed. */
  variableOf(resource: VariableResource): Variable {
    this.list();
    const variable =
      this.#wrappers.get(resource) ?? Variable.fromHandle(handleTo(resource), { trainable: false });
    this.#wrappers.set(resource, variable);
    return variable;
  }

  /** The op of the variable that has this id in the object graph. */
  opOfObject(id: number): Operation | undefined {
    const wanted = this.#fromObjectGraph().find((variable) => variable.id === id)?.resource;
    return [...this.resources].find(([, resource]) => resource === wanted)?.[0];
  }

  /** Lets go of the variables. Those that the user or a traced function holds keep their values. */
  release(): void {
    for (const held of [this.resources, this.#keys, this.#wrappers]) held.clear();
    this.#listed = [];
  }

  *#pairs(): Generator<[copy: VariableResource, original: VariableResource]> {
    for (const pair of this.#originals)
      yield pair.map((op) => this.resources.get(op)) as [VariableResource, VariableResource];
  }

  get #saverFeeds(): Map<string, Tensor> {
    return new Map(this.setup.feeds).set(
      this.def.saverDef?.filenameTensorName as string,
      tensor(VARIABLES_PREFIX),
    );
  }

  #restoreBySaver(): void {
    const run = { ...this.setup, feeds: this.#saverFeeds };
    const target = operationNamed(run.session.graph, this.def.saverDef?.restoreOpName as string);
    try {
      runOnce(run, [target]);
    } catch (error) {
      if (!lacksKernels(error, run, [target])) throw error;
      this.unrestored = restoreInPart(run, target);
    }
  }

  /** Where TensorFlow's default saver keeps each variable. */
  #byName(): (Pick<BundleItem, 'name' | 'partOf'> & { resource: VariableResource })[] {
    const defs = variableDefs(this.def, 'variables');
    return [...this.resources].map(([{ name }, resource]) => {
      const part = defs.get(name)?.saveSliceInfoDef;
      if (!part) return { resource, name };
      const [dims, starts, lengths] = [part.fullShape, part.varOffset, part.varShape].map((list) =>
        list.map(int64ToNumber),
      );
      return {
        resource,
        name: part.fullName,
        partOf: { dims, slice: starts.map((start, axis) => ({ start, length: lengths[axis] })) },
      };
    });
  }

  #restoreByName(checkpoint: ReadonlyMap<string, Tensor>): void {
    for (const { resource, name, partOf } of this.#byName()) {
      const stored = checkpoint.get(name);
      if (stored && stored.dtype !== resource.dtype) {
        throw invalidArgument(
          `variable "${name}" is ${resource.dtype}, and the checkpoint has ${stored.dtype}`,
        );
      }
      if (stored) resource.value = partOf ? cutSlice(stored, partOf.slice) : stored;
    }
  }

  #fromCollections(): NamedResource[] {
    const trainable = variableDefs(this.def, 'trainable_variables');
    const saysNothing = trainable.size === 0 && variableDefs(this.def, 'variables').size === 0;
    return [...this.resources].map(([{ name }, resource]) => ({
      resource,
      name,
      trainable: saysNothing ? isFloating(resource.dtype) : trainable.has(name),
    }));
  }

  /** The checkpoint's object graph and the model's number their objects alike, which ties a key to a variable. */
  #fromObjectGraph(): NamedResource[] {
    const stored =
      this.#objectGraph?.dtype === 'string' ? (this.#objectGraph.values[0] as Uint8Array) : undefined;
    const nodes = stored ? decode(TrackableObjectGraph, stored, "the checkpoint's object graph").nodes : [];
    const savedByKey = new Map<string, { saved: SavedVariable; id: number }>();
    for (const [id, { attributes }] of nodes.entries()) {
      const saved = this.def.objectGraphDef?.nodes[id]?.variable;
      const key = attributes.find(({ name }) => name === VARIABLE_VALUE)?.checkpointKey;
      if (saved && key) savedByKey.set(key, { saved, id });
    }
    const originals = new Map(this.#pairs());
    const variables = [...this.resources].flatMap(([op, resource]) => {
      const key = this.#keys.get(resource);
      // The variables that hold assets' paths are the only strings that no checkpoint restores.
      if (key === undefined && resource.dtype === 'string') return [];
      const { saved, id = nodes.length } = savedByKey.get(key as string) ?? {};
      const name = saved?.name.replace(/:0$/, '') || op.name;
      return {
        id,
        resource: originals.get(resource) ?? resource,
        name,
        trainable: saved?.trainable ?? isFloating(resource.dtype),
      };
    });
    return variables.sort((a, b) => a.id - b.id);
  }
}
