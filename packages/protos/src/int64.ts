// Conversions for 64-bit fields, which protobufjs decodes to `Long` and would encode as 0 from a bigint.
import type LongClass from 'long';
import protobuf from 'protobufjs/minimal.js';

/** The class that protobufjs has loaded. Importing `long` would load and bundle a second copy. */
const longClass = (): typeof LongClass => protobuf.util.Long as typeof LongClass;

/** The value of a 64-bit field. */
export type Int64 = number | LongClass;

/** What to put in a signed or unsigned 64-bit field. */
export function toInt64(value: number | bigint): Int64 {
  return typeof value === 'number' ? value : longClass().fromBigInt(value, value >= 2n ** 63n);
}

/** A 64-bit field's exact value. */
export function int64ToBigInt(value: Int64): bigint {
  return typeof value === 'number' ? BigInt(value) : value.toBigInt();
}

/** A 64-bit field's value, rounded beyond 2^53. */
export function int64ToNumber(value: Int64): number {
  return typeof value === 'number' ? value : value.toNumber();
}
