// Gives each object a serial number and a weak reference, neither of which keeps it alive.

export interface Identity {
  readonly serial: number;
  readonly ref: WeakRef<object>;
}

const SAMPLING_INTERVAL = 4096;

const identities = new WeakMap<object, Identity | undefined>();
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
 * V8 shrinks a WeakMap when a key is deleted and at least 16 remain, but not when keys are collected. Without
 * this, one burst of a million objects would leave 32 MB of empty table behind.
 */
function shrinkTable(): void {
  const keys = Array.from({ length: 32 }, () => ({}));
  for (const key of keys) identities.set(key, undefined);
  for (const key of keys) identities.delete(key);
}
