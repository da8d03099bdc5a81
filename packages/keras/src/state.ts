// What lasts from one call of a model to the next, and what one call knows of it.
import { type Dim, type DType, isFloating, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import { cast } from '@tensorweave/unified-api';
import type { Weight } from './layer.js';

export interface WeightSpec {
  readonly name: string;
  readonly shape?: readonly Dim[] | undefined;
  /** Whether its class lets it be trained. */
  readonly isLearned: boolean;
  readonly key?: string | undefined;
  /** For a state. */
  readonly initial?: (() => Tensor) | undefined;
}

export class StoredWeight implements Weight {
  readonly name: string;
  /** The variable's name, such as `dense/kernel`. */
  readonly path: string;
  #value: Tensor | undefined;

  constructor(
    readonly spec: WeightSpec,
    scope: string,
    /** What its layer computes in. */
    readonly dtype: DType,
    /** As the file has it. */
    readonly startsTrainable: boolean,
  ) {
    this.name = spec.name;
    this.path = `${scope}/${spec.name}`;
  }

  get value(): Tensor {
    this.#value ??= this.spec.initial?.();
    if (this.#value) return this.#value;
    throw new TensorweaveError('INTERNAL', `weight "${this.path}" has no value before its layer is called`);
  }

  set value(value: Tensor) {
    this.#value = value;
  }

  get trainable(): boolean {
    return currentRun().storage.isTrainable(this);
  }

  read(): Tensor {
    const value = currentRun().read(this);
    return isFloating(value.dtype) ? castTo(value, this.dtype) : value;
  }

  assign(value: Tensor): void {
    currentRun().assign(this, castTo(value, this.value.dtype));
  }
}

export interface Table {
  readonly path: string;
  entries(): { keys: Tensor; values: Tensor };
}

/** Where a run finds variables and tables: in the graph that it builds, or in a model that has been loaded. */
export interface Storage {
  read(weight: StoredWeight): Tensor;
  isTrainable(weight: StoredWeight): boolean;
  handleOf(table: Table): Tensor;
}

export const castTo = (x: Tensor, dtype: DType): Tensor => (x.dtype === dtype ? x : cast(x, dtype));

/** One call of a model. */
export class Run {
  readonly masks = new Map<Tensor, Tensor>();
  /** The float32 tensors that Keras would have in 16 bits. */
  readonly narrowTypes = new Map<Tensor, DType>();
  /** The caller writes these once the outputs are known. */
  readonly updates = new Map<StoredWeight, Tensor>();
  readonly #reads = new Map<StoredWeight, Tensor>();

  constructor(
    readonly storage: Storage,
    /** That of the innermost layer being called. */
    public training: boolean,
  ) {}

  read(weight: StoredWeight): Tensor {
    const value = this.updates.get(weight) ?? this.#reads.get(weight);
    if (value) return value;
    const read = this.storage.read(weight);
    this.#reads.set(weight, read);
    return read;
  }

  assign(weight: StoredWeight, value: Tensor): void {
    this.updates.set(weight, value);
  }

  within<Result>(fn: () => Result): Result {
    const outer = current;
    current = this;
    try {
      return fn();
    } finally {
      current = outer;
    }
  }
}

let current: Run | undefined;

export function currentRun(): Run {
  if (current) return current;
  throw new TensorweaveError('INTERNAL', 'a layer was used outside a call of its model');
}
