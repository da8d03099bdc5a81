// TensorFlow 2's variables, which the object graph names.
import type { Graph, Operation } from '@tensorweave/graph-core';
import type { VariableResource } from '@tensorweave/kernels';
import { type SavedObjectGraph, type SavedVariable, TrackableObjectGraph } from '@tensorweave/protos';
import { isFloating, type Tensor } from '@tensorweave/tensor';
import { decode } from '../formats/messages.js';
import type { NamedResource, Resources } from '../model/variables.js';
import { isVariableOp } from '../model/walk.js';
import { OBJECT_GRAPH_KEY, VARIABLE_VALUE } from '../names.js';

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

export class ObjectVariables {
  /** Where in the checkpoint each variable was. */
  readonly #keys = new Map<Operation, string>();
  readonly #originals: ReadonlyMap<Operation, Operation>;
  #stored: Tensor | undefined;

  constructor(
    private readonly objects: SavedObjectGraph,
    private readonly resources: Resources,
    graph: Graph,
  ) {
    this.#originals = originalsOfCopies(graph);
  }

  afterRestore(checkpoint: ReadonlyMap<string, Tensor>): void {
    const keyOfValue = new Map([...checkpoint].map(([key, value]) => [value as Tensor | undefined, key]));
    for (const [op, { value }] of this.resources) {
      const key = keyOfValue.get(value);
      if (key !== undefined) this.#keys.set(op, key);
    }
    this.#stored = checkpoint.get(OBJECT_GRAPH_KEY);
    for (const [copy, original] of this.#pairs()) original.value ??= copy.value;
  }

  beforeSave(): void {
    for (const [copy, original] of this.#pairs()) copy.value = original.value ?? copy.value;
  }

  /** The checkpoint's object graph and the model's number their objects alike, which ties a key to a variable. */
  list(): NamedResource[] {
    const stored = this.#stored?.dtype === 'string' ? (this.#stored.values[0] as Uint8Array) : undefined;
    const nodes = stored ? decode(TrackableObjectGraph, stored, "the checkpoint's object graph").nodes : [];
    const savedByKey = new Map<string, { saved: SavedVariable; id: number }>();
    for (const [id, { attributes }] of nodes.entries()) {
      const saved = this.objects.nodes[id]?.variable;
      const key = attributes.find(({ name }) => name === VARIABLE_VALUE)?.checkpointKey;
      if (saved && key) savedByKey.set(key, { saved, id });
    }
    const originals = new Map(this.#pairs());
    const variables = [...this.resources].flatMap(([op, resource]) => {
      const key = this.#keys.get(op);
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

  *#pairs(): Generator<[copy: VariableResource, original: VariableResource]> {
    for (const pair of this.#originals)
      yield pair.map((op) => this.resources.get(op)) as [VariableResource, VariableResource];
  }
}
