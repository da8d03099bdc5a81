// `run` on an image file, and the top classes of its outputs.
import { describe, expect, test } from 'vitest';
import { answers, tensorsOf, fixture as tflite } from '../../tflite/test/support.js';
import { echo, file, fixture, jsonFrom, tensorweave } from './command.js';

/** A BMP of one row of RGB pixels. */
function picture(...pixels) {
  const row = Buffer.alloc(4 * Math.ceil((3 * pixels.length) / 4));
  row.set(pixels.flatMap((pixel) => pixel.toReversed()));
  const header = Buffer.alloc(54);
  header.write('BM');
  const fields = { 2: 54 + row.length, 10: 54, 14: 40, 18: pixels.length, 22: 1, 26: 1 + (24 << 16) };
  for (const [offset, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(offset));
  return file('photo.bmp', Buffer.concat([header, row]));
}

const seen = async (dtype, dims, image, ...args) =>
  (await jsonFrom('run', echo(dtype, dims), '-i', image, ...args)).y;
const near = (...values) => values.map((value) => expect.closeTo(value, 4));

describe('an image', () => {
  test('is resized as by tf.image.resize, and the command says what it did', async () => {
    const args = [
      'run',
      echo('DT_FLOAT', [-1, 2, 4, 1]),
      '-i',
      picture([0, 0, 0], [204, 204, 204]),
      '--json',
    ];
    const { stdout, stderr } = await tensorweave(...args);
    expect(JSON.parse(stdout).y.flat(3)).toEqual(near(0, 0.2, 0.6, 0.8, 0, 0.2, 0.6, 0.8));
    expect(stderr).toMatch(/Input "x" is .*photo.bmp: 2×1, resized to 4×2, scaled to 0\.\.1 \(--scale/);
  });

  test.each([
    ['DT_FLOAT', ['--scale', '-1..1'], [1, -1, -0.6]],
    ['DT_FLOAT', ['--scale', '0..255'], [255, 0, 51]],
    ['DT_FLOAT', ['--scale', 'torch'], [2.24891, -2.03571, -0.91556]],
    ['DT_FLOAT', ['--scale', 'caffe'], [-52.939, -116.779, 131.32]],
    ['DT_UINT8', [], [255, 0, 51]],
    ['DT_INT8', [], [127, -128, -77]],
  ])('is scaled for %s %j', async (dtype, args, wanted) => {
    expect(await seen(dtype, [1, -1, -1, 3], picture([255, 0, 51]), ...args)).toEqual([[[near(...wanted)]]]);
  });

  // biome-ignore format: one layout a line
  test.each([
    [null, [[[[255, 0, 0], [0, 0, 255]]]]],
    [[1, 3, -1, 2], [[[[255, 0]], [[0, 0]], [[0, 255]]]]],
    [[-1, -1, 4], [[[255, 0, 0, 255], [0, 0, 255, 255]]]],
    [[-1, 2, 2], [[[76, 29], [76, 29]]]],
    [[2, 2], [[76, 29], [76, 29]]],
  ])('takes the layout of an input of shape %j', async (dims, wanted) => {
    expect(await seen('DT_INT32', dims, picture([255, 0, 0], [0, 0, 255]))).toEqual(wanted);
  });

  test.each(['colour.jpg', 'grey.png', 'wide.png', 'frames.gif'])('may be %s', async (name) => {
    expect((await seen('DT_FLOAT', [1, 2, 5, 3], fixture(`images/${name}`))).flat(3)).toHaveLength(30);
  });

  test.each([
    ['DT_FLOAT', [-1, 784], [], 'an image cannot be float32[?,784]'],
    ['DT_FLOAT', [8, 2, 2, 3], [], 'a batch of 1'],
    ['DT_BOOL', [1, 2, 2, 3], [], 'an image cannot be bool'],
    ['DT_FLOAT', [1, 2, 2, 1], ['--scale', 'torch'], 'is for 3 channels'],
    ['DT_UINT8', [1, 2, 2, 3], ['--scale', '0..1'], 'does not suit uint8'],
  ])('is refused for %s %j %j', async (dtype, dims, args, message) => {
    const outcome = await tensorweave('run', echo(dtype, dims), '-i', picture([1, 2, 3]), ...args);
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

describe('the top classes', () => {
  const classify = (...args) => ['run', echo('DT_FLOAT'), '-i', '[[0.25, NaN, 0.5]]', ...args];

  test.each([
    ['labels.txt', 'cat\n\ndog\n\n'],
    ['labels.txt', '\ufeffcat \r\n\r\ndog'],
    ['labels.json', '["cat", "", "dog"]'],
    ['metadata.json', '{"labels": ["cat", "", "dog"], "imageSize": 224}'],
    ['index.json', '{"2": ["n2", "dog"], "0": ["n0", "cat"], "1": ["n1", ""]}'],
  ])('are named by %s with %j', async (name, text) => {
    const best = [
      { index: 2, label: 'dog', score: 0.5 },
      { index: 0, label: 'cat', score: 0.25 },
    ];
    expect(await jsonFrom(...classify('--labels', file(name, text), '--top', '2'))).toEqual({ y: [best] });
  });

  test('of a quantized output have real scores', async () => {
    const [{ inputs, outputs }] = answers['convolutions-int8'];
    const input = JSON.stringify(tensorsOf(inputs).x0.array());
    const model = file('model.tflite', tflite('convolutions-int8'));
    const { average } = await jsonFrom('run', model, '-i', file('x.json', input), '--top', '1');
    const { values, quantization } = outputs.average;
    const score = quantization.scale * (Math.max(...values.slice(0, 4)) - quantization.zeroPoint);
    expect(average[0]).toEqual([{ index: 3, score: expect.closeTo(score, 1) }]);
  });

  test('are printed as a table, by index without labels', async () => {
    expect((await tensorweave(...classify('--top', '2'))).stdout).toBe('y\n  0.5000  2\n  0.2500  0\n');
  });

  test.each([
    ['labels.txt', 'cat\ndog', /each of the 2 labels: y \(float32\[1,3\]\)\. If class 0 is the background/],
    ['labels.txt', '\n', /is empty/],
    ['labels.json', '{"cat": 0}', /must hold a list of labels/],
  ])('are refused for %s with %j', async (name, text, message) => {
    const outcome = await tensorweave(...classify('--labels', file(name, text)));
    expect(outcome).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  });
});
