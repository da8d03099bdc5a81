// Small operations on byte arrays.
import { bytesOf } from '@tensorweave/tensor';

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(totalLength(parts));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

function totalLength(parts: readonly Uint8Array[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0);
}

export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  const [left, right] = [viewOf(a), viewOf(b)];
  let i = 0;
  for (; i + 4 <= a.length; i += 4) if (left.getInt32(i, true) !== right.getInt32(i, true)) return false;
  for (; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function uint32Bytes(value: number): Uint8Array {
  return bytesOf(Uint32Array.of(value));
}

const CHARACTERS_PER_CALL = 4096;

/** One character per byte. Such strings compare as their bytes do, and can key a map. */
export function toByteString(bytes: Uint8Array): string {
  let text = '';
  for (let i = 0; i < bytes.length; i += CHARACTERS_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(i, i + CHARACTERS_PER_CALL));
  }
  return text;
}

export function fromByteString(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Whether the bytes at `offset` are those of a byte string. */
export function hasMagic(bytes: Uint8Array, magic: string, offset = 0): boolean {
  return offset >= 0 && toByteString(bytes.subarray(offset, offset + magic.length)) === magic;
}
