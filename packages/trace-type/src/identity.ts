// Gives each object a serial number and a weak reference, neither of which keeps it alive.

export interface Identity {
  readonly serial: number;
  readonly ref: WeakRef<object>;
}

const SAMPLING_INTERVAL = 4096;

const identities = new WeakMap<object, Identity>();
let count = 0;
let sampled: FinalizationRegistry<undefined> | undefined;

export function identityOf(object: object): Identity {
  let identity = identities.get(object);
  if (!identity) {
    identity = { serial: ++count, ref: new WeakRef(object) };
    identities.set(object, identity);
    if (count % SAMPLING_INTERVAL === 0) {
      sampled ??= new FinalizationRegistry(shrinkTable);
      sampled.register(object, undefined);
    }
  }
  return identity;
}

/**
 * V8 resizes a WeakMap when a key is deleted, but not when keys are collected. Without this, one burst of a
 * million objects would leave 32 MB of empty table behind.
 */
function shrinkTable(): void {
  const key = {};
  identities.set(key, { serial: 0, ref: new WeakRef(key) });
  identities.delete(key);
}
