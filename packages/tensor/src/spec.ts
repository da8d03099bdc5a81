// The dtype and shape of a tensor that is yet to come.
import { checkDType, type DType } from './dtype.js';
import { type ShapeLike, TensorShape } from './shape.js';

/** Describes a set of tensors: those of this dtype whose shape fits this one. */
export class TensorSpec {
  readonly shape: TensorShape;
  readonly dtype: DType;
  /** Names the parameter in a signature. It plays no part in comparisons. */
  readonly name: string | undefined;

  constructor(shape: ShapeLike, dtype: DType = 'float32', name?: string) {
    this.shape = TensorShape.from(shape);
    this.dtype = checkDType(dtype);
    this.name = name;
  }

  /** `float32[?,2]` */
  toString(): string {
    return `${this.dtype}${this.shape.dims === null ? '[...]' : this.shape}`;
  }
}

/** @example tensorSpec([null, 28, 28, 1], 'float32') */
export function tensorSpec(shape: ShapeLike, dtype?: DType, name?: string): TensorSpec {
  return new TensorSpec(shape, dtype, name);
}
