import { readFileSync } from 'node:fs';
import { exportGraphDef, Graph } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import { bytesOf, type Tensor, type TensorweaveError, tensor } from '@tensorweave/tensor';
import { describe, expect, test } from 'vitest';
import { crc32 } from '../src/crc.js';
import { decodeFile } from '../src/images/decode.js';
import { loadModel } from '../src/index.js';
import { bytesAt, expectClose, expectError, fixture, limit } from './support.js';

/** By file and by call, such as `DecodeJpeg ratio=2`: what tools/oracle/image_fixtures.py recorded. */
const answers: Record<string, Record<string, string>> = JSON.parse(
  readFileSync(fixture('images/answers.json'), 'utf8'),
);
const file = (name: string) => bytesAt(`images/${name}`);

async function decode(
  op: string,
  bytes: Uint8Array,
  attrs: AttrsLike = {},
  ...more: Tensor[]
): Promise<Tensor> {
  const graph = new Graph();
  const values = [tensor(bytes, { dtype: 'string' }), ...more];
  const inputs = values.map(
    (value) => graph.createOp('Const', [], { attrs: { value, dtype: value.dtype } }).outputs[0],
  );
  graph.createOp(op, inputs, { name: 'image', attrs });
  return (await loadModel(exportGraphDef(graph))).run(['image:0'])[0];
}

function parseValue(text: string) {
  return /^[a-z]\w*$/i.test(text) && !/^(true|false)$/.test(text) ? text : JSON.parse(text);
}

/** The dtype, the shape and the CRC-32 of the bytes, or the error's code. */
async function answer(name: string, call: string): Promise<string> {
  const [op, ...pairs] = call.split(' ');
  const { crop_window, ...attrs } = Object.fromEntries(
    pairs.map((pair) => pair.split('=')).map(([key, value]) => [key, parseValue(value)]),
  );
  const more = crop_window ? [tensor(Int32Array.from(crop_window))] : [];
  return decode(op, file(name), attrs, ...more).then(
    (image) =>
      `${image.dtype} ${image.dims.join('x')} ${crc32(bytesOf(image.data() as Uint8Array)).toString(16)}`,
    (error) => error.code,
  );
}

test.each(Object.entries(answers))('%s decodes as in TensorFlow, to the bit', async (name, expected) => {
  const actual: Record<string, string> = {};
  for (const call of Object.keys(expected)) actual[call] = await answer(name, call);
  expect(actual).toEqual(expected);
});

describe('where TensorFlow refuses a sound image', () => {
  test('DecodeJpeg and DecodePng give the first frame of an animation', async () => {
    for (const op of ['DecodeJpeg', 'DecodePng'])
      expect(await answer('frames.gif', op)).toBe(
        answers['frames.gif']['DecodeImage expand_animations=false'],
      );
  });

  test('bytes may follow a BMP', async () => {
    const padded = await decode('DecodeBmp', Uint8Array.of(...file('rows.bmp'), 0, 0));
    expect(padded.array()).toEqual((await decode('DecodeBmp', file('rows.bmp'))).array());
  });

  test.each(['rows.bmp', 'cmyk.jpg'])('%s can be grey', async (name) => {
    const rgb = (await decode('DecodeImage', file(name))).array() as number[][][];
    const luma = rgb.flat().map(([red, green, blue]) => 0.299 * red + 0.587 * green + 0.114 * blue);
    expectClose(await decode('DecodeImage', file(name), { channels: 1 }), luma, 1);
  });

  test('a PNG can be grey with alpha', async () => {
    const [grey, both, rgba] = await Promise.all(
      [1, 2, 4].map(async (channels) => (await decode('DecodePng', file('rgba.png'), { channels })).data()),
    );
    expect([...both]).toEqual([...grey].flatMap((value, i) => [value, rgba[4 * i + 3]]));
  });
});

test.each([
  ['cut.jpg', 'cannot decode the JPEG image: the file is truncated'],
  ['no-quantization-tables.jpg', 'lacks a quantization table'],
  ['bad-adler.png', 'the checksum of its pixels does not match'],
  ['unknown-chunk.png', 'unknown critical chunk, ABCD'],
  ['short-palette.gif', 'is not in its palette'],
  ['16-bit.bmp', '8, 24 or 32 bits to a pixel, got 16'],
  ['answers.json', 'one of the formats JPEG, PNG, GIF, BMP'],
])('the error for %s names its cause', (name, message) =>
  expectError(decode('DecodeImage', file(name)), 'INVALID_ARGUMENT', message),
);

test.each(['progressive.jpg', 'arithmetic.jpg', 'palette.png', 'interlaced.gif', 'rows.bmp'])(
  '%s, cut anywhere, is refused or has its whole shape',
  (name) => {
    const bytes = file(name);
    const { dims } = decodeFile(bytes);
    for (let length = 0; length < bytes.length; length += 3) {
      let outcome: unknown;
      try {
        outcome = decodeFile(bytes.subarray(0, length), { recoverTruncated: true }).dims;
      } catch (error) {
        outcome = (error as TensorweaveError).code;
      }
      expect([dims, 'INVALID_ARGUMENT']).toContainEqual(outcome);
    }
  },
);

test.each(['colour.jpg', 'rgba.png', 'compressed.gif', 'top-down.bmp'])(
  '%s is held to maxTensorBytes',
  (name) => {
    limit({ maxTensorBytes: decodeFile(file(name)).size - 1 });
    return expectError(() => decodeFile(file(name)), 'RESOURCE_EXHAUSTED', 'maxTensorBytes');
  },
);
