// The sorted table that a checkpoint's index is, as LevelDB defines it:
//
//   data blocks | meta-index block | index block | footer
//
// A block is its entries, the offsets of those that restart key compression, and the count of these. After it come a
// compression byte and a checksum. The index block has an entry per data block, whose value is its offset and size.
// The footer has the offset and size of the last two blocks, padding, and the magic number.

export const TABLE_MAGIC = '\x57\xfb\x80\x8b\x24\x75\x47\xdb';
export const FOOTER_BYTES = 48;
export const TRAILER_BYTES = 5;
export const UNCOMPRESSED = 0;
export const SNAPPY = 1;

/** Values by key. A key is a byte string. */
export type Table = Map<string, Uint8Array>;
