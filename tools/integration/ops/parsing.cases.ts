import { encodeUtf8, tensorFromBytes } from '@tensorweave/tensor';
import { constant, op, program } from '../../oracle/cases.js';
import { example, field, floats, int64s, strings } from '../../oracle/example-writer.js';

const batch = (...examples) => tensorFromBytes(examples, { dtype: 'string', shape: [examples.length] });
const single = (serialized) => tensorFromBytes([serialized], { dtype: 'string', shape: [] });
const none = (dtype) => constant([], dtype);
const keys = (...names) => constant(names, 'string');

const FULL = example({
  x: floats(1.5, -2),
  n: int64s(-1n, 2n ** 62n + 1n, 7n),
  s: strings('a', ''),
  other: floats(0),
});
const SHORT = example({ x: floats(3, 4), n: int64s(), s: strings('é') });
const EMPTY = example({});
const NO_FEATURES = {
  num_sparse: 0,
  sparse_types: [],
  ragged_value_types: [],
  ragged_split_types: [],
  dense_shapes: [],
};

const dense = (serialized, key, shape, defaults) =>
  op('ParseExampleV2', [serialized, keys(), keys(), keys(key), keys(), defaults], {
    ...NO_FEATURES,
    dense_shapes: [shape],
  });

const everyKind = (serialized) =>
  op(
    'ParseExampleV2',
    [serialized, keys(), keys('n', 's'), keys('x'), keys('other', 'missing'), constant([9, 8], 'float32')],
    {
      num_sparse: 2,
      sparse_types: ['int64', 'string'],
      dense_shapes: [[2]],
      ragged_value_types: ['float32', 'string'],
      ragged_split_types: ['int32', 'int64'],
    },
  );

const csv = (records, defaults, attrs = undefined) => op('DecodeCSV', [records, ...defaults], attrs);
const twoWords = [constant('?', 'string'), none('string')];

const featureLists = (lists) =>
  Object.entries(lists).map(([name, steps]) =>
    field(1, field(1, encodeUtf8(name)), field(2, ...steps.map((step) => field(1, step)))),
  );
const sequence = (context, lists) => Uint8Array.from([...context, ...field(2, ...featureLists(lists))]);
const LONG = sequence(FULL, {
  x: [floats(1, 2), floats(3, 4)],
  n: [int64s(1n), int64s(), int64s(2n, 3n)],
  s: [strings('a'), []],
});
const BRIEF = sequence(SHORT, { n: [int64s(4n)] });

const sequences = (serialized, mayBeMissing, shape = [2]) =>
  op(
    'ParseSequenceExampleV2',
    [
      serialized,
      keys(),
      ...['n', 'x', 's', 'n', 'x', 's'].map((key) => keys(key)),
      [mayBeMissing],
      none('float32'),
    ],
    {
      Ncontext_sparse: 1,
      context_sparse_types: ['int64'],
      context_dense_shapes: [[2]],
      context_ragged_value_types: ['string'],
      context_ragged_split_types: ['int32'],
      Nfeature_list_sparse: 1,
      feature_list_sparse_types: ['int64'],
      Nfeature_list_dense: 1,
      feature_list_dense_types: ['float32'],
      feature_list_dense_shapes: [shape],
      feature_list_ragged_value_types: ['string'],
      feature_list_ragged_split_types: ['int64'],
    },
  );

export default [
  ...[batch(FULL, EMPTY, SHORT), batch(), single(FULL), single(EMPTY)].map(everyKind),
  op('ParseExample', [batch(FULL, SHORT), keys(), 's', 'x', 'n', none('float32'), constant(5, 'int64')], {
    Nsparse: 1,
    Ndense: 2,
    sparse_types: ['string'],
    dense_shapes: [[1, 2], [null]],
  }),
  op('ParseSingleExample', [single(FULL), none('float32')], {
    num_sparse: 1,
    sparse_keys: ['n'],
    sparse_types: ['int64'],
    dense_keys: ['x'],
    dense_shapes: [[2]],
  }),
  dense(batch(FULL, EMPTY, SHORT), 's', [null], constant('pad', 'string')),
  dense(batch(FULL, EMPTY), 'x', [null, 2], constant(0, 'float32')),
  dense(single(EMPTY), 'x', [null, 2], constant(0, 'float32')),
  dense(batch(FULL), 'n', [null, 2], constant(0, 'int64')),
  dense(batch(FULL, EMPTY), 'x', [2], none('float32')),
  dense(batch(FULL), 'x', [3], none('float32')),
  dense(batch(FULL), 'x', [2], none('int64')),
  dense(batch(FULL), 'x', [2], constant([1], 'float32')),
  dense(batch(SHORT), 'n', [], constant(1, 'int64')),
  dense(batch(example({ x: new Uint8Array(0) })), 'x', [], constant(1, 'float32')),
  dense(batch(Uint8Array.of(...FULL, ...SHORT)), 'x', [2], none('float32')),
  dense(batch(example({ n: field(3, [8, 1, 8, 0x80, 1]) })), 'n', [2], none('int64')),
  dense(batch(FULL.subarray(0, -1)), 'x', [2], none('float32')),
  sequences(batch(LONG, BRIEF), true),
  sequences(batch(LONG, BRIEF), false),
  sequences(batch(LONG), false, [3]),
  // TensorFlow leaves the outer row splits of a single example uninitialized.
  program('ParseSequenceExampleV2 of one example', (add, graph) =>
    sequences(single(LONG), false)
      .build(add, graph)
      .filter((_, i) => i !== 5 && i !== 12),
  ),
  csv([['1,2.5,x'], [' 7 ,,"a ""b"", c"']], [none('int64'), constant([9], 'float64'), none('string')]),
  ...['', ',', ',a', '"",""""', 'a,b,c', 'a"b,c', '"a"b,c', 'a,"b', 'a,b\n', '\na,"b\nc"'].map((record) =>
    csv(record, twoWords),
  ),
  csv('NA;"b', twoWords, { field_delim: ';', na_value: 'NA', use_quote_delim: false }),
  csv('a,b,c,d,"', twoWords, { select_cols: [1, 3] }),
  csv('a,b', twoWords, { select_cols: [1, 0] }),
  csv('1.5', [none('int32')]),
  csv('1', [constant([1, 2], 'int32')]),
  ...[
    constant([[1.5, 2]], 'float16'),
    constant(['a', ''], 'string'),
    constant([], 'int64'),
    constant(true, 'bool'),
  ].map((x) =>
    program(op('SerializeTensor and ParseTensor', [x]).label, (add) => {
      const [serialized] = add('SerializeTensor', [x]);
      return [serialized, ...add('ParseTensor', [serialized], { out_type: x.dtype })];
    }),
  ),
  program('ParseTensor of another dtype', (add) =>
    add('ParseTensor', add('SerializeTensor', [1]), { out_type: 'float32' }),
  ),
  op('ParseTensor', ['not a tensor'], { out_type: 'float32' }),
];
