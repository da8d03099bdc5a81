const serials = new WeakMap<object, number>();
let lastSerial = 0;

/** A positive number for this object alone. Unlike a reference, it keeps nothing alive and can go to another thread. */
export function serialOf(object: object): number {
  const serial = serials.get(object) ?? ++lastSerial;
  serials.set(object, serial);
  return serial;
}
