import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { node } from './run-node.js';

const ints = (value) => tensor(value, { dtype: 'int32' });
const seeds = { seed: 11, seed2: 5 };

// The expected values are those of TensorFlow 2.19's first two runs.
test.each([
  ['RandomUniformInt', [ints([4]), ints(0), ints(100)], {}, '23,23,92,61', '5,40,34,27'],
  ['RandomShuffle', [ints([0, 1, 2, 3, 4, 5])], {}, '5,4,2,3,0,1', '2,4,3,0,5,1'],
  ['Multinomial', [tensor([[0, 0, 0, 0]]), ints(5)], { output_dtype: 'int32' }, '0,3,2,2,2', '1,1,3,0,2'],
])("a seeded %s goes on through TensorFlow's stream from run to run", (op, inputs, attrs, first, second) => {
  const run = node(op, { ...seeds, ...attrs });
  expect([run(...inputs), run(...inputs)].map((drawn) => drawn.data().join())).toEqual([first, second]);
});

test('nodes with no seed draw different numbers', () => {
  const draw = () => node('RandomUniform', { dtype: 'float64' })(ints([4])).data();
  expect(draw()).not.toEqual(draw());
});

test('a shape past the size limit is refused', () => {
  expect(() => node('TruncatedNormal', { dtype: 'float32' })(ints([2 ** 30, 2 ** 30]))).toThrow(
    expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' }),
  );
});
