// Converts between numbers and 64-bit integers. A bigint for each element is slow, so small values go by their words.
import type { BigIntArray } from '@tensorweave/tensor';

/** A short array lies in its object, and asking for its buffer takes longer than converting it. */
const MIN_LENGTH = 64;

/** The low and the high word of each element, in turn. */
function wordsOf({ buffer, byteOffset, length }: BigIntArray): Int32Array {
  return new Int32Array(buffer, byteOffset, 2 * length);
}

/** Fills `bigints` with whole numbers. */
export function writeBigInts(bigints: BigIntArray, numbers: ArrayLike<number>): void {
  const words = bigints.length >= MIN_LENGTH ? wordsOf(bigints) : undefined;
  for (let i = 0; i < bigints.length; i++) {
    const value = numbers[i];
    if (words && (value | 0) === value) {
      words[2 * i] = value;
      words[2 * i + 1] = value >> 31;
    } else bigints[i] = BigInt(value);
  }
}

/** Fills `numbers`. `convert` must leave the values from 0 to 2^31 as they are, since it may not be asked. */
export function readBigInts(
  bigints: BigIntArray,
  numbers: Float64Array,
  convert: (value: bigint) => number,
): Float64Array {
  const words = bigints.length >= MIN_LENGTH ? wordsOf(bigints) : undefined;
  for (let i = 0; i < numbers.length; i++)
    numbers[i] = words && words[2 * i + 1] === 0 && words[2 * i] >= 0 ? words[2 * i] : convert(bigints[i]);
  return numbers;
}
