import { exportGraphDef, Graph } from '@tensorweave/graph-core';
import type { AttrsLike } from '@tensorweave/op-defs';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';
import { loadModel, loadNpz } from '../src/index.js';
import { bytesAt, expectClose, expectError, fixture } from './support.js';

/**
 * In levels of 255. Accurate inverse DCTs may differ by 1, which in blue (Y + 1.772 Cb) becomes 3.
 * TensorFlow's default is a fast one, which on these images is itself up to 7 levels from its accurate one.
 */
const JPEG_TOLERANCE = { accurate: 3, fast: 3 + 7 };
const LEVEL = { uint8: 1, uint16: 256, float32: 1 / 255 };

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

test.each(Object.entries(await loadNpz(fixture('images/decoded.npz'))))(
  '%s decodes as in TensorFlow',
  async (name, expected) => {
    const [, file, op, attrs] = /^(.*?),(.*?),(.*)$/.exec(name) as RegExpExecArray;
    const image = await decode(op, bytesAt(`images/${file}`), JSON.parse(attrs));
    expect([image.dtype, image.dims]).toEqual([expected.dtype, expected.dims]);
    expectClose(
      image,
      expected.array(),
      file.endsWith('.jpg')
        ? JPEG_TOLERANCE[attrs.includes('ACCURATE') ? 'accurate' : 'fast'] *
            LEVEL[image.dtype as keyof typeof LEVEL]
        : 1e-6,
    );
  },
);

test('DecodeAndCropJpeg gives a part of the image', async () => {
  const bytes = bytesAt('images/grey.jpg');
  const whole = (await decode('DecodeJpeg', bytes)).array() as number[][][];
  const part = await decode('DecodeAndCropJpeg', bytes, {}, tensor(Int32Array.of(2, 3, 1, 2)));
  expect(part.array()).toEqual([whole[2].slice(3, 5)]);
});

test('a damaged, unknown or huge image is refused', async () => {
  for (const file of ['colour.jpg', 'rgba.png', 'rows.bmp']) {
    await expectError(
      decode('DecodeImage', bytesAt(`images/${file}`).subarray(0, 60)),
      'INVALID_ARGUMENT',
      'cannot decode',
    );
  }
  await expectError(decode('DecodeImage', new Uint8Array(9)), 'INVALID_ARGUMENT', 'JPEG, PNG, GIF, BMP');
  await expectError(
    decode('DecodePng', bytesAt('images/rgba.png').with(16, 127)),
    'RESOURCE_EXHAUSTED',
    'maxTensorBytes',
  );
});
