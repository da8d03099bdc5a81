// Reads a sorted table, and verifies every byte of it.
import { errorAt } from '@tensorweave/tensor';
import { hasMagic, toByteString, viewOf } from '../bytes.js';
import { crc32c, maskCrc } from '../crc.js';
import { Cursor } from '../cursor.js';
import { checkBytes, dataLoss } from '../errors.js';
import {
  FOOTER_BYTES,
  SNAPPY,
  TABLE_MAGIC,
  type Table,
  TRAILER_BYTES,
  UNCOMPRESSED,
} from './table-format.js';

/** Neither snappy nor shared key prefixes expand a real block this much. */
const MAX_EXPANSION = 64;

interface BlockHandle {
  readonly offset: number;
  readonly size: number;
}

const readHandle = (cursor: Cursor): BlockHandle => ({ offset: cursor.varint(), size: cursor.varint() });

export function isTable(file: Uint8Array): boolean {
  return file.length >= FOOTER_BYTES && hasMagic(file, TABLE_MAGIC, file.length - TABLE_MAGIC.length);
}

export async function readTable(file: Uint8Array): Promise<Table> {
  if (!isTable(file))
    throw dataLoss('it is truncated, or is not a checkpoint: it lacks the final magic number');
  const footer = new Cursor(file.subarray(-FOOTER_BYTES, -TABLE_MAGIC.length));
  const [metaIndex, index] = [readHandle(footer), readHandle(footer)];
  if (footer.take(footer.remaining).some((byte) => byte !== 0)) throw dataLoss('its footer is corrupt');
  await readBlock(file, metaIndex);

  const table: Table = new Map();
  let end = 0;
  for (const [, value] of entriesOf(await readBlock(file, index))) {
    const handle = readHandle(new Cursor(value));
    if (handle.offset < end) throw dataLoss('its blocks overlap');
    end = handle.offset + handle.size + TRAILER_BYTES;
    for (const [key, content] of entriesOf(await readBlock(file, handle))) table.set(key, content);
  }
  return table;
}

async function readBlock(file: Uint8Array, { offset, size }: BlockHandle): Promise<Uint8Array> {
  const end = offset + size;
  if (end + TRAILER_BYTES > file.length - FOOTER_BYTES)
    throw dataLoss('a block lies past the end of the file');
  if (maskCrc(crc32c(file.subarray(offset, end + 1))) !== viewOf(file).getUint32(end + 1, true)) {
    throw dataLoss(`the checksum of the block at byte ${offset} does not match`);
  }
  const block = file.subarray(offset, end);
  if (file[end] === UNCOMPRESSED) return block;
  if (file[end] === SNAPPY) return decompress(block);
  throw dataLoss(`the block at byte ${offset} has the unknown compression ${file[end]}`);
}

async function decompress(block: Uint8Array): Promise<Uint8Array> {
  const size = new Cursor(block).varint();
  if (size > block.length * MAX_EXPANSION)
    throw dataLoss(`a block of ${block.length} bytes claims to hold ${size}`);
  checkBytes('maxFileBytes', 'a compressed block', size);
  const { default: snappy } = await import('snappyjs');
  try {
    return snappy.uncompress(block, size);
  } catch (cause) {
    throw errorAt('a compressed block is corrupt', cause, { fallback: 'DATA_LOSS' });
  }
}

function* entriesOf(block: Uint8Array): Generator<[string, Uint8Array]> {
  const restarts = block.length < 4 ? 0 : viewOf(block).getUint32(block.length - 4, true);
  const end = block.length - 4 * (restarts + 1);
  if (end < 0) throw dataLoss('a block is too short for its restart points');
  const cursor = new Cursor(block.subarray(0, end));
  let key = '';
  let keyBytes = 0;
  while (cursor.remaining > 0) {
    const [shared, unshared, valueLength] = [cursor.varint(), cursor.varint(), cursor.varint()];
    keyBytes += shared;
    if (shared > key.length || keyBytes > block.length * MAX_EXPANSION) throw dataLoss('a key is corrupt');
    key = key.slice(0, shared) + toByteString(cursor.take(unshared));
    yield [key, cursor.take(valueLength)];
  }
}
