// JPEG's Huffman tables (T.81, annex C), and reading a symbol with one.
import { invalidArgument } from '@tensorweave/tensor';
import { AC_SLOTS } from './frame.js';
import type { Source } from './source.js';

/** A table as the file gives it: how many codes there are of each length from 1 to 16, and their symbols. */
export interface HuffmanSpec {
  readonly counts: ArrayLike<number>;
  readonly symbols: Uint8Array;
}

export interface HuffmanTable {
  /** By the next 8 bits: a code's length times 256 plus its symbol, or 0 if the code is longer. */
  readonly short: Uint16Array;
  /** By length: the first code that is too large for it, and what to add to a code for its index in `symbols`. */
  readonly ends: Int32Array;
  readonly offsets: Int32Array;
  readonly symbols: Uint8Array;
}

export function huffmanTable(spec: HuffmanSpec | undefined, largestSymbol = 255): HuffmanTable {
  if (!spec) throw invalidArgument('it lacks a Huffman table');
  const { counts, symbols } = spec;
  const [short, ends, offsets] = [new Uint16Array(256), new Int32Array(17), new Int32Array(17)];
  for (let length = 1, code = 0, index = 0; length <= 16; length++, code *= 2) {
    offsets[length] = index - code;
    ends[length] = code + counts[length - 1];
    for (; code < ends[length]; code++, index++) {
      if (code + 1 >= 1 << length || symbols[index] > largestSymbol)
        throw invalidArgument('its Huffman table is corrupt');
      if (length <= 8)
        short.fill((length << 8) | symbols[index], code << (8 - length), (code + 1) << (8 - length));
    }
  }
  return { short, ends, offsets, symbols };
}

export function readSymbol(source: Source, table: HuffmanTable): number {
  const entry = table.short[source.peekByte()];
  if (entry === 0) return readLongSymbol(source, table);
  source.bits(entry >> 8);
  return entry & 255;
}

/** As in libjpeg, bits that are no code count as the symbol 0. */
function readLongSymbol(source: Source, { ends, offsets, symbols }: HuffmanTable): number {
  for (let length = 9, code = source.bits(9); length <= 16; length++, code = (code << 1) | source.bits(1)) {
    if (code < ends[length]) return symbols[code + offsets[length]];
  }
  return 0;
}

/** Reads the `size` bits that follow a symbol, as a signed value. */
export function readValue(source: Source, size: number): number {
  const bits = source.bits(size);
  // The lower half stands for the negative values. Without a branch on that, a photo's scan takes a quarter less time.
  return bits + (((bits >> (size - 1)) - 1) & (1 - (1 << size)));
}

/** `shortest` has the symbols of codes under 16 bits. The other pairs of a run and a size follow in order. */
function standardAcSpec(counts: number[], shortest: number[]): HuffmanSpec {
  const symbols = new Set(shortest);
  for (let run = 0; run < 16; run++) for (let size = 1; size <= 10; size++) symbols.add((run << 4) | size);
  return { counts, symbols: Uint8Array.from(symbols) };
}

/** The tables of annex K.3, by slot. Motion JPEG, as from cameras, leaves them out of its frames. */
export function standardHuffmanSpecs(): HuffmanSpec[] {
  const symbols = Uint8Array.from({ length: 12 }, (_, size) => size);
  const specs: HuffmanSpec[] = [
    { counts: [0, 1, 5, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0], symbols },
    { counts: [0, 3, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0], symbols },
  ];
  specs[AC_SLOTS] = standardAcSpec(
    [0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125],
    [
      0x01, 0x02, 0x03, 0x00, 0x04, 0x11, 0x05, 0x12, 0x21, 0x31, 0x41, 0x06, 0x13, 0x51, 0x61, 0x07, 0x22,
      0x71, 0x14, 0x32, 0x81, 0x91, 0xa1, 0x08, 0x23, 0x42, 0xb1, 0xc1, 0x15, 0x52, 0xd1, 0xf0, 0x24, 0x33,
      0x62, 0x72, 0x82,
    ],
  );
  specs[AC_SLOTS + 1] = standardAcSpec(
    [0, 2, 1, 2, 4, 4, 3, 4, 7, 5, 4, 4, 0, 1, 2, 119],
    [
      0x00, 0x01, 0x02, 0x03, 0x11, 0x04, 0x05, 0x21, 0x31, 0x06, 0x12, 0x41, 0x51, 0x07, 0x61, 0x71, 0x13,
      0x22, 0x32, 0x81, 0x08, 0x14, 0x42, 0x91, 0xa1, 0xb1, 0xc1, 0x09, 0x23, 0x33, 0x52, 0xf0, 0x15, 0x62,
      0x72, 0xd1, 0x0a, 0x16, 0x24, 0x34, 0xe1, 0x25, 0xf1,
    ],
  );
  return specs;
}
