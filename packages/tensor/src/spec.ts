// The dtype and shape of a tensor that is yet to come.

import { checkDType, type DType } from './dtype.js';
import { internDims } from './interned-dims.js';
import { hashDims, type ShapeLike, TensorShape } from './shape.js';

/** The protocol of `@tensorweave/trace-type`, which this package follows without importing it. */
export const TRACE_TYPE: unique symbol = Symbol.for('tensorweave.traceType');

/** As much of trace-type's `TracingContext` as a tensor needs. */
export interface LeafCollector {
  addLeaf(value: unknown): void;
}

/** Describes a set of tensors: those of this dtype whose shape fits this one. It is a trace type. */
export class TensorSpec {
  readonly shape: TensorShape;
  readonly dtype: DType;
  /** Names the parameter in a signature. It plays no part in comparisons. */
  readonly name: string | undefined;
  readonly #hash: number;

  constructor(shape: ShapeLike, dtype: DType = 'float32', name?: string) {
    this.shape = TensorShape.from(shape);
    this.dtype = checkDType(dtype);
    this.name = name;
    this.#hash = hashSpec(dtype, this.shape.dims);
  }

  /** Whether the shape is fully known, so that no other spec is a subtype of this one. */
  get isConcrete(): boolean {
    return this.shape.isFullyDefined;
  }

  equals(other: unknown): boolean {
    return other === this || (this.#hasDTypeOf(other) && this.shape.equals(other.shape));
  }

  /** Whether every tensor of this spec also fits `other`: `float32[2,3]` is a subtype of `float32[?,3]`. */
  isSubtypeOf(other: unknown): boolean {
    return other === this || (this.#hasDTypeOf(other) && this.shape.isSubtypeOf(other.shape));
  }

  /** The narrowest spec that this and all of `others` fit; undefined unless they are specs of this dtype. */
  mostSpecificCommonSupertype(others: readonly unknown[]): TensorSpec | undefined {
    let { shape } = this;
    for (const other of others) {
      if (!this.#hasDTypeOf(other)) return undefined;
      shape = shape.relax(other.shape);
    }
    return new TensorSpec(shape, this.dtype, this.name);
  }

  /** What the context gives to stand in for such a tensor; with no context, a spec. */
  placeholderValue(context?: { placeholder(spec: TensorSpec): unknown }): unknown {
    // A copy, so that two tensors of one shape never get the same stand-in.
    const spec = new TensorSpec(this.shape, this.dtype, this.name);
    return context ? context.placeholder(spec) : spec;
  }

  hashCode(): number {
    return this.#hash;
  }

  [TRACE_TYPE](context: LeafCollector): TensorSpec {
    context.addLeaf(this);
    return this;
  }

  /** `float32[?,2]` */
  toString(): string {
    return `${this.dtype}${this.shape.dims === null ? '[...]' : this.shape}`;
  }

  #hasDTypeOf(other: unknown): other is TensorSpec {
    return other instanceof TensorSpec && other.dtype === this.dtype;
  }
}

/** @example tensorSpec([null, 28, 28, 1], 'float32') */
export function tensorSpec(shape: ShapeLike, dtype?: DType, name?: string): TensorSpec {
  return new TensorSpec(shape, dtype, name);
}

function hashSpec(dtype: DType, dims: TensorShape['dims']): number {
  return hashDims(dims) ^ (dtype.charCodeAt(0) * dtype.length + dtype.charCodeAt(dtype.length - 1));
}

/**
 * The spec of a tensor with these dims. A traced function asks on every call, and mostly about the same few
 * shapes, so recent answers are shared: that saves building them, and makes comparing them immediate.
 */
export function specOfDims(dtype: DType, dims: readonly number[]): TensorSpec {
  const { plain, specs } = internDims(dims);
  specs[dtype] ??= new TensorSpec(plain, dtype);
  return specs[dtype];
}
