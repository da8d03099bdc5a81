import { tensorFromBytes } from '@tensorweave/tensor';
import { constant, op } from '../../oracle/cases.js';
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
];
