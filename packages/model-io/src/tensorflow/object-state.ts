// A TensorFlow 2 model's variables and tables, by their ids in the object graph, through which they are restored and saved.
import { currentName, type Graph, type Operation, shapeFromProto } from '@tensorweave/graph-core';
import { handleTo, VariableResource } from '@tensorweave/kernels';
import { type MetaGraphDef, type SavedObjectGraph, TrackableObjectGraph } from '@tensorweave/protos';
import {
  decodeUtf8,
  invalidArgument,
  isFloating,
  isTensorweaveError,
  type Tensor,
  tensor,
} from '@tensorweave/tensor';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { dataLoss, notFound } from '../errors.js';
import { decode, storedDType } from '../formats/messages.js';
import type { ModelStore } from '../model/file-kernels.js';
import type { Setup } from '../model/setup.js';
import type {
  BindVariables,
  NamedResource,
  Resources,
  Unrestored,
  VariableBinding,
} from '../model/variables.js';
import {
  ASSETS_FOLDER,
  ATTRIBUTES,
  escapeName,
  OBJECT_GRAPH_KEY,
  TENSOR_DICT,
  VARIABLE_VALUE,
} from '../names.js';
import { confine } from '../sources/folder.js';
import { opsByCalls, opsBySaver, originalsOfCopies } from './object-ops.js';
import { idsAtPath, matchObjects } from './object-paths.js';
import { restoreBySaver, saveBySaver, saverOf } from './saver.js';

export class ObjectState implements VariableBinding {
  readonly objects: SavedObjectGraph;
  readonly #graph: Graph;
  readonly #ops: Map<number, Operation>;
  readonly #originals: ReadonlyMap<Operation, Operation>;
  readonly #saverOps: ReadonlyMap<string, Operation>;
  readonly #variables = new Map<number, VariableResource>();
  readonly #handles = new Map<number, Tensor>();
  /** By checkpoint key, what was restored from it. */
  readonly #keys = new Map<string, VariableResource>();
  readonly #aliases = new Map<string, string>();
  /** For each part of an object's other state, such as a table's entries: what a checkpoint is to hold now. */
  readonly #saveables: (() => BundleItem[])[] = [];
  #needsSaver = false;

  /** `checkpoint` is left with what no object took, which a save writes back. */
  constructor(
    private readonly def: MetaGraphDef,
    private readonly resources: Resources,
    private readonly setup: Setup,
    private readonly store: ModelStore,
    private readonly checkpoint = new Map<string, Tensor>(),
  ) {
    this.objects = def.objectGraphDef as SavedObjectGraph;
    this.#graph = setup.session.graph;
    this.#ops = opsByCalls(this.objects, this.#graph);
    this.#originals = originalsOfCopies(this.#graph);
    this.#saverOps = opsBySaver(def, this.#graph);
  }

