// A JPEG file as bytes, markers and entropy-coded bits.
import { invalidArgument } from '@tensorweave/tensor';

export const END_OF_IMAGE = 0xd9;
export const isRestart = (marker: number): boolean => marker >= 0xd0 && marker <= 0xd7;
const LOWEST_VALID_MARKER = 0xc0;

/**
 * What TensorFlow makes of a truncated file depends on how far libjpeg has read ahead, so this reads ahead as far:
 * 64 bits, refilled only when they run short.
 */
export class Source {
  /** The file ended within a unit (see `endUnit`). TensorFlow can then keep the rows before it. */
  isSuspended = false;
  private at = 2;
  private unitStart = 0;
  /** A marker that has ended the entropy-coded data and is yet to be handled, or 0. */
  private marker = 0;
  /** The bits read ahead, from the top of `high` down, and then zeros. */
  private high = 0;
  private low = 0;
  private bitCount = 0;

  constructor(
    private bytes: Uint8Array,
    private recovers: boolean,
  ) {}

  /** Call after each marker, segment and MCU. */
  endUnit(): void {
    this.unitStart = this.at;
  }

  byte(): number {
    if (this.at >= this.bytes.length) this.recover();
    return this.bytes[this.at++];
  }

  uint16(): number {
    return (this.byte() << 8) | this.byte();
  }

  read(count: number): Uint8Array {
    return new Uint8Array(count).map(() => this.byte());
  }

  skip(count: number): void {
    this.at += Math.max(count, 0);
    this.endUnit();
  }

  /** As in TensorFlow, `try_recover_truncated` completes a unit with its own bytes again, and then ends the image. */
  private recover(): void {
    const rest = this.bytes.subarray(this.unitStart);
    if (!this.recovers) {
      this.isSuspended = rest.length > 0;
      throw invalidArgument('the file is truncated');
    }
    if (rest.every((byte) => byte === 0xff)) {
      this.bytes = Uint8Array.of(0xff, END_OF_IMAGE);
      this.unitStart = 0;
      this.recovers = false;
    }
    this.at = this.unitStart;
  }

  /** The next byte of entropy-coded data, without its stuffing. At a marker, -1. */
  codedByte(): number {
    if (this.marker !== 0) return -1;
    let byte = this.byte();
    if (byte !== 0xff) return byte;
    while (byte === 0xff) byte = this.byte();
    this.marker = byte;
    return byte === 0 ? 0xff : -1;
  }

  private peekMarker(): number {
    while (this.marker === 0) {
      this.codedByte();
      this.endUnit();
    }
    return this.marker;
  }

  /** Passes over any stray bytes. */
  nextMarker(): number {
    const marker = this.peekMarker();
    this.marker = this.high = this.low = this.bitCount = 0;
    return marker;
  }

  /** Moves on to the scan's restart marker number `index`. If that is lost, its interval gets no data. */
  restart(index: number): void {
    for (; ; this.nextMarker()) {
      const marker = this.peekMarker();
      const ahead = (marker - index) & 7;
      if (marker < LOWEST_VALID_MARKER || (isRestart(marker) && ahead >= 6)) continue;
      if (isRestart(marker) && ahead !== 1 && ahead !== 2) this.nextMarker();
      else this.drop(Math.max(this.bitCount, 0), 0, 0);
      return;
    }
  }

  /** Whether more bits have been taken than came before the marker. */
  get isStarved(): boolean {
    return this.bitCount < 0;
  }

  private drop(count: number, high: number, low: number): void {
    this.bitCount -= count;
    this.high = high;
    this.low = low;
  }

  private refill(): void {
    for (; this.bitCount <= 56; this.bitCount += 8) {
      const byte = this.codedByte();
      if (byte < 0) return;
      if (this.bitCount < 32) this.high |= (byte << 24) >>> this.bitCount;
      if (this.bitCount > 24) this.low |= byte << (56 - this.bitCount);
    }
  }

  peekByte(): number {
    if (this.bitCount < 8) this.refill();
    return this.high >>> 24;
  }

  /** Takes from 1 to 16 bits. */
  bits(count: number): number {
    if (this.bitCount < count) this.refill();
    const { high, low } = this;
    this.drop(count, (high << count) | (low >>> (32 - count)), low << count);
    return high >>> (32 - count);
  }
}
