// The members of a loaded object that are neither variables, functions nor containers.
import { tableOf } from '@tensorweave/kernels';
import { type Tensor, tensor } from '@tensorweave/tensor';
import { convertToTensor, executeOp, type TensorLike } from '@tensorweave/unified-api';
import { lazy } from '../formats/lazy.js';

/** A file that was saved with the model. A saved function takes it as its path. */
export class Asset {
  /** @internal */
  constructor(
    /** Within the model's folder, such as `assets/words.txt`. */
    readonly path: string,
    private readonly content: () => Uint8Array,
  ) {}

  /** The path as a tensor, under Python's name for it. */
  get asset_path(): Tensor {
    return tensor(this.path);
  }

  /** A copy of its content. Throws `NOT_FOUND` if the model's folder lacked the file. */
  bytes(): Uint8Array {
    return new Uint8Array(this.content());
  }
}

/** A lookup table. Any other resource that was saved has this class too, and then only `handle` is of use. */
export class Table {
  readonly #handle: () => Tensor;

  /** @internal */
  constructor(create: () => Tensor) {
    this.#handle = lazy(create);
  }

  /** The resource tensor, for `executeOp`. */
  get handle(): Tensor {
    return this.#handle();
  }

  /** A table's own default is saved only within the functions that use it, so one must be given here. */
  lookup(keys: TensorLike, defaultValue: TensorLike): Tensor {
    const { keyDType, valueDType } = tableOf(this.handle);
    const operands = [convertToTensor(keys, keyDType), convertToTensor(defaultValue, valueDType)];
    return executeOp('LookupTableFindV2', [this.handle, ...operands])[0];
  }

  /** The number of entries, as int64. */
  size(): Tensor {
    return executeOp('LookupTableSizeV2', [this.handle])[0];
  }

  export(): [keys: Tensor, values: Tensor] {
    const { keyDType: Tkeys, valueDType: Tvalues } = tableOf(this.handle);
    const [keys, values] = executeOp('LookupTableExportV2', [this.handle], { Tkeys, Tvalues });
    return [keys, values];
  }
}
