// Shapes that may be only partly known, and the two operations that combine what is known.
import { invalidArgument } from './errors.js';

/** The size of one dimension; `null` when unknown. */
export type Dim = number | null;

/** A shape, or its dims: `[2, null]`; `null` for an unknown rank. -1 is also taken for an unknown dim. */
export type ShapeLike = TensorShape | readonly Dim[] | null;

/** @internal TensorFlow's limit. */
export const MAX_RANK = 254;

/** What is known about the shape of a tensor. Immutable. */
export class TensorShape {
  static readonly UNKNOWN = new TensorShape(null);
  static readonly SCALAR = new TensorShape([]);

  /** The dims, with `null` for an unknown one; `null` itself when the rank is unknown. */
  readonly dims: readonly Dim[] | null;

  constructor(dims: readonly Dim[] | null) {
    if (dims !== null && !Array.isArray(dims)) {
      throw invalidArgument(`a shape must be an array of dims or null, got ${String(dims)}`);
    }
    this.dims = dims && Object.freeze(dims.map(checkDim));
  }

  static from(shape: ShapeLike): TensorShape {
    if (shape instanceof TensorShape) return shape;
    if (shape === null) return TensorShape.UNKNOWN;
    // The shape may come from another copy of this package.
    return new TensorShape(typeof shape === 'object' && 'dims' in shape ? (shape.dims as Dim[]) : shape);
  }

  /** A shape of which only the rank is known, if that. */
  static ofRank(rank: number | null): TensorShape {
    return rank === null ? TensorShape.UNKNOWN : new TensorShape(new Array<Dim>(rank).fill(null));
  }

  get rank(): number | null {
    return this.dims === null ? null : this.dims.length;
  }

  /** The dims if all are known. */
  get knownDims(): readonly number[] | undefined {
    return this.dims === null || this.dims.includes(null) ? undefined : (this.dims as readonly number[]);
  }

  get isFullyDefined(): boolean {
    return this.knownDims !== undefined;
  }

  /** The number of elements; `null` unless the shape is fully defined. */
  get size(): number | null {
    const dims = this.knownDims;
    return dims ? sizeOf(dims) : null;
  }

  /** One dim, counted from the end when `axis` is negative; `null` when it or the rank is unknown. */
  dim(axis: number): Dim {
    if (this.dims === null) return null;
    const dim = this.dims.at(axis);
    if (dim === undefined) throw invalidArgument(`shape ${this} has no axis ${axis}`);
    return dim;
  }

  equals(other: ShapeLike): boolean {
    const { dims } = TensorShape.from(other);
    return this.dims === null || dims === null ? this.dims === dims : sameDims(this.dims, dims);
  }

  /** The same for equal shapes. With `equals`, it lets a shape be an argument of a traced function. */
  hashCode(): number {
    return hashDims(this.dims);
  }

  /** Whether some tensor could have both shapes. */
  isCompatibleWith(other: ShapeLike): boolean {
    const { dims } = TensorShape.from(other);
    if (this.dims === null || dims === null) return true;
    return (
      this.dims.length === dims.length &&
      this.dims.every((dim, axis) => dim === null || dims[axis] === null || dim === dims[axis])
    );
  }

  /** Whether every tensor of this shape also has shape `other`: `[2,3]` is a subtype of `[2,?]`. */
  isSubtypeOf(other: ShapeLike): boolean {
    const { dims } = TensorShape.from(other);
    if (dims === null) return true;
    return (
      this.dims?.length === dims.length &&
      this.dims.every((dim, axis) => dims[axis] === null || dim === dims[axis])
    );
  }

  /** All that either shape says: `[2,?]` and `[?,3]` give `[2,3]`. Throws on a conflict. */
  merge(other: ShapeLike): TensorShape {
    const that = TensorShape.from(other);
    if (this.isSubtypeOf(that)) return this;
    if (!this.isCompatibleWith(that)) throw invalidArgument(`shapes ${this} and ${that} are incompatible`);
    return this.dims === null ? that : new TensorShape(this.dims.map((dim, axis) => dim ?? that.dim(axis)));
  }

  /** Only what both shapes say: `[2,3]` and `[2,4]` give `[2,?]`. */
  relax(other: ShapeLike): TensorShape {
    const that = TensorShape.from(other);
    if (this.dims === null || this.rank !== that.rank) return TensorShape.UNKNOWN;
    if (that.isSubtypeOf(this)) return this;
    return new TensorShape(this.dims.map((dim, axis) => (dim === that.dim(axis) ? dim : null)));
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `TensorShape ${this}`;
  }

  /** `[2,?]`, or `?` for an unknown rank. */
  toString(): string {
    return formatDims(this.dims);
  }

  toJSON(): readonly Dim[] | null {
    return this.dims;
  }
}

function checkDim(dim: Dim): Dim {
  if (dim === null || dim === -1) return null;
  // Adding 0 turns -0 into 0.
  if (Number.isInteger(dim) && dim >= 0) return dim + 0;
  throw invalidArgument(`a dim must be a whole number, or null when unknown, got ${String(dim)}`);
}

/** The number of elements in a tensor with these dims. */
export function sizeOf(dims: readonly number[]): number {
  let size = 1;
  for (let axis = 0; axis < dims.length; axis++) size *= dims[axis];
  // Huge dims overflow to Infinity, which a later 0 makes NaN.
  return size || 0;
}

export function sameDims(a: readonly Dim[], b: readonly Dim[]): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}

/** A hash in 30 bits, which engines store without allocating. */
export function hashDims(dims: readonly Dim[] | null): number {
  if (dims === null) return 0;
  let hash = 1;
  for (let axis = 0; axis < dims.length; axis++) hash = Math.imul(hash + (dims[axis] ?? -2), 0x9e3779b1);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** Dims as messages show them: `[2,?]`, or `?` for an unknown rank. */
export function formatDims(dims: readonly Dim[] | null): string {
  return dims === null ? '?' : `[${dims.map((dim) => dim ?? '?').join(',')}]`;
}
