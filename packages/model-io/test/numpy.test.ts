import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { Variable } from '@tensorweave/unified-api';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { fromByteString, toByteString } from '../src/bytes.js';
import {
  decodeNpy,
  decodeNpz,
  encodeNpy,
  encodeNpz,
  loadNpy,
  loadNpz,
  saveNpy,
  saveNpz,
} from '../src/index.js';
import { bytesAt, expectError, fixture, limit, scratch } from './support.js';

const plain = await loadNpz(fixture('numpy/plain.npz'));
const contentOf = (value: Tensor) => [value.dtype, value.dims, value.bytes()];

test('every dtype is read', () => {
  for (const [name, value] of Object.entries(plain)) {
    if (/^(b?float|u?int)/.test(name))
      expect([value.dtype, value.dims, Array.from(value.data() as Iterable<unknown>, Number)]).toEqual([
        name,
        [2, 3],
        [0, 1, 2, 3, 4, 5],
      ]);
  }
  expect(plain.string.array()).toEqual(['', 'a', 'né', 'x'.repeat(200)]);
  expect([...plain.complex64.data('complex64').subarray(2, 6)]).toEqual([1, -1, 2, -2]);
  expect([plain.bool.array(), plain.qint8.dtype, plain.scalar.array(), plain.empty.dims]).toEqual([
    [
      [false, true, false],
      [true, false, true],
    ],
    'qint8',
    1.5,
    [0, 3],
  ]);
});

test('every dtype is written byte for byte as NumPy writes it', () => {
  const members = unzipSync(bytesAt('numpy/plain.npz'));
  for (const [name, value] of Object.entries(plain))
    expect(toByteString(encodeNpy(value))).toBe(toByteString(members[`${name}.npy`]));
});

test('big-endian, Fortran-order, compressed and Unicode arrays are read', async () => {
  const { cube, text, ...others } = await loadNpz(fixture('numpy/odd.npz'));
  expect(Object.keys(others)).toHaveLength(15);
  for (const [name, value] of Object.entries(others))
    expect(contentOf(value)).toEqual(contentOf(plain[name]));
  expect([cube.dims, [...cube.data()]]).toEqual([[2, 3, 4], Array.from({ length: 24 }, (_, i) => i)]);
  expect(text.array()).toEqual(['né', '😀']);
});

test.each([false, true])(
  'files are saved and read back, under any names (compressed: %s)',
  async (compress) => {
    const folder = scratch();
    await saveNpz(
      join(folder, 'all.npz'),
      new Map([
        ['__proto__', plain.int64],
        ['a/é', plain.string],
      ]),
      { compress },
    );
    await saveNpy(join(folder, 'one.npy'), plain.float16);
    const all = await loadNpz(join(folder, 'all.npz'));
    expect(Object.entries(all).map(([name, value]) => [name, contentOf(value)])).toEqual([
      ['__proto__', contentOf(plain.int64)],
      ['a/é', contentOf(plain.string)],
    ]);
    expect(contentOf(await loadNpy(join(folder, 'one.npy')))).toEqual(contentOf(plain.float16));
    expect(readdirSync(folder)).toEqual(['all.npz', 'one.npy']);
  },
);

test('a pickled array is refused', () =>
  expectError(loadNpy(fixture('numpy/pickled.npy')), 'INVALID_ARGUMENT', /pickled.npy.*pickled array/));

test('a string that NumPy would shorten is refused', () =>
  expectError(() => encodeNpy(tensor(['a\0'])), 'INVALID_ARGUMENT', 'zero byte'));

test('damage is reported, and no size in a header is trusted', async () => {
  const file = encodeNpy(plain.float32);
  const withShape = (shape: string) =>
    fromByteString(toByteString(file).replace(`(2, 3), }${' '.repeat(shape.length - 4)}`, `(${shape}), }`));
  await expectError(() => decodeNpy(file.subarray(0, -1)), 'DATA_LOSS', 'need 24 bytes, and it has 23');
  await expectError(() => decodeNpy(withShape('99999999999,')), 'RESOURCE_EXHAUSTED', 'maxTensorBytes');
  await expectError(() => decodeNpy(withShape('-2, 3')), 'DATA_LOSS', 'not the shape');
  const archive = await encodeNpz({ x: plain.float32 });
  await expectError(decodeNpz(archive.with(170, 1)), 'DATA_LOSS', 'x.npy: its checksum');
  await expectError(decodeNpz(archive.subarray(0, 100)), 'DATA_LOSS', 'truncated');
  limit({ maxWeightBytes: 100 });
  await expectError(decodeNpz(archive), 'RESOURCE_EXHAUSTED', 'maxWeightBytes');
});

test('a variable or plain data is written as its tensor', async () => {
  const { w, ids } = await decodeNpz(await encodeNpz({ w: new Variable([1, 2]), ids: [3n] }));
  expect([w.array(), ids.array()]).toEqual([[1, 2], [3n]]);
});
