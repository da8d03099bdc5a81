import { encodeUtf8, Tensor, tensor } from '@tensorweave/tensor';
import snappy from 'snappyjs';
import { describe, expect, test } from 'vitest';
import { concatBytes, fromByteString, uint32Bytes } from '../src/bytes.js';
import { type BundleItem, writeBundle } from '../src/checkpoint/bundle-writer.js';
import { FOOTER_BYTES, SNAPPY, TABLE_MAGIC } from '../src/checkpoint/table-format.js';
import { readTable } from '../src/checkpoint/table-reader.js';
import { crc32, crc32c, maskCrc } from '../src/crc.js';
import { encodeVarints } from '../src/cursor.js';
import { loadCheckpoint, loadNpz } from '../src/index.js';
import { bytesAt, expectError, filesIn, fixture, serve } from './support.js';

const WHOLE = tensor(
  Int16Array.from({ length: 300 }, (_, i) => i),
  { shape: [100, 3] },
);
const contentOf = (value: Tensor) => [value.dtype, value.dims, value.bytes()];

function filesOf(items: BundleItem[]): Record<string, Uint8Array> {
  const { index, data } = writeBundle(items);
  return { 'c.index': index, 'c.data-00000-of-00001': concatBytes(data) };
}

test('the checksums have their standard check values, at any alignment and in pieces', () => {
  expect([crc32c(encodeUtf8('123456789')), crc32(encodeUtf8('123456789'))]).toEqual([0xe3069283, 0xcbf43926]);
  const bytes = Uint8Array.from({ length: 203 }, (_, i) => i * i);
  for (const start of [0, 1, 2, 3]) {
    const part = bytes.subarray(start);
    expect(crc32c(part)).toBe(part.reduce((crc, byte) => crc32c(Uint8Array.of(byte), crc), 0));
  }
});

describe('a checkpoint that TensorFlow wrote', () => {
  test('lists and reads tensors of every dtype, strings included', async () => {
    const checkpoint = await loadCheckpoint(fixture('checkpoints/dtypes'));
    const { qint8: _, ...expected } = await loadNpz(fixture('numpy/plain.npz'));
    expect(checkpoint.tensors.map(({ name }) => name)).toEqual(Object.keys(expected).sort());
    for (const { name, dtype, shape } of checkpoint.tensors) {
      expect([dtype, shape.dims, (await checkpoint.read(name)).bytes()]).toEqual(contentOf(expected[name]));
    }
    await expectError(checkpoint.read('other'), 'NOT_FOUND', 'no tensor "other"; it has "bfloat16"');
  });

  test.each(['sliced', 'sliced.index', 'sliced.data-00001-of-00003', 'first-format'])(
    'joins the slices and shards of %s',
    async (path) => {
      const checkpoint = await loadCheckpoint(fixture(`checkpoints/${path}`));
      expect(contentOf(await checkpoint.read('whole'))).toEqual(contentOf(WHOLE));
    },
  );

  test("is found in a training folder and in a SavedModel's", async () => {
    expect(
      (await loadCheckpoint(fixture('checkpoints/objects'))).has('step/.ATTRIBUTES/VARIABLE_VALUE'),
    ).toBe(true);
    expect((await loadCheckpoint(fixture('session'))).has('w')).toBe(true);
    await expectError(
      loadCheckpoint(fixture('checkpoints')),
      'NOT_FOUND',
      'several checkpoints, "dtypes", "sliced"',
    );
    await expectError(loadCheckpoint(fixture('checkpoints/none')), 'NOT_FOUND', 'no checkpoint at');
  });

  test.each(['dtypes.index', 'dtypes.data-00000-of-00001'])(
    'is DATA_LOSS with any byte of %s flipped, or with it cut short',
    async (name) => {
      const files = Object.fromEntries(
        Object.entries(filesIn(fixture('checkpoints'))).filter(([path]) => path.startsWith('dtypes')),
      );
      const cause = name.endsWith('index') ? name : /^tensor "\w+" in dtypes.data/;
      const readAll = async (bytes: Uint8Array) =>
        (await loadCheckpoint({ ...files, [name]: bytes })).readAll();
      for (const [i, byte] of files[name].entries())
        await expectError(readAll(files[name].with(i, byte ^ 0x10)), 'DATA_LOSS', cause);
      await expectError(readAll(files[name].subarray(0, -1)), 'DATA_LOSS', 'truncated');
    },
  );
});

