// tensor and trace-type meet at a protocol, and neither imports the other.
import { addShouldUseWarning, checkUsage } from '@tensorweave/should-use';
import { TensorShape, tensor, tensorSpec } from '@tensorweave/tensor';
import {
  CompositeType,
  FunctionCache,
  fromObject,
  makeCacheKey,
  PlaceholderContext,
  specialize,
  TRACE_TYPE,
} from '@tensorweave/trace-type';
import { expect, test } from 'vitest';

const ints = (values: number[]) => tensor(values, { dtype: 'int32' });
const matrix = tensor([
  [1, 2, 3],
  [4, 5, 6],
]);

test('a tensor has the type of its spec, whatever its values', () => {
  const type = fromObject(matrix);
  const named = tensorSpec([2, 3], 'float32', 'x');
  expect([type.equals(fromObject(named)), type.hashCode?.()]).toEqual([true, named.hashCode()]);
  expect(fromObject(ints([1, 2])).equals(fromObject(ints([3, 4])))).toBe(true);
  for (const other of [tensorSpec([2, 3], 'int32'), tensorSpec([3, 2]), tensorSpec([2, null]), [2, 3]]) {
    expect(type.equals(fromObject(other))).toBe(false);
  }
});

test('every shape gets its own spec, however many have been seen', () => {
  const lengths = Array.from({ length: 3000 }, (_, length) => length);
  const types = lengths.map((length) => String(fromObject(tensor(new Uint8Array(length)))));
  expect(types).toEqual(lengths.map((length) => `uint8[${length}]`));
});

test('a known shape is a subtype of a looser one', () => {
  const chain = [matrix, tensorSpec([2, null]), tensorSpec([null, null]), tensorSpec(null)].map((x) =>
    fromObject([x]),
  );
  for (const [i, a] of chain.entries())
    expect(chain.map((b) => a.isSubtypeOf(b))).toEqual(chain.map((_, j) => i <= j));
  expect(fromObject(matrix).isSubtypeOf(tensorSpec(null, 'int32'))).toBe(false);
});

test('the common supertype keeps what the shapes share', () => {
  const join = (other: unknown) =>
    fromObject(matrix)
      .mostSpecificCommonSupertype([fromObject(other)])
      ?.toString();
  expect([tensorSpec([5, 3]), tensor(1), ints([1]), 1].map(join)).toEqual([
    'float32[?,3]',
    'float32[...]',
    undefined,
    undefined,
  ]);
});

test('a generalized key serves later shapes, and feeds their tensors to the right placeholders', () => {
  const cache = new FunctionCache();
  cache.add(makeCacheKey([{ y: ints([1]), x: matrix }]).key, 'first');
  const general = cache.generalize(makeCacheKey([{ y: ints([1, 2]), x: matrix }]).key);
  const asked: string[] = [];
  cache.add(
    general,
    general.placeholderValue(new PlaceholderContext((type) => asked.push(String(type)) - 1)),
  );

  const y = ints([1, 2, 3]);
  const { key, leaves } = makeCacheKey([{ x: matrix, y }]);
  expect(asked).toEqual(['float32[2,3]', 'int32[?]']);
  expect([cache.lookup(key), leaves]).toEqual([[{ x: 0, y: 1 }], [matrix, y]]);
});

test('with no framework, each tensor has a spec of its own as placeholder', () => {
  const describeArguments = specialize((a, b) => () => `${a} ${b} ${a === b}`);
  expect(describeArguments(matrix, matrix)).toBe('float32[2,3] float32[2,3] false');
});

test('a shape is an argument by value', () => {
  const [a, b, c] = [
    [2, null],
    [2, null],
    [2, 3],
  ].map((dims) => new TensorShape(dims));
  expect([fromObject(a).equals(fromObject(b)), fromObject(a).equals(fromObject(c))]).toEqual([true, false]);
});

test('a composite equals its spec', () => {
  const kind = { name: 'Ragged', assemble: ([values, rowSplits]) => ({ values, rowSplits }) };
  const raggedType = (rows, dtype) =>
    new CompositeType(kind, [
      tensorSpec([null], dtype),
      tensorSpec([rows === null ? null : rows + 1], 'int32'),
    ]);
  const raggedSpec = ([rows], dtype) => ({ [TRACE_TYPE]: () => raggedType(rows, dtype) });
  const [values, rowSplits] = [ints([1, 2, 3]), ints([0, 2, 3])];
  const type = fromObject({
    values,
    rowSplits,
    [TRACE_TYPE]: () => raggedType(rowSplits.size - 1, values.dtype),
  });

  expect(type.equals(fromObject(raggedSpec([2, null], 'int32')))).toBe(true);
  expect(type.equals(fromObject(raggedSpec([3, null], 'int32')))).toBe(false);
  expect(type.isSubtypeOf(fromObject(raggedSpec([null, null], 'int32')))).toBe(true);
  expect(type.isSubtypeOf(fromObject(raggedSpec([null, null], 'float32')))).toBe(false);
});

test('a watched tensor has the type of the tensor, and typing it is use', () => {
  expect(String(checkUsage(() => fromObject(addShouldUseWarning(matrix))))).toBe('float32[2,3]');
});
