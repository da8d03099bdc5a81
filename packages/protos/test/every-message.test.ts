// Our codec reads tables. protobufjs's own, which makes code from the same schemas, is the second opinion.
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import protobuf from 'protobufjs';
import { describe, expect, test } from 'vitest';
import * as messages from '../src/generated/messages.js';
import { decodeMessage, encodeMessage, toInt64 } from '../src/index.js';

const folder = fileURLToPath(new URL('../proto/', import.meta.url));
const root = new protobuf.Root().loadSync(readdirSync(folder).map((file) => folder + file)).resolveAll();

const typesIn = (scope) =>
  scope.nestedArray
    .filter((type) => type instanceof protobuf.Type)
    .flatMap((type) => [type, ...typesIn(type)]);

const SCALARS = {
  bool: fc.boolean(),
  int32: fc.integer(),
  uint32: fc.nat(2 ** 32 - 1),
  fixed32: fc.nat(2 ** 32 - 1),
  float: fc.float(),
  double: fc.double(),
  int64: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(toInt64),
  sint64: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(toInt64),
  uint64: fc.bigInt(0n, 2n ** 64n - 1n).map(toInt64),
  string: fc.string({ unit: 'grapheme', maxLength: 3 }),
  bytes: fc.uint8Array({ maxLength: 3 }),
};

/** Plain objects for a message. They may set several fields of one group, of which a reader keeps the last. */
function objectsOf(type, depth) {
  const fields = type.fieldsArray.map(({ name, resolvedType, map, keyType, repeated, type: scalar }) => {
    const value =
      resolvedType instanceof protobuf.Type
        ? depth > 0
          ? objectsOf(resolvedType, depth - 1)
          : fc.constant({})
        : SCALARS[resolvedType ? 'int32' : scalar];
    if (repeated) return [name, fc.array(value, { maxLength: 2 })];
    const keys = keyType === 'string' ? fc.constantFrom('', 'a', 'constructor') : fc.nat(20).map(String);
    return [name, map ? fc.dictionary(keys, value, { maxKeys: 2, noNullPrototype: true }) : value];
  });
  return fc.record(Object.fromEntries(fields), { requiredKeys: [], noNullPrototype: true });
}

describe.each(typesIn(root).map((theirs) => [theirs.fullName.slice(1), theirs]))('%s', (name, theirs) => {
  const ours = name.split('.').reduce((scope, part) => scope[part], messages);
  const theirReading = (bytes) => theirs.decode(new Uint8Array(bytes));

  test('is read, merged and written as by protobufjs', () => {
    const property = fc.property(fc.array(objectsOf(theirs, 2), { maxLength: 2 }), (objects) => {
      const bytes = Uint8Array.from(objects.flatMap((object) => [...theirs.encode(object).finish()]));
      const expected = theirReading(bytes);
      const message = decodeMessage(ours, bytes);
      expect(message).toEqual(expected);
      for (const { name } of theirs.oneofsArray) expect(message[name]).toBe(expected[name]);
      for (const { name, type, partOf } of theirs.fieldsArray) {
        if (Object.hasOwn(message, name)) continue;
        // Its declarations say null for an unset field of a group, and bytes for what it makes a plain array.
        if (partOf) expect(message[name]).toBeNull();
        else expect(message[name]).toEqual(type === 'bytes' ? Buffer.from([]) : expected[name]);
      }
      expect(theirReading(encodeMessage(ours, message))).toEqual(expected);
      expect(theirReading(objects.flatMap((object) => [...encodeMessage(ours, object)]))).toEqual(expected);
    });
    fc.assert(property, { seed: 7, numRuns: 20 });
  });

  test('keeps an unknown field, and leaves what follows it to be read', () => {
    const field999 = [0xb8, 0x3e, 7];
    const reader = protobuf.Reader.create(Uint8Array.of(...field999, 42));
    reader.discardUnknown = false;
    expect([...encodeMessage(ours, ours.decode(reader, field999.length))]).toEqual(field999);
    expect(reader.uint32()).toBe(42);
  });
});
