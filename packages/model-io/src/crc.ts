// The checksums of checkpoints (CRC-32C) and of zip files (CRC-32), sixteen bytes at a step.

const SLICES = 16;
const MASK_DELTA = 0xa282ead8;

/** Entry `256 * k + b` is the checksum of byte `b` followed by `k` zeros. */
function buildTable(polynomial: number): Int32Array {
  const table = new Int32Array(256 * SLICES);
  for (let byte = 0; byte < 256; byte++) {
    let crc = byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ polynomial : crc >>> 1;
    table[byte] = crc;
  }
  for (let i = 256; i < table.length; i++) table[i] = (table[i - 256] >>> 8) ^ table[table[i - 256] & 255];
  return table;
}

function extendByBytes(table: Int32Array, start: number, bytes: Uint8Array): number {
  let crc = start;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ table[(crc ^ bytes[i]) & 255];
  return crc;
}

function extendByWords(table: Int32Array, start: number, words: Int32Array): number {
  let crc = start;
  for (let i = 0; i < words.length; i += 4) {
    const a = words[i] ^ crc;
    const b = words[i + 1];
    const c = words[i + 2];
    const d = words[i + 3];
    // biome-ignore format: one word to a line
    crc =
      table[0x300 | (d & 255)] ^ table[0x200 | ((d >> 8) & 255)] ^ table[0x100 | ((d >> 16) & 255)] ^ table[d >>> 24] ^
      table[0x700 | (c & 255)] ^ table[0x600 | ((c >> 8) & 255)] ^ table[0x500 | ((c >> 16) & 255)] ^ table[0x400 | (c >>> 24)] ^
      table[0xb00 | (b & 255)] ^ table[0xa00 | ((b >> 8) & 255)] ^ table[0x900 | ((b >> 16) & 255)] ^ table[0x800 | (b >>> 24)] ^
      table[0xf00 | (a & 255)] ^ table[0xe00 | ((a >> 8) & 255)] ^ table[0xd00 | ((a >> 16) & 255)] ^ table[0xc00 | (a >>> 24)];
  }
  return crc;
}

/** Gives the checksum of `bytes`, or of what `previous` is the checksum of followed by them. */
type Checksum = (bytes: Uint8Array, previous?: number) => number;

function checksumWith(polynomial: number): Checksum {
  let table: Int32Array | undefined;
  return (bytes, previous = 0) => {
    table ??= buildTable(polynomial);
    if (bytes.length < 64) return ~extendByBytes(table, ~previous, bytes) >>> 0;
    const head = -bytes.byteOffset & 3;
    const body = bytes.length - head - ((bytes.length - head) % SLICES);
    let crc = extendByBytes(table, ~previous, bytes.subarray(0, head));
    crc = extendByWords(table, crc, new Int32Array(bytes.buffer, bytes.byteOffset + head, body / 4));
    return ~extendByBytes(table, crc, bytes.subarray(head + body)) >>> 0;
  };
}

export const crc32c: Checksum = checksumWith(0x82f63b78);
export const crc32: Checksum = checksumWith(0xedb88320);

/** A checkpoint stores checksums rotated and shifted, since the checksum of data that holds its own is weak. */
export function maskCrc(crc: number): number {
  return (((crc >>> 15) | (crc << 17)) + MASK_DELTA) >>> 0;
}
