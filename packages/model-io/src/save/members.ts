// Gives each member of the object that is to be saved, at any depth, a node of the object graph.
import { describe, errorAt, invalidArgument, isTensor } from '@tensorweave/tensor';
import { isConcreteFunction, isTracedFunction, Variable } from '@tensorweave/unified-api';
import { instanceOf, type Model } from '../model/model.js';
import { isSignature } from '../model/signature.js';
import { sourceOf } from '../objects/function.js';
import { isModule } from '../objects/load.js';
import { Asset, Table } from '../objects/resources.js';
import { IDENTIFIERS } from '../objects/tree.js';
import { toConcreteFunction } from './endpoints.js';
import { type Entry, isContainer, opaqueKind } from './entries.js';
import { fromConcrete, fromLoaded, fromTraced, type SavedFunction } from './functions.js';
import type { ModelBuilder } from './model-builder.js';
import type { ObjectNode } from './object-graph.js';
import { isSlotOwner } from './state.js';

interface Holder {
  readonly value: object;
  readonly node: ObjectNode;
  readonly path: string;
  /** Whether only containers lead to it. Within an instance of a class, what cannot be saved is passed over. */
  readonly isMeant: boolean;
}

function functionOf(value: unknown, holder: object): SavedFunction | undefined {
  const source = sourceOf(value);
  if (source) return fromLoaded(source);
  if (isTracedFunction(value)) return fromTraced(value.bind(holder));
  return isConcreteFunction(value) || isSignature(value)
    ? fromConcrete(toConcreteFunction(value))
    : undefined;
}

/** Its own properties, the traced methods of its class, and the lists of variables that it gives as getters. */
function entriesOf(value: object): Entry[] {
  if (value instanceof Map) return [...value].map(([key, item]) => [String(key), item]);
  if (value instanceof Set) return Object.entries([...value]);
  if (isContainer(value) || isModule(value)) return Object.entries(value);
  if (isSlotOwner(value)) return [['variables', value.variables]];
  const entries = new Map<string, unknown>();
  for (let base = value; base && base !== Object.prototype; base = Object.getPrototypeOf(base)) {
    for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(base))) {
      const isMember = base === value || isTracedFunction(property.value);
      if (isMember && !entries.has(key)) entries.set(key, property.value);
    }
  }
  return [...entries];
}

/** Python calls a module, and not a dict. */
function identifierOf(value: object): string {
  if (Array.isArray(value) || value instanceof Set) return IDENTIFIERS.list;
  return isContainer(value) && !Object.hasOwn(value, '__call__') ? IDENTIFIERS.dict : IDENTIFIERS.module;
}

const unwrapped = (value: unknown): unknown =>
  instanceOf(value as object) ? (value as Model).object : value;

class Members {
  readonly #nodes = new Map<unknown, ObjectNode>();
  readonly #holders: Holder[] = [];

  constructor(private readonly builder: ModelBuilder) {}

  addAll(root: object): void {
    this.#nodes.set(root, this.builder.root);
    this.#holders.push({ value: root, node: this.builder.root, path: '', isMeant: isContainer(root) });
    for (const holder of this.#holders) {
      for (const [key, member] of entriesOf(holder.value)) {
        // The model's signatures take that place.
        if (holder.value === root && key === 'signatures') continue;
        const path = holder.path + key;
        try {
          const node = this.#nodeOf(unwrapped(member), holder, path);
          if (node) holder.node.children.set(key, node);
        } catch (cause) {
          throw errorAt(`cannot save "${path}" of the object`, cause, { fallback: 'INVALID_ARGUMENT' });
        }
      }
    }
  }

  #nodeOf(value: unknown, holder: Holder, path: string): ObjectNode | undefined {
    const { builder } = this;
    if (value === undefined || value === null) return undefined;
    if (value instanceof Variable || value instanceof Table) return builder.capture(value.handle).node;
    if (isTensor(value)) return builder.capture(value).node;
    const known = this.#nodes.get(value);
    if (known) return known;
    const fn = functionOf(value, holder.value);
    const node = fn
      ? builder.addFunction(fn)
      : value instanceof Asset
        ? builder.addAsset(value)
        : this.#hold(value, holder, path);
    // A method has other traces for each object.
    if (node && !isTracedFunction(value)) this.#nodes.set(value, node);
    return node;
  }

  #hold(value: unknown, { isMeant }: Holder, path: string): ObjectNode | undefined {
    if (opaqueKind(value) || (typeof value === 'function' && !isModule(value))) {
      if (!isMeant) return undefined;
      throw invalidArgument(
        typeof value === 'function'
          ? 'a function must be traced; wrap it with tw.function(fn, { inputSignature })'
          : `expected a variable, a tensor, a traced function or what holds them, got ${describe(value)}`,
      );
    }
    const held = value as object;
    const node = this.builder.objects.addContainer(identifierOf(held));
    this.#holders.push({ value: held, node, path: `${path}/`, isMeant: isMeant && isContainer(held) });
    return node;
  }
}

/** What is saved as the root: a function alone is the root's `__call__`. */
export function rootOf(given: unknown): object {
  const value = unwrapped(given);
  if (typeof value === 'function' && !isModule(value)) return { __call__: value };
  const isLeaf = opaqueKind(value) || isTensor(value) || value instanceof Variable || Array.isArray(value);
  if (!isLeaf) return value as object;
  throw invalidArgument(
    `the object to save must have its members by name, as { __call__: f, head } has, got ${describe(value)}`,
  );
}

export function addMembers(builder: ModelBuilder, root: object): void {
  new Members(builder).addAll(root);
}
