// Feeds a training loop from tensors in memory: slices, shuffles, batches and repeats them.
import { handleTo, IteratorResource } from '@tensorweave/kernels';
import {
  invalidArgument,
  isTensor,
  type Tensor,
  TensorSpec,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import { defaultContext, enter } from './context/current.js';
import { withoutRecording } from './context/recording.js';
import { DatasetIterator, flattenSpecs, refuseLoopInTrace } from './dataset-iterator.js';
import { op } from './execute.js';
import { randomUniform } from './ops/random.js';
import { flatten, tensorLeaf } from './structure.js';
import { checkOptions, describe, type TensorSource } from './values.js';

/** The element of a dataset made from `T`. */
export type ElementOf<T> = T extends TensorSource | TensorValue
  ? Tensor
  : T extends readonly unknown[] | Record<string, unknown>
    ? { -readonly [Key in keyof T]: ElementOf<T[Key]> }
    : T;

export interface ShuffleOptions {
  /** Makes the order the same from one run of the program to the next. */
  readonly seed?: number | undefined;
  /** Whether each pass has an order of its own. Default: true. */
  readonly reshuffleEachIteration?: boolean | undefined;
}

/**
 * The rows of the source tensors that make up one element: one row's index, or a batch of such.
 * Every step works on these, so data is copied once, by one gather per tensor.
 */
type Rows = number | readonly Rows[];

const RANDOM_BLOCK = 1024;

function checkCount(value: number, what: string, least: number): void {
  if (value >= least && Math.floor(value) === value) return;
  throw invalidArgument(`${what} must be a whole number of at least ${least}, got ${describe(value)}`);
}

/** An iterator may be moved on in the middle of any run or tape, of which its own ops are no part. */
function aside<Result>(fn: () => Result): Result {
  return enter(defaultContext, () => withoutRecording(fn));
}

/** Numbers in [0, 1). */
function* randomNumbers(seed: number, pass: number): Generator<number, never> {
  for (let block = 0; ; block++) {
    const key = [BigInt(seed), (BigInt(pass) << 32n) + BigInt(block)];
    yield* aside(() => randomUniform([RANDOM_BLOCK], 0, 1, 'float64', key)).data('float64');
  }
}

const isPlainData = (value: unknown): boolean =>
  Array.isArray(value)
    ? value.length === 0 || isPlainData(value[0])
    : typeof value !== 'object' || ArrayBuffer.isView(value);

/**
 * A sequence of elements, each a tensor or arrays and objects of tensors. It is immutable, and can be iterated often.
 *
 * @example for (const { x, y } of Dataset.fromTensorSlices({ x, y }).shuffle(1000).batch(32)) step(x, y);
 */
export class Dataset<Element = Tensor> implements Iterable<Element> {
  private constructor(
    /** An element, with a spec in place of each tensor. */
    readonly elementSpec: unknown,
    private readonly sources: readonly Tensor[],
    private readonly rows: () => Iterable<Rows>,
  ) {}

  /** The rows of a tensor; or of several tensors in arrays and objects, side by side. Plain arrays are tensors. */
  static fromTensorSlices<const Source>(source: Source): Dataset<ElementOf<Source>> {
    const { leaves, structure } = flatten(source, (value) =>
      isPlainData(value) ? tensor(value as TensorValue) : tensorLeaf(value),
    );
    if (leaves.length === 0 || !leaves.every((leaf) => isTensor(leaf) && leaf.rank > 0)) {
      const got = leaves.map(describe).join(', ') || describe(source);
      throw invalidArgument(
        `a dataset is sliced from values that have an axis, outside any trace, got ${got}`,
      );
    }
    const counts = leaves.map(({ dims }) => dims[0]);
    if (new Set(counts).size > 1) {
      throw invalidArgument(
        `the tensors of a dataset must have the same number of rows, got ${counts.join(', ')}`,
      );
    }
    const specs = leaves.map(({ dtype, dims }) => new TensorSpec(dims.slice(1), dtype));
    return new Dataset(structure.pack(specs), leaves, function* () {
      for (let row = 0; row < counts[0]; row++) yield row;
    });
  }

  /** Draws each element at random from the next `bufferSize`. A buffer as large as the data gives a full shuffle. */
  shuffle(bufferSize: number, options: ShuffleOptions | number = {}): Dataset<Element> {
    checkCount(bufferSize, 'the buffer size', 1);
    if (typeof options !== 'number') checkOptions(options, 'shuffle', ['seed', 'reshuffleEachIteration']);
    const { seed = Math.floor(Math.random() * 2 ** 53), reshuffleEachIteration = true }: ShuffleOptions =
      typeof options === 'number' ? { seed: options } : options;
    checkCount(seed, 'the seed', Number.MIN_SAFE_INTEGER);
    const { rows } = this;
    let passes = 0;
    return new Dataset(this.elementSpec, this.sources, function* () {
      const random = randomNumbers(seed, reshuffleEachIteration ? passes++ : 0);
      const buffer: Rows[] = [];
      const draw = (): Rows => {
        const index = Math.floor(random.next().value * buffer.length);
        const drawn = buffer[index];
        buffer[index] = buffer[buffer.length - 1];
        buffer.pop();
        return drawn;
      };
      for (const row of rows()) if (buffer.push(row) === bufferSize) yield draw();
      while (buffer.length > 0) yield draw();
    });
  }

  /** Stacks elements `size` at a time. The last batch may be smaller, unless `dropRemainder` leaves it out. */
  batch(size: number, options: { dropRemainder?: boolean } = {}): Dataset<Element> {
    checkOptions(options, 'batch', ['dropRemainder']);
    const { dropRemainder = false } = options;
    checkCount(size, 'the batch size', 1);
    const { leaves, structure } = flattenSpecs(this.elementSpec);
    const specs = leaves.map(
      ({ shape, dtype }) => new TensorSpec([dropRemainder ? size : null, ...(shape.dims ?? [])], dtype),
    );
    const { rows } = this;
    return new Dataset(structure.pack(specs), this.sources, function* () {
      let batch: Rows[] = [];
      for (const row of rows()) {
        if (batch.push(row) < size) continue;
        yield batch;
        batch = [];
      }
      if (batch.length > 0 && !dropRemainder) yield batch;
    });
  }

  /** Goes through the elements `count` times; by default, or with TensorFlow's -1, without end. */
  repeat(count = Number.POSITIVE_INFINITY): Dataset<Element> {
    if (count === -1) return this.repeat();
    checkCount(count, 'the count', 0);
    const { rows } = this;
    return new Dataset(this.elementSpec, this.sources, function* () {
      for (let pass = 0, isEmpty = false; pass < count && !isEmpty; pass++) {
        isEmpty = true;
        for (const row of rows()) {
          isEmpty = false;
          yield row;
        }
      }
    });
  }

  /** The first `count` elements, or all if there are fewer. */
  take(count: number): Dataset<Element> {
    checkCount(count, 'the count', 0);
    const { rows } = this;
    return new Dataset(this.elementSpec, this.sources, function* () {
      let left = count;
      if (left === 0) return;
      for (const row of rows()) {
        yield row;
        if (--left === 0) return;
      }
    });
  }

  /** A new pass over the elements. The iterator can be an argument of a traced function. */
  [Symbol.iterator](): DatasetIterator<Element> {
    refuseLoopInTrace();
    const rows = this.rows()[Symbol.iterator]();
    const resource = new IteratorResource(() => {
      const { done, value } = rows.next();
      if (done) return undefined;
      const indices = tensor(value, { dtype: 'int32' });
      return aside(() => this.sources.map((source) => op('GatherV2', [source, indices, 0])));
    });
    return new DatasetIterator(handleTo(resource), this.elementSpec);
  }
}
