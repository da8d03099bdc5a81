// Tensors whose rows differ in length, held as flat values and the offsets at which rows start.

import { isGraphTensor } from '@tensorweave/graph-core';
import {
  checkDType,
  type Dim,
  type DType,
  formatDims,
  invalidArgument,
  isTensor,
  type Nested,
  type Scalar,
  type ShapeLike,
  type Tensor,
  TensorShape,
  TensorSpec,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import {
  type CompositeKind,
  CompositeType,
  TRACE_TYPE,
  type TraceType,
  type TracingContext,
} from '@tensorweave/trace-type';
import { withUserLine } from './call-site.js';
import { convertToTensor, op, ownDType } from './execute.js';
import { slice } from './ops/array-slice.js';
import { asserting } from './ops/checks.js';
import { cast } from './ops/elementwise-cast.js';
import { dimOf } from './ops/support.js';
import { type Composite, DECOMPOSE, type Decomposed } from './structure.js';
import { describe, type TensorLike } from './values.js';

const KIND: CompositeKind = {
  name: 'RaggedTensor',
  assemble([values, rowSplits]) {
    if (!(rowSplits instanceof TensorSpec)) return new RaggedTensor(values as Tensor, rowSplits as Tensor);
    const inner = values as TensorSpec | RaggedTensorSpec;
    const raggedRank = inner instanceof RaggedTensorSpec ? inner.raggedRank + 1 : 1;
    return new RaggedTensorSpec(raggedShape(rowSplits.shape, inner.shape), inner.dtype, raggedRank);
  },
};

const fail = (message: string): Error => withUserLine(invalidArgument(message));

function raggedShape(rowSplits: TensorShape, values: TensorShape): TensorShape {
  const count = rowSplits.dim(0);
  return new TensorShape(values.dims && [count === null ? null : count - 1, null, ...values.dims.slice(1)]);
}

/** Plain data stays a value even in a trace, so that it can be checked at once. */
function valueOrTensor(value: TensorLike, dtype?: DType): Tensor {
  return ownDType(value) ? convertToTensor(value) : tensor(value as TensorValue, { dtype });
}

function int64(value: TensorLike): Tensor {
  return cast(valueOrTensor(value, 'int64'), 'int64');
}

/** Row `i` is `values[rowSplits[i] : rowSplits[i + 1]]`. The values may be ragged themselves. */
export class RaggedTensor implements Composite {
  readonly values: Tensor | RaggedTensor;
  /** An int64 vector with one more element than there are rows. */
  readonly rowSplits: Tensor;

  /** @internal */
  constructor(values: Tensor | RaggedTensor, rowSplits: Tensor) {
    this.values = values;
    this.rowSplits = rowSplits;
  }

  /** @example RaggedTensor.fromRowSplits([1, 2, 3], [0, 2, 2, 3]) // [[1, 2], [], [3]] */
  static fromRowSplits(values: TensorLike | RaggedTensor, rowSplits: TensorLike): RaggedTensor {
    const items = values instanceof RaggedTensor ? values : valueOrTensor(values);
    const splits = int64(rowSplits);
    if (items.shape.rank === 0)
      throw fail(`the values of a ragged tensor need an axis, got ${describe(items)}`);
    if (!splits.shape.isCompatibleWith([null]) || splits.shape.dim(0) === 0) {
      throw fail(`rowSplits must be a vector that is not empty, got shape ${splits.shape}`);
    }
    if (isTensor(splits)) checkSplits(splits.data('int64'), items.shape.dim(0));
    const isChecked = isTensor(splits) && items.shape.dim(0) !== null;
    return new RaggedTensor(items, isChecked ? splits : assertingSplits(splits, items));
  }

  /** @example RaggedTensor.fromRowLengths([1, 2, 3], [2, 0, 1]) // [[1, 2], [], [3]] */
  static fromRowLengths(values: TensorLike | RaggedTensor, rowLengths: TensorLike): RaggedTensor {
    return RaggedTensor.fromRowSplits(values, op('ConcatV2', [[0], op('Cumsum', [int64(rowLengths), 0]), 0]));
  }

  get dtype(): DType {
    return this.values.dtype;
  }

  /** With `null` for each ragged axis. */
  get shape(): TensorShape {
    return raggedShape(this.rowSplits.shape, this.values.shape);
  }

  /** How many axes are ragged. */
  get raggedRank(): number {
    return this.values instanceof RaggedTensor ? this.values.raggedRank + 1 : 1;
  }

  /** The innermost values, which are not ragged. */
  get flatValues(): Tensor {
    return this.values instanceof RaggedTensor ? this.values.flatValues : this.values;
  }

  get spec(): RaggedTensorSpec {
    return new RaggedTensorSpec(this.shape, this.dtype, this.raggedRank);
  }

  /** The length of each row, as int64. */
  rowLengths(): Tensor {
    const starts = op('StridedSlice', [this.rowSplits, [0], [-1], [1]]);
    return op('Sub', [slice(this.rowSplits, 1), starts]);
  }

  /** The same rows with other values, as after an elementwise op: `x.withFlatValues(neg(x.flatValues))`. */
  withFlatValues(values: TensorLike): RaggedTensor {
    const inner = this.values instanceof RaggedTensor ? this.values.withFlatValues(values) : values;
    return RaggedTensor.fromRowSplits(inner, this.rowSplits);
  }

  /** A tensor in which short rows are filled up with `padding`, by default zero. */
  toTensor(padding: TensorLike = this.dtype === 'string' ? '' : 0): Tensor {
    const splits = this.#nestedRowSplits();
    return op('RaggedTensorToTensor', [-1n, this.flatValues, padding, ...splits], {
      row_partition_types: splits.map(() => 'ROW_SPLITS'),
    });
  }

  /** The rows as nested arrays. */
  array(): Nested<Scalar>[] {
    const items = this.values.array() as Nested<Scalar>[];
    const splits = Array.from(this.rowSplits.data('int64'), Number);
    return splits.slice(1).map((end, row) => items.slice(splits[row], end));
  }

  toString(): string {
    const header = `RaggedTensor ${this.dtype}${this.shape}`;
    if ([this.flatValues, ...this.#nestedRowSplits()].some(isGraphTensor)) return header;
    return `${header}\n  values: ${this.values}\n  rowSplits: ${this.rowSplits}`;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  [DECOMPOSE](): Decomposed {
    return {
      label: KIND.name,
      parts: [this.values, this.rowSplits],
      rebuild: ([values, rowSplits]) => new RaggedTensor(values as Tensor, rowSplits as Tensor),
    };
  }

  /** The type of its spec, in which the number of values plays no part. */
  [TRACE_TYPE](context: TracingContext): TraceType {
    for (const leaf of [this.flatValues, ...this.#nestedRowSplits().reverse()]) context.addLeaf(leaf);
    return typeOfSpec(this.spec);
  }

  /** Outermost first. */
  #nestedRowSplits(): Tensor[] {
    return [this.rowSplits, ...(this.values instanceof RaggedTensor ? this.values.#nestedRowSplits() : [])];
  }
}

function checkSplits(splits: BigInt64Array, valueCount: Dim): void {
  if (splits[0] !== 0n) throw fail(`rowSplits must start at 0, got ${splits[0]}`);
  const drop = splits.findIndex((split, i) => i > 0 && split < splits[i - 1]);
  if (drop >= 0) throw fail(`rowSplits must not decrease, got ${splits[drop]} after ${splits[drop - 1]}`);
  if (valueCount !== null && Number(splits.at(-1)) !== valueCount) {
    throw fail(`rowSplits must end at the number of values, ${valueCount}, got ${splits.at(-1)}`);
  }
}

/** `checkSplits` for when the graph runs. */
function assertingSplits(splits: Tensor, values: Tensor | RaggedTensor): Tensor {
  const count = int64(
    values instanceof RaggedTensor ? op('Sub', [op('Size', [values.rowSplits]), 1]) : dimOf(values, 0),
  );
  const conditions = [
    op('Equal', [slice(splits, 0, 1), 0]),
    op('LessEqual', [op('StridedSlice', [splits, [0], [-1], [1]]), slice(splits, 1)]),
    op('Equal', [op('StridedSlice', [splits, [-1], [0], [1]], { end_mask: 1 }), count]),
  ];
  const rule = 'rowSplits must rise from 0 to the number of values, got';
  return asserting(splits, op('ConcatV2', [...conditions, 0]), [rule, splits, count]);
}

/** Describes a set of ragged tensors, for an `inputSignature` or `getConcreteFunction`. */
export class RaggedTensorSpec {
  readonly shape: TensorShape;
  readonly dtype: DType;
  readonly raggedRank: number;

  /** By default every axis but the first is ragged, up to the last whose size is not given. */
  constructor(shape: ShapeLike, dtype: DType = 'float32', raggedRank?: number) {
    this.shape = TensorShape.from(shape);
    this.dtype = checkDType(dtype);
    const { dims } = this.shape;
    this.raggedRank = raggedRank ?? Math.max(1, dims?.lastIndexOf(null) ?? 1);
    if (
      !Number.isInteger(this.raggedRank) ||
      this.raggedRank < 1 ||
      (dims && dims.length <= this.raggedRank)
    ) {
      throw invalidArgument(
        `shape ${formatDims(dims)} cannot have ${this.raggedRank} ragged axes after its first`,
      );
    }
  }

  toString(): string {
    return `RaggedTensorSpec ${new TensorSpec(this.shape, this.dtype)}`;
  }

  [TRACE_TYPE](context: TracingContext): TraceType {
    for (let leaf = 0; leaf <= this.raggedRank; leaf++) context.addLeaf(this);
    return typeOfSpec(this);
  }
}

function typeOfSpec({ shape, dtype, raggedRank }: RaggedTensorSpec): TraceType {
  let type: TraceType = new TensorSpec(shape.dims && [null, ...shape.dims.slice(raggedRank + 1)], dtype);
  for (let level = raggedRank - 1; level >= 0; level--) {
    const rows = level === 0 ? shape.dim(0) : null;
    type = new CompositeType(KIND, [type, new TensorSpec([rows === null ? null : rows + 1], 'int64')]);
  }
  return type;
}

/** @example raggedTensorSpec([2, null], 'int32') // two rows of any lengths */
export function raggedTensorSpec(shape: ShapeLike, dtype?: DType, raggedRank?: number): RaggedTensorSpec {
  return new RaggedTensorSpec(shape, dtype, raggedRank);
}
