// Keeps a function's specializations, and finds the one that suits a call.
import { CacheKey } from './cache-key.js';
import { Entry, EntryTable } from './entry-table.js';
import { explainAgainst } from './explain.js';
import { compareText } from './text.js';

const DEFAULT_MAX_SIZE = 10_000;
// TensorFlow's rule: five traces within ten calls.
const RETRACES_TO_WARN = 5;
const RETRACE_WINDOW = 10;

export interface FunctionCacheOptions {
  /** The most entries kept; beyond it, the least recently used goes. The default is 10,000. */
  readonly maxSize?: number;
  /** The function's name, for the retracing warning. */
  readonly name?: string;
  /** Receives the retracing warning in place of stderr. */
  readonly onRetracing?: (message: string) => void;
}

/** Maps the keys of `makeCacheKey` to specializations. An entry goes when an object in its key is collected. */
export class FunctionCache<V = unknown> {
  readonly maxSize: number;
  readonly #options: FunctionCacheOptions;
  readonly #table = new EntryTable<V>();
  #lookups = 0;
  /** The number of the last lookup, if it missed and nothing has been added since. */
  #missedAt: number | undefined;
  /** The numbers of the latest lookups that led to a trace; undefined once the warning has been given. */
  #tracedAt: number[] | undefined = [];

  constructor(options: FunctionCacheOptions = {}) {
    const { maxSize = DEFAULT_MAX_SIZE } = options;
    if (!(maxSize >= 1 && Math.floor(maxSize) === maxSize)) {
      throw new RangeError(`maxSize must be a positive integer or Infinity; got ${maxSize}`);
    }
    this.maxSize = maxSize;
    this.#options = options;
  }

  get size(): number {
    return this.#table.size;
  }

  /** The value of the most specific entry that `key` is a subtype of, which counts as a use of that entry. */
  lookup(key: CacheKey): V | undefined {
    const entry = this.#find(key);
    this.#lookups++;
    if (!entry) {
      this.#missedAt = this.#lookups;
      return undefined;
    }
    this.#table.markUsed(entry);
    return entry.value;
  }

  /** Stores `value`, in place of any under an equal key. After a lookup that missed, this counts as a trace. */
  add(key: CacheKey, value: V): void {
    const entry = new Entry(checked(key), value);
    this.#countTrace(key);
    this.delete(key);
    if (entry.isAlive) this.#table.add(entry);
    if (this.size > this.maxSize && this.#table.oldest) this.#table.remove(this.#table.oldest);
  }

  /** Removes the entry whose key equals `key`. Returns whether there was one. */
  delete(key: CacheKey): boolean {
    const entry = this.#table.findEqual(checked(key));
    if (entry) this.#table.remove(entry);
    return entry !== undefined;
  }

  clear(): void {
    for (const entry of this.#table.entries()) this.#table.remove(entry);
    if (this.#tracedAt) this.#tracedAt = [];
  }

  /** The values, most recently used first. */
  values(): V[] {
    return this.#table.entries().flatMap((entry) => (entry.isAlive ? [entry.value as V] : []));
  }

  /**
   * Widens `key` to take in every entry that it has a common supertype with: after shapes `[2]` and `[3]`, a
   * trace for `[null]` serves all later lengths.
   */
  generalize(key: CacheKey): CacheKey {
    const family = checked(key).familyHash();
    let general = key;
    for (const entry of this.#table.entries()) {
      if (entry.family !== family) continue;
      general = (general.mostSpecificCommonSupertype([entry.key]) as CacheKey | undefined) ?? general;
    }
    return general;
  }

  /**
   * Why `key` finds nothing: one line for each argument that differs from the nearest entry, with its path and
   * its old and new type. Undefined if the key would find an entry.
   */
  explainMiss(key: CacheKey): string | undefined {
    if (this.#find(key)) return undefined;
    const cached = this.#table.entries().map((entry) => entry.key);
    return explainAgainst(cached, key);
  }

  #find(key: CacheKey): Entry<V> | undefined {
    return this.#table.findEqual(checked(key)) ?? mostSpecific(this.#table.findSupertypes(key));
  }

  #countTrace(key: CacheKey): void {
    const missedAt = this.#missedAt;
    const tracedAt = this.#tracedAt;
    this.#missedAt = undefined;
    if (missedAt === undefined || !tracedAt) return;
    if (tracedAt.push(missedAt) > RETRACES_TO_WARN) tracedAt.shift();
    const calls = missedAt - tracedAt[0] + 1;
    if (tracedAt.length < RETRACES_TO_WARN || calls > RETRACE_WINDOW) return;
    const explanation = this.explainMiss(key);
    if (explanation === undefined) return;
    this.#tracedAt = undefined;
    const { name, onRetracing = console.warn } = this.#options;
    onRetracing(
      `${name || 'A function'} keeps retracing: ${RETRACES_TO_WARN} of its last ${calls} calls each needed a new ` +
        `specialization. In the latest:\n${explanation.replace(/^/gm, '  ')}\n` +
        'Pass what varies as data of one type, such as a tensor, and reuse objects that are compared by identity.',
    );
  }
}

function checked(key: CacheKey): CacheKey {
  if (key instanceof CacheKey) return key;
  throw new TypeError(
    'FunctionCache takes the `key` that makeCacheKey returns: const { key } = makeCacheKey(args)',
  );
}

/** Among entries with no narrower rival, such as `[2, null]` and `[null, 3]`, the text decides: never age. */
function mostSpecific<V>(entries: readonly Entry<V>[]): Entry<V> | undefined {
  if (entries.length <= 1) return entries[0];
  const isNarrower = (a: Entry<V>, b: Entry<V>): boolean =>
    a.key.isSubtypeOf(b.key) && !b.key.isSubtypeOf(a.key);
  const narrowest = entries.filter(
    (entry) => !entries.some((rival) => rival !== entry && isNarrower(rival, entry)),
  );
  return narrowest.sort((a, b) => compareText(String(a.key), String(b.key)))[0];
}
