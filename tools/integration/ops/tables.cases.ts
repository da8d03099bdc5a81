import { constant, f32, fed, op, program } from '../../oracle/cases.js';

const int64s = (values) => constant(values, 'int64');

/** Makes a table, and runs each step on it: an op, its other inputs and its attrs. */
function onTable(type, { markers = [], ...options }, ...steps) {
  const labels = [
    op(type, markers, options),
    ...steps.map(([name, inputs = [], attrs]) => op(name, inputs, attrs)),
  ];
  return program(labels.map(({ label }) => label).join('; '), (add) => {
    const [handle] = add(type, markers, options);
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

const dense = { ...words, markers: ['<empty>', '<deleted>'], initial_num_buckets: 4 };
const pairs = { ...vectors, markers: [int64s([0, 0]), int64s([0, 1])], initial_num_buckets: 8 };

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
  onTable(
    'MutableDenseHashTableV2',
    dense,
    ['Insert', entries],
    ['Insert', [['b', 'a'], int64s([4, 5])]],
    ['Remove', [['', 'c']]],
    ['Find', [['', 'a', 'b'], int64s(-1)]],
    ['Size'],
    exportWords,
  ),
  onTable(
    'AnonymousMutableDenseHashTable',
    pairs,
    [
      'Insert',
      [
        int64s([
          [1, 2],
          [-3, 0],
          [BIG, 2],
        ]),
        f32([3, 2]),
      ],
    ],
    [
      'Find',
      [
        int64s([
          [-3, 0],
          [2, 1],
        ]),
        f32([2]),
      ],
    ],
    ['Export', [], { Tkeys: 'int64', Tvalues: 'float32' }],
  ),
  onTable('MutableDenseHashTableV2', dense, ['Insert', [['<empty>'], int64s([1])]], ['Size']),
  onTable('MutableDenseHashTableV2', { ...dense, initial_num_buckets: 6 }, ['Size']),
  onTable('MutableDenseHashTableV2', { ...dense, markers: ['a', 'a'] }, ['Size']),
  program('a dense table imports the buckets of another', (add) => {
    const { markers, ...attrs } = dense;
    const [[from], [to]] = [0, 1].map(() => add('MutableDenseHashTableV2', markers, attrs));
    add('LookupTableInsertV2', [from, ...entries]);
    add('LookupTableImportV2', [to, ...add('LookupTableExportV2', [from], exportWords[2])]);
    return [...add('LookupTableFindV2', [to, ['', 'b', 'a'], int64s(-1)]), ...add('LookupTableSizeV2', [to])];
  }),
];
