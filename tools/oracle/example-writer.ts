// Writes `tf.train.Example` messages, for the cases and the fuzzer of the ops that parse them.
import { bytesOf, encodeUtf8 } from '@tensorweave/tensor';

function varint(value: bigint): number[] {
  const rest = BigInt.asUintN(64, value) >> 7n;
  return rest === 0n ? [Number(value)] : [Number(value & 0x7fn) | 0x80, ...varint(rest)];
}

/** A length-delimited field. */
export function field(number: number, ...parts: Iterable<number>[]): Uint8Array {
  const payload = parts.flatMap((part) => [...part]);
  return Uint8Array.from([number * 8 + 2, ...varint(BigInt(payload.length)), ...payload]);
}

export const strings = (...values: string[]): Uint8Array =>
  field(1, ...values.map((value) => field(1, encodeUtf8(value))));
export const floats = (...values: number[]): Uint8Array =>
  field(2, field(1, bytesOf(Float32Array.from(values))));
export const int64s = (...values: bigint[]): Uint8Array => field(3, field(1, values.flatMap(varint)));

export function example(features: Record<string, Uint8Array>): Uint8Array {
  const entries = Object.entries(features).map(([name, feature]) =>
    field(1, field(1, encodeUtf8(name)), field(2, feature)),
  );
  return field(1, ...entries);
}
