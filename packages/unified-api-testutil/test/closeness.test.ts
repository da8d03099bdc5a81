import { standardKernels } from '@tensorweave/kernels';
import { tensor } from '@tensorweave/tensor';
import { Variable } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import {
  assertClose,
  buildImmediateExecutionContext,
  findDifference,
  MismatchError,
  tensorMatchers,
} from '../src/index.js';

const of = (dtype, value) => tensor(value, { dtype });

test.each([
  [
    tensor([
      [1, 2, 3],
      [4, 5, 6],
    ]),
    [
      [1, 2, 3],
      [0, 5, 0],
    ],
    'element [1,0] is 4, expected 0 (2 of 6 differ, at rtol 0.00001 and atol 0.00001)',
  ],
  [tensor([1]), [[1]], 'got float32[1], expected float32[1,1]'],
  [tensor([1]), of('float64', [1]), 'got float32[1], expected float64[1]'],
  [null, [1], 'got null, expected float32[1]'],
  [tensor(0), null, 'got float32[], expected null'],
  [tensor(Number.NaN), 1, 'is NaN, expected 1'],
  [tensor(1), Number.NaN, 'is 1, expected NaN'],
  [tensor(3e38), Infinity, 'expected Infinity'],
  [tensor(-Infinity), Infinity, 'is -Infinity'],
  [of('int32', [1_000_001]), [1_000_000], 'is 1000001, expected 1000000 (1 of 1 differ)'],
  [of('int64', [2n ** 60n + 1n]), [2n ** 60n], 'is 1152921504606846977'],
  [tensor([true]), [false], 'is true, expected false'],
  [tensor(['a', 'b']), ['a', 'bc'], 'element [1] is "b", expected "bc"'],
  [
    of('complex64', [{ re: 1e6, im: 1 }]),
    [{ re: 1e6, im: 2 }],
    'element [0] is (1000000, 1i), expected (1000000, 2i)',
  ],
])('difference %#', (actual, expected, message) => {
  expect(findDifference(actual, expected).message).toContain(message);
  expect(() => assertClose(actual, expected)).toThrow(MismatchError);
});

test.each([
  [null, null],
  [tensor([Number.NaN, Infinity, -0]), [Number.NaN, Infinity, 0]],
  [tensor([]), []],
  [tensor(['é']), ['é']],
  [new Variable([1]), new Variable([1])],
])('match %#', (actual, expected) => {
  expect(findDifference(actual, expected)).toBeUndefined();
});

test.each([
  ['bfloat16', 4e-2],
  ['float16', 5e-3],
  ['float32', 1e-5],
  ['complex64', 1e-5],
  ['float64', 1e-11],
  ['complex128', 1e-11],
])('the default tolerance of %s is %d', (dtype, tolerance) => {
  const isClose = (a, b) => !findDifference(of(dtype, a), b);
  expect([isClose(0.9 * tolerance, 0), isClose(1.1 * tolerance, 0)]).toEqual([true, false]);
  expect([0.8, 1.2].map((share) => isClose(1024 * (1 + share * tolerance), 1024))).toEqual([true, false]);
});

test('a given tolerance replaces the default, and must make sense', () => {
  assertClose(tensor(101), 100, { rtol: 0.01, atol: 0 });
  expect(() => assertClose(tensor(1e-9), 0, { atol: 0 })).toThrow(MismatchError);
  expect(() => assertClose(tensor(1), 1, { atol: Number.NaN })).toThrow(/atol must be/);
});

test('handles, and what is not a tensor, are refused and not passed', () => {
  const { handle } = new Variable(1);
  expect(() => assertClose(handle, handle)).toThrow(/cannot be compared/);
  expect(() => assertClose(undefined, null)).toThrow(/got undefined/);
});

describe('toBeCloseToTensor', () => {
  expect.extend(tensorMatchers);

  test('fails on a wrong kernel, and passes on the right one', () => {
    const kernels = standardKernels.extend().register('Abs', ([x]) => x, { replace: true });
    const abs = (options) => buildImmediateExecutionContext(options).execute('Abs', [tensor([1, -2])])[0];
    expect(abs()).toBeCloseToTensor([1, 2]);
    expect(() => expect(abs({ kernels })).toBeCloseToTensor([1, 2])).toThrow('element [1] is -2, expected 2');
  });

  test('can be negated', () => {
    expect(tensor(1)).not.toBeCloseToTensor(2);
    expect(() => expect(tensor(1)).not.toBeCloseToTensor(2, { atol: 1 })).toThrow('expected a difference');
  });

  test("keeps to jest's contract: no use of `this`, and a message that is a function", () => {
    const { toBeCloseToTensor } = tensorMatchers;
    expect(toBeCloseToTensor(tensor(1), 2)).toEqual({ pass: false, message: expect.any(Function) });
  });
});
