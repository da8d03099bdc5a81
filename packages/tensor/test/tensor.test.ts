import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { allocate, HALF_FORMATS, setLimits, tensor, tensorFromBytes } from '../src/index.js';

describe('tensor()', () => {
  test.each([
    [1.5, 'float32', []],
    [[[1, 2, 3]], 'float32', [1, 3]],
    [[[], []], 'float32', [2, 0]],
    [[2n ** 63n - 1n], 'int64', [1]],
    [[true, false], 'bool', [2]],
    [['\ufeffé', ''], 'string', [2]],
    [{ re: 1, im: -2 }, 'complex64', []],
  ])('%o is a %s tensor of shape %j, and reads back', (value, dtype, dims) => {
    const x = tensor(value);
    expect([x.dtype, x.shape.dims, x.array()]).toEqual([dtype, dims, value]);
    expect(tensorFromBytes(x.bytes(), { dtype, shape: dims }).array()).toEqual(value);
  });

  test('a typed array keeps its dtype, and takes a shape with one open dim', () => {
    const x = tensor(new Int16Array([1, 2, 3, 4]), { shape: [-1, 2] });
    expect([x.dtype, x.array()]).toEqual([
      'int16',
      [
        [1, 2],
        [3, 4],
      ],
    ]);
  });

  test('a Uint8Array is one element of a string tensor', () => {
    expect(tensor([Uint8Array.of(255, 0)], { dtype: 'string' }).bytes()).toEqual([Uint8Array.of(255, 0)]);
  });

  test('neither the source nor what is read out shares memory with the tensor', () => {
    const source = new Float32Array([1]);
    const x = tensor(source);
    source[0] = 2;
    x.data()[0] = 3;
    x.bytes().fill(0);
    expect(x.array()).toEqual([1]);
  });

  test.each([
    [[[1, 2], [3]], {}, 'expected an array of length 2 at [1], got an array of length 1'],
    [[1, 'a'], {}, 'at [1], got "a"'],
    [[1, null], {}, 'at [1], got null'],
    [[1.5], { dtype: 'int32' }, 'a value that int32 can hold at [0], got 1.5'],
    [new Int32Array([300]), { dtype: 'uint8' }, 'got 300'],
    [[1, 2, 3], { shape: [2, 2] }, 'shape [2,2] holds 4 elements, got 3'],
    [1, { dtype: 'float' }, "got 'float'"],
    [[1], [1], 'tensor(values, { dtype, shape })'],
  ])('refuses %j with %j', (value, options, message) => {
    expect(() => tensor(value, options)).toThrow(message);
  });

  test('refuses an array that contains itself', () => {
    const cycle = [];
    cycle.push(cycle);
    expect(() => tensor(cycle)).toThrow('nest at most');
  });
});

test('bytes may start at any offset', () => {
  const bytes = Uint8Array.of(9, 0, 0, 128, 63).subarray(1);
  expect(tensorFromBytes(bytes, { dtype: 'float32', shape: [] }).item()).toBe(1);
});

describe('half precision', () => {
  test.each([
    ['float16', 2049, 2048],
    ['float16', 2051, 2052],
    ['float16', 2047.9999999, 2048],
    ['float16', 65519, 65504],
    ['float16', 65520, Infinity],
    ['float16', 2 ** -25, 0],
    ['float16', -1.5 * 2 ** -24, -(2 ** -23)],
    ['bfloat16', 257, 256],
    ['bfloat16', -259, -260],
  ])('%s rounds %d to %d', (dtype, value, rounded) => {
    expect(tensor(value, { dtype }).item()).toBe(rounded);
  });

  test.each(Object.entries(HALF_FORMATS))('every %s but NaN keeps its bits', (_, { toBits, fromBits }) => {
    const all = Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    expect(all.filter((bits) => !Number.isNaN(fromBits(bits)) && toBits(fromBits(bits)) !== bits)).toEqual(
      [],
    );
  });
});

test('a tensor prints readably, and a large one briefly', () => {
  expect(
    inspect(
      tensor([
        [0.1, 2],
        [3, 4],
      ]),
    ),
  ).toBe('Tensor float32[2,2]\n[[0.1, 2],\n [3, 4]]');
  expect(`${tensor(new Int32Array(1000))}`).toBe('Tensor int32[1000] [0, 0, 0, ..., 0, 0, 0]');
});

test('a tensor is not coerced to a number', () => {
  expect(() => tensor(1) + 1).toThrow('cannot be used as a number');
  expect(() => tensor(1) < 1).toThrow('cannot be used as a number');
});

test('a tensor over the limit is refused before it is allocated', () => {
  expect(() => allocate('float32', 2 ** 40)).toThrow(expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' }));
  const previous = setLimits({ maxTensorBytes: 8 });
  try {
    expect(() => tensor([1, 2, 3])).toThrow('over the limit of 8');
  } finally {
    setLimits(previous);
  }
});
