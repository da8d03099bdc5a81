import {
  AttrValue,
  binaryToText,
  decodeMessage,
  encodeMessage,
  GraphDef,
  TensorProto,
  textToBinary,
  toInt64,
} from '@tensorweave/protos';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const normalize = (text: string) =>
  binaryToText('AttrValue', textToBinary('AttrValue', text)).replace(/\s+/g, ' ').trim();

test.each([
  ['i: 0x1F', 'i: 31'],
  ['i: -017', 'i: -15'],
  ['i: - 9223372036854775808', 'i: -9223372036854775808'],
  ['f: 1e-3f', 'f: 0.001'],
  ['f: -Infinity', 'f: -inf'],
  ['f: NaN', 'f: nan'],
  ['f: -0', 'f: -0.0'],
  ['b: True', 'b: true'],
  ['type: 3', 'type: DT_INT32'],
  [`s: 'a"' "\\x41\\377\\n" 'é\\u00e9'`, 's: "a\\"A\\377\\n\\303\\251\\303\\251"'],
  ['s: "\\ud83d\\ude00"', 's: "\\360\\237\\230\\200"'],
  ['list: < i: [1, 2]; i: 3, f: [] > # note', 'list { i: 1 i: 2 i: 3 }'],
  [
    '\ufeff# note\r\nlist { shape [{}, { unknown_rank: true }] }',
    'list { shape { } shape { unknown_rank: true } }',
  ],
])('%s reads as %s', (text, printed) => expect(normalize(text)).toBe(printed));

test('fields that the schema lacks are skipped', () => {
  const text = `node { name: "a" future: [1, "}"] [type.googleapis.com/a.B] { c { d: E } } }
    debug_info { files: "a.py" frames_by_id { key: 1 value { line: 2 } } }`;
  expect(textToBinary('GraphDef', text)).toEqual(encodeMessage(GraphDef, { node: [{ name: 'a' }] }));
});

test.each([
  [
    '[type.googleapis.com/tensorflow.AssetFileDef] { filename: "a" }',
    'tensorflow.AssetFileDef',
    '\\022\\001a',
  ],
  [
    '[type.googleapis.com/tensorflow.TensorShapeProto.Dim]: < size: 65 >;',
    'tensorflow.TensorShapeProto.Dim',
    '\\010A',
  ],
  ['[type.googleapis.com/google.protobuf.Any] { type_url: "b" }', 'google.protobuf.Any', '\\n\\001b'],
  ['[type.googleapis.com/other.AssetFileDef] { filename: 3 }', 'other.AssetFileDef', undefined],
])('the expanded Any %s is packed', (text, type, value) => {
  const packed = `type_url: "type.googleapis.com/${type}" ${value ? `value: "${value}"` : ''}`;
  expect(textToBinary('Any', text)).toEqual(textToBinary('Any', packed));
  expect(() => textToBinary('Any', `${text} ${text}`)).toThrow('an Any holds one message');
});

test.each([
  ['node {\n  name: a\n}', 'line 2, column 9: expected a quoted string, got "a"'],
  ['node { name: "a" ', 'expected a field name or "}", got the end of the text'],
  ['node { name: "a\n}', 'the string has no closing quote'],
  ['node { name: "\\q" }', '\\q does not start a valid escape'],
  ['node { name: "a" name: "b" }', '"name" is given twice'],
  ['node { name: ["a"] }', '"name" takes one value'],
  ['version: 2147483648', 'expected a value of type int32 for "version"'],
  ['node { attr { key: "T" value { type: DT_FLAOT } } }', 'type DataType for "type", got "DT_FLAOT'],
  ['meta_graphs {}', 'a GraphDef has no field "meta_graphs"'],
  ['a {'.repeat(200), 'nested more than 100 deep'],
])('bad text is refused with its place: %#', (text, message) => {
  expect(() => textToBinary('GraphDef', text)).toThrow(message);
});

test('reading undoes writing', () => {
  const tensors = fc.record({
    tensorContent: fc.uint8Array(),
    floatVal: fc.array(fc.float()),
    doubleVal: fc.array(fc.double()),
    int64Val: fc.array(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(toInt64)),
    uint64Val: fc.array(fc.bigInt(0n, 2n ** 64n - 1n).map(toInt64)),
    boolVal: fc.array(fc.boolean()),
  });
  const property = fc.property(tensors, (tensor) => {
    const bytes = encodeMessage(TensorProto, tensor);
    const reread = textToBinary('TensorProto', binaryToText('TensorProto', bytes));
    expect(encodeMessage(TensorProto, decodeMessage(TensorProto, reread))).toEqual(bytes);
  });
  fc.assert(property, { seed: 1 });
});

test('a string of a megabyte is read', () => {
  const bytes = textToBinary('AttrValue', `s: "${'\\001'.repeat(1 << 20)}"`);
  expect(decodeMessage(AttrValue, bytes).s).toHaveLength(1 << 20);
});
