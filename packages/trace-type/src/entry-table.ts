// The storage behind FunctionCache: a hash table whose entries are also a least-recently-used (LRU) list.
import type { CacheKey } from './cache-key.js';
import { Sweeper } from './sweeper.js';
import type { ReferenceType } from './types/reference.js';

export class Entry<V> {
  readonly key: CacheKey;
  readonly hash: number;
  readonly family: number;
  newer: Entry<V> | undefined;
  older: Entry<V> | undefined;
  /** Stops waiting for the key's objects to be collected. */
  unsubscribe: (() => void) | undefined;
  readonly references: readonly ReferenceType[];
  /**
   * The value, inside one WeakMap per weakly held object. It is then reachable only while they all are, so it
   * can close over them without keeping them alive.
   */
  readonly #held: unknown;

  constructor(key: CacheKey, value: V) {
    this.key = key;
    this.hash = key.hashCode();
    this.family = key.familyHash();
    this.references = key.weakReferences();
    this.#held = this.references.reduceRight<unknown>((inner, reference) => {
      const object = reference.deref();
      return object && new WeakMap().set(object, inner);
    }, value);
  }

  get isAlive(): boolean {
    return this.references.every((reference) => reference.deref() !== undefined);
  }

  /** Undefined once one of the key's objects has been collected. */
  get value(): V | undefined {
    let held = this.#held;
    for (const reference of this.references) {
      held = (held as WeakMap<object, unknown> | undefined)?.get(reference.deref() as object);
    }
    return held as V | undefined;
  }
}

type Index<V> = Map<number, Entry<V>[]>;

export class EntryTable<V> {
  size = 0;
  oldest: Entry<V> | undefined;
  #newest: Entry<V> | undefined;
  readonly #byHash: Index<V> = new Map();
  /** Only the entries that have subtypes, which are all that a search beyond the equal key needs. */
  readonly #generalByFamily: Index<V> = new Map();
  #sweeper: Sweeper | undefined;

  findEqual(key: CacheKey): Entry<V> | undefined {
    const bucket = this.#byHash.get(key.hashCode());
    if (bucket) for (const entry of bucket) if (key.equals(entry.key)) return entry;
    return undefined;
  }

  findSupertypes(key: CacheKey): Entry<V>[] {
    if (this.#generalByFamily.size === 0) return [];
    return this.#generalByFamily.get(key.familyHash())?.filter((entry) => key.isSubtypeOf(entry.key)) ?? [];
  }

  /** Most recently used first. */
  entries(): Entry<V>[] {
    const entries: Entry<V>[] = [];
    for (let entry = this.#newest; entry; entry = entry.older) entries.push(entry);
    return entries;
  }

  add(entry: Entry<V>): void {
    addTo(this.#byHash, entry.hash, entry);
    if (!entry.key.isConcrete) addTo(this.#generalByFamily, entry.family, entry);
    this.#link(entry);
    this.size++;
    if (entry.references.length > 0) {
      this.#sweeper ??= new Sweeper(this);
      entry.unsubscribe = this.#sweeper.watch(entry.references, entry.hash);
    }
  }

  remove(entry: Entry<V>): void {
    removeFrom(this.#byHash, entry.hash, entry);
    removeFrom(this.#generalByFamily, entry.family, entry);
    this.#unlink(entry);
    this.size--;
    entry.unsubscribe?.();
  }

  /** Removes the entries with this hash whose objects have been collected. */
  sweep(hash: number): void {
    for (const entry of this.#byHash.get(hash)?.filter(({ isAlive }) => !isAlive) ?? []) this.remove(entry);
  }

  markUsed(entry: Entry<V>): void {
    if (entry === this.#newest) return;
    this.#unlink(entry);
    this.#link(entry);
  }

  #link(entry: Entry<V>): void {
    entry.newer = undefined;
    entry.older = this.#newest;
    if (this.#newest) this.#newest.newer = entry;
    else this.oldest = entry;
    this.#newest = entry;
  }

  #unlink({ newer, older }: Entry<V>): void {
    if (newer) newer.older = older;
    else this.#newest = older;
    if (older) older.newer = newer;
    else this.oldest = newer;
  }
}

function addTo<V>(index: Index<V>, hash: number, entry: Entry<V>): void {
  const bucket = index.get(hash);
  if (bucket) bucket.push(entry);
  else index.set(hash, [entry]);
}

function removeFrom<V>(index: Index<V>, hash: number, entry: Entry<V>): void {
  const bucket = index.get(hash) ?? [];
  const position = bucket.indexOf(entry);
  if (position >= 0) bucket.splice(position, 1);
  if (bucket.length === 0) index.delete(hash);
}
