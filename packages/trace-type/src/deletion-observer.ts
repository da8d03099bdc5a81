// Tells when an object that a key holds weakly has been collected.
import type { CacheKey } from './cache-key.js';

interface Subscription {
  readonly listener: () => void;
}

// One registry for everything: in Node 20, collecting a registry with callbacks pending stalls all the others.
let registry: FinalizationRegistry<Subscription> | undefined;

/** Calls `listener` once, after the first of `objects` is collected. Returns a function that cancels. */
export function whenCollected(objects: readonly object[], listener: () => void): () => void {
  registry ??= new FinalizationRegistry(notify);
  const subscription = { listener };
  for (const object of objects) registry.register(object, subscription, subscription);
  return cancel.bind(undefined, subscription);
}

function cancel(subscription: Subscription): void {
  registry?.unregister(subscription);
}

function notify(subscription: Subscription): void {
  cancel(subscription);
  subscription.listener();
}

/** Watches the objects that a key holds weakly. `FunctionCache` does so itself; this is for other stores. */
export class DeletionObserver {
  readonly #key: CacheKey;

  constructor(key: CacheKey) {
    this.#key = key;
  }

  /**
   * Calls `listener` once, when the key can no longer match because one of its objects was collected; at once
   * if that has happened. The listener must not refer to those objects. Returns a function that removes it.
   */
  addListener(listener: () => void): () => void {
    const objects = this.#key.weakReferences().map((reference) => reference.deref());
    if (objects.every((object) => object !== undefined)) return whenCollected(objects, listener);
    listener();
    return whenCollected([], listener);
  }
}
