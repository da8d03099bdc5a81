// What a file says of a tensor.
import { type Dim, type DType, errorAt, isInteger, MAX_RANK } from '@tensorweave/tensor';
import { corrupt, unsupported } from '../errors.js';
import type { SparsityTable, TensorTable } from './schema.js';

/** A stored integer `q` stands for `(q - zeroPoint) * scale`. */
export interface Quantization {
  readonly scale: number;
  readonly zeroPoint: number;
}

export interface TensorInfo {
  readonly name: string;
  /** An int4 is widened to int8. */
  readonly dtype: DType;
  readonly isInt4: boolean;
  /** Those of its content, or with 1 for each that is dynamic. */
  readonly dims: readonly number[];
  /** With null for each dim that is dynamic. Files of before 2022 do not tell a scalar from an unknown rank. */
  readonly signature: readonly Dim[] | null;
  /** Empty, one for the whole tensor, or one for each index along `quantizedAxis`. */
  readonly quantization: readonly Quantization[];
  readonly quantizedAxis: number;
  /** The state of a recurrent operator, which starts from zeros. */
  readonly isVariable: boolean;
  readonly sparsity: SparsityTable | undefined;
  /** Empty unless it is a constant. */
  readonly content: Uint8Array;
}

/** In the order of their codes. */
// biome-ignore format: a plain list
const TYPES = [
  'float32', 'float16', 'int32', 'uint8', 'int64', 'string', 'bool', 'int16', 'complex64', 'int8', 'float64',
  'complex128', 'uint64', 'resource', 'variant', 'uint32', 'uint16', 'int4', 'bfloat16',
] as const;

export function dtypeOf(code: number): DType {
  const type = TYPES[code];
  if (!type) throw unsupported(`the tensor type with the code ${code}`);
  return type === 'int4' ? 'int8' : type;
}

function quantizationOf({ quantization, shape }: TensorTable, axis: number): Quantization[] {
  const { scale, zeroPoint, detailsType } = quantization;
  if (detailsType !== 0) throw unsupported('blockwise or custom quantization');
  // A converter writes a scale of 0 for plain integers.
  if (scale.length === 1 && scale[0] === 0) return [];
  if (scale.length > 1 && scale.length !== shape[axis])
    throw corrupt(`there are ${scale.length} scales for axis ${axis} of shape [${shape}]`);
  return scale.map((each, i) => ({ scale: each, zeroPoint: zeroPoint[i] ?? zeroPoint[0] ?? 0 }));
}

export function tensorInfo(table: TensorTable, content: Uint8Array): TensorInfo {
  const { name, shape, shapeSignature, hasRank, sparsity } = table;
  try {
    const declared = shapeSignature.length > 0 ? shapeSignature : shape;
    if (Math.max(shape.length, declared.length) > MAX_RANK) throw corrupt('its rank is too great');
    const dtype = dtypeOf(table.type);
    // The bias of a depthwise convolution may name the axis of its filter.
    const quantizedAxis = shape.length === 1 ? 0 : table.quantization.quantizedDimension;
    return {
      name,
      dtype,
      isInt4: TYPES[table.type] === 'int4',
      dims: shape.map((dim) => (dim < 0 ? 1 : dim)),
      signature: declared.length > 0 || hasRank ? declared.map((dim) => (dim < 0 ? null : dim)) : null,
      quantization: isInteger(dtype) ? quantizationOf(table, quantizedAxis) : [],
      quantizedAxis,
      isVariable: table.isVariable,
      sparsity: sparsity.dimMetadata.length > 0 ? sparsity : undefined,
      content,
    };
  } catch (cause) {
    throw errorAt(`tensor "${name}"`, cause);
  }
}
