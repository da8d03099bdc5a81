import { encodeUtf8 } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { initializeTableFromText, LookupTable, tableOf } from '../src/index.js';
import { node } from './run-node.js';

const WORD_TO_LINE = { key_index: -2, value_index: -1, vocab_size: -1, delimiter: '\t', offset: 0 };

function fromText(text, attrs = {}, valueDType = 'int64') {
  const table = new LookupTable('words', { keyDType: 'string', valueDType, isMutable: false });
  initializeTableFromText(table, encodeUtf8(text), { ...WORD_TO_LINE, ...attrs });
  return table;
}

const entriesOf = (table) => table.export().map((x) => x.array());
const columns = { key_index: 0, value_index: 1, offset: 3 };

// The expected entries and codes are TensorFlow's.
test.each([
  ['a\r\nb\rc\n', { offset: 3 }, 'int64', ['a', 'b\rc'], [3n, 4n]],
  ['a\nb', { vocab_size: 1 }, 'int64', ['a'], [0n]],
  ['a\t5\nb\t7', columns, 'int64', ['a', 'b'], [5n, 7n]],
  ['a\t5\nb\t7', columns, 'int32', ['a', 'b'], [8, 10]],
  ['a\t5\nb\t7', columns, 'float32', ['a', 'b'], [5, 7]],
])('a vocabulary file %j with %j fills a table of %s', (text, attrs, dtype, keys, values) => {
  expect(entriesOf(fromText(text, attrs, dtype))).toEqual([keys, values]);
});

test.each([
  ['a\n\nb', {}, 'INVALID_ARGUMENT', 'line 2'],
  ['a\t1\nb', columns, 'INVALID_ARGUMENT', 'no column 1'],
  ['a\tx', columns, 'INVALID_ARGUMENT', '"x"'],
  ['a\nb', { vocab_size: 3 }, 'INVALID_ARGUMENT', '2 lines'],
  ['a\na', {}, 'FAILED_PRECONDITION', 'key "a"'],
  ['', {}, 'OUT_OF_RANGE', 'empty'],
])('a vocabulary file %j with %j is refused', (text, attrs, code, reason) => {
  expect(() => fromText(text, attrs)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(reason) }),
  );
});

test('a table is initialized from a file only once', () => {
  const table = fromText('a');
  initializeTableFromText(table, encodeUtf8('b\nc'), WORD_TO_LINE);
  expect(entriesOf(table)).toEqual([['a'], [0n]]);
});

test("a table's exported entries restore another", () => {
  const restored = tableOf(node('MutableHashTableV2', { key_dtype: 'string', value_dtype: 'int64' })());
  restored.import(...fromText('é\n__proto__').export());
  expect(entriesOf(restored)).toEqual([
    ['é', '__proto__'],
    [0n, 1n],
  ]);
});
