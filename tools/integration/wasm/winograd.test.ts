// Winograd's algorithm against the direct convolution: when it is chosen, how it rounds, and where NaN goes.
import { scheduleRegion } from '@tensorweave/compiler';
import { sizeOf, Tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { WEBASSEMBLY } from '../../../packages/wasm/src/assembler/webassembly.js';
import { targetOf } from '../../../packages/wasm/src/compiled-region.js';
import { constant, run, sketch } from '../../../packages/wasm/test/sketch.js';

const noise = (dims) =>
  new Tensor(
    'float32',
    dims,
    new Float32Array(sizeOf(dims)).map((_, i) => Math.sin(i * i)),
  );

/** A convolution twice: with constant weights, and with fed ones, which makes it direct. */
function convolutions(dims, outputs, stride = 1, padding = 'SAME') {
  const filter = noise([3, 3, dims[3], outputs]);
  const sizes = dims.slice(1, 3).map((size) => Math.ceil((size - (padding === 'SAME' ? 0 : 2)) / stride));
  const attrs = { strides: [1, stride, stride, 1], padding };
  const regionWith = (weights) =>
    sketch((s) => s.op('Conv2D', [s.input(dims), weights(s)], [dims[0], ...sizes, outputs], attrs));
  const [fast, direct] = [regionWith(() => constant(filter)), regionWith((s) => s.input([...filter.dims]))];
  return {
    fast,
    resultsFor: (image) => [run(fast, [image])[0].values, run(direct, [image, filter])[0].values],
  };
}

/** How many matrix products the convolution is. */
function productsOf(region, target = targetOf(WEBASSEMBLY)) {
  const { dims } = scheduleRegion(region, target).steps.find(({ kind }) => kind === 'packedProduct');
  return sizeOf(dims.slice(0, -2));
}

test.each([
  [36, [2, 23, 18, 17], 21, 1, 'SAME'],
  [36, [1, 22, 30, 16], 24, 1, 'VALID'],
  [16, [1, 5, 6, 101], 99, 1, 'SAME'],
  [25, [1, 32, 31, 129], 130, 2, 'SAME'],
  [25, [2, 25, 26, 128], 128, 2, 'VALID'],
  [1, [1, 8, 8, 16], 16, 1, 'SAME'],
  [1, [1, 64, 64, 3], 32, 1, 'SAME'],
])('%i products convolve %j to %i channels, by stride %i and %s', (products, dims, ...rest) => {
  const { fast, resultsFor } = convolutions(dims, ...rest);
  expect(productsOf(fast)).toBe(products);
  const [got, expected] = resultsFor(noise(dims));
  const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(largest(got.map((value, i) => value - expected[i]))).toBeLessThan(5e-6 * largest(expected));
});

test('a target with no copyCost gets the direct convolution', () => {
  const { fast } = convolutions([1, 24, 24, 16], 24);
  expect([productsOf(fast), productsOf(fast, { panelWidth: () => 8, alignment: 64 })]).toEqual([36, 1]);
});

test.each([Number.NaN, Number.POSITIVE_INFINITY])(
  '%f reaches its outputs, and none beyond their tiles',
  (value) => {
    const [size, channels, outputs] = [24, 16, 24];
    const image = noise([1, size, size, channels]);
    image.values[(8 * size + 13) * channels] = value;
    const [got, expected] = convolutions(image.dims, outputs)
      .resultsFor(image)
      .map((values) => [...values.keys()].filter((i) => !Number.isFinite(values[i])));
    const tilesOf = (indices) =>
      new Set(
        indices.map((i) => `${Math.floor(i / outputs / size / 4)} ${Math.floor(((i / outputs) % size) / 4)}`),
      );
    expect(got).toEqual(expect.arrayContaining(expected));
    expect(tilesOf(got)).toEqual(tilesOf(expected));
  },
);
