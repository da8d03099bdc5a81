// The unit of compilation: a piece of a graph whose shapes are all known.
import type { Attrs } from '@tensorweave/op-defs';
import type { DType, Tensor } from '@tensorweave/tensor';

/** A tensor that flows through a region. Values are told apart by identity. */
export interface RegionValue {
  readonly dtype: DType;
  readonly dims: readonly number[];
  /** The elements, when they are the same on every run. */
  readonly constant?: Tensor;
}

/** One TensorFlow op, with the defaults of its attrs filled in. */
export interface RegionNode {
  readonly name: string;
  readonly op: string;
  readonly attrs: Attrs;
  readonly inputs: readonly RegionValue[];
  readonly outputs: readonly RegionValue[];
}

export interface Region {
  /** The values that each run is given. Constants need not be listed. */
  readonly inputs: readonly RegionValue[];
  /** Each node comes after those that it reads from, and passes `supports`. */
  readonly nodes: readonly RegionNode[];
  readonly outputs: readonly RegionValue[];
}
