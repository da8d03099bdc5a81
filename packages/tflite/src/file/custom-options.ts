// The options of custom operators, which are FlexBuffers or, in MediaPipe, a C struct.
import { type Reference, toReference } from 'flatbuffers/js/flexbuffers/reference.js';
import { ValueType } from 'flatbuffers/js/flexbuffers/value-type.js';
import { corrupt } from '../errors.js';

/** The library throws strings and range errors. */
function reading<Result>(options: Uint8Array, read: (root: Reference) => Result): Result {
  try {
    return read(toReference(new Uint8Array(options).buffer));
  } catch (cause) {
    throw corrupt(`its custom options are not valid FlexBuffers (${cause})`);
  }
}

/** The numbers of a map, a bool being 0 or 1. `defaults` has the keys, with undefined for those that must be there. */
export function numberOptions<Key extends string>(
  options: Uint8Array,
  defaults: Readonly<Record<Key, number | undefined>>,
): Record<Key, number> {
  function numberAt(map: Reference, key: string): number | undefined {
    try {
      const value = map.get(key as never);
      return Number(value.boolValue() ?? value.floatValue() ?? value.intValue());
    } catch {
      // The library has no other way to say that a key is absent.
      return undefined;
    }
  }
  const entries = Object.entries(defaults).map(([key, absent]) => {
    const value = reading(options, (map) => numberAt(map, key)) ?? absent;
    if (value === undefined) throw corrupt(`its custom options lack "${key}"`);
    return [key, value];
  });
  return Object.fromEntries(entries);
}

/** The bytes of a string in a vector. The library would decode it as text, and a blob is laid out alike. */
export function bytesOption(options: Uint8Array, index: number): Uint8Array {
  return reading(options, (vector) => {
    const item: Reference = Object.assign(vector.get(index), { valueType: ValueType.BLOB } as object);
    return item.blobValue() as Uint8Array;
  });
}

/** The first fields of a struct of 32-bit integers. */
export function structOptions(options: Uint8Array, count: number): number[] {
  if (options.length < 4 * count)
    throw corrupt(`its custom options have ${options.length} bytes of ${4 * count}`);
  const view = new DataView(options.buffer, options.byteOffset);
  return Array.from({ length: count }, (_, i) => view.getInt32(4 * i, true));
}
