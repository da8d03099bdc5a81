// A stable argsort in linear time: least significant digit radix sort, on unsigned keys that are ordered as the values are.
import type { TypedArray } from '@tensorweave/tensor';
import type { KernelContext } from '../kernel.js';

/** Up to this length, a power of two, a comparison sort is faster. */
const MAX_SHORT_LENGTH = 256;
/** From this length on, the time limit is checked before each pass. */
const MIN_TIMED_LENGTH = 2 ** 14;
const SIGN = 1 << 31;
const LAST = -1;

/** Sorts the rows of one array, and reuses its buffers from row to row. NaN comes last, and -0 equals 0. */
export class RowSorter {
  readonly #values: TypedArray;
  /** The values' bits, low word first. Narrower integers serve as they are. */
  readonly #words: ArrayLike<number>;
  readonly #wordCount: number;
  readonly #digitBits: number;
  readonly #counts: Int32Array;
  readonly #packed: Float64Array;
  readonly #context: KernelContext;
  #order: Int32Array;
  #keys: Int32Array;
  #spareOrder: Int32Array;
  #spareKeys: Int32Array;

  constructor(values: TypedArray, length: number, context: KernelContext) {
    const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: bytes } = values;
    this.#values = values;
    this.#words =
      bytes < 4 ? Int32Array.from(values as Int16Array) : new Int32Array(buffer, byteOffset, byteLength / 4);
    this.#wordCount = bytes === 8 ? 2 : 1;
    this.#digitBits = length < 2048 ? 8 : 11;
    this.#counts = new Int32Array(1 << this.#digitBits);
    this.#packed = new Float64Array(Math.min(length, MAX_SHORT_LENGTH));
    this.#context = context;
    this.#order = new Int32Array(length);
    this.#keys = new Int32Array(length);
    this.#spareOrder = new Int32Array(length);
    this.#spareKeys = new Int32Array(length);
  }

  /** The positions within a row, in the order of their values. The array is valid until the next call. */
  sort(row: number, isDescending: boolean): Int32Array {
    const { length } = this.#order;
    for (let i = 0; i < length; i++) this.#order[i] = i;
    for (let word = 0; word < this.#wordCount; word++) {
      this.#loadKeys(row * length, word, isDescending ? -1 : 0);
      if (length <= MAX_SHORT_LENGTH) this.#packedSort();
      else for (let shift = 0; shift < 32; shift += this.#digitBits) this.#countingSort(shift);
    }
    return this.#order;
  }

  /** One word of each key, in the present order. */
  #loadKeys(start: number, word: number, flip: number): void {
    const [values, words, order, keys] = [this.#values, this.#words, this.#order, this.#keys];
    const wordCount = this.#wordCount;
    const isFloat = values instanceof Float32Array || values instanceof Float64Array;
    const isUnsigned = values instanceof Uint32Array || values instanceof BigUint64Array;
    const sign = word === wordCount - 1 && !isUnsigned ? SIGN : 0;
    for (let i = 0; i < order.length; i++) {
      const at = start + order[i];
      const bits = words[at * wordCount + word];
      if (!isFloat) keys[i] = bits ^ sign ^ flip;
      else if (values[at] === 0) keys[i] = sign ^ flip;
      else if (Number.isNaN(values[at])) keys[i] = LAST;
      // All bits of a negative float are inverted, since a greater magnitude comes first.
      else keys[i] = bits ^ (sign | (words[(at + 1) * wordCount - 1] >> 31)) ^ flip;
    }
  }

  /** Packs each key with its place into one float64, for the host to sort. */
  #packedSort(): void {
    const order = this.#order;
    const newOrder = this.#spareOrder;
    const keys = this.#keys;
    const packed = this.#packed;
    for (let i = 0; i < packed.length; i++) packed[i] = (keys[i] >>> 0) * MAX_SHORT_LENGTH + i;
    packed.sort();
    for (let i = 0; i < packed.length; i++) newOrder[i] = order[packed[i] & (MAX_SHORT_LENGTH - 1)];
    this.#order = newOrder;
    this.#spareOrder = order;
  }

  #countingSort(shift: number): void {
    const [order, keys, newOrder, newKeys] = [this.#order, this.#keys, this.#spareOrder, this.#spareKeys];
    if (keys.length >= MIN_TIMED_LENGTH) this.#context.checkDeadline();
    const counts = this.#counts.fill(0);
    const mask = counts.length - 1;
    for (let i = 0; i < keys.length; i++) counts[(keys[i] >>> shift) & mask]++;
    if (counts[(keys[0] >>> shift) & mask] === keys.length) return;
    for (let digit = 0, total = 0; digit <= mask; digit++) {
      total += counts[digit];
      counts[digit] = total - counts[digit];
    }
    for (let i = 0; i < keys.length; i++) {
      const to = counts[(keys[i] >>> shift) & mask]++;
      newKeys[to] = keys[i];
      newOrder[to] = order[i];
    }
    [this.#order, this.#keys, this.#spareOrder, this.#spareKeys] = [newOrder, newKeys, order, keys];
  }
}
