// The generated code is rewritten by patterns, and one that misses a single message must not go unseen.
import protobuf from 'protobufjs/minimal.js';
import { expect, test } from 'vitest';
import * as messages from '../src/generated/messages.js';
import { encodeMessage, type MessageType } from '../src/index.js';

function typesIn(scope: object): [string, MessageType<object>][] {
  return Object.entries(scope)
    .filter(([, type]) => type?.decode)
    .flatMap(([name, type]) => [[name, type], ...typesIn(type)]);
}

test.each(typesIn(messages))(
  '%s keeps an unknown field, and leaves what follows it to be read',
  (_, type) => {
    const field999 = [0xb8, 0x3e, 7];
    const reader = protobuf.Reader.create(Uint8Array.of(...field999, 42));
    reader.discardUnknown = false;
    const message = Reflect.apply(type.decode, type, [reader, field999.length]);
    expect([...encodeMessage(type, message)]).toEqual(field999);
    expect(reader.uint32()).toBe(42);
  },
);
