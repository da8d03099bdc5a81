import {
  AttrValue,
  decodeMessage,
  encodeMessage,
  GraphDef,
  int64ToBigInt,
  NodeDef,
  TensorProto,
  toInt64,
  withNestingLimit,
} from '@tensorweave/protos';
import protobuf from 'protobufjs/minimal.js';
import { expect, test } from 'vitest';

test('a message has the bytes that its field numbers give', () => {
  const bytes = encodeMessage(NodeDef, { name: 'a', op: 'Neg', input: ['x'], attr: { T: { type: 1 } } });
  expect(Buffer.from(bytes).toString('hex')).toBe('0a016112034e65671a01782a070a015412023001');
  expect(decodeMessage(NodeDef, bytes).attr.T.value).toBe('type');
});

test('unknown fields survive decoding and encoding, at any depth', () => {
  const bytes = Uint8Array.of(0x0a, 6, 0x0a, 1, 97, 0xf8, 0x06, 7, 0x2a, 2, 8, 1);
  expect(encodeMessage(GraphDef, decodeMessage(GraphDef, bytes))).toEqual(bytes);
});

test('the order in which map keys were added does not change the bytes', () => {
  const [a, b] = [{ i: 1 }, { i: 2 }];
  expect(encodeMessage(NodeDef, { attr: { a, b } })).toEqual(encodeMessage(NodeDef, { attr: { b, a } }));
});

test('64-bit fields keep every bit', () => {
  const signed = encodeMessage(AttrValue, { i: toInt64(-(2n ** 63n) + 1n) });
  expect(int64ToBigInt(decodeMessage(AttrValue, signed).i ?? 0)).toBe(-(2n ** 63n) + 1n);
  const unsigned = encodeMessage(TensorProto, { uint64Val: [toInt64(2n ** 64n - 1n)] });
  expect(decodeMessage(TensorProto, unsigned).uint64Val.map(int64ToBigInt)).toEqual([2n ** 64n - 1n]);
});

test('encoded bytes own their buffer', () => {
  expect(encodeMessage(NodeDef, { name: 'a' }).buffer.byteLength).toBe(3);
});

test('truncated bytes are refused', () => {
  expect(() => decodeMessage(GraphDef, Uint8Array.of(0x0a, 5, 0x0a))).toThrow(/out of range/);
});

test("a nesting limit applies to our messages, and leaves protobufjs's other users alone", () => {
  const bytes = encodeMessage(NodeDef, { attr: { a: { shape: { dim: [{ size: 1 }] } } } });
  withNestingLimit(2, () => {
    expect(() => decodeMessage(NodeDef, bytes)).toThrow('max depth exceeded');
    expect(protobuf.Reader.recursionLimit).toBe(100);
  });
  expect(withNestingLimit(3, () => decodeMessage(NodeDef, bytes)).attr.a.shape.dim).toHaveLength(1);
});
