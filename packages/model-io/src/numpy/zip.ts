// Reads the members of a zip file, with their sizes known beforehand and their checksums verified.
import { decodeUtf8, errorAt, invalidArgument } from '@tensorweave/tensor';
import { hasMagic, viewOf } from '../bytes.js';
import { crc32 } from '../crc.js';
import { Cursor } from '../cursor.js';
import { checkBytes, dataLoss, unimplemented } from '../errors.js';

const END_BYTES = 22;
const MAX_COMMENT_BYTES = 0xffff;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_EXTRA = 1;
/** In a 32-bit field: the value is in the zip64 record. */
const OVERFLOW = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
/** The most that deflate can compress. */
const MAX_RATIO = 1032;

export interface ZipMember {
  readonly name: string;
  readonly size: number;
  readonly crc: number;
  readonly method: number;
  readonly content: Uint8Array;
}

const uint64 = (view: DataView, offset: number): number => Number(view.getBigUint64(offset, true));

function cursorAt(file: Uint8Array, offset: number): Cursor {
  const cursor = new Cursor(file);
  cursor.take(offset);
  return cursor;
}

function record(cursor: Cursor, magic: string, length: number): DataView {
  const bytes = cursor.take(length);
  if (!hasMagic(bytes, magic)) throw dataLoss('its zip directory is corrupt');
  return viewOf(bytes);
}

function findDirectory(file: Uint8Array): { count: number; offset: number } {
  let start = file.length - END_BYTES;
  const earliest = Math.max(start - MAX_COMMENT_BYTES, 0);
  while (start >= earliest && !hasMagic(file, 'PK\x05\x06', start)) start--;
  if (start < earliest) {
    throw hasMagic(file, 'PK')
      ? dataLoss('it is truncated: its zip directory is missing')
      : invalidArgument('it is not a .npz file');
  }
  if (!hasMagic(file, 'PK\x06\x07', start - ZIP64_LOCATOR_BYTES)) {
    return {
      count: viewOf(file).getUint16(start + 10, true),
      offset: viewOf(file).getUint32(start + 16, true),
    };
  }
  const end = record(cursorAt(file, uint64(viewOf(file), start - ZIP64_LOCATOR_BYTES + 8)), 'PK\x06\x06', 56);
  return { count: uint64(end, 32), offset: uint64(end, 48) };
}

function zip64Fields(extras: Cursor): Cursor {
  while (extras.remaining >= 4) {
    const header = viewOf(extras.take(4));
    const content = extras.take(header.getUint16(2, true));
    if (header.getUint16(0, true) === ZIP64_EXTRA) return new Cursor(content);
  }
  return extras;
}

function readMember(file: Uint8Array, directory: Cursor): ZipMember {
  const entry = record(directory, 'PK\x01\x02', 46);
  const [name, extras] = [28, 30, 32].map((field) => directory.take(entry.getUint16(field, true)));
  const wide = zip64Fields(new Cursor(extras));
  const [size, storedSize, offset] = [24, 20, 42]
    .map((field) => entry.getUint32(field, true))
    .map((value) => (value === OVERFLOW ? uint64(viewOf(wide.take(8)), 0) : value));
  if (entry.getUint16(8, true) & 1) throw unimplemented('it is encrypted');
  const cursor = cursorAt(file, offset);
  const local = record(cursor, 'PK\x03\x04', 30);
  cursor.take(local.getUint16(26, true) + local.getUint16(28, true));
  return {
    name: decodeUtf8(name),
    size,
    crc: entry.getUint32(16, true),
    method: entry.getUint16(10, true),
    content: cursor.take(storedSize),
  };
}

export function listZip(file: Uint8Array): ZipMember[] {
  const { count, offset } = findDirectory(file);
  const directory = cursorAt(file, offset);
  const members: ZipMember[] = [];
  while (members.length < count) members.push(readMember(file, directory));
  if (members.reduce((sum, { content }) => sum + content.length, 0) > file.length)
    throw dataLoss('its members overlap');
  return members;
}

async function inflate({ content, size }: ZipMember): Promise<Uint8Array> {
  checkBytes('maxFileBytes', 'its content', size);
  if (size > content.length * MAX_RATIO)
    throw dataLoss(`${content.length} compressed bytes cannot hold ${size}`);
  const { inflateSync } = await import('fflate');
  try {
    return inflateSync(content, { out: new Uint8Array(size) });
  } catch (cause) {
    throw errorAt('its compressed data is corrupt', cause, { fallback: 'DATA_LOSS' });
  }
}

export async function extract(member: ZipMember): Promise<Uint8Array> {
  const { method, content, size, crc } = member;
  if (method !== STORED && method !== DEFLATED)
    throw unimplemented(`it has compression method ${method}, and only deflate is read`);
  const bytes = method === STORED ? content : await inflate(member);
  if (bytes.length !== size || crc32(bytes) !== crc) throw dataLoss('its checksum does not match');
  return bytes;
}
