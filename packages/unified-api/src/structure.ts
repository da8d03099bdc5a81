// Flattens nested arrays and objects to their tensors, and packs others in their places, as `tf.nest` does.
import { unwrap } from '@tensorweave/should-use';
import type { Tensor } from '@tensorweave/tensor';
import { TRACE_FIELDS } from '@tensorweave/trace-type';
import { asTensor, describe, isTensorHandle, isTensorSource, TO_TENSOR } from './values.js';

export const DECOMPOSE: unique symbol = Symbol.for('tensorweave.decompose');

/** An object that crosses the edge of a function, branch or loop as the tensors that it is made of. */
export interface Composite {
  [DECOMPOSE](): Decomposed;
}

export interface Decomposed {
  /** Two composites can stand for each other if their labels are equal. */
  readonly label: string;
  readonly parts: readonly unknown[];
  /** `rival` is the composite, of the same label, that the other branch of a conditional gave. */
  rebuild(parts: unknown[], rival: Composite | undefined): unknown;
}

export interface Flattened<Leaf> {
  readonly leaves: Leaf[];
  /** Where each leaf was: the keys and indices that lead to it. */
  readonly paths: (readonly (string | number)[])[];
  readonly structure: Structure;
}

type Build = (next: () => unknown, rivals: readonly Composite[] | undefined) => unknown;

/** A value with holes for its leaves. Object keys are taken in sorted order, so their own order does not matter. */
export class Structure {
  constructor(
    private readonly text: string,
    /** What is neither leaf nor container, and comes back as it is. */
    readonly fixed: readonly unknown[],
    /** The keys of its Maps and objects, which the text may not tell apart. */
    private readonly keys: readonly unknown[],
    private readonly composites: readonly Composite[],
    private readonly build: Build,
  ) {}

  /** The value with `leaves` in its holes. `rival` is an equal structure that they may have come from instead. */
  pack(leaves: readonly unknown[], rival?: Structure): unknown {
    if (this.build === buildLeaf) return leaves[0];
    let next = 0;
    return this.build(() => leaves[next++], rival?.composites);
  }

  equals(other: Structure): boolean {
    return this.text === other.text && areSame(this.fixed, other.fixed) && areSame(this.keys, other.keys);
  }

  /** Such as `{loss: tensor, state: [tensor, null]}`. */
  toString(): string {
    return this.text;
  }
}

const buildLeaf: Build = (next) => next();

/** The keys of a plain object, or the fields that its class declares. */
export function fieldsOf(value: object): readonly string[] | undefined {
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return isPlain ? Object.keys(value) : prototype.constructor?.[TRACE_FIELDS];
}

const areSame = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((value, i) => Object.is(value, b[i]));

const serials = new WeakMap<object, number>();
let serialCount = 0;

/** Names a key in paths and messages. An object is numbered, since it counts by identity. */
function labelOf(key: unknown): string {
  if (Object(key) !== key) return String(key);
  if (!serials.has(key as object)) serials.set(key as object, ++serialCount);
  return `<object #${serials.get(key as object)}>`;
}

const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
const byLabel = (a: unknown, b: unknown): number =>
  compare(labelOf(a), labelOf(b)) || compare(typeof a, typeof b);

/**
 * Looks into arrays, plain objects, Maps, composites and classes that declare `TRACE_FIELDS`.
 * `leafOf` gives the leaf for a value that is one, and undefined for any other. `keyOf` may replace the keys of Maps.
 */
export function flatten<Leaf>(
  root: unknown,
  leafOf: (value: unknown) => Leaf | undefined,
  keyOf = (key: unknown): unknown => key,
): Flattened<Leaf> {
  const leaves: Leaf[] = [];
  const paths: (string | number)[][] = [];
  const fixed: unknown[] = [];
  const allKeys: unknown[] = [];
  const composites: Composite[] = [];
  const path: (string | number)[] = [];
  const ancestors = new Set<unknown>();

  /** Visits items, and gives their texts and the way to build them. */
  function visitAll(owner: object, keys: readonly (string | number)[], items: readonly unknown[]) {
    ancestors.add(owner);
    const nodes = Array.from(items, (item, i) => {
      path.push(keys[i] ?? i);
      const node = visit(item);
      path.pop();
      return node;
    });
    ancestors.delete(owner);
    const builds = nodes.map(({ build }) => build);
    const text = nodes
      .map((node, i) => (i < keys.length ? `${keys[i]}: ${node.text}` : node.text))
      .join(', ');
    return { text, build: ((next, rivals) => builds.map((build) => build(next, rivals))) satisfies Build };
  }

  function visitEntries<Key>(owner: object, keys: readonly Key[], get: (key: Key) => unknown) {
    const sorted = keys.toSorted(byLabel);
    for (const key of sorted) allKeys.push(key);
    const positions = new Map(sorted.map((key, i) => [key, i]));
    const { text, build } = visitAll(owner, sorted.map(labelOf), sorted.map(get));
    const entries = (...args: Parameters<Build>): [Key, unknown][] => {
      const values = build(...args);
      return keys.map((key) => [key, values[positions.get(key) as number]]);
    };
    return { text, entries };
  }

  function visit(given: unknown): { text: string; build: Build } {
    const value = unwrap(given);
    const leaf = leafOf(value);
    if (leaf !== undefined) {
      leaves.push(leaf);
      paths.push([...path]);
      return { text: 'tensor', build: buildLeaf };
    }
    const node = typeof value === 'object' && value !== null && !ancestors.has(value) && visitObject(value);
    if (node) return node;
    fixed.push(value);
    return { text: describe(value), build: () => value };
  }

  function visitObject(value: object): { text: string; build: Build } | undefined {
    if (Array.isArray(value)) {
      const { text, build } = visitAll(value, [], value);
      return { text: `[${text}]`, build };
    }
    if (DECOMPOSE in value) {
      const { label, parts, rebuild } = (value as Composite)[DECOMPOSE]();
      const index = composites.push(value as Composite) - 1;
      const { text, build } = visitAll(value, [], parts);
      return {
        text: `${label}(${text})`,
        build: (next, rivals) => rebuild(build(next, rivals), rivals?.[index]),
      };
    }
    if (value instanceof Map) {
      const map = new Map([...value].map(([key, item]) => [keyOf(key), item]));
      const { text, entries } = visitEntries(value, [...map.keys()], (key) => map.get(key));
      return { text: `Map {${text}}`, build: (...args) => new Map(entries(...args)) };
    }
    const fields = fieldsOf(value);
    if (!fields) return undefined;
    const prototype = Object.getPrototypeOf(value);
    const { text, entries } = visitEntries(value, fields, (key) => Reflect.get(value, key));
    return {
      text: `{${text}}`,
      build: (...args) => Object.setPrototypeOf(Object.fromEntries(entries(...args)), prototype),
    };
  }

  const { text, build } = visit(root);
  return { leaves, paths, structure: new Structure(text, fixed, allKeys, composites, build) };
}

/** The leaf rule for results: tensors of either kind, and variables, which are read. */
export function tensorLeaf(value: unknown): Tensor | undefined {
  return isTensorHandle(value) ? asTensor(value) : isTensorSource(value) ? value[TO_TENSOR]() : undefined;
}
