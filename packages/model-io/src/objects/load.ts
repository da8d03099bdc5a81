// Makes `model.object`: a JavaScript value for each object of the object graph, with its members.
import type { SavedObject } from '@tensorweave/protos';
import { decodeUtf8 } from '@tensorweave/tensor';
import type { Variable } from '@tensorweave/unified-api';
import { dataLoss } from '../errors.js';
import type { Instance } from '../model/instance.js';
import type { Model } from '../model/model.js';
import type { ObjectState } from '../tensorflow/object-state.js';
import { createFunction, TraceRunner } from './function.js';
import { kerasObject, stateOf } from './keras.js';
import { define } from './patterns.js';
import { Asset, Table } from './resources.js';
import { isFunction } from './traces.js';
import { isDict, isList, membersOf, pathsOf } from './tree.js';
import type { LoadedObject } from './types.js';

/** A module that cannot be called. Unlike a dict, a traced function takes it by identity, so it may hold itself. */
class Module {}

/** A list keeps the places of the items that were not saved. A file cannot have more of those than this. */
const MAX_GAPS = 1 << 20;

const modules = new WeakSet<object>();

/** Whether it is a module of a loaded model. One that can be called is a function. */
export const isModule = (value: object): boolean => modules.has(value);

function createModule({ children }: SavedObject): object {
  const call = (...args: unknown[]): unknown => (module as LoadedObject).__call__(...args);
  const module: object = children.some(({ localName }) => localName === '__call__') ? call : new Module();
  modules.add(module);
  return module;
}

class Loader {
  readonly #values = new Map<number, object | null>();
  readonly #runner: TraceRunner;
  #gaps = 0;

  constructor(
    private readonly instance: Instance,
    private readonly state: ObjectState,
  ) {
    this.#runner = new TraceRunner(instance, state);
  }

  load(): unknown {
    const { objects } = this.state;
    for (const [id, path] of pathsOf(objects)) this.#values.set(id, this.#create(id, path));
    for (const [id, value] of this.#values) if (value) this.#link(value, objects.nodes[id]);
    return this.#values.get(0);
  }

  #create(id: number, path: string): object | null {
    const { instance, state } = this;
    const node = state.objects.nodes[id];
    const runner = this.#runner;
    if (node.variable) return this.#variable(id);
    if (isFunction(node)) return createFunction(runner, id, path);
    if (node.constant) return state.tensorOf(id);
    if (node.resource) return new Table(() => runner.tensorOf(id));
    if (node.asset) {
      const file = state.tensorOf(id);
      return new Asset(decodeUtf8(file.values[0] as Uint8Array), () => instance.store.asset(file));
    }
    return isList(node) ? [] : isDict(node) ? {} : createModule(node);
  }

  #variable(id: number): Variable | null {
    const resource = this.state.variableOf(id);
    return resource ? this.instance.variables.variableOf(resource) : null;
  }

  #link(holder: object, node: SavedObject): void {
    for (const { localName, nodeId } of membersOf(node)) {
      const isItem = Array.isArray(holder) && /^(0|[1-9]\d*)$/.test(localName);
      while (isItem && holder.length < Number(localName)) {
        if (++this.#gaps > MAX_GAPS)
          throw dataLoss(`the model's object graph has a list with an item at ${localName}`);
        holder.push(null);
      }
      // The names of a named tuple's items are second names.
      define(holder, localName, this.#values.get(nodeId), isItem || !Array.isArray(holder));
    }
    if (node.slotVariables.length > 0) this.#addSlots(holder, node);
  }

  /** The state that an optimizer of Keras 2's first kind has for each variable. */
  #addSlots(optimizer: object, { slotVariables }: SavedObject): void {
    const slots = slotVariables.map(({ originalVariableNodeId, slotName, slotVariableNodeId }) => ({
      variable: this.#variable(originalVariableNodeId),
      name: slotName,
      slot: this.#variable(slotVariableNodeId),
    }));
    const members = {
      slots,
      get_slot: (variable: Variable, name: string) =>
        slots.find((one) => one.variable === variable && one.name === name)?.slot ?? null,
      get_slot_names: () => [...new Set(slots.map(({ name }) => name))],
    };
    for (const [name, member] of Object.entries(members))
      if (!Object.hasOwn(optimizer, name)) define(optimizer, name, member, member === slots);
  }
}

export function createObject(instance: Instance, model: Model): LoadedObject {
  instance.checkAlive();
  const { binding } = instance.variables;
  if ('objects' in binding) return new Loader(instance, binding as ObjectState).load() as LoadedObject;
  const { createModule: createKerasModule } = instance.description.imported;
  if (createKerasModule) {
    const root = kerasObject(createKerasModule(stateOf(instance)), modules);
    return Object.assign(root, { signatures: model.signatures }) as LoadedObject;
  }
  // As Python does for a model of TensorFlow 1.
  const { signatures, variables, trainableVariables } = model;
  const members = { signatures, variables: [...variables], trainable_variables: trainableVariables };
  return Object.assign(new Module(), members) as unknown as LoadedObject;
}
