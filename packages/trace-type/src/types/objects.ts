// The types of objects that are described by their named fields.
import { hashPrimitive, mix } from '../hash.js';
import type { TraceType } from '../protocol.js';
import { compareText, formatAccess, formatKey } from '../text.js';
import { StructureType } from './structure.js';

type Key = string | symbol;
type Fields = Readonly<Record<Key, TraceType>>;
type Class = abstract new (...args: never[]) => unknown;

/** An object's keys, without its values. */
export interface Layout {
  readonly prototype: object | null;
  /** In the order they were written, which placeholders keep. */
  readonly keys: readonly Key[];
  /** In the order of the type's components. */
  readonly sortedKeys: readonly Key[];
}

export function layoutOf(prototype: object | null, keys: readonly Key[]): Layout {
  const isSorted = keys.every((key, i) => i === 0 || compareKeys(keys[i - 1], key) <= 0);
  return { prototype, keys, sortedKeys: isSorted ? keys : keys.toSorted(compareKeys) };
}

function compareKeys(a: Key, b: Key): number {
  if (typeof a === 'string') return typeof b === 'string' ? compareText(a, b) : -1;
  return typeof b === 'string' ? 1 : compareText(String(a), String(b));
}

/** The keys that spreading the object would copy. */
export function enumerableKeys(object: object): Key[] {
  const keys: Key[] = Object.keys(object);
  for (const symbol of Object.getOwnPropertySymbols(object)) {
    if (Object.prototype.propertyIsEnumerable.call(object, symbol)) keys.push(symbol);
  }
  return keys;
}

abstract class FieldsType extends StructureType {
  protected readonly layout: Layout;

  /** Takes the fields by name, or in the order of the layout's sorted keys. */
  constructor(fields: Fields | readonly TraceType[], layout: Layout) {
    super(Array.isArray(fields) ? fields : layout.sortedKeys.map((key) => (fields as Fields)[key]));
    this.layout = layout;
  }

  protected hasSkeletonOf(other: this): boolean {
    return this.layout.sortedKeys.every((key, i) => key === other.layout.sortedKeys[i]);
  }

  protected skeletonHash(): number {
    return this.layout.sortedKeys.reduce((hash, key) => mix(hash, hashPrimitive(key)), 0x0b1ec700);
  }

  protected assemble(parts: unknown[]): unknown {
    const object = Object.create(this.layout.prototype);
    // Defined, not assigned: a key may be `__proto__`, or be hidden by one of the class's accessors.
    for (const [key, value] of this.#inWrittenOrder(parts)) {
      Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    }
    return object;
  }

  pathTo(index: number): string {
    return formatAccess(this.layout.sortedKeys[index]);
  }

  toString(): string {
    const fields = this.#inWrittenOrder(this.components).map(([key, type]) => `${formatKey(key)}: ${type}`);
    return `{${fields.join(', ')}}`;
  }

  #inWrittenOrder<T>(parts: readonly T[]): [Key, T | undefined][] {
    const byKey = new Map(this.layout.sortedKeys.map((key, i) => [key, parts[i]]));
    return this.layout.keys.map((key) => [key, byKey.get(key)]);
  }
}

/** A plain object, by its keys, in any order, and the type of each value. */
export class ObjectType extends FieldsType {
  constructor(fields: Fields);
  /** @internal */
  constructor(components: readonly TraceType[], layout: Layout);
  constructor(fields: Fields | readonly TraceType[], layout?: Layout) {
    super(fields, layout ?? layoutOf(Object.prototype, enumerableKeys(fields)));
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new ObjectType(components, this.layout);
  }
}

/** An instance of a class that declares its fields, by that class and the type of each field. */
export class RecordType extends FieldsType {
  readonly recordClass: Class;

  constructor(recordClass: Class, fields: Fields);
  /** @internal */
  constructor(recordClass: Class, components: readonly TraceType[], layout: Layout);
  constructor(recordClass: Class, fields: Fields | readonly TraceType[], layout?: Layout) {
    super(fields, layout ?? layoutOf(recordClass.prototype, enumerableKeys(fields)));
    this.recordClass = recordClass;
  }

  protected override hasSkeletonOf(other: this): boolean {
    return this.recordClass === other.recordClass && super.hasSkeletonOf(other);
  }

  protected withComponents(components: readonly TraceType[]): TraceType {
    return new RecordType(this.recordClass, components, this.layout);
  }

  override toString(): string {
    return `${this.recordClass.name} ${super.toString()}`;
  }
}
