// A hash table with open addressing. Checkpoints hold its buckets as they lie, so it hashes and probes as TensorFlow's does.
import { invalidArgument, sizeOf, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { murmurHash64 } from '../algorithms/string-hashes.js';
import { takeAlong } from '../support/gather.js';
import { broadcastTo, copyElements, copyOf } from '../support/move.js';
import { requireDims, type Slot, slotsOf } from '../support/operands.js';
import { reshaped, zeros } from '../support/results.js';
import { binaryText } from '../support/strings.js';
import { LookupTable, type LookupTableOptions } from './lookup-table.js';

export interface DenseTableOptions extends LookupTableOptions {
  /** What marks a bucket that was never used, and one whose entry was removed. They have the shape of a key. */
  readonly emptyKey: Tensor;
  readonly deletedKey: Tensor;
  readonly bucketCount: number;
  readonly maxLoadFactor: number;
}

const hashOf = (slot: Slot): bigint =>
  typeof slot === 'object' ? murmurHash64(slot as Uint8Array) : BigInt(slot);
const combineHashes = (a: bigint, b: bigint): bigint =>
  BigInt.asUintN(64, a ^ (b + 0x9e3779b97f4a7800n + (a << 10n) + (a >> 4n)));
const isSameSlot = (a: Slot, b: Slot): boolean =>
  a === b || (typeof a === 'object' && binaryText(a as Uint8Array) === binaryText(b as Uint8Array));

/** The resource behind the handle that MutableDenseHashTableV2 gives. Its keys may be vectors. */
export class DenseTable extends LookupTable {
  /** A row per bucket. */
  #keys!: Tensor;
  #values!: Tensor;
  #size = 0;
  readonly #options: DenseTableOptions;

  constructor(name: string, options: DenseTableOptions) {
    super(name, options);
    this.#options = options;
    const { emptyKey, deletedKey, maxLoadFactor } = options;
    if (emptyKey.rank > 1 || this.valueDims.length > 1)
      throw invalidArgument('keys and values must be scalars or vectors');
    requireDims(deletedKey, emptyKey.dims, 'deleted_key');
    if (this.#isSameKey(emptyKey, 0, deletedKey, 0))
      throw invalidArgument('empty_key and deleted_key must differ');
    if (!(maxLoadFactor > 0 && maxLoadFactor < 1))
      throw invalidArgument(`max_load_factor must be between 0 and 1, got ${maxLoadFactor}`);
    this.#clear(options.bucketCount);
  }

  override get size(): number {
    return this.#size;
  }

  override find(keys: Tensor, defaults: Tensor): Tensor {
    this.checkDTypes(keys.dtype, defaults.dtype);
    const [outer, width] = [this.#outerDims(keys), sizeOf(this.valueDims)];
    requireDims(defaults, this.valueDims, 'default_value');
    const found = copyOf(broadcastTo(defaults, [...outer, ...this.valueDims]));
    for (let i = 0; i < sizeOf(outer); i++) {
      const bucket = this.#probe(keys, i);
      if (!this.#isFree(this.#keys, bucket))
        copyElements(this.#values, bucket * width, found, i * width, width);
    }
    return found;
  }

  override insert(keys: Tensor, values: Tensor): void {
    this.revision++;
    this.checkDTypes(keys.dtype, values.dtype);
    const outer = this.#outerDims(keys);
    requireDims(values, [...outer, ...this.valueDims], 'values');
    let [buckets] = this.#keys.dims;
    while (this.#size + sizeOf(outer) > buckets * this.#options.maxLoadFactor) buckets *= 2;
    if (buckets > this.#keys.dims[0]) this.#rehash(buckets);
    for (let i = 0; i < sizeOf(outer); i++) this.#put(keys, values, i);
  }

  override remove(keys: Tensor): void {
    this.revision++;
    this.checkDTypes(keys.dtype, this.valueDType);
    const [count, { deletedKey }] = [sizeOf(this.#outerDims(keys)), this.#options];
    for (let i = 0; i < count; i++) {
      const bucket = this.#probe(keys, i);
      if (this.#isFree(this.#keys, bucket)) continue;
      copyElements(deletedKey, 0, this.#keys, bucket * deletedKey.size, deletedKey.size);
      this.#size--;
    }
  }

  /** Takes what `buckets` gives, or what `export` does. */
  override import(keys: Tensor, values: Tensor): void {
    this.revision++;
    this.checkDTypes(keys.dtype, values.dtype);
    const [count = 0] = keys.dims;
    const [rows, width] = [this.#keys.dims[1], this.#values.dims[1]];
    if (keys.size !== count * rows || values.size !== count * width)
      throw invalidArgument(
        `keys and values must have a row for each bucket, got shapes ${keys.shape} and ${values.shape}`,
      );
    const taken = this.#taken(keys);
    const isLaidOut = keys.rank === 2 && taken.length < count && count >= 4 && (count & (count - 1)) === 0;
    this.#keys = copyOf(reshaped(keys, [count, rows]));
    this.#values = copyOf(reshaped(values, [count, width]));
    this.#size = taken.length;
    if (!isLaidOut)
      this.#rehash(2 ** Math.max(2, Math.ceil(Math.log2((count + 1) / this.#options.maxLoadFactor))));
  }

  /** The entries, for a copy that is an ordinary table. */
  override export(): [keys: Tensor, values: Tensor] {
    if (this.#options.emptyKey.rank > 0)
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `table "${this.name}" has vectors for keys, so it cannot be copied`,
      );
    const taken = this.#taken(this.#keys);
    const entries = (buckets: Tensor, dims: readonly number[]) =>
      reshaped(takeAlong(buckets, 0, taken), [taken.length, ...dims]);
    return [entries(this.#keys, []), entries(this.#values, this.valueDims)];
  }

  /** The key and the value in each bucket, free or not. */
  buckets(): Tensor[] {
    return [this.#keys, this.#values].map(copyOf);
  }

  #clear(buckets: number): void {
    if (buckets < 4 || !Number.isInteger(Math.log2(buckets)))
      throw invalidArgument(`the number of buckets must be a power of 2, and at least 4, got ${buckets}`);
    const { emptyKey } = this.#options;
    this.#keys = copyOf(broadcastTo(emptyKey, [buckets, emptyKey.size]));
    this.#values = zeros(this.valueDType, [buckets, sizeOf(this.valueDims)]);
    this.#size = 0;
  }

  #rehash(buckets: number): void {
    const [keys, values] = [this.#keys, this.#values];
    this.#clear(buckets);
    for (const i of this.#taken(keys)) this.#put(keys, values, i);
  }

  #put(keys: Tensor, values: Tensor, i: number): void {
    const bucket = this.#probe(keys, i);
    if (this.#isFree(this.#keys, bucket)) this.#size++;
    for (const [from, to] of [
      [keys, this.#keys],
      [values, this.#values],
    ])
      copyElements(from, i * to.dims[1], to, bucket * to.dims[1], to.dims[1]);
  }

  /** The bucket that holds key `i`, or else the first free one on its path of quadratic probes. */
  #probe(keys: Tensor, i: number): number {
    if (this.#isFree(keys, i)) throw invalidArgument('a key must not be the empty_key or the deleted_key');
    const [buckets, width] = this.#keys.dims;
    const hashes = Array.from({ length: width }, (_, j) => hashOf(slotsOf(keys)[i * width + j]));
    let bucket = Number((width === 1 ? hashes[0] : hashes.reduce(combineHashes, 0n)) & BigInt(buckets - 1));
    let free = -1;
    for (let step = 1; step <= buckets; bucket = (bucket + step++) % buckets) {
      if (this.#isSameKey(this.#keys, bucket, keys, i)) return bucket;
      if (free < 0 && this.#isFree(this.#keys, bucket)) free = bucket;
      if (this.#isSameKey(this.#keys, bucket, this.#options.emptyKey, 0)) break;
    }
    return free;
  }

  #outerDims(keys: Tensor): number[] {
    const { dims, rank } = this.#options.emptyKey;
    const outer = keys.dims.slice(0, keys.rank - rank);
    requireDims(keys, [...outer, ...dims], 'keys');
    return outer;
  }

  #taken(keys: Tensor): number[] {
    return [...new Array(keys.dims[0]).keys()].filter((i) => !this.#isFree(keys, i));
  }

  #isFree(keys: Tensor, i: number): boolean {
    return (
      this.#isSameKey(keys, i, this.#options.emptyKey, 0) ||
      this.#isSameKey(keys, i, this.#options.deletedKey, 0)
    );
  }

  #isSameKey(a: Tensor, i: number, b: Tensor, j: number): boolean {
    const { size } = this.#options.emptyKey;
    for (let k = 0; k < size; k++)
      if (!isSameSlot(slotsOf(a)[i * size + k], slotsOf(b)[j * size + k])) return false;
    return true;
  }
}