test('blocks that snappy compressed are read', async () => {
  const parts: Uint8Array[] = [];
  const append = (entries: [string, Uint8Array][]): Uint8Array => {
    const records = entries.flatMap(([key, value]) => [
      encodeVarints([0, key.length, value.length]),
      fromByteString(key),
      value,
    ]);
    const block = concatBytes([
      snappy.compress(concatBytes([...records, uint32Bytes(0), uint32Bytes(1)])),
      Uint8Array.of(SNAPPY),
    ]);
    const handle = encodeVarints([concatBytes(parts).length, block.length - 1]);
    parts.push(block, uint32Bytes(maskCrc(crc32c(block))));
    return handle;
  };
  const table = await readTable(bytesAt('checkpoints/dtypes.index'));
  const data = append([...table]);
  const handles = concatBytes([append([]), append([['z', data]])]);
  const padding = new Uint8Array(FOOTER_BYTES - handles.length - TABLE_MAGIC.length);
  expect(await readTable(concatBytes([...parts, handles, padding, fromByteString(TABLE_MAGIC)]))).toEqual(
    table,
  );
});

describe('the writer', () => {
  test("gives TensorFlow's entries and data for the same tensors", async () => {
    const { qint8: _, ...tensors } = await loadNpz(fixture('numpy/plain.npz'));
    const files = filesOf(Object.entries(tensors).map(([name, value]) => ({ name, value })));
    expect(files['c.data-00000-of-00001']).toEqual(bytesAt('checkpoints/dtypes.data-00000-of-00001'));
    expect(await readTable(files['c.index'])).toEqual(await readTable(bytesAt('checkpoints/dtypes.index')));
  });

  test('writes an index of many blocks', async () => {
    const items = Array.from({ length: 3000 }, (_, i) => ({
      name: `${i}/é${'x'.repeat(200)}`,
      value: tensor(i),
    }));
    const checkpoint = await loadCheckpoint(filesOf(items));
    expect([checkpoint.tensors.length, (await checkpoint.read(items[2999].name)).item()]).toEqual([
      3000, 2999,
    ]);
  });
});

describe('large tensors', () => {
  const value = new Tensor(
    'float32',
    [1_500_000],
    Float32Array.from({ length: 1_500_000 }, (_, i) => i),
  );
  const files = filesOf([
    { name: 'a', value },
    { name: 'b', value },
    { name: 'c', value: tensor(3) },
  ]);

  test('that are stored twice are held once, and both copies are verified', async () => {
    const read = await (await loadCheckpoint(files)).readAll();
    expect(read.get('a')?.values === read.get('b')?.values).toBe(true);
    const damaged = {
      ...files,
      'c.data-00000-of-00001': files['c.data-00000-of-00001'].with(9_000_000, 255),
    };
    await expectError((await loadCheckpoint(damaged)).readAll(), 'DATA_LOSS', 'tensor "b"');
  });

  test.each([true, false])(
    'are passed over in a download (the server knows ranges: %s)',
    async (knowsRanges) => {
      const { url } = await serve(files, ({ headers }, response) => {
        const start = knowsRanges && /\d+/.exec(headers.range ?? '');
        return start && response.writeHead(206).end(files['c.data-00000-of-00001'].subarray(Number(start)));
      });
      expect((await (await loadCheckpoint(`${url}/c.index`)).read('c')).item()).toBe(3);
    },
  );
});
