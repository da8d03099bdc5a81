import { ResourceManager, standardKernels } from '@tensorweave/kernels';
import { allocate, Tensor, tensor } from '@tensorweave/tensor';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const run = (op, x, count, attrs, checkDeadline = () => {}) =>
  standardKernels.get(op)([x, tensor(count, { dtype: 'int32' })], attrs, {
    resources: new ResourceManager(),
    checkDeadline,
  });

const floats = fc.oneof(
  fc.double(),
  fc.double({ min: -2, max: 2 }),
  fc.constantFrom(0, -0, 1, -1, Number.NaN, 1 / 0, -1 / 0),
);
const integers = fc.oneof(fc.integer(), fc.integer({ min: -3, max: 3 }));
const bigints = fc.oneof(fc.bigInt(), integers.map(BigInt));
const ELEMENTS = {
  float32: floats,
  float64: floats,
  int8: integers,
  uint16: integers,
  int32: integers,
  uint32: integers,
  int64: bigints,
  uint64: bigints,
};

/** NaN is last in either direction. */
const byValue = (row, sign) => (a, b) =>
  Number.isNaN(row[a]) - Number.isNaN(row[b]) || sign * ((row[a] > row[b]) - (row[a] < row[b]));

test.each(Object.keys(ELEMENTS))(
  'TopKV2 and NthElement of %s agree with a stable comparison sort',
  (dtype) => {
    const sizes = fc.tuple(fc.constantFrom(1, 7, 256, 257, 2100), fc.nat());
    const property = fc.property(
      fc.array(ELEMENTS[dtype], { minLength: 30, maxLength: 90 }),
      sizes,
      (items, [length, seed]) => {
        const values = allocate(dtype, 2 * length).map((_, i) => items[((i * i + i) % 97) % items.length]);
        const x = new Tensor(dtype, [2, length], values);
        const row = values.subarray(length);
        const positions = Array.from(row, (_, i) => i);
        for (const k of [1, length, 1 + (seed % length)]) {
          const [greatest, indices] = run('TopKV2', x, k, { index_type: 'int32' });
          const expected = positions.toSorted(byValue(row, -1)).slice(0, k);
          expect(indices.values.subarray(k).join()).toBe(expected.join());
          expect(expected.every((position, i) => Object.is(greatest.values[k + i], row[position]))).toBe(
            true,
          );
        }
        const nth = run('NthElement', x, seed % length, { reverse: false }).values[1];
        expect(nth).toBe(row[positions.toSorted(byValue(row, 1))[seed % length]]);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 20 });
  },
);

test.each([
  ['one long row', 'TopKV2', [2 ** 18], 2 ** 18],
  ['many short rows', 'TopKV2', [2 ** 15, 8], 8],
  ['a few of a long rising row', 'TopKV2', [2 ** 18], 16],
  ['a median', 'NthElement', [2 ** 18], 2 ** 17],
])('the time limit is checked while sorting %s', (_, op, shape, count) => {
  let checks = 0;
  run(
    op,
    tensor(
      new Float32Array(2 ** 18).map((_, i) => i),
      { shape },
    ),
    count,
    { index_type: 'int32' },
    () => checks++,
  );
  expect(checks).toBeGreaterThanOrEqual(3);
});

const ramp = (dtype, shape) =>
  new Tensor(
    dtype,
    shape,
    allocate(
      dtype,
      shape.reduce((a, b) => a * b),
    ).map((_, i) => (dtype === 'int64' ? BigInt(i) : i)),
  );
const LENGTH = 2 ** 17;

test.each([
  ['FFT', () => [ramp('complex64', [LENGTH])], {}],
  [
    'RFFT',
    () => [ramp('float32', [30_001]), tensor([30_001], { dtype: 'int32' })],
    { Tcomplex: 'complex64' },
  ],
  ['Unique', () => [ramp('float32', [LENGTH])], { out_idx: 'int32' }],
  ['Igamma', () => [ramp('float32', [4096]), tensor(1)], {}],
  [
    'SparseReorder',
    () => [ramp('int64', [LENGTH, 1]), ramp('float32', [LENGTH]), tensor([BigInt(LENGTH)])],
    {},
  ],
])('%s ends at the time limit too', (op, inputs, attrs) => {
  const checkDeadline = () => {
    throw new Error('too late');
  };
  expect(() => standardKernels.get(op)(inputs(), attrs, { checkDeadline })).toThrow('too late');
});
