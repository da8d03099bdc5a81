// A string tensor in a checkpoint: the lengths as varints, a checksum of the lengths, then the strings.
import { allocate, bytesOf, sizeOf, Tensor } from '@tensorweave/tensor';
import { concatBytes, uint32Bytes, viewOf } from '../bytes.js';
import { crc32c, maskCrc } from '../crc.js';
import { Cursor, encodeVarints } from '../cursor.js';
import { dataLoss } from '../errors.js';

/** Gives the bytes and their checksum, in which each length counts as four bytes and not as its varint. */
export function encodeStrings(strings: readonly Uint8Array[]): { bytes: Uint8Array; crc: number } {
  const lengths = Uint32Array.from(strings, ({ length }) => length);
  const lengthsCrc = crc32c(bytesOf(lengths));
  const rest = concatBytes([uint32Bytes(maskCrc(lengthsCrc)), ...strings]);
  return { bytes: concatBytes([encodeVarints(lengths), rest]), crc: crc32c(rest, lengthsCrc) };
}

export function decodeStrings(
  bytes: Uint8Array,
  dims: readonly number[],
  bigEndian: boolean,
): { tensor: Tensor; crc: number } {
  const size = sizeOf(dims);
  if (size > bytes.length) throw dataLoss(`${bytes.length} bytes cannot hold ${size} strings`);
  const strings = allocate('string', size);
  const cursor = new Cursor(bytes);
  const lengths = Array.from(strings, () => cursor.varint());
  const hashed = new DataView(new ArrayBuffer(4 * size));
  for (const [i, length] of lengths.entries()) hashed.setUint32(4 * i, length, !bigEndian);
  const lengthsCrc = crc32c(bytesOf(hashed));
  const crc = crc32c(bytes.subarray(cursor.position), lengthsCrc);
  if (viewOf(cursor.take(4)).getUint32(0, !bigEndian) !== maskCrc(lengthsCrc)) {
    throw dataLoss('the checksum of its string lengths does not match');
  }
  for (const [i, length] of lengths.entries()) strings[i] = cursor.take(length);
  return { tensor: new Tensor('string', dims, strings), crc };
}
