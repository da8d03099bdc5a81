// Varints, and a reader of binary records that never passes the end of its bytes.
import { dataLoss } from './errors.js';

const MAX_VARINT_BYTES = 10;

export class Cursor {
  position = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  /** Rounded beyond 2^53, where it is no valid length or offset anyway. */
  varint(): number {
    let value = 0;
    for (let i = 0, scale = 1; i < MAX_VARINT_BYTES && this.remaining > 0; i++, scale *= 128) {
      const byte = this.bytes[this.position++];
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw dataLoss('a number is cut short');
  }

  take(length: number): Uint8Array {
    if (length > this.remaining)
      throw dataLoss(`a record needs ${length} bytes, and ${this.remaining} are left`);
    this.position += length;
    return this.bytes.subarray(this.position - length, this.position);
  }
}

export function encodeVarints(values: Iterable<number>): Uint8Array {
  const bytes: number[] = [];
  for (let value of values) {
    for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
    bytes.push(value);
  }
  return Uint8Array.from(bytes);
}
