// Ragged tensors and datasets.
import { type Tensor, tensor } from '@tensorweave/tensor';
import { fromObject } from '@tensorweave/trace-type';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { expectError, int, MODES, plain } from './support.js';

const { fromRowSplits, fromRowLengths } = tw.RaggedTensor;
const ragged = fromRowSplits(int([1, 2, 3]), [0, 2, 3]);
const numbers = (count: number): tw.Dataset => tw.Dataset.fromTensorSlices(tw.range(0, count));
const listOf = (dataset: Iterable<unknown>): number[] => plain([...dataset]) as number[];

describe.each(MODES)('%s', (_, wrap) => {
  test('a ragged tensor is passed, built and returned', () => {
    const run = wrap((input: tw.RaggedTensor) => {
      const nested = fromRowLengths(input.withFlatValues(tw.neg(input.flatValues)), [0, 2]);
      return [nested, input.rowLengths(), input.toTensor(9), nested.toTensor()];
    });
    expect(plain(run(ragged))).toEqual([
      [[], [[-1, -2], [-3]]],
      [2n, 1n],
      [
        [1, 2],
        [3, 9],
      ],
      [
        [
          [0, 0],
          [0, 0],
        ],
        [
          [-1, -2],
          [-3, 0],
        ],
      ],
    ]);
  });

  test('a ragged tensor of ragged tensors goes through a loop', () => {
    const run = wrap((input: tw.RaggedTensor) =>
      tw.whileLoop(
        () => true,
        (rows) => [rows.withFlatValues(tw.mul(rows.flatValues, 2))],
        [input],
        { maximumIterations: 2 },
      ),
    );
    expect(plain(run(fromRowSplits(ragged, [0, 2])))).toEqual([[[[4, 8], [12]]]]);
  });

  test('row splits that do not fit the values are refused', () => {
    const make = (splits: number[]) => wrap(() => fromRowSplits([1, 2], splits));
    expectError(make([1, 2]), 'INVALID_ARGUMENT', 'start at 0');
    expectError(make([0, 3, 2]), 'INVALID_ARGUMENT', 'must not decrease');
    expectError(make([0, 1]), 'INVALID_ARGUMENT', 'number of values, 2, got 1');
    expectError(make([]), 'INVALID_ARGUMENT', 'not empty');
  });

  test('an iterator is passed to a function, which moves it on with each call', () => {
    const iterator = tw.Dataset.fromTensorSlices({ x: [1, 2, 3, 4, 5], y: ['a', 'b', 'c', 'd', 'e'] })[
      Symbol.iterator
    ]();
    const two = wrap((source: typeof iterator) => [source.next().value, source.getNext().x]);
    expect(plain([two(iterator), iterator.next().value])).toEqual([[{ x: 1, y: 'a' }, 2], { x: 3, y: 'c' }]);
    expect(plain(two(iterator))).toEqual([{ x: 4, y: 'd' }, 5]);
    expectError(() => two(iterator), 'OUT_OF_RANGE', 'end of its dataset');
    expect(iterator.next().done).toBe(true);
  });

  test('a captured iterator feeds a loop', () => {
    const iterator = numbers(6).batch(2).repeat()[Symbol.iterator]();
    const run = wrap(
      () =>
        tw.whileLoop(
          () => true,
          (total) => [tw.add(total, tw.sum(iterator.getNext()))],
          [0],
          { maximumIterations: 2 },
        )[0],
    );
    expect(plain([run(), run()])).toEqual([6, 10]);
  });
});

describe('raggedTensorSpec', () => {
  test('is the type of a ragged tensor, whatever the number of its values', () => {
    const spec = tw.raggedTensorSpec([2, null], 'int32');
    const types = [ragged, fromRowSplits(int([1]), int([0, 0, 1])), fromRowSplits(int([1]), [0, 1])].map(
      (value) => fromObject(value),
    );
    expect(types.map((type) => type.equals(fromObject(spec)))).toEqual([true, true, false]);
    expect(fromObject(spec).placeholderValue()).toEqual(spec);
    expectError(() => tw.raggedTensorSpec([2]), 'INVALID_ARGUMENT', 'ragged axes');
  });

  test('serves in an input signature', () => {
    const f = tw.function((input: tw.RaggedTensor) => input.rowLengths(), {
      inputSignature: [tw.raggedTensorSpec([null, null], 'int32')],
    });
    expect(plain([f(ragged), f(fromRowSplits(int([1]), [0, 1])), f.traceCount])).toEqual([[2n, 1n], [1n], 1]);
    expectError(() => f(fromRowSplits([1], [0, 1])), 'INVALID_ARGUMENT', 'must fit its signature');
  });
});

describe('Dataset', () => {
  test('slices tensors side by side, and can be iterated again', () => {
    const pairs = tw.Dataset.fromTensorSlices([
      tensor([
        [1, 2],
        [3, 4],
      ]),
      int([5, 6]),
    ]);
    expect([listOf(pairs), listOf(pairs)]).toEqual(
      new Array(2).fill([
        [[1, 2], 5],
        [[3, 4], 6],
      ]),
    );
  });

  test('batches, repeats and takes', () => {
    expect(listOf(numbers(3).batch(2))).toEqual([[0, 1], [2]]);
    expect(listOf(numbers(3).batch(2, { dropRemainder: true }).repeat(2))).toEqual([
      [0, 1],
      [0, 1],
    ]);
    expect(listOf(numbers(3).repeat().batch(2).take(2).batch(2))).toEqual([
      [
        [0, 1],
        [2, 0],
      ],
    ]);
    expect(listOf(numbers(0).repeat())).toEqual([]);
  });

  test('shuffles anew on each pass, in an order that a seed fixes', () => {
    const passes = (options: tw.ShuffleOptions): number[][] =>
      listOf(numbers(20).shuffle(20, options).batch(20).repeat(2)) as never;
    const [first, second] = passes({ seed: 1 });
    expect(first.toSorted((a, b) => a - b)).toEqual(listOf(numbers(20)));
    expect(second).not.toEqual(first);
    expect(passes({ seed: 1 })).toEqual([first, second]);
    expect(passes({ seed: 1, reshuffleEachIteration: false })).toEqual([first, first]);
  });

  test('an element moves forward by less than the size of the buffer', () => {
    expect(listOf(numbers(50).shuffle(3, 1)).every((value, position) => value - position < 3)).toBe(true);
  });

  test('iterators of one element type share a trace', () => {
    const next = tw.function((iterator: tw.DatasetIterator<Tensor>) => iterator.getNext());
    const results = [numbers(2), numbers(5).repeat(), numbers(2).batch(2)].map((dataset) =>
      next(dataset[Symbol.iterator]()),
    );
    expect(plain([results, next.traceCount])).toEqual([[0, 0, [0, 1]], 2]);
  });

  test('wrong arguments, and a JavaScript loop inside a trace, are refused', () => {
    expectError(
      () => tw.Dataset.fromTensorSlices({ a: [1], b: [1, 2] }),
      'INVALID_ARGUMENT',
      'same number of rows, got 1, 2',
    );
    expectError(() => tw.Dataset.fromTensorSlices(tensor(1)), 'INVALID_ARGUMENT', 'have an axis');
    expectError(() => numbers(1).batch(0), 'INVALID_ARGUMENT', 'batch size');
    expectError(() => numbers(1).batch(2, true as never), 'INVALID_ARGUMENT', '{ dropRemainder }');
    const dataset = numbers(1).repeat();
    expectError(
      tw.function(() => [...dataset]),
      'INVALID_ARGUMENT',
      'cannot be looped over while tracing',
    );
  });
});
