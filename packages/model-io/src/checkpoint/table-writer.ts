// Writes a sorted table, uncompressed and with the same block size and restart interval as TensorFlow's.
import { bytesOf } from '@tensorweave/tensor';
import { concatBytes, fromByteString, uint32Bytes } from '../bytes.js';
import { crc32c, maskCrc } from '../crc.js';
import { encodeVarints } from '../cursor.js';
import { FOOTER_BYTES, TABLE_MAGIC, type Table, UNCOMPRESSED } from './table-format.js';

const BLOCK_BYTES = 1 << 18;
const RESTART_INTERVAL = 16;

class BlockBuilder {
  size = 0;
  lastKey = '';
  #count = 0;
  readonly #parts: Uint8Array[] = [];
  readonly #restarts = [0];

  add(key: string, value: Uint8Array): void {
    let shared = 0;
    if (this.#count % RESTART_INTERVAL !== 0)
      while (shared < key.length && key[shared] === this.lastKey[shared]) shared++;
    else if (this.#count > 0) this.#restarts.push(this.size);
    const lengths = encodeVarints([shared, key.length - shared, value.length]);
    this.#parts.push(lengths, fromByteString(key.slice(shared)), value);
    this.size += lengths.length + key.length - shared + value.length;
    this.lastKey = key;
    this.#count++;
  }

  finish(): Uint8Array {
    return concatBytes([
      ...this.#parts,
      bytesOf(Uint32Array.from([...this.#restarts, this.#restarts.length])),
    ]);
  }
}

export function writeTable(table: Table): Uint8Array {
  const parts: Uint8Array[] = [];
  let offset = 0;

  /** Gives the block's handle. */
  function append(builder: BlockBuilder): Uint8Array {
    const block = builder.finish();
    const handle = encodeVarints([offset, block.length]);
    const compression = Uint8Array.of(UNCOMPRESSED);
    const trailer = concatBytes([compression, uint32Bytes(maskCrc(crc32c(compression, crc32c(block))))]);
    parts.push(block, trailer);
    offset += block.length + trailer.length;
    return handle;
  }

  const index = new BlockBuilder();
  let block = new BlockBuilder();
  const entries = [...table].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [i, [key, value]] of entries.entries()) {
    block.add(key, value);
    if (block.size < BLOCK_BYTES && i < entries.length - 1) continue;
    index.add(key, append(block));
    block = new BlockBuilder();
  }

  const footer = new Uint8Array(FOOTER_BYTES);
  footer.set(concatBytes([append(new BlockBuilder()), append(index)]));
  footer.set(fromByteString(TABLE_MAGIC), FOOTER_BYTES - TABLE_MAGIC.length);
  return concatBytes([...parts, footer]);
}
