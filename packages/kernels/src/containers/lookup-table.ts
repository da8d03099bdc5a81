// A hash table from scalar keys to values of one shape.
import {
  checkTensorSize,
  type DType,
  decodeUtf8,
  invalidArgument,
  sameDims,
  sizeOf,
  slotsPerElement,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { targetOf } from '../resources.js';
import { requireDims, type Slot, slotsOf } from '../support/operands.js';
import { zeros } from '../support/results.js';
import { binaryBytes, binaryText } from '../support/strings.js';

/** A string key is its `binaryText`. */
type Key = number | bigint | string;

const keyOf = (slot: Slot): Key => (typeof slot === 'object' ? binaryText(slot as Uint8Array) : slot);
const show = (slot: Slot): string =>
  typeof slot === 'object' ? `"${decodeUtf8(slot as Uint8Array)}"` : `${slot}`;

export interface LookupTableOptions {
  readonly keyDType: DType;
  readonly valueDType: DType;
  /** The dims of each value. Default: a scalar. */
  readonly valueDims?: readonly number[];
  /** A mutable table starts empty and takes insertions. Any other is filled once, by `import`. */
  readonly isMutable: boolean;
}

/** The resource behind the handle that HashTableV2 and MutableHashTableV2 give. */
export class LookupTable {
  readonly keyDType: DType;
  readonly valueDType: DType;
  readonly valueDims: readonly number[];
  readonly isMutable: boolean;
  /** @internal Rises with each edit of a mutable table, which tells a copy elsewhere that it is stale. */
  revision = 0;
  /** How many slots a value takes. */
  private readonly width: number;
  /** Where each key's value starts in `slots`; undefined until the table is initialized. */
  private offsets: Map<Key, number> | undefined;
  private slots: Slot[] = [];
  private freeOffsets: number[] = [];

  constructor(
    readonly name: string,
    { keyDType, valueDType, valueDims = [], isMutable }: LookupTableOptions,
  ) {
    this.keyDType = keyDType;
    this.valueDType = valueDType;
    this.valueDims = valueDims;
    this.isMutable = isMutable;
    this.width = sizeOf(valueDims) * slotsPerElement(valueDType);
    this.offsets = isMutable ? new Map() : undefined;
  }

  get isInitialized(): boolean {
    return this.offsets !== undefined;
  }

  get size(): number {
    return this.offsets?.size ?? 0;
  }

  /** The value of each key. `defaults` is one value for every missing key, or a value for each key. */
  find(keys: Tensor, defaults: Tensor): Tensor {
    this.checkDTypes(keys.dtype, defaults.dtype);
    const dims = keys.dims.concat(this.valueDims);
    const isPerKey = !sameDims(defaults.dims, this.valueDims);
    if (isPerKey && !sameDims(defaults.dims, dims)) requireDims(defaults, this.valueDims, 'default_value');
    const [offsets, { width, slots }] = [this.initialized(), this];
    const result = zeros(this.valueDType, dims);
    const [wanted, fallback, found] = [slotsOf(keys), slotsOf(defaults), slotsOf(result)];
    // TensorFlow's immutable table reads only the first default.
    const defaultStride = isPerKey && this.isMutable ? width : 0;
    for (let i = 0; i < keys.size; i++) {
      const offset = offsets.get(keyOf(wanted[i]));
      for (let j = 0; j < width; j++) {
        found[i * width + j] = offset === undefined ? fallback[i * defaultStride + j] : slots[offset + j];
      }
    }
    return result;
  }

  insert(keys: Tensor, values: Tensor): void {
    const offsets = this.editable();
    this.checkEntries(keys, values);
    checkTensorSize('variant', this.slots.length + values.values.length);
    const [given, source, { width }] = [slotsOf(keys), slotsOf(values), this];
    for (let i = 0; i < keys.size; i++) {
      const key = keyOf(given[i]);
      const offset = offsets.get(key) ?? this.freeOffsets.pop() ?? this.slots.length;
      offsets.set(key, offset);
      for (let j = 0; j < width; j++) this.slots[offset + j] = source[i * width + j];
    }
  }

  remove(keys: Tensor): void {
    const offsets = this.editable();
    this.checkDTypes(keys.dtype, this.valueDType);
    for (let i = 0; i < keys.size; i++) {
      const key = keyOf(slotsOf(keys)[i]);
      const offset = offsets.get(key);
      if (offset !== undefined) this.freeOffsets.push(offset);
      offsets.delete(key);
    }
  }

  /**
   * Replaces the contents of a mutable table, or initializes any other. As in TensorFlow, initializing again
   * with as many entries does nothing, so that an initializer may run twice.
   */
  import(keys: Tensor, values: Tensor): void {
    this.checkEntries(keys, values);
    if (this.isMutable) {
      [this.offsets, this.slots, this.freeOffsets] = [new Map(), [], []];
      this.insert(keys, values);
    } else if (keys.size === 0) {
      throw invalidArgument(`table "${this.name}" cannot be initialized with no entries`);
    } else if (!this.offsets) {
      this.initialize(keys, values);
    } else if (keys.size !== this.size) {
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        `table "${this.name}" is already initialized, with other entries`,
      );
    }
  }

  /** The entries, as `import` takes them, in the order in which their keys came. */
  export(): [keys: Tensor, values: Tensor] {
    const [offsets, { width }] = [this.initialized('ABORTED'), this];
    const keys = zeros(this.keyDType, [offsets.size]);
    const values = zeros(this.valueDType, [offsets.size, ...this.valueDims]);
    let i = 0;
    for (const [key, offset] of offsets) {
      slotsOf(keys)[i] = typeof key === 'string' ? binaryBytes(key) : key;
      for (let j = 0; j < width; j++) slotsOf(values)[i * width + j] = this.slots[offset + j];
      i++;
    }
    return [keys, values];
  }

  checkDTypes(key: DType, value: DType): void {
    if (key === this.keyDType && value === this.valueDType) return;
    throw invalidArgument(
      `table "${this.name}" maps ${this.keyDType} to ${this.valueDType}, not ${key} to ${value}`,
    );
  }

  /** A key may repeat only with the same value. */
  private initialize(keys: Tensor, values: Tensor): void {
    checkTensorSize('variant', keys.size);
    const offsets = new Map<Key, number>();
    const [given, slots] = [slotsOf(keys), Array.from<Slot>(values.values)];
    for (let i = 0; i < keys.size; i++) {
      const key = keyOf(given[i]);
      const earlier = offsets.get(key);
      if (earlier === undefined) offsets.set(key, i * this.width);
      else if (keyOf(slots[earlier]) !== keyOf(slots[i * this.width])) {
        const both = `${show(slots[earlier])} and ${show(slots[i * this.width])}`;
        throw new TensorweaveError(
          'FAILED_PRECONDITION',
          `key ${show(given[i])} is given two values, ${both}`,
        );
      }
    }
    [this.offsets, this.slots] = [offsets, slots];
  }

  private checkEntries(keys: Tensor, values: Tensor): void {
    this.checkDTypes(keys.dtype, values.dtype);
    requireDims(values, keys.dims.concat(this.valueDims), 'values');
  }

  private initialized(code: 'FAILED_PRECONDITION' | 'ABORTED' = 'FAILED_PRECONDITION'): Map<Key, number> {
    if (this.offsets) return this.offsets;
    throw new TensorweaveError(code, `table "${this.name}" is not initialized`);
  }

  private editable(): Map<Key, number> {
    if (!this.isMutable) throw new TensorweaveError('UNIMPLEMENTED', `table "${this.name}" is immutable`);
    this.revision++;
    return this.initialized();
  }
}

export function tableOf(handle: Tensor): LookupTable {
  return targetOf(handle, LookupTable, 'a lookup table');
}
