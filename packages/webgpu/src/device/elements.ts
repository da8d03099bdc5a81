// Tensors as the 4-byte elements that generated code works on, and back.
import { type ConstantBuffer, isContiguous, offsetOf } from '@tensorweave/compiler';
import { type DType, type NumberArray, type Storage, sizeOf, type Tensor } from '@tensorweave/tensor';

type Elements = Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;

/** A region reads an int64 only as an index, so one that is too large can be any that is out of range. */
const asIndex = (index: bigint): number => (index >= 0 && index < 2 ** 31 ? Number(index) : -1);

export function toElements({ dtype, values }: Tensor): Elements {
  if (dtype === 'float32' || dtype === 'int32') return values as Elements;
  if (dtype === 'int64') return Int32Array.from(values as BigInt64Array, asIndex);
  const elements = new Int32Array(values as NumberArray);
  return dtype === 'bool' ? elements.map((flag) => (flag ? -1 : 0)) : elements;
}

/** Takes over `bytes`. */
export function fromElements(dtype: DType, bytes: ArrayBuffer): Storage {
  if (dtype === 'float32') return new Float32Array(bytes);
  const elements = new Int32Array(bytes);
  if (dtype === 'int64') return BigInt64Array.from(elements, BigInt);
  return dtype === 'bool' ? new Uint8Array(elements).map((mask) => mask & 1) : elements;
}

/** With one panel as wide as the matrix, packed weights are row-major matrices with their columns scaled. */
export function contentOf({ constant, packing }: ConstantBuffer): Elements {
  if (!packing) return toElements(constant);
  const { source, scale, width } = packing;
  const values = constant.values as Float32Array<ArrayBuffer>;
  const size = sizeOf(source.dims);
  if (!scale && isContiguous(source)) return values.subarray(source.offset, source.offset + size);
  const step = source.strides[source.strides.length - 1];
  const packed = new Float32Array(size);
  for (let row = 0; row < packed.length; row += width) {
    const start = offsetOf(source, row);
    for (let column = 0; column < width; column++)
      packed[row + column] = values[start + column * step] * (scale ? scale[column] : 1);
  }
  return packed;
}
