import { readFileSync } from 'node:fs';
import { bytesOf, tensor } from '@tensorweave/tensor';
import { div } from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import { crc32 } from '../src/crc.js';
import { decodeImage, fromPixels, toPixels } from '../src/index.js';
import { bytesAt, fixture } from './support.js';

const refusal = (message) =>
  expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) });

describe('decodeImage', () => {
  const answers = JSON.parse(readFileSync(fixture('images/answers.json'), 'utf8'));

  test.each([
    ['colour.jpg', 'DecodeImage', undefined],
    ['colour.jpg', 'DecodeImage channels=1', { channels: 1 }],
    ['colour.jpg', 'DecodeImage dtype=float32', { dtype: 'float32' }],
    ['rgba.png', 'DecodeImage', {}],
    ['rgba.png', 'DecodeImage channels=3', { channels: 3 }],
    ['frames.gif', 'DecodeImage expand_animations=false', {}],
    ['rows.bmp', 'DecodeImage', {}],
  ])('of %s gives what TensorFlow gives for %s', async (name, call, options) => {
    const { dtype, dims, values } = await decodeImage(bytesAt(`images/${name}`), options);
    expect(`${dtype} ${dims.join('x')} ${crc32(bytesOf(values)).toString(16)}`).toBe(answers[name][call]);
  });

  test('takes a Blob or a buffer', async () => {
    const bytes = new Uint8Array(bytesAt('images/frames.gif'));
    const image = await decodeImage(new Blob([bytes]));
    expect([image.dtype, image.rank]).toEqual(['uint8', 3]);
    expect((await decodeImage(bytes.buffer)).array()).toEqual(image.array());
  });

  test.each([
    ['photo.jpg', {}, 'the bytes of an image file'],
    [new Uint8Array(9), {}, 'JPEG, PNG, GIF, BMP'],
    [bytesAt('images/colour.jpg'), 3, '{ channels: 3 }'],
    [bytesAt('images/colour.jpg'), { channels: 4 }, 'channels must be'],
    [bytesAt('images/colour.jpg'), { dtype: 'int32' }, 'dtype must be'],
  ])('refuses bad input %#', async (file, options, message) => {
    await expect(decodeImage(file, options)).rejects.toEqual(refusal(message));
  });
});

const RED_AND_BLUE = { data: Uint8ClampedArray.of(255, 0, 0, 255, 0, 0, 51, 7), width: 2, height: 1 };

describe('fromPixels', () => {
  test('gives float32 without alpha, so that dividing by 255 gives fractions', () => {
    expect(div(fromPixels(RED_AND_BLUE), 255).data()).toEqual(Float32Array.of(1, 0, 0, 0, 0, 0.2));
  });

  test('gives grey or alpha when asked', () => {
    expect(fromPixels(RED_AND_BLUE, { channels: 1 }).array()).toEqual([[[76], [5]]]);
    expect(fromPixels(RED_AND_BLUE, 4).data()).toEqual(Float32Array.from(RED_AND_BLUE.data));
  });

  test('takes pixels of fewer than four bytes', () => {
    expect(fromPixels({ data: Buffer.of(1, 2), width: 1, height: 2 }).array()).toEqual([
      [[1, 1, 1]],
      [[2, 2, 2]],
    ]);
  });

  test.each([
    [null, 'takes { data, width, height }'],
    [new Uint8Array(4), 'decodeImage takes a file'],
    [{ ...RED_AND_BLUE, width: 3 }, '8 bytes are not 3 by 1 pixels'],
    [{ ...RED_AND_BLUE, width: -2, height: -1 }, 'are not -2 by -1 pixels'],
    [{ ...RED_AND_BLUE, data: new Float32Array(8) }, 'must be a Uint8ClampedArray'],
  ])('refuses bad input %#', (source, message) => {
    expect(() => fromPixels(source)).toThrow(refusal(message));
  });
});

describe('toPixels', () => {
  test('undoes fromPixels', () => {
    expect(toPixels(fromPixels(RED_AND_BLUE, 4))).toEqual(RED_AND_BLUE);
  });

  test.each([
    [tensor([[-5, 1.6, 300, Number.NaN]]), [0, 2, 255, 0]],
    [tensor([[[[7n], [900n]]]]), [7, 255]],
    [tensor([[[9]]], { dtype: 'float16' }), [9]],
  ])('rounds and clamps grey levels, and makes them opaque %#', (image, levels) => {
    expect([...toPixels(image).data]).toEqual(levels.flatMap((level) => [level, level, level, 255]));
  });

  test.each([
    [[[1]], 'takes a tensor'],
    [tensor([[true]]), 'got bool'],
    [tensor([1]), 'got [1]'],
    [tensor(new Float32Array(5), { shape: [1, 1, 5] }), 'got [1,1,5]'],
    [tensor(new Float32Array(2), { shape: [2, 1, 1, 1] }), 'one image'],
  ])('refuses bad input %#', (image, message) => {
    expect(() => toPixels(image)).toThrow(refusal(message));
  });
});