  restore(): Unrestored {
    const { checkpoint } = this;
    const encoded = checkpoint.get(OBJECT_GRAPH_KEY)?.values[0];
    const stored =
      encoded instanceof Uint8Array
        ? decode(TrackableObjectGraph, encoded, "the checkpoint's object graph").nodes
        : [];
    const matches = matchObjects(this.objects, stored);
    for (const id of this.objects.nodes.keys())
      this.#restoreVariable(
        id,
        matches.get(id)?.attributes.find(({ name }) => name === VARIABLE_VALUE),
      );
    for (const [copy, original] of this.#originals)
      (this.resources.get(copy) as VariableResource).value ??= this.resources.get(original)?.value;

    const saver = saverOf(this.def);
    const taken = new Set(this.#keys.keys());
    for (const [id, { attributes }] of matches) {
      try {
        for (const key of this.#restoreSaveables(id, attributes[0]?.checkpointKey ?? '')) taken.add(key);
      } catch (error) {
        if (!saver || !isTensorweaveError(error) || error.code !== 'UNIMPLEMENTED') throw error;
        this.#needsSaver = true;
      }
    }
    // Early versions record no functions for a table's entries. The saver also tells which kernels a resource lacks.
    this.#needsSaver ||= [...this.#saverOps.keys()].some((key) => !taken.has(key));
    const unrestored =
      saver && this.#needsSaver && checkpoint.size > 0
        ? restoreBySaver(saver, this.setup, this.store, checkpoint)
        : new Map();
    for (const key of [...taken, ...this.#saverOps.keys()]) checkpoint.delete(key);
    return unrestored;
  }

  save(): BundleItem[] {
    const saver = this.#needsSaver && saverOf(this.def);
    const own = [
      ...[...this.#keys].map(([name, resource]) => ({
        name,
        value: resource.read(),
        alias: this.#aliases.get(name),
      })),
      ...this.#saveables.flatMap((itemsOf) => itemsOf()),
      ...[...this.checkpoint].map(([name, value]) => ({ name, value })),
    ];
    const names = new Set(own.map(({ name }) => name));
    const others = saver ? saveBySaver(saver, this.setup, this.store) : [];
    return [...own, ...others.filter(({ name }) => !names.has(name))];
  }

  list(): NamedResource[] {
    const named = [...this.#variables].map(([id, resource]) => {
      const { name = '', trainable = false } = this.objects.nodes[id].variable ?? {};
      return {
        resource,
        name: name.replace(/:0$/, '') || (this.#ops.get(id)?.name ?? 'Variable'),
        trainable,
      };
    });
    const saved = new Set(this.#saverOps.values());
    // The variables that hold assets' paths are the only strings that no checkpoint restores.
    const others = [...this.resources].flatMap(([op, resource]) =>
      this.#originals.has(op) || (resource.dtype === 'string' && !saved.has(op))
        ? []
        : { resource, name: op.name, trainable: isFloating(resource.dtype) },
    );
    return [...named, ...others];
  }

  findByPath(path: string): VariableResource | undefined {
    return idsAtPath(this.objects, path).flatMap((id) => this.#variables.get(id) ?? [])[0];
  }

  release(): void {
    for (const held of [this.#variables, this.#handles, this.#keys, this.checkpoint]) held.clear();
  }

  opOf(id: number): Operation | undefined {
    return this.#ops.get(id);
  }

  variableOf(id: number): VariableResource | undefined {
    return this.#variables.get(id);
  }

  /** What a function is passed when it has this object as a bound input. */
  tensorOf(id: number): Tensor {
    const { asset, constant, resource } = this.objects.nodes[id] ?? {};
    const variable = this.#variables.get(id);
    if (variable) return handleTo(variable);
    if (resource) return this.#handles.get(id) ?? this.#createResource(id);
    const file = asset && this.def.assetFileDef[asset.assetFileDefIndex];
    if (file) return tensor(`${ASSETS_FOLDER}/${confine(file.filename)}`);
    const op = constant && this.#graph.findOperation(currentName(this.#graph, constant.operation));
    if (op?.type === 'Const') return op.attrs.value as Tensor;
    throw dataLoss(`object ${id} of the model is not a variable, table, asset or constant, as it should be`);
  }

  #restoreVariable(
    id: number,
    stored: TrackableObjectGraph.TrackableObject.SerializedTensor | undefined,
  ): void {
    const key = stored?.checkpointKey;
    const saved = this.objects.nodes[id].variable;
    if (!saved) return;
    const found = this.#ops.get(id) ?? this.#saverOps.get(key as string);
    const op = found && (this.#originals.get(found) ?? found);
    if (op) this.#ops.set(id, op);
    const resource =
      this.resources.get(op as Operation) ??
      new VariableResource(saved.name, storedDType(saved.dtype), shapeFromProto(saved.shape));
    this.#variables.set(id, resource);
    if (key === undefined) return;
    const value = this.#stored(key);
    if (value.dtype !== resource.dtype)
      throw invalidArgument(
        `expected "${key}" to be ${resource.dtype}, and the checkpoint has ${value.dtype}`,
      );
    resource.value ??= value;
    this.#keys.set(key, resource);
    // Our own saves have each variable under its name too.
    if (stored && !stored.fullName.includes(ATTRIBUTES) && this.checkpoint.delete(stored.fullName))
      this.#aliases.set(key, stored.fullName);
  }

  /** Runs the functions that an object was saved with, and gives the keys that they took. `key` is one of the object's. */
  #restoreSaveables(id: number, key: string): string[] {
    const prefix = key.slice(0, key.lastIndexOf(ATTRIBUTES) + ATTRIBUTES.length);
    const saveables = key === '' ? [] : Object.entries(this.objects.nodes[id]?.saveableObjects ?? {});
    return saveables.flatMap(([name, { saveFunction, restoreFunction }]) => {
      const op = [...this.#saverOps].find(([other]) => other.startsWith(prefix))?.[1];
      if (op && !this.#ops.has(id)) this.#ops.set(id, op);
      const itemsOf = (): BundleItem[] => this.#itemsOf(saveFunction, prefix, name);
      const keys = itemsOf().map((item) => item.name);
      this.#call(
        restoreFunction,
        keys.map((one) => this.#stored(one)),
      );
      this.#saveables.push(itemsOf);
      return keys;
    });
  }

  #itemsOf(saveFunction: number, prefix: string, name: string): BundleItem[] {
    if (name === TENSOR_DICT) {
      const { outputSignature } = this.objects.concreteFunctions[this.#traceOf(saveFunction)] ?? {};
      const names = Object.keys(outputSignature?.dictValue?.fields ?? {}).sort();
      return this.#call(saveFunction).map((value, i) => ({ name: prefix + escapeName(names[i]), value }));
    }
    // It gives a name, a slice and a value for each tensor.
    const results = this.#call(saveFunction, [tensor(prefix + escapeName(name))]);
    return results.flatMap((value, i) =>
      i % 3 === 2 ? { name: decodeUtf8(results[i - 2].values[0] as Uint8Array), value } : [],
    );
  }

  #stored(key: string): Tensor {
    const value = this.checkpoint.get(key);
    if (value) return value;
    throw notFound(`the checkpoint has no tensor "${key}"`);
  }

  /** One that the graph has is filled by the graph's initializers, and any other by its own. */
  #createResource(id: number): Tensor {
    const op = this.#ops.get(id);
    const childNamed = (name: string): number =>
      this.objects.nodes[id].children.find(({ localName }) => localName === name)?.nodeId ?? -1;
    const [handle] = op
      ? this.setup.session.makeCallable({ fetches: op.outputs })([])
      : this.#call(childNamed('_create_resource'));
    this.#handles.set(id, handle);
    if (!op) this.#call(childNamed('_initialize'));
    return handle;
  }

  #traceOf(id: number): string {
    const node = this.objects.nodes[id];
    return node?.bareConcreteFunction?.concreteFunctionName ?? node?.function?.concreteFunctions[0] ?? '';
  }

  #call(id: number, args: readonly Tensor[] = []): Tensor[] {
    const name = this.#traceOf(id);
    const fn = this.#graph.getFunction(name);
    const bound = this.objects.concreteFunctions[name]?.boundInputs ?? [];
    if (fn?.inputs.length !== args.length + bound.length)
      throw dataLoss(`object ${id} of the model is not a function that sets up a resource, as it should be`);
    const { toolkit, kernels, timeoutMs } = this.setup;
    const run = toolkit
      .createSession(fn.graph, { kernels, backend: 'reference' })
      .makeCallable({ feeds: fn.inputs, fetches: fn.outputs, targets: fn.controlOutputs });
    return run([...args, ...bound.map((input) => this.tensorOf(input))], { timeoutMs });
  }
}

export function objectVariables(
  def: MetaGraphDef,
  store: ModelStore,
  checkpoint: Map<string, Tensor> | undefined,
): BindVariables {
  return (resources, setup) => new ObjectState(def, resources, setup, store, checkpoint);
}
