// Where we depart from TensorFlow 2.19 on purpose. Its recorded answers are in tools/integration/ops.
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { node } from './run-node.js';

const ints = (value) => tensor(value, { dtype: 'int32' });

test.each(['TruncateDiv', 'TruncateMod'])(
  '%s by zero is an invalid argument, not an internal error',
  (op) => {
    expect(() => node(op)(ints([1]), ints([0]))).toThrow(
      expect.objectContaining({ code: 'INVALID_ARGUMENT' }),
    );
  },
);

test('Round leaves integers as they are, rather than giving zeros', () => {
  expect(node('Round')(ints([-3, 7])).array()).toEqual([-3, 7]);
});

test('broadcasting works past five axes', () => {
  const x = tensor([0, 1, 2, 3, 4, 5, 6, 7], { shape: [2, 1, 2, 1, 2, 1] });
  const y = tensor([0, 10, 20, 30, 40, 50, 60, 70], { shape: [1, 2, 1, 2, 1, 2] });
  expect(node('AddV2')(x, y).array()[1][0][1][1][0]).toEqual([26, 36]);
});
