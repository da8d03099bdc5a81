// What can be told of generated code without a device. tools/webgpu runs it.
import { expect, test } from 'vitest';
import { dense, sketch, weights } from '../../compiler/test/sketch.js';
import { generate } from '../src/wgsl/generate.js';

const LIMITS = {
  bufferBytes: 2 ** 27,
  bindings: 8,
  workgroups: 65_535,
  workgroupSize: 256,
  subgroupSize: 32,
};

const launchesOf = (region, limits = {}) =>
  generate(region, { ...LIMITS, ...limits }).steps.flatMap(({ launches }) => launches);

test('other sizes change the parameters of a launch, and not its code', () => {
  const [[small], [large]] = [dense(40, weights(64, 48)), dense(333, weights(128, 100))].map((r) =>
    launchesOf(r),
  );
  expect(large.source).toBe(small.source);
  expect(large.parameters).not.toEqual(small.parameters);
});

test('a softmax is one launch, unless its rows are too few and long; it uses subgroups only if there are any', () => {
  const softmax = (...dims) => sketch((s) => s.op('Softmax', [s.input(dims)]));
  const usesSubgroups = ({ source }) => source.startsWith('enable subgroups');
  expect(launchesOf(softmax(100, 1000)).map(usesSubgroups)).toEqual([true]);
  expect(launchesOf(softmax(100, 1000), { subgroupSize: undefined }).map(usesSubgroups)).toEqual([false]);
  expect(launchesOf(softmax(1, 1_000_000))).toHaveLength(3);
});

test('a step has no more bindings and workgroups than the limits allow', () => {
  const region = sketch((s) =>
    [1, 2, 3, 4, 5].reduce((sum) => s.op('AddV2', [sum, weights(2048)]), s.input([2048])),
  );
  expect(launchesOf(region)).toMatchObject([{ memories: { length: 6 }, groups: 16 }]);
  expect(launchesOf(region, { bindings: 4, workgroups: 5 })).toMatchObject([
    { memories: { length: 4 }, groups: 5 },
  ]);
});

test('a region whose arena or weights exceed a buffer is refused', () => {
  const limits = { ...LIMITS, bufferBytes: 2 ** 16 };
  const regions = [dense(64, weights(64, 64)), dense(200, weights(64, 64)), dense(8, weights(130, 130))];
  expect(regions.map((region) => generate(region, limits) !== undefined)).toEqual([true, false, false]);
});
