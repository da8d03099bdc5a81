// Huffman decoding of JPEG blocks: sequential (T.81, annex F.2.2) and progressive (annex G.2).
import { type BlockDecoder, type Scan, ZIGZAG } from './frame.js';
import {
  type HuffmanSpec,
  type HuffmanTable,
  huffmanTable,
  readSymbol,
  readValue,
} from './huffman-tables.js';
import type { Source } from './source.js';

/** An AC symbol is a run of zeros times 16 plus the size of the next value. With size 0, this run means 16 zeros. */
const LONG_RUN = 15;
const LARGEST_DC_SIZE = 15;

export class HuffmanDecoder implements BlockDecoder {
  private readonly dcTables: readonly HuffmanTable[];
  private readonly acTables: readonly HuffmanTable[];
  private readonly lastDc = new Int32Array(4);
  /** How many more blocks have no new coefficient in this scan: the standard's EOBRUN. */
  private emptyBlocks = 0;

  constructor(
    private readonly source: Source,
    private readonly scan: Scan,
    specs: readonly HuffmanSpec[],
  ) {
    const { parts, first, last, refines } = scan;
    this.dcTables =
      first > 0 || refines ? [] : parts.map(({ dcSlot }) => huffmanTable(specs[dcSlot], LARGEST_DC_SIZE));
    this.acTables = last === 0 ? [] : parts.map(({ acSlot }) => huffmanTable(specs[acSlot]));
  }

  reset(): void {
    this.lastDc.fill(0);
    this.emptyBlocks = 0;
  }

  decode(part: number, coefficients: Int16Array, at: number): void {
    const { source, scan } = this;
    if (scan.refines) {
      if (scan.first === 0) coefficients[at] |= source.bits(1) << scan.lowBit;
      else this.refineAc(coefficients, at);
      return;
    }
    if (scan.first === 0) {
      const size = readSymbol(source, this.dcTables[part]);
      if (size > 0) this.lastDc[part] += readValue(source, size);
      coefficients[at] = this.lastDc[part] << scan.lowBit;
    }
    if (this.emptyBlocks > 0) this.emptyBlocks--;
    else if (scan.last > 0) this.decodeAc(this.acTables[part], coefficients, at);
  }

  private countEmptyBlocks(size: number): number {
    return (1 << size) + (size > 0 ? this.source.bits(size) : 0);
  }

  private decodeAc(table: HuffmanTable, coefficients: Int16Array, at: number): void {
    const { source } = this;
    const { first, last, lowBit } = this.scan;
    for (let k = Math.max(first, 1); k <= last; k++) {
      const symbol = readSymbol(source, table);
      const run = symbol >> 4;
      const size = symbol & 15;
      k += run;
      if (size > 0) coefficients[at + ZIGZAG[k]] = readValue(source, size) << lowBit;
      else if (run !== LONG_RUN) {
        if (first > 0) this.emptyBlocks = this.countEmptyBlocks(run) - 1;
        return;
      }
    }
  }

  private refineAc(coefficients: Int16Array, at: number): void {
    const { source } = this;
    const { first, last, lowBit } = this.scan;
    let k = first;
    for (; this.emptyBlocks === 0 && k <= last; k++) {
      const symbol = readSymbol(source, this.acTables[0]);
      const run = symbol >> 4;
      const value = (symbol & 15) === 0 ? 0 : (2 * source.bits(1) - 1) << lowBit;
      if (value === 0 && run !== LONG_RUN) {
        this.emptyBlocks = this.countEmptyBlocks(run);
        break;
      }
      k = this.refineThrough(run, k, coefficients, at);
      if (value !== 0) coefficients[at + ZIGZAG[k]] = value;
    }
    if (this.emptyBlocks === 0) return;
    this.refineThrough(64, k, coefficients, at);
    this.emptyBlocks--;
  }

  /** Passes `zeros` zero coefficients, adding a bit to each other one on the way. Returns where the next zero is. */
  private refineThrough(zeros: number, from: number, coefficients: Int16Array, at: number): number {
    const { last, lowBit } = this.scan;
    const bit = 1 << lowBit;
    let k = from;
    for (let left = zeros; k <= last; k++) {
      const value = coefficients[at + ZIGZAG[k]];
      if (value === 0) {
        if (left-- === 0) break;
      } else if (this.source.bits(1) === 1 && (value & bit) === 0) {
        coefficients[at + ZIGZAG[k]] += value > 0 ? bit : -bit;
      }
    }
    return k;
  }
}
