// The immutable host value that ops take and give.

import { storageToBytes, type TensorBytes } from './bytes.js';
import { type DType, isComplex } from './dtype.js';
import { invalidArgument } from './errors.js';
import { formatTensor } from './format.js';
import { internDims } from './interned-dims.js';
import { formatDims, TensorShape } from './shape.js';
import { type LeafCollector, specOfDims, type TensorSpec, TRACE_TYPE } from './spec.js';
import {
  copyOfFloats,
  type NumberArray,
  type Storage,
  type StorageOf,
  slotsPerElement,
  type TypedArray,
} from './storage.js';
import { decodeUtf8 } from './text.js';

export interface Complex {
  readonly re: number;
  readonly im: number;
}

/** One element as JavaScript sees it: int64 and uint64 are `bigint`, and strings are decoded as UTF-8. */
export type Scalar = number | bigint | boolean | string | Complex;
export type Nested<T> = T | Nested<T>[];

/** What `data()` gives for dtype `D`. */
export type DataOf<D extends DType> = D extends 'string' ? string[] : StorageOf<D>;

const TENSOR_TAG = Symbol.for('tensorweave.tensor');

/** An immutable array of any rank. It is an ordinary object: the garbage collector frees it. */
export class Tensor {
  declare readonly dtype: DType;
  /** The same dims as `shape.dims`, typed as all known. The array is frozen. */
  declare readonly dims: readonly number[];
  /** The number of elements. */
  declare readonly size: number;
  /** The storage itself, which tensors share: kernels read it, and nobody may write it. `data()` gives a copy. */
  declare readonly values: Storage;
  declare private cachedShape: TensorShape | undefined;

  /** Takes over `values` without copying them. To make a tensor from your own data, call `tensor()`. */
  constructor(dtype: DType, dims: readonly number[], values: Storage) {
    const { frozen, size } = internDims(dims);
    if (values.length !== size * slotsPerElement(dtype)) {
      const count = values.length / slotsPerElement(dtype);
      throw invalidArgument(`shape ${formatDims(dims)} holds ${size} elements, got ${count}`);
    }
    this.dtype = dtype;
    this.dims = frozen;
    this.size = size;
    this.values = values;
    this.cachedShape = undefined;
  }

  get shape(): TensorShape {
    if (this.cachedShape) return this.cachedShape;
    const interned = internDims(this.dims);
    interned.shape ??= new TensorShape(interned.plain);
    const { shape } = interned;
    // Unlike an assignment, this does not throw for a tensor that its user froze.
    Reflect.set(this, 'cachedShape', shape);
    return shape;
  }

  get rank(): number {
    return this.dims.length;
  }

  /**
   * A copy of the elements in row-major order: a typed array, or JavaScript strings. float16 and bfloat16
   * come as a Float32Array, bool as 0 and 1, and complex numbers as real and imaginary parts in turn.
   * Name the dtype that you expect to have it checked and to get its exact array type.
   */
  data(): TypedArray | string[];
  data<D extends DType>(dtype: D): DataOf<D>;
  data(dtype: DType = this.dtype): Storage | string[] {
    if (dtype !== this.dtype) throw invalidArgument(`expected a ${dtype} tensor, got ${this.dtype}`);
    if (dtype === 'string') return (this.values as Uint8Array[]).map(decodeUtf8);
    return dtype === 'float32' ? copyOfFloats(this.values as Float32Array) : this.values.slice();
  }

  /** The elements as nested arrays; for a scalar, its one element. */
  array(): Nested<Scalar> {
    let next = 0;
    const nest = (axis: number): Nested<Scalar> =>
      axis === this.rank
        ? this.elementAt(next++)
        : Array.from({ length: this.dims[axis] }, () => nest(axis + 1));
    return nest(0);
  }

  /** The element of a tensor that has exactly one. */
  item(): Scalar {
    if (this.size !== 1)
      throw invalidArgument(`item() needs a tensor with one element, got shape ${this.shape}`);
    return this.elementAt(0);
  }

  /** A copy of the elements as `tensorFromBytes` takes them. */
  bytes(): TensorBytes {
    return storageToBytes(this.dtype, this.values);
  }

  /** Chains ops: `x.pipe(matMul, w).pipe(relu)` is `relu(matMul(x, w))`. */
  pipe<Args extends unknown[], Result>(fn: (x: this, ...args: Args) => Result, ...args: Args): Result {
    return fn(this, ...args);
  }

  /** The dtype, shape and elements; the middle of a long axis is left out. */
  toString(): string {
    return formatTensor(this.dtype, this.dims, (index) => this.elementAt(index));
  }

  /** Nested arrays, with 64-bit integers as decimal strings, since a JSON number would lose digits. */
  toJSON(): unknown {
    const plain = (item: Nested<Scalar>): unknown =>
      Array.isArray(item) ? item.map(plain) : typeof item === 'bigint' ? String(item) : item;
    return plain(this.array());
  }

  /** Refuses `x + 1` and `x < 1`, which would silently work on text. */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw invalidArgument(
      'a tensor cannot be used as a number: call an op such as add(a, b) or less(a, b), or read its value with item()',
    );
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }

  /** As an argument of a traced function, a tensor has the type of its spec. */
  [TRACE_TYPE](context: LeafCollector): TensorSpec {
    context.addLeaf(this);
    return specOfDims(this.dtype, this.dims);
  }

  get [TENSOR_TAG](): true {
    return true;
  }

  private elementAt(index: number): Scalar {
    const { dtype, values } = this;
    if (dtype === 'string') return decodeUtf8(values[index] as Uint8Array);
    if (dtype === 'bool') return values[index] !== 0;
    if (dtype === 'resource' || dtype === 'variant') return `<${dtype}>`;
    if (!isComplex(dtype)) return (values as TypedArray)[index];
    return { re: (values as NumberArray)[2 * index], im: (values as NumberArray)[2 * index + 1] };
  }
}

/** Like `instanceof Tensor`, and true also for a tensor from another copy of this package. */
export function isTensor(value: unknown): value is Tensor {
  return value instanceof Tensor || (typeof value === 'object' && value !== null && TENSOR_TAG in value);
}
