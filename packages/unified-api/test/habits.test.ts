// What people who know TensorFlow.js or Python type by habit either works or is refused; it is never misread.
import { Graph } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { expect, test } from 'vitest';

const image = tw.ones([3, 3, 1]);
const filter = tw.ones([2, 2, 1, 1]);

test.each([
  [() => tensor([1], undefined, 'int32'), 'tensor(values, { dtype, shape })'],
  [() => tw.maxPool(image, 2, 2, 0, 'ceil'), "rounding mode 'ceil'"],
  [() => tw.conv2d(image, filter, 2, 1, 'NHWC', 1, 'round'), "rounding mode 'round'"],
  [() => tw.norm(tw.eye(2), 2, [0, 1]), 'the order of a matrix norm'],
  [() => tw.range(5), 'range(0, n)'],
  [() => new tw.Variable(1, { trainble: false }), 'got "trainble"'],
  [() => tw.Dataset.fromTensorSlices([1]).batch(2, { drop_remainder: true }), 'got "drop_remainder"'],
  [() => tw.Dataset.fromTensorSlices([1]).shuffle(2, 'seed'), 'the options of shuffle'],
])('a call is refused with advice (%#)', (call, advice) => {
  expect(call).toThrow(advice);
});

test('null leaves an argument out, and sizes may be rounded down', () => {
  expect(tw.tensor2d([[1, 2]], null, 'int32').dims).toEqual([1, 2]);
  expect(tw.squeeze(image, null).dims).toEqual([3, 3]);
  expect(tw.batchNorm([5], [1], [4], null, null, 0).array()).toEqual([2]);
  expect(tw.maxPool(image, 2, 2, 0, 'floor').dims).toEqual([1, 1, 1]);
});

test('a variable is usable as a tensor in tensor() and as a feed', () => {
  const variable = new tw.Variable([1, 2]);
  expect(tensor(variable, { shape: [2, 1] }).array()).toEqual([[1], [2]]);

  const graph = new Graph();
  const y = tw.withGraph(graph, () => tw.neg(tw.placeholder('float32', [2], 'x')));
  expect(new Session(graph).run([y], { feeds: { 'x:0': variable } })[0].array()).toEqual([-1, -2]);
});
