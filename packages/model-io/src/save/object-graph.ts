// Builds the two object graphs of a SavedModel: that of the model, and that of its checkpoint.
import {
  encodeMessage,
  type MessageInit,
  type SavedConcreteFunction,
  type SavedObject,
  type SavedObjectGraph,
  TrackableObjectGraph,
} from '@tensorweave/protos';
import { Tensor } from '@tensorweave/tensor';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { ATTRIBUTES, escapeName, OBJECT_GRAPH_KEY } from '../names.js';

/** A tensor that the checkpoint holds for an object. */
export interface Attribute {
  readonly name: string;
  readonly value: Tensor;
  /** The checkpoint has it under this name too. */
  readonly fullName?: string;
}

export interface ObjectNode {
  readonly id: number;
  def: MessageInit<SavedObject>;
  readonly children: Map<string, ObjectNode>;
  readonly attributes: Attribute[];
}

export class ObjectGraph {
  readonly #nodes: ObjectNode[] = [];
  readonly traces = new Map<string, MessageInit<SavedConcreteFunction>>();

  /** The first is the root. */
  add(def: ObjectNode['def']): ObjectNode {
    const node = { id: this.#nodes.length, def, children: new Map(), attributes: [] };
    this.#nodes.push(node);
    return node;
  }

  addContainer(identifier: string, items: readonly ObjectNode[] = []): ObjectNode {
    const node = this.add({ userObject: { identifier, version: { producer: 1, minConsumer: 1 } } });
    for (const [i, item] of items.entries()) node.children.set(String(i), item);
    return node;
  }

  /** The shortest path to each object that can be reached, as a checkpoint's keys spell it. */
  paths(): Map<ObjectNode, string> {
    const paths = new Map([[this.#nodes[0], '']]);
    for (const [{ children }, path] of paths)
      for (const [name, child] of children)
        if (!paths.has(child)) paths.set(child, (path && `${path}/`) + escapeName(name));
    return paths;
  }

  /** Each attribute, with its key in the checkpoint. */
  attributes(): Map<Attribute, string> {
    return new Map(
      [...this.paths()].flatMap(([{ attributes }, path]) =>
        attributes.map((attribute) => [attribute, path + ATTRIBUTES + escapeName(attribute.name)] as const),
      ),
    );
  }

  toProto(): MessageInit<SavedObjectGraph> {
    const nodes = this.#nodes.map((node) => ({ ...node.def, children: referencesOf(node) }));
    return { nodes, concreteFunctions: Object.fromEntries(this.traces) };
  }

  checkpoint(): BundleItem[] {
    const keys = this.attributes();
    const nodes = this.#nodes.map((node) => ({
      children: referencesOf(node),
      attributes: node.attributes.map((one) => ({
        name: one.name,
        fullName: one.fullName,
        checkpointKey: keys.get(one),
      })),
    }));
    const encoded = encodeMessage(TrackableObjectGraph, { nodes });
    return [
      ...[...keys].map(([{ value, fullName }, name]) => ({ name, value, alias: fullName })),
      { name: OBJECT_GRAPH_KEY, value: new Tensor('string', [], [encoded]) },
    ];
  }
}

function referencesOf({ children }: ObjectNode): { localName: string; nodeId: number }[] {
  return [...children].map(([localName, { id }]) => ({ localName, nodeId: id }));
}
