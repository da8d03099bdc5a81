import { constant, f32, fed, op, program } from '../../oracle/cases.js';

const int64s = (values) => constant(values, 'int64');

/** Makes a table, and runs each step on it: an op, its other inputs and its attrs. */
function onTable(type, options, ...steps) {
  const labels = [
    op(type, [], options),
    ...steps.map(([name, inputs = [], attrs]) => op(name, inputs, attrs)),
  ];
  return program(labels.map(({ label }) => label).join('; '), (add) => {
    const [handle] = add(type, [], options);
    const suffix = handle.dtype === 'resource' ? 'V2' : '';
    const outputs = steps.flatMap(([name, inputs = [], attrs]) =>
      add(
        (name === 'Initialize' ? 'InitializeTable' : `LookupTable${name}`) + suffix,
        [handle, ...inputs],
        attrs,
      ),
    );
    return suffix ? [handle, ...outputs] : outputs;
  });
}

const words = { key_dtype: 'string', value_dtype: 'int64' };
const vectors = { key_dtype: 'int64', value_dtype: 'float32', value_shape: [2] };
const entries = [['a', '__proto__', ''], int64s([1, 2, 3])];
const find = ['Find', [fed([['', 'b', '__proto__']], 'string'), int64s(-1)]];
const exportWords = ['Export', [], { Tkeys: 'string', Tvalues: 'int64' }];
const [BIG, BIGGER] = [2n ** 60n, 2n ** 60n + 1n];

export default [
  ...['HashTableV2', 'HashTable', 'AnonymousHashTable'].map((type) =>
    onTable(type, words, ['Initialize', entries], find, ['Size']),
  ),
  onTable('HashTableV2', words, ['Import', entries], ['Import', entries], find),
  onTable('HashTableV2', words, ['Import', entries], ['Import', [['b'], int64s([1])]], find),
  onTable('HashTableV2', words, ['Import', [['b', 'b'], int64s([1, 1])]], exportWords),
  onTable('HashTableV2', words, ['Import', [['b', 'b'], int64s([1, 2])]], find),
  onTable('HashTableV2', words, ['Import', [constant([], 'string'), int64s([])]], find),
  onTable('HashTableV2', words, ['Initialize', [['b'], int64s([1, 2])]], find),
  onTable('HashTableV2', words, ['Import', entries], ['Insert', entries], find),
  onTable('HashTableV2', words, ['Import', entries], ['Find', [['b', 'c'], int64s([7, 8])]]),
  onTable('HashTableV2', words, ['Import', entries], ['Find', [['b', 'c'], int64s([7])]]),
  onTable('HashTableV2', words, ['Import', entries], ['Find', [[1], int64s(7)]]),
  ...[find, ['Size'], exportWords].map((step) => onTable('HashTableV2', words, step)),
  onTable(
    'HashTableV2',
    { key_dtype: 'int64', value_dtype: 'string' },
    ['Import', [int64s([BIG]), ['x']]],
    ['Find', [int64s([BIGGER, BIG]), '?']],
  ),
  ...['MutableHashTableV2', 'MutableHashTable', 'AnonymousMutableHashTable'].map((type) =>
    onTable(type, words, find, ['Insert', entries], ['Insert', [['b', ''], int64s([4, 5])]], find, ['Size']),
  ),
  onTable(
    'MutableHashTableV2',
    words,
    ['Insert', entries],
    ['Remove', [['', 'z']]],
    ['Insert', [['b'], int64s([9])]],
    find,
    ['Size'],
  ),
  onTable('MutableHashTableV2', words, ['Insert', entries], ['Import', [['é'], int64s([9])]], exportWords),
  onTable('MutableHashTableV2', words, ['Find', [['b', 'c'], int64s([7, 8])]]),
  onTable('MutableHashTableV2', words, ['Initialize', entries], find),
  ...['MutableHashTableOfTensorsV2', 'MutableHashTableOfTensors', 'AnonymousMutableHashTableOfTensors'].map(
    (type) =>
      onTable(
        type,
        vectors,
        ['Insert', [int64s([5]), f32([1, 2])]],
        ['Find', [int64s([4, 5]), f32([2])]],
        ['Export', [], { Tkeys: 'int64', Tvalues: 'float32' }],
      ),
  ),
  onTable('MutableHashTableOfTensorsV2', vectors, ['Find', [int64s([4, 5]), f32([2, 2])]]),
  onTable('MutableHashTableOfTensorsV2', vectors, ['Insert', [int64s([5]), f32([1, 3])]], ['Size']),
];
