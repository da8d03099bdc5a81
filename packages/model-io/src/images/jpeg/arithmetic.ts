// Arithmetic decoding of JPEG blocks: sequential (T.81, annex F.2.4) and progressive (annex G.2).
import { AC_SLOTS, type BlockDecoder, type Scan, ZIGZAG } from './frame.js';
import { QmDecoder } from './qm-decoder.js';
import type { Source } from './source.js';

const DEFAULT_CONDITIONING = { dc: 0x10, ac: 5 };
/** Where the contexts for a value's size begin (tables F.4 and F.5). Those for its bits come 14 later. */
const SIZE_CONTEXTS = { dc: 20, lowAc: 189, highAc: 217 };

export class ArithmeticDecoder implements BlockDecoder {
  private readonly coder: QmDecoder;
  private readonly contextsBySlot = Array.from({ length: 2 * AC_SLOTS }, () => new Uint8Array(256));
  private readonly lastDc = new Int32Array(4);
  /** By part: the first context for the next DC difference, which depends on the last one. */
  private readonly dcContext = new Uint8Array(4);
  /** As in libjpeg, the rest of a corrupt interval is passed over. */
  private isCorrupt = false;

  constructor(
    source: Source,
    private readonly scan: Scan,
    private readonly conditioning: readonly number[],
  ) {
    this.coder = new QmDecoder(source);
  }

  reset(): void {
    for (const state of [...this.contextsBySlot, this.lastDc, this.dcContext]) state.fill(0);
    this.isCorrupt = false;
    this.coder.reset();
  }

  decode(part: number, coefficients: Int16Array, at: number): void {
    const { first, last, refines, lowBit, parts } = this.scan;
    if (first === 0 && !this.isCorrupt) {
      if (refines) coefficients[at] |= this.coder.evenBit() << lowBit;
      else this.decodeDc(part, coefficients, at);
    }
    if (last > 0 && !this.isCorrupt) this.decodeAc(parts[part].acSlot, coefficients, at);
  }

  /** Reads a magnitude less one, which is known to be at least `least`, a power of two. */
  private readMagnitude(contexts: Uint8Array, firstContext: number, least: number): number {
    let context = firstContext;
    let topBit = least;
    for (; this.coder.bit(contexts, context); context++) {
      topBit <<= 1;
      this.isCorrupt = topBit === 0x8000;
      if (this.isCorrupt) return 0;
    }
    let value = topBit;
    for (let bit = topBit >> 1; bit > 0; bit >>= 1) if (this.coder.bit(contexts, context + 14)) value |= bit;
    return value;
  }

  private decodeDc(part: number, coefficients: Int16Array, at: number): void {
    const { coder } = this;
    const { dcSlot } = this.scan.parts[part];
    const contexts = this.contextsBySlot[dcSlot];
    const context = this.dcContext[part];
    this.dcContext[part] = 0;
    if (coder.bit(contexts, context)) {
      const sign = coder.bit(contexts, context + 1);
      const value =
        coder.bit(contexts, context + 2 + sign) && this.readMagnitude(contexts, SIZE_CONTEXTS.dc, 1);
      if (this.isCorrupt) return;
      const bounds = this.conditioning[dcSlot] ?? DEFAULT_CONDITIONING.dc;
      const size = 32 - Math.clz32(value);
      if (size >= (bounds & 15)) this.dcContext[part] = (size > bounds >> 4 ? 12 : 4) + 4 * sign;
      this.lastDc[part] += sign ? -value - 1 : value + 1;
    }
    coefficients[at] = this.lastDc[part] << this.scan.lowBit;
  }

  /** Each coefficient has three contexts: whether the block ends, whether it is zero, and whether it is more than 1. */
  private decodeAc(slot: number, coefficients: Int16Array, at: number): void {
    const { coder } = this;
    const { first, last, refines, lowBit } = this.scan;
    const contexts = this.contextsBySlot[slot];
    let lastBegun = refines ? last : 0;
    while (lastBegun > 0 && coefficients[at + ZIGZAG[lastBegun]] === 0) lastBegun--;
    for (let k = Math.max(first, 1), followsZero = false; k <= last; k++) {
      const context = 3 * (k - 1);
      const position = at + ZIGZAG[k];
      if (!followsZero && k > lastBegun && coder.bit(contexts, context)) return;
      const isBegun = refines && coefficients[position] !== 0;
      followsZero = !isBegun && !coder.bit(contexts, context + 1);
      if (followsZero) {
        this.isCorrupt = k === last;
      } else if (isBegun) {
        coefficients[position] +=
          (coder.bit(contexts, context + 2) * Math.sign(coefficients[position])) << lowBit;
      } else {
        const sign = coder.evenBit();
        const magnitude = refines ? 1 : this.readAcMagnitude(slot, k);
        if (this.isCorrupt) return;
        coefficients[position] = (sign ? -magnitude : magnitude) << lowBit;
      }
    }
  }

  private readAcMagnitude(slot: number, k: number): number {
    const contexts = this.contextsBySlot[slot];
    const context = 3 * (k - 1) + 2;
    if (!this.coder.bit(contexts, context)) return 1;
    if (!this.coder.bit(contexts, context)) return 2;
    const isLow = k <= (this.conditioning[slot] ?? DEFAULT_CONDITIONING.ac);
    return 1 + this.readMagnitude(contexts, isLow ? SIZE_CONTEXTS.lowAc : SIZE_CONTEXTS.highAc, 2);
  }
}
