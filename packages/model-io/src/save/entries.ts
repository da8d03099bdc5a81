// All the ways in which a JavaScript value can hold a variable.
import { succeeds } from './durable.js';

export type Entry = readonly [key: string, value: unknown];

const isObject = (value: unknown): value is object => Object(value) === value;
const isIterable = (value: object): value is Iterable<unknown> => Symbol.iterator in value;

/** Whether it exists only to hold its entries, unlike an instance of a class. */
export function isContainer(value: object): boolean {
  return (
    Array.isArray(value) ||
    value instanceof Map ||
    Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null
  );
}

/** For a value that cannot be searched or restored: what it is, and what to pass instead. */
export function opaqueKind(value: unknown): string | undefined {
  if (!isObject(value) || ArrayBuffer.isView(value)) return `${typeof value}; hold it in a Variable`;
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (tag === 'Promise') return 'a Promise; await it';
  if (/^Weak(Map|Set|Ref)$/.test(tag)) return `a ${tag}; pass what it holds`;
  if (/(Iterator|Iterator Helper|Generator)$/.test(tag)) return 'an iterator; spread it into an array';
  return undefined;
}

/** Sorted, so that a variable that is reached twice has the same key however the object was written. */
export function plainEntries(value: object): Entry[] {
  if (typeof value === 'function') return [];
  const entries: Entry[] =
    value instanceof Map ? [...value].map(([key, item]) => [String(key), item]) : Object.entries(value);
  return entries.sort(([a], [b]) => (a < b ? -1 : 1));
}

/**
 * Whether two readings gave what an object holds, and not what it makes anew each time, which could have no end.
 * A fresh array or record of the same things counts, as from `get weights() { return [this.#w]; }`.
 */
function isHeld(first: unknown, second: unknown, depth = 3): boolean {
  if (Object.is(first, second)) return true;
  if (depth === 0 || !isObject(first) || !isObject(second)) return false;
  if (!isContainer(first) && !(first instanceof Set)) return false;
  const [these, those] = [first, second].map((one) => (isIterable(one) ? [...one] : Object.values(one)));
  return these.length === those.length && these.every((item, i) => isHeld(item, those[i], depth - 1));
}

/** What a getter or a property gives, if the object holds it. */
function heldProperty(holder: object, key: string | symbol): unknown {
  let held: unknown;
  // A getter may throw, as one does before its layer is built.
  succeeds(() => {
    const readings = [Reflect.get(holder, key), Reflect.get(holder, key)];
    // Nobody awaits these, and an unhandled rejection ends the process.
    for (const reading of readings) if (reading instanceof Promise) reading.catch(() => {});
    if (isHeld(readings[0], readings[1])) held = readings[0];
  });
  return held;
}

/** The items of any iterable, up to the first that it makes anew or repeats: it may be a source of data without end. */
function heldItems(iterable: Iterable<unknown>): unknown[] {
  const items = new Set<unknown>();
  succeeds(() => {
    const again = iterable[Symbol.iterator]();
    if (again === iterable[Symbol.iterator]()) return;
    for (const item of iterable) {
      if (!isObject(item) || items.has(item) || !isHeld(item, again.next().value)) break;
      items.add(item);
    }
    again.return?.();
  });
  return [...items];
}

/** Its own keys of every kind, then what it inherits from any prototype but those of the language's containers. */
function propertyKeys(value: object): (string | symbol)[] {
  const builtIn: unknown[] = [Object, Function, Array, Map, Set].map(({ prototype }) => prototype);
  const keys = Reflect.ownKeys(value);
  for (
    let base = Object.getPrototypeOf(value);
    base && !builtIn.includes(base);
    base = Object.getPrototypeOf(base)
  )
    keys.push(...Reflect.ownKeys(base));
  return [...new Set(keys)].filter(
    (key) => !['constructor', 'prototype', 'caller', 'arguments'].includes(key as string),
  );
}

/** What `plainEntries` leaves out: other properties and getters, the keys of a Map, and the items of an iterable. */
export function hiddenEntries(value: object): Entry[] {
  const isPlain = (key: string | symbol): boolean =>
    typeof key === 'string' &&
    typeof value === 'object' &&
    !(value instanceof Map) &&
    Object.prototype.propertyIsEnumerable.call(value, key);
  const properties = propertyKeys(value)
    .filter((key) => !isPlain(key))
    .map((key): Entry => [String(key), heldProperty(value, key)])
    .filter(([, held]) => isObject(held))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  if (value instanceof Map)
    return [...properties, ...[...value.keys()].map((key, i): Entry => [`keys/${i}`, key])];
  const items =
    value instanceof Set ? [...value] : isIterable(value) && !Array.isArray(value) ? heldItems(value) : [];
  return [...items.map((item, i): Entry => [String(i), item]), ...properties];
}
