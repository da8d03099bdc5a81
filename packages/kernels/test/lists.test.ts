import { tensor } from '@tensorweave/tensor';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SparseVector } from '../src/containers/sparse-vector.js';
import { node } from './run-node.js';

const int = (value) => tensor(value, { dtype: 'int32' });
const ints = { element_dtype: 'int32' };

/** Lengths on both sides of where the tree gains a level. */
const length = fc.constantFrom(0, 1, 31, 32, 33, 64, 1023, 1024, 1025, 1100);
const edits = fc.array(fc.oneof(fc.record({ length }), fc.record({ at: fc.nat(2000) })), { maxLength: 12 });

/** Every version of a vector under some edits, each with the plain array that it should equal. */
function versions(start, steps) {
  const items = Array.from({ length: start }, (_, value) => ({ value }));
  const history = [[SparseVector.from(items), items]];
  for (const [value, step] of steps.entries()) {
    const [vector, array] = history.at(-1);
    const at = step.at % array.length;
    if ('length' in step) history.push([vector.resized(step.length), Array.from(step, (_, i) => array[i])]);
    else if (array.length > 0) history.push([vector.with(at, { value }), array.with(at, { value })]);
  }
  return history;
}

const valuesOf = (items) => items.map((item) => item?.value).join();

test('every version of a list keeps its elements, whatever is made from it', () => {
  const property = fc.property(length, edits, (start, steps) => {
    for (const [vector, array] of versions(start, steps))
      expect(valuesOf(vector.toArray())).toBe(valuesOf(array));
  });
  fc.assert(property, { seed: 1 });
});

test('lists are mapped and combined position by position, around their holes', () => {
  const add = (a, b) => ({ value: a.value + b.value });
  const property = fc.property(length, edits, edits, (size, ...steps) => {
    const [a, b] = steps.map((each) => versions(40, [...each, { length: size }]).at(-1));
    const doubled = a[1].map((item) => item && add(item, item));
    const sums = doubled.map((item, i) => (item && b[1][i] ? add(item, b[1][i]) : (item ?? b[1][i])));
    expect(
      valuesOf(
        a[0]
          .map((item) => add(item, item))
          .combine(b[0], add)
          .toArray(),
      ),
    ).toBe(valuesOf(sums));
  });
  fc.assert(property, { seed: 1 });
});

test('a list made by 50,000 pushes is read without recursion on its history', () => {
  const push = node('TensorListPushBack');
  let list = node('EmptyTensorList', ints)(int([]), int(-1));
  for (let i = 0; i < 50_000; i++) list = push(list, int(i));
  const stacked = node('TensorListStack', ints)(list, int(-1)).data();
  expect(stacked.length).toBe(50_000);
  expect(stacked.every((value, i) => value === i)).toBe(true);
});

test('a list or tensor array past the size limit is refused before it is made', () => {
  const exhausted = expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' });
  const reserve = node('TensorListReserve', ints);
  const huge = int(2 ** 31 - 1);
  expect(() => reserve(int([]), huge)).toThrow(exhausted);
  expect(() => node('TensorListResize')(reserve(int([]), int(1)), huge)).toThrow(exhausted);
  expect(() => node('TensorListStack', ints)(reserve(int([2 ** 30]), int(8)), int(-1))).toThrow(exhausted);
  expect(() => node('TensorArrayV3', { dtype: 'int32' })(huge)).toThrow(exhausted);
});
