// What op functions do beyond their values, which tools/integration/functions holds to TensorFlow's.
import { Graph } from '@tensorweave/graph-core';
import { Session } from '@tensorweave/runtime';
import { type Tensor, tensor } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { expectError, int, MODES, plain, typesIn } from './support.js';

const v = tensor([0.25, -0.5, 0.75]);
const n = int([7, -7, 2]);
const m = tensor([1, 2, 3, 4, 6, 5], { shape: [2, 3] });
const hot = tensor([0, 1, 0, 1, 0, 0], { shape: [2, 3] });

describe.each(MODES)('%s', (_, wrap) => {
  test('executeOp runs any op, and gives plain data the dtype that the signature asks for', () => {
    const run = wrap((x: Tensor) => [
      ...tw.executeOp('TopKV2', [x, 2]),
      ...tw.executeOp('ConcatV2', [x, [1], 0]),
      ...tw.executeOp('Pack', [1, 2], { T: 'int64' }),
    ]);
    expect(plain(run(n))).toEqual([
      [7, 2],
      [0, 2],
      [7, -7, 2, 1],
      [1n, 2n],
    ]);
  });

  test('a number that the other operand cannot hold is refused, as are mixed dtypes', () => {
    expectError(
      wrap(() => tw.add(n, 0.5)),
      'INVALID_ARGUMENT',
      /AddV2: input "y".*int32.*0\.5/,
    );
    expectError(
      wrap(() => tw.add(n, v)),
      'INVALID_ARGUMENT',
      /must be int32.*got float32/,
    );
    expectError(
      wrap(() => tw.neg(undefined as never)),
      'INVALID_ARGUMENT',
      /Neg: input "x".*undefined/,
    );
    expectError(
      wrap(() => tw.executeOp('Nothing', [v])),
      'NOT_FOUND',
      'Nothing',
    );
  });

  // biome-ignore format: one case a line
  test.each([
    [() => tw.losses.meanSquaredError(v, tw.expandDims(v, 1)), 'labels and outputs must have the same shape, got [3] and [3,1]'],
    [() => tw.losses.meanSquaredError(v, v, [[1], [0], [1]]), 'the weights must broadcast to shape [3], got [3,1]'],
    [() => tw.losses.sigmoidCrossEntropy(v, v, null, 'none'), 'labelSmoothing must be a number that is not negative, got "none"'],
    [() => tw.booleanMask(m, [true]), 'the mask must have the shape of the tensor from axis 0 on, got [1] and [2,3]'],
    [() => tw.dropout(v, 0.5, [3, 1]), 'the noise must broadcast to shape [3], got [3,1]'],
    [() => tw.sort(v, 'desc'), `the direction must be 'ascending' or 'descending', got "desc"`],
    [() => tw.sum(m, 0, { keepDims: false }), 'keepDims must be true or false, got an instance of Object'],
    [() => tw.multinomial(v, 2, true), 'a seed is a whole number, or two, got true'],
    [() => tw.zeros([null, 2]), 'pass shape(x) in place of x.shape'],
    [() => tw.image.rgbToGrayscale([[[1]]]), 'the last axis of the images must have size 3, got shape [1,1,1]'],
  ])('a mistake is named: %#', (call, message) => expectError(wrap(call), 'INVALID_ARGUMENT', message));

  test('with no seed, random values keep to their ranges', () => {
    const draw = wrap(() => ({
      uniform: tw.randomUniform([500], 2, 3, 'float64'),
      whole: tw.randomUniformInt([500], -1, 2),
      truncated: tw.truncatedNormal([500], 10, 0.5),
      classes: tw.multinomial([0.5, 0, 0.5], 500, undefined, true),
      dropped: tw.dropout(tw.ones([500]), 0.75),
      shuffled: tw.randomShuffle(tw.range(0, 500)),
    }));
    const { uniform, whole, truncated, classes, dropped, shuffled } = plain(draw());
    expect(uniform.filter((x) => x >= 2 && x < 3)).toHaveLength(500);
    expect(truncated.filter((x) => Math.abs(x - 10) <= 1)).toHaveLength(500);
    expect([whole, classes, dropped].map((values) => [...new Set(values)].sort())).toEqual([
      [-1, 0, 1],
      [0, 2],
      [0, 4],
    ]);
    expect(shuffled.toSorted((a, b) => a - b)).toEqual(tw.range(0, 500).array());
    expect(shuffled).not.toEqual(tw.range(0, 500).array());
  });

  test('a random op repeats itself with a seed, and never without', () => {
    const draw = wrap(() => [
      tw.randomNormal([8], 0, 1, 'float32', 1),
      tw.randomNormal([8]),
      tw.randomNormal([8]),
    ]);
    const [first, second] = [draw(), draw()].map(plain) as number[][][];
    expect(second[0]).toEqual(first[0]);
    expect(second[1]).not.toEqual(first[1]);
    expect(first[2]).not.toEqual(first[1]);
  });

  test('a seed may be a tensor', () => {
    const draw = wrap((step: Tensor) => tw.randomUniform([4], 0, 1, 'float32', step));
    expect(draw(int(7)).array()).toEqual(tw.randomUniform([4], 0, 1, 'float32', 7).array());
    expect(draw(int(8)).array()).not.toEqual(draw(int(7)).array());
  });

  test('ops chain with pipe', () => {
    expect(wrap((x: Tensor) => x.pipe(tw.mul, 4).pipe(tw.relu))(v).array()).toEqual([1, 0, 3]);
  });
});

test.each([
  [(x) => tw.losses.meanSquaredError(hot, x), 'SquaredDifference Mean'],
  [(x) => tw.losses.meanSquaredError(hot, x, [[1], [2]], 'sum'), 'SquaredDifference Mul Sum'],
  [(x) => tw.losses.softmaxCrossEntropy(hot, x), 'LogSoftmax Mul Sum Neg Mean'],
  [(x) => tw.losses.sparseSoftmaxCrossEntropy([0, 1], x), 'SparseSoftmaxCrossEntropyWithLogits Mean'],
  [(x) => tw.booleanMask(x, [true, false]), 'Where GatherNd'],
  [(x) => tw.clipByValue(x, v, 5), 'Minimum Maximum'],
  [(x) => tw.layerNorm(x), 'Mean SquaredDifference Mean Sub AddV2 Rsqrt Mul'],
  [(x) => tw.image.rgbToGrayscale(x), 'Mul Sum'],
])('with known shapes and float32, checks and casts add nothing: %#', (fn, types) => {
  const traced = typesIn(tw.function(fn).getConcreteFunction(m));
  expect(traced.filter((type) => !/^(Placeholder|Const|Identity)$/.test(type)).join(' ')).toBe(types);
});

test('in a hand-built graph, a result depends on the check of its shapes', () => {
  const graph = new Graph();
  const kept = tw.withGraph(graph, () =>
    tw.booleanMask(tw.placeholder('float32', [null], 'x'), [true, false]),
  );
  const run = (x) => new Session(graph).run([kept], { feeds: { 'x:0': tensor(x) } })[0].array();
  expect(run([1, 2])).toEqual([1]);
  expectError(() => run([1, 2, 3]), 'INVALID_ARGUMENT', 'the mask must have the shape of the tensor');
});
