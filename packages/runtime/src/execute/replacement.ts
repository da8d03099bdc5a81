// The admission policy of a full cache of plans. Plain LRU would miss every time on a cycle one longer than the cache.
// Here a newcomer must be asked for again while the least recently used entry is not, so a cycle of any
// length leaves the cache as it is, and shapes that have gone out of use still make way.

/** So many misses let a newcomer in; or just two, if no more than `soon` others came between. */
const TO_ENTER = { misses: 8, soon: 32 };
const MAX_NEWCOMERS = 4096;

export interface Used {
  /** What `Replacement.now` was when it was last used. */
  lastUsed: number;
}

export const leastRecent = <Entry extends Used>(entries: Iterable<Entry>): Entry =>
  [...entries].reduce((a, b) => (b.lastUsed < a.lastUsed ? b : a));

export class Replacement {
  /** Counts misses. */
  now = 0;
  private readonly newcomers = new Map<unknown, { readonly since: number; misses: number }>();

  /** Notes a miss, and says whether `key` should now displace the least recently used of `entries`. */
  admits(key: unknown, entries: Iterable<Used>): boolean {
    const { newcomers } = this;
    if (newcomers.size >= MAX_NEWCOMERS) newcomers.clear();
    this.now++;
    const newcomer = newcomers.get(key) ?? { since: this.now, misses: 0 };
    newcomers.set(key, newcomer);
    const isBackSoon = ++newcomer.misses === 2 && this.now - newcomer.since <= TO_ENTER.soon;
    if (!isBackSoon && newcomer.misses < TO_ENTER.misses) return false;
    newcomers.delete(key);
    return leastRecent(entries).lastUsed < newcomer.since;
  }
}
